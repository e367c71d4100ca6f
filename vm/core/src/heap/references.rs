//! `java.lang.ref`: references that do not keep their referent alive.
//!
//! Both collectors set such references aside while they trace. Afterwards, those whose referent was not reached
//! are cleared and chained into the pending list, from which the library's Reference Handler thread takes them.

use crate::layout::{class, global, object};
use crate::threads::Blocker;
use crate::{Address, FieldType, Memory, Ref, Vm};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strength {
    Soft = 1,
    Weak,
    /// Watches an object that has a `finalize` method.
    Final,
    Phantom,
}

impl Strength {
    #[inline(always)]
    pub(super) fn of(memory: Memory, object: Address) -> Option<Strength> {
        match memory.read::<u32>(memory.read::<Address>(object + object::CLASS) + class::REFERENCE_STRENGTH) {
            0 => None,
            1 => Some(Strength::Soft),
            2 => Some(Strength::Weak),
            3 => Some(Strength::Final),
            _ => Some(Strength::Phantom),
        }
    }
}

/// Offsets in `java.lang.ref.Reference`.
#[derive(Clone, Copy)]
pub(super) struct ReferenceFields {
    pub referent: u32,
    pub next: u32,
    pub discovered: u32,
}

impl ReferenceFields {
    /// A final reference is never cleared, since `finalize` needs the object. `next` says that it has been reported.
    pub fn is_inactive(self, memory: Memory, reference: Address, strength: Strength) -> bool {
        strength == Strength::Final && memory.read::<Address>(reference + self.next) != 0
    }
}

#[derive(Default)]
pub(super) struct Discovered {
    soft_and_weak: Vec<Address>,
    finals: Vec<Address>,
    phantoms: Vec<Address>,
}

impl Discovered {
    pub fn add(&mut self, strength: Strength, reference: Address) {
        match strength {
            Strength::Soft | Strength::Weak => self.soft_and_weak.push(reference),
            Strength::Final => self.finals.push(reference),
            Strength::Phantom => self.phantoms.push(reference),
        }
    }
}

pub(super) trait Tracer {
    fn is_reached(&self, object: Address) -> bool;
    /// Treats the slot as a strong reference, and traces on from it.
    fn keep_alive(&mut self, slot: Address);
    fn discovered(&mut self) -> &mut Discovered;

    /// Settles the references from the strongest kind to the weakest. Keeping an object for its finalizer may
    /// discover more.
    fn process_references(&mut self, memory: Memory, fields: ReferenceFields) {
        let is_dead =
            |tracer: &Self, reference: Address| !tracer.is_reached(memory.read(reference + fields.referent));
        let report = |reference: Address| {
            Ref::load(memory, global::PENDING_REFERENCES).store(memory, reference + fields.discovered);
            Ref::at(reference).store(memory, global::PENDING_REFERENCES);
        };
        loop {
            let discovered = self.discovered();
            if discovered.soft_and_weak.is_empty() && !discovered.finals.is_empty() {
                let finals = std::mem::take(&mut discovered.finals);
                for &reference in finals.iter().filter(|&&reference| is_dead(self, reference)) {
                    Ref::at(reference).store(memory, reference + fields.next);
                    report(reference);
                }
                finals.iter().for_each(|reference| self.keep_alive(reference + fields.referent));
                continue;
            }
            let Some(reference) = discovered.soft_and_weak.pop().or_else(|| discovered.phantoms.pop()) else {
                return;
            };
            if is_dead(self, reference) {
                memory.write(reference + fields.referent, Ref::NULL);
                report(reference);
            } else {
                self.keep_alive(reference + fields.referent);
            }
        }
    }
}

impl Vm {
    pub fn referent(&self, reference: Ref) -> Ref {
        self.get_at(reference, self.known.offsets.reference_referent)
    }

    pub fn clear_referent(&self, reference: Ref) {
        self.set_at(reference, self.known.offsets.reference_referent, Ref::NULL);
    }

    pub fn has_pending_references(&self) -> bool {
        !Ref::load(self.memory, global::PENDING_REFERENCES).is_null()
    }

    pub fn take_pending_references(&mut self) -> Ref {
        let list = Ref::load(self.memory, global::PENDING_REFERENCES);
        Ref::NULL.store(self.memory, global::PENDING_REFERENCES);
        list
    }

    /// Blocks the current thread while the pending list is empty.
    pub fn await_pending_references(&mut self) {
        if !self.has_pending_references() {
            self.block_in_group(Blocker::PendingReferences);
        }
    }

    pub(super) fn announce_pending_references(&mut self) {
        if self.has_pending_references() {
            self.wake_group(Blocker::PendingReferences);
        }
    }
}
