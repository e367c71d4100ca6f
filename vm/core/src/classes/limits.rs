//! The room for classes, and how large they may be. Classes are never unloaded, so all that they take adds up.
//!
//! Invariant: a class or a method is refused while there is still room for the library to report that.

use siphon_classfile::ClassFile;
use siphon_heap::HeapUsage;
use siphon_jit::{ClassId, MethodId, Symbol, well_known};
use siphon_layout as layout;
use siphon_layout::Address;

use super::ClassTable;
use crate::ids::LoaderId;
use crate::values::{Result, Throw};

/// Below this much free metadata, defining a class fails. What is left serves the code of those that exist.
const METADATA_RESERVE: u32 = 16 << 20;

/// Below this much, only the library's methods are still translated.
const LIBRARY_RESERVE: u32 = 8 << 20;

const BYTES_PER_MEMBER: usize = 64;

/// Loading, linking and initializing recurse through the supertypes, on the host's stack.
const MAX_SUPERTYPES: usize = 1024;

impl ClassTable {
    /// Zeroed space for a record or for decoded instructions.
    pub(crate) fn allocate_metadata(&mut self, size: u32, alignment: u32) -> Address {
        let address = self.metadata_top.next_multiple_of(alignment);
        self.metadata_top = address + size;
        assert!(self.metadata_top <= layout::NURSERY, "the space for classes and their code is full");
        address
    }

    /// The address after the last record or instruction.
    pub(crate) fn metadata_top(&self) -> Address {
        self.metadata_top
    }

    /// Class records, method records and decoded instructions.
    pub fn metadata_usage(&self) -> HeapUsage {
        let used = u64::from(self.metadata_top - layout::METADATA);
        HeapUsage { used, committed: used, max: u64::from(layout::NURSERY - layout::METADATA) }
    }

    /// Counts a class file of `size` bytes against the limit. False if it does not fit.
    pub(crate) fn reserve_room_for_class(&mut self, file: &ClassFile, size: usize, limit: u64) -> bool {
        let total = self.size_of_classes + size + BYTES_PER_MEMBER * (file.fields.len() + file.methods.len());
        let fits = total as u64 <= limit && layout::NURSERY - self.metadata_top >= METADATA_RESERVE;
        if fits {
            self.size_of_classes = total;
        }
        fits
    }

    pub(crate) fn has_room_for_instructions(&self, method: MethodId) -> bool {
        layout::NURSERY - self.metadata_top >= LIBRARY_RESERVE || self.is_library_class(self[method].class)
    }

    /// Before another supertype is loaded for the classes that a thread is deriving.
    pub(crate) fn check_derivation_depth(deriving: &[(LoaderId, Symbol)]) -> Result<()> {
        match deriving {
            [(_, first), ..] if deriving.len() > MAX_SUPERTYPES => Err(too_many_supertypes(first)),
            _ => Ok(()),
        }
    }

    pub(crate) fn check_supertype_count(&self, class: ClassId) -> Result<()> {
        let count = self.superclasses(class).count() - 1 + self[class].all_interfaces.len();
        if count > MAX_SUPERTYPES { Err(too_many_supertypes(&self[class].name)) } else { Ok(()) }
    }
}

fn too_many_supertypes(name: &str) -> Throw {
    let message = format!("{name} is past the limit of {MAX_SUPERTYPES} superclasses and interfaces");
    Throw::new(well_known::LINKAGE_ERROR, message)
}
