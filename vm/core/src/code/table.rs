//! The function table that all modules share. Wasm cannot be patched, so every call between methods goes through it.
//!
//! Invariant: a method record's `ENTRY` is always an index that is reserved for a function of its signature, and
//! that function is installed before any code that could call it.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use siphon_jit::{Signature, Symbol};
use siphon_layout as layout;

use crate::classes::Method;

pub(crate) struct FunctionTable {
    size: u32,
    free: Vec<u32>,
    adapters: FxHashMap<Signature, Adapters>,
    /// By descriptor and whether there is a receiver.
    interpreter_entries: FxHashMap<(Symbol, bool), u32>,
}

/// The two [adapters](super::adapters) of one signature.
#[derive(Clone, Copy)]
pub(super) struct Adapters {
    /// That of the adapter to the interpreter. The one to compiled code is the next.
    pub index: u32,
    pub are_installed: bool,
}

/// A boot image's code has indices as constants, so the image keeps them reserved.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedTable {
    size: u32,
    /// By a descriptor that has the signature.
    adapters: Vec<(String, u32)>,
}

impl Default for FunctionTable {
    fn default() -> FunctionTable {
        FunctionTable {
            size: layout::FIRST_TABLE_INDEX,
            free: Vec::new(),
            adapters: FxHashMap::default(),
            interpreter_entries: FxHashMap::default(),
        }
    }
}

impl FunctionTable {
    /// How long the engine's table must be.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// An index for a compiled method.
    pub fn reserve_entry(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| self.grow(1))
    }

    pub(super) fn free_entry(&mut self, index: u32) {
        self.free.push(index);
    }

    /// Call it before symbols are released.
    pub fn forget_descriptors(&mut self) {
        self.interpreter_entries.clear();
    }

    /// The `ENTRY` of a method that has no compiled code.
    pub fn interpreter_entry(&mut self, method: &Method) -> u32 {
        let has_receiver = !method.access_flags.is_static();
        if let Some(&index) = self.interpreter_entries.get(&(method.descriptor, has_receiver)) {
            return index;
        }
        let index = self.adapters_for(&Signature::of(&method.descriptor, has_receiver)).index;
        self.interpreter_entries.insert((method.descriptor, has_receiver), index);
        index
    }

    pub(super) fn adapters_for(&mut self, signature: &Signature) -> Adapters {
        if let Some(&adapters) = self.adapters.get(signature) {
            return adapters;
        }
        let adapters = Adapters { index: self.grow(2), are_installed: false };
        self.adapters.insert(signature.clone(), adapters);
        adapters
    }

    pub fn note_installed_adapters(&mut self, signature: Signature, index: u32) {
        self.adapters.insert(signature, Adapters { index, are_installed: true });
    }

    fn grow(&mut self, entries: u32) -> u32 {
        self.size += entries;
        self.size - entries
    }

    pub fn save(&self) -> SavedTable {
        let adapters = self.adapters.iter().map(|(signature, both)| (signature.descriptor(), both.index));
        SavedTable { size: self.size, adapters: adapters.collect() }
    }

    pub fn restore(&mut self, saved: SavedTable) {
        self.size = saved.size;
        for (descriptor, index) in saved.adapters {
            self.adapters.insert(Signature::of(&descriptor, false), Adapters { index, are_installed: false });
        }
    }
}
