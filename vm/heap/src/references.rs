//! `java.lang.ref`: references that do not keep their referent alive.
//!
//! Both collectors set such references aside while they trace. Afterwards, those whose referent was not reached
//! are cleared and chained into the pending list, from which the library's Reference Handler thread takes them.

use siphon_layout::{Address, Memory, class, global, object};

use crate::Heap;

/// The kind of a `java.lang.ref.Reference`, as its class record has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    /// Cleared only when the heap is full.
    Soft = 1,
    /// Cleared as soon as nothing stronger is left.
    Weak,
    /// Watches an object that has a `finalize` method.
    Final,
    /// Cleared once not even a finalizer can reach the object.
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
pub struct ReferenceFields {
    /// The object that it refers to.
    pub referent: u32,
    /// Not null once a final reference has been reported.
    pub next: u32,
    /// The next in the pending list.
    pub discovered: u32,
}

impl ReferenceFields {
    /// A final reference is never cleared, since `finalize` needs the object. `next` says that it has been reported.
    pub(crate) fn is_inactive(self, memory: Memory, reference: Address, strength: Strength) -> bool {
        strength == Strength::Final && memory.read::<Address>(reference + self.next) != 0
    }
}

#[derive(Default)]
pub(crate) struct Discovered {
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

pub(crate) trait Tracer {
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
            memory.write_reference(reference + fields.discovered, memory.read(global::PENDING_REFERENCES));
            memory.write_reference(global::PENDING_REFERENCES, reference);
        };
        loop {
            let discovered = self.discovered();
            if discovered.soft_and_weak.is_empty() && !discovered.finals.is_empty() {
                let finals = std::mem::take(&mut discovered.finals);
                for &reference in finals.iter().filter(|&&reference| is_dead(self, reference)) {
                    memory.write_reference(reference + fields.next, reference);
                    report(reference);
                }
                for reference in &finals {
                    self.keep_alive(reference + fields.referent);
                }
                continue;
            }
            let Some(reference) = discovered.soft_and_weak.pop().or_else(|| discovered.phantoms.pop()) else {
                return;
            };
            if is_dead(self, reference) {
                memory.write::<Address>(reference + fields.referent, 0);
                report(reference);
            } else {
                self.keep_alive(reference + fields.referent);
            }
        }
    }
}

impl Heap {
    /// Whether a collection has cleared references that nobody has taken yet.
    pub fn has_pending_references(&self) -> bool {
        self.memory.read::<Address>(global::PENDING_REFERENCES) != 0
    }

    /// The first of them, or null. Each leads to the next through its field `discovered`.
    pub fn take_pending_references(&mut self) -> Address {
        let first = self.memory.read(global::PENDING_REFERENCES);
        self.memory.write_reference(global::PENDING_REFERENCES, 0);
        first
    }
}
