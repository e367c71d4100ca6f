//! Checks the heap's invariants, for `-XX:+CheckTiers`.

use std::ops::Range;

use super::{EVERYWHERE, Heap, for_each_slot, is_young, size_of};
use crate::layout::{CARD_SHIFT, CARDS, METADATA, NURSERY, OLD_SPACE, ROOTS, class, global, object};
use crate::{Address, ClassId, Vm};

/// What fills eden once its objects have left, so that a stale reference does not work by luck.
const POISON: u8 = 0xab;

pub(crate) enum Flaw {
    Header(Address),
    Stale(Holder, Address),
    CleanCard(Holder),
}

/// A slot that holds a reference.
#[derive(Clone, Copy)]
pub(crate) enum Holder {
    Root(Address),
    Object { class: ClassId, offset: u32 },
}

impl Heap {
    pub(super) fn occupied_eden(&self) -> Range<Address> {
        NURSERY..self.memory.read(global::ALLOCATION_TOP)
    }

    pub(super) fn poison(&self, emptied: Range<Address>) {
        self.memory.fill(emptied.start, emptied.len() as u32, POISON);
    }

    fn occupied_spaces(&self) -> [Range<Address>; 3] {
        [self.occupied_eden(), self.survivors.clone(), OLD_SPACE..self.old_top]
    }
}

impl Vm {
    /// Whether it is null, or looks like the start of an object.
    pub(crate) fn is_reference(&self, address: Address) -> bool {
        let is_record = |record: Address| {
            (METADATA..self.metadata_top).contains(&record) && {
                let id: u32 = self.memory.read(record + class::ID);
                (id as usize) < self.classes.len() && self[ClassId::from_u32(id)].record == record
            }
        };
        address == 0
            || address.is_multiple_of(object::ALIGNMENT)
                && self.heap.occupied_spaces().iter().any(|space| space.contains(&address))
                && is_record(self.memory.read(address + object::CLASS))
    }

    pub(crate) fn find_flaw(&self) -> Option<Flaw> {
        let mut flaw =
            (ROOTS..self.heap.roots_top).step_by(4).find_map(|root| self.flaw_at(root, Holder::Root(root)));
        for space in self.heap.occupied_spaces() {
            let mut object = space.start;
            while object < space.end && flaw.is_none() {
                if !self.is_reference(object) {
                    return Some(Flaw::Header(object));
                }
                let class = self.class_at(self.memory.read(object + object::CLASS));
                for_each_slot(self.memory, object, &EVERYWHERE, |slot| {
                    flaw = flaw
                        .take()
                        .or_else(|| self.flaw_at(slot, Holder::Object { class, offset: slot - object }));
                });
                object += size_of(self.memory, object);
            }
        }
        flaw
    }

    fn flaw_at(&self, slot: Address, holder: Holder) -> Option<Flaw> {
        let target: Address = self.memory.read(slot);
        if !self.is_reference(target) {
            return Some(Flaw::Stale(holder, target));
        }
        let needs_card = is_young(target) && !is_young(slot);
        (needs_card && self.memory.read::<u8>(CARDS + (slot >> CARD_SHIFT)) == 0)
            .then_some(Flaw::CleanCard(holder))
    }
}
