//! The root table: references that stay at one address, so that code can have that address as a constant.
//!
//! Invariant: a root that is free holds null.

use std::ops::Range;

use rustc_hash::FxHashSet;
use siphon_layout::{Address, IMAGE_BLOCKS, Memory, ROOTS, global};

/// Static fields, constants, mirrors and interned strings.
pub struct RootTable {
    memory: Memory,
    pub(crate) end: Address,
    pub(crate) free: Vec<Address>,
    /// Those that a compaction frees if nothing else refers to their object.
    weak: FxHashSet<Address>,
}

impl RootTable {
    pub(crate) fn new(memory: Memory) -> RootTable {
        RootTable { memory, end: global::FIRST_FREE_ROOT, free: Vec::new(), weak: FxHashSet::default() }
    }

    /// A slot that keeps its object alive until it is removed.
    pub fn add(&mut self, object: Address) -> Address {
        let root = self.free.pop().unwrap_or(self.end);
        assert!(root < IMAGE_BLOCKS, "the limit of {} constants and statics is reached", (root - ROOTS) / 4);
        self.end = self.end.max(root + 4);
        self.memory.write_reference(root, object);
        root
    }

    /// A slot that a full collection clears and removes, if nothing else refers to its object.
    pub fn add_weak(&mut self, object: Address) -> Address {
        let root = self.add(object);
        self.weak.insert(root);
        root
    }

    /// Makes a root keep its object alive, if it was weak.
    pub fn strengthen(&mut self, root: Address) {
        self.weak.remove(&root);
    }

    /// Frees a root that is not weak.
    pub fn remove(&mut self, root: Address) {
        self.memory.write::<Address>(root, 0);
        self.free.push(root);
    }

    /// How many more can be added.
    pub fn room(&self) -> usize {
        (IMAGE_BLOCKS - self.end) as usize / 4 + self.free.len()
    }

    /// The address after the last root that has ever been used.
    pub fn end(&self) -> Address {
        self.end
    }

    pub(crate) fn all(&self) -> std::iter::StepBy<Range<Address>> {
        (ROOTS..self.end).step_by(4)
    }

    pub(crate) fn strong(&self) -> impl Iterator<Item = Address> {
        self.all().filter(|root| !self.weak.contains(root))
    }

    pub(crate) fn remove_weak(&mut self, is_dead: impl Fn(Address) -> bool) {
        let memory = self.memory;
        for root in self.weak.extract_if(|&root| is_dead(memory.read(root))) {
            memory.write::<Address>(root, 0);
            self.free.push(root);
        }
    }
}
