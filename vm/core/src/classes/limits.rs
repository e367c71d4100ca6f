//! How large classes may be, and how many. Classes are never unloaded, so all that they take adds up.
//!
//! Invariant: a class or a method is refused while there is still room for the library to report that.

use siphon_classfile::ClassFile;

use crate::{ClassId, Definition, MethodId, Result, Throw, Vm, layout, well_known};

/// Below this much free metadata, defining a class fails. What is left serves the code of those that exist.
const METADATA_RESERVE: u32 = 16 << 20;
/// Below this much, only the library's methods are still translated.
const LIBRARY_RESERVE: u32 = 8 << 20;
/// So many roots stay free for the constants of the classes that exist.
const ROOT_RESERVE: usize = 1 << 20;
const BYTES_PER_MEMBER: usize = 64;
/// Loading, linking and initializing recurse through the supertypes, on the host's stack.
const MAX_SUPERTYPES: usize = 1024;

impl Definition {
    /// Refuses a class file that is too large to be worth reading.
    pub fn check_size(name: &str, size: u64) -> Result<()> {
        const MAX_MEGABYTES: u64 = 32;
        if size <= MAX_MEGABYTES << 20 {
            return Ok(());
        }
        let message =
            format!("{name} has {size} bytes, and the limit for a class file is {MAX_MEGABYTES} MB");
        Err(Throw::new(well_known::CLASS_FORMAT_ERROR, message))
    }
}

impl Vm {
    pub(super) fn make_room_for_class(&mut self, file: &ClassFile, size: usize) -> Result<()> {
        let total = self.size_of_classes + size + BYTES_PER_MEMBER * (file.fields.len() + file.methods.len());
        if total as u64 > self.options.metaspace_size
            || layout::NURSERY - self.metadata_top < METADATA_RESERVE
            || self.heap.roots_left() < ROOT_RESERVE
        {
            return Err(self.exhausted("Metaspace"));
        }
        self.size_of_classes = total;
        Ok(())
    }

    pub(crate) fn check_room_for_instructions(&mut self, method: MethodId) -> Result<()> {
        let is_full = layout::NURSERY - self.metadata_top < LIBRARY_RESERVE;
        if is_full && !self.is_library_class(self[method].class) {
            Err(self.exhausted("Metaspace"))
        } else {
            Ok(())
        }
    }

    /// Before another supertype is loaded for the classes that the thread is deriving.
    pub(super) fn check_derivation_depth(&self) -> Result<()> {
        match &self.thread().deriving[..] {
            all @ [(_, first), ..] if all.len() > MAX_SUPERTYPES => Err(too_many_supertypes(first)),
            _ => Ok(()),
        }
    }

    pub(super) fn check_supertype_count(&self, class: ClassId) -> Result<()> {
        let count = self.superclasses(class).count() - 1 + self[class].all_interfaces.len();
        if count > MAX_SUPERTYPES { Err(too_many_supertypes(&self[class].name)) } else { Ok(()) }
    }
}

fn too_many_supertypes(name: &str) -> Throw {
    let message = format!("{name} is past the limit of {MAX_SUPERTYPES} superclasses and interfaces");
    Throw::new(well_known::LINKAGE_ERROR, message)
}
