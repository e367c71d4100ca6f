//! The room for classes, and how large they may be.
//!
//! Invariant: a class or a method is refused while there is still room for the library to report that.

use siphon_classfile::ClassFile;
use siphon_heap::HeapUsage;
use siphon_jit::{ClassId, MethodId, Symbol, well_known};
use siphon_layout as layout;
use siphon_layout::Address;

use super::ClassTable;
use crate::ids::{ArenaId, LoaderId};
use crate::values::{Result, Throw};

/// Below this much free metadata, defining a class fails. What is left serves the code of those that exist.
const METADATA_RESERVE: u32 = 16 << 20;

/// Below this much, only the library's methods are still translated.
const LIBRARY_RESERVE: u32 = 8 << 20;

// What the tables take for each, besides the class file.
const BYTES_PER_CLASS: usize = 1024;
const BYTES_PER_MEMBER: usize = 64;

/// Loading, linking and initializing recurse through the supertypes, on the host's stack.
const MAX_SUPERTYPES: usize = 1024;

impl ClassTable {
    /// The address after the last record or instruction.
    pub(crate) fn metadata_top(&self) -> Address {
        self.metadata.top
    }

    /// Class records, method records and decoded instructions.
    pub fn metadata_usage(&self) -> HeapUsage {
        let max = u64::from(layout::NURSERY - layout::METADATA);
        let committed = u64::from(self.metadata.top - layout::METADATA);
        HeapUsage { used: max - u64::from(self.metadata.room()), committed, max }
    }

    /// About the bytes that classes take, in linear memory and outside it.
    pub(crate) fn footprint(&self) -> u64 {
        self.size_of_classes as u64 + self.metadata_usage().used
    }

    pub(crate) fn has_room_for_class(&self, file: &ClassFile, limit: u64) -> bool {
        (self.size_of_classes + size_of_class(file)) as u64 <= limit
            && self.metadata.room() >= METADATA_RESERVE
    }

    /// Counts a class file against the limit, until its arena is freed.
    pub(crate) fn charge_for_class(&mut self, arena: ArenaId, file: &ClassFile) {
        self.size_of_classes += size_of_class(file);
        self.arenas[arena].size_of_classes += size_of_class(file);
    }

    pub(crate) fn has_room_for_instructions(&self, method: MethodId) -> bool {
        self.metadata.room() >= LIBRARY_RESERVE || self.is_library_class(self[method].class)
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

fn size_of_class(file: &ClassFile) -> usize {
    BYTES_PER_CLASS + file.bytes().len() + BYTES_PER_MEMBER * (file.fields.len() + file.methods.len())
}

fn too_many_supertypes(name: &str) -> Throw {
    let message = format!("{name} is past the limit of {MAX_SUPERTYPES} superclasses and interfaces");
    Throw::new(well_known::LINKAGE_ERROR, message)
}
