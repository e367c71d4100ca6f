//! Collecting garbage: the heap does the work, and the VM tells it what refers into it.
//!
//! Invariant: a collection happens only where every thread's frames are described. That is in an allocation that may
//! collect, before a native, or between time slices.

use siphon_heap::{ReferenceFields, Remedy, Roots, Scope};
use siphon_layout::{Address, Memory};

use crate::Vm;
use crate::events::{CollectionCause, CollectionReport, Event};
use crate::threads::Blocker;
use crate::values::{Handles, Ref, Result};

struct StacksAndHandles<'a> {
    memory: Memory,
    /// Slots of Java stacks and lock stacks, each once. The low bit of a lock entry is a tag.
    slots: Vec<Address>,
    handles: &'a mut Handles,
}

impl Roots for StacksAndHandles<'_> {
    fn update(&mut self, mut moved: impl FnMut(Address) -> Address) {
        for &slot in &self.slots {
            let word: Address = self.memory.read(slot);
            self.memory.write(slot, moved(word & !1) | word & 1);
        }
        self.handles.update(moved);
    }
}

impl Vm {
    /// Zeroed memory for one object. May collect.
    #[inline]
    pub(super) fn allocate(&mut self, size: u64) -> Result<Address> {
        match u32::try_from(size).ok().and_then(|size| self.heap.try_allocate(size)) {
            Some(address) => Ok(address),
            None => self.collect_and_allocate(size),
        }
    }

    /// Sees to it that the `new_` functions can have so many bytes. May collect.
    #[inline]
    pub(crate) fn make_heap_room(&mut self, size: u32) -> Result<()> {
        if self.heap.has_young_room(size) { Ok(()) } else { self.collect_for(size.into()) }
    }

    #[cold]
    fn collect_and_allocate(&mut self, size: u64) -> Result<Address> {
        self.collect_for(size)?;
        Ok(self.heap.allocate(size as u32))
    }

    #[cold]
    fn collect_for(&mut self, size: u64) -> Result<()> {
        let mut tried = None;
        loop {
            match self.heap.remedy(size, tried) {
                Remedy::Collect(scope) => {
                    self.collect(scope, CollectionCause::of_allocation(scope, tried.is_none()));
                    tried = Some(scope);
                }
                Remedy::Allocate => {
                    self.announce_memory_news();
                    return Ok(());
                }
                Remedy::GiveUp => return Err(self.exhausted("Java heap space")),
            }
        }
    }

    /// A scavenge, which is quick and frees only young objects.
    pub fn collect_young_garbage(&mut self) {
        self.collect(Scope::Young, CollectionCause::Request);
    }

    /// What `System.gc` does.
    pub fn collect_garbage(&mut self) {
        self.collect(Scope::Full, CollectionCause::Request);
    }

    #[inline]
    pub(crate) fn collect_if_due(&mut self) {
        if let Some(scope) = self.heap.due_collection() {
            self.collect(scope, CollectionCause::of_allocation(scope, false));
        }
    }

    pub(crate) fn collect(&mut self, needed: Scope, cause: CollectionCause) {
        if let Some(stepper) = self.stepper() {
            stepper.before_collection(self);
        }
        let scope = self.heap.widen(needed);
        let cause = if scope == needed { cause } else { CollectionCause::Testing };
        let is_full = scope != Scope::Young;
        let before = self.heap.used();
        let started = self.uptime();
        if self.options.check_tiers {
            self.check_before_collection();
        }

        let offsets = &self.known.offsets;
        let fields = ReferenceFields {
            referent: offsets.reference_referent,
            next: offsets.reference_next,
            discovered: offsets.reference_discovered,
        };
        let slots = self.stack_roots(is_full);
        let in_use = if is_full { self.in_use() } else { None };
        let groups = in_use.as_ref().map_or(Vec::new(), |in_use| in_use.groups(&self.classes, &self.code));
        let mut roots = StacksAndHandles { memory: self.memory, slots, handles: &mut self.handles };
        let tally = self.heap.collect(scope, &mut roots, &groups, fields);
        let condemned = in_use.map(|_| self.condemn_classes());

        if is_full {
            self.scheduler.request_trimming();
            self.interned_strings.retain(|_, root| self.memory.read::<Address>(*root) != 0);
        }
        if self.heap.has_pending_references() {
            self.scheduler.wake_group(Blocker::PendingReferences);
        }
        let nanos = self.uptime() - started;
        self.watch.heard_collection = Some(CollectionReport { cause, tally });
        self.emit(Event::Collection { is_full, before, after: self.heap.used(), nanos });
        self.watch.heard_collection = None;
        self.announce_memory_news();
        if let Some(condemned) = condemned {
            self.unload(condemned);
        }
    }

    /// The `java.lang.ref.Reference`s that have been cleared, chained through `discovered`.
    pub fn take_pending_references(&mut self) -> Ref {
        Ref::at(self.heap.take_pending_references())
    }

    /// Blocks the current thread while there are none.
    pub fn await_pending_references(&mut self) {
        if !self.heap.has_pending_references() {
            self.scheduler.block_in_group(Blocker::PendingReferences);
        }
    }
}
