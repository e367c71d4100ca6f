//! When to collect, and from which roots.
//!
//! A collection happens only where every thread's frames are described: in an allocation that may collect,
//! or between time slices.

use super::references::ReferenceFields;
use super::{EDEN_SIZE, Heap};
use crate::value::Handles;
use crate::{Address, Event, Result, Vm, layout};

/// What refers into the heap, apart from the root table.
pub(super) struct Roots<'a> {
    /// Slots of Java stacks and lock stacks, each once. The low bit of a lock entry is a tag.
    slots: Vec<Address>,
    handles: &'a mut Handles,
    pub reference_fields: ReferenceFields,
}

impl Roots<'_> {
    pub fn update(&mut self, memory: crate::Memory, mut moved: impl FnMut(Address) -> Address) {
        for &slot in &self.slots {
            let word: Address = memory.read(slot);
            memory.write(slot, moved(word & !1) | word & 1);
        }
        self.handles.update(moved);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Young,
    Full,
    /// The last resort before `OutOfMemoryError`.
    FullWithSoftReferences,
}

/// In bytes.
#[derive(Clone, Copy, Debug)]
pub struct HeapUsage {
    pub used: u64,
    /// What may be used before the heap has to grow.
    pub committed: u64,
    pub max: u64,
}

impl Vm {
    /// Zeroed memory for one object. May collect.
    #[inline]
    pub(crate) fn allocate(&mut self, size: u64) -> Result<Address> {
        match u32::try_from(size)
            .ok()
            .filter(|_| !self.heap.is_overdrawn)
            .and_then(|size| self.heap.allocate_young(size))
        {
            Some(address) => Ok(address),
            None => self.collect_and_allocate(size),
        }
    }

    #[cold]
    fn collect_and_allocate(&mut self, size: u64) -> Result<Address> {
        let Some(size) = u32::try_from(size).ok().filter(|&size| size <= self.heap.capacity) else {
            return Err(self.exhausted("Java heap space"));
        };
        let is_large = self.heap.is_large(size);
        if !is_large {
            self.collect(Scope::Young);
        }
        let exceeds = |heap: &Heap, limit: u32| u64::from(heap.old_size()) + u64::from(size) > limit.into();
        if exceeds(&self.heap, self.heap.compaction_threshold) {
            self.collect(Scope::Full);
            if exceeds(&self.heap, self.heap.capacity) {
                self.collect(Scope::FullWithSoftReferences);
            }
            if exceeds(&self.heap, self.heap.capacity) {
                return Err(self.exhausted("Java heap space"));
            }
        }
        Ok(self.heap.allocate_young(size).unwrap_or_else(|| self.heap.allocate_old(size)))
    }

    /// A scavenge, which is quick and frees only young objects.
    pub fn collect_young_garbage(&mut self) {
        self.collect(Scope::Young);
    }

    /// What `System.gc` does.
    pub fn collect_garbage(&mut self) {
        self.collect(Scope::Full);
    }

    #[inline]
    pub(crate) fn collect_if_due(&mut self) {
        if self.heap.is_collection_due {
            self.collect(if self.heap.old_size() > self.heap.compaction_threshold {
                Scope::Full
            } else {
                Scope::Young
            });
        }
    }

    fn collect(&mut self, mut scope: Scope) {
        if scope == Scope::Young && self.options.scavenge_a_lot && self.heap.collections % 64 == 63 {
            scope = Scope::Full;
        }
        let (before, is_full) = (self.heap.used(), scope != Scope::Young);
        let started = self.uptime();
        let checked_eden = self.options.check_tiers.then(|| {
            self.check_before_collection();
            self.heap.occupied_eden()
        });
        let slots = self.stack_roots(is_full);
        let offsets = &self.known.offsets;
        let reference_fields = ReferenceFields {
            referent: offsets.reference_referent,
            next: offsets.reference_next,
            discovered: offsets.reference_discovered,
        };
        let mut roots = Roots { slots, handles: &mut self.handles, reference_fields };
        let heap = &mut self.heap;
        heap.scavenge(&mut roots, is_full);
        if is_full {
            heap.compact(&mut roots, scope == Scope::FullWithSoftReferences);
            self.interned_strings.retain(|_, root| self.memory.read::<Address>(*root) != 0);
            heap.compaction_threshold =
                heap.old_size().saturating_mul(2).max(2 * EDEN_SIZE).min(heap.capacity);
        }
        checked_eden.into_iter().for_each(|eden| heap.poison(eden));
        heap.is_collection_due = false;
        // A program that has caught `OutOfMemoryError` gets another eden, for as long as the reserve can take one.
        heap.is_overdrawn =
            heap.old_size() > heap.capacity + layout::OLD_SPACE_RESERVE - EDEN_SIZE - EDEN_SIZE / 4;
        heap.collections += 1;
        self.announce_pending_references();
        self.emit(Event::Collection {
            is_full,
            before,
            after: self.heap.used(),
            nanos: self.uptime() - started,
        });
    }

    pub fn heap_usage(&self) -> HeapUsage {
        let (used, max) = (self.heap.used(), u64::from(self.heap.capacity));
        let committed = u64::from(self.heap.compaction_threshold) + u64::from(EDEN_SIZE);
        HeapUsage { used: used.min(max), committed: committed.max(used).min(max), max }
    }

    /// Class records, method records and decoded instructions.
    pub fn metadata_usage(&self) -> HeapUsage {
        let used = u64::from(self.metadata_top - layout::METADATA);
        HeapUsage { used, committed: used, max: u64::from(layout::NURSERY - layout::METADATA) }
    }

    pub fn collection_count(&self) -> u64 {
        self.heap.collections
    }
}
