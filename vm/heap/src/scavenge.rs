//! The young collection: Cheney's copying algorithm ("A nonrecursive list compacting algorithm", 1970).
//!
//! It copies what the roots and the dirty cards refer to, and then scans the copies, which are their own
//! queue. It never looks at a dead object.
//!
//! Invariant: the class word of an object that has been copied holds the new address, with the low bit set.

use std::ops::Range;

use siphon_layout::{Address, CARD_SHIFT, CARDS, Memory, OLD_SPACE, ROOTS, object};

use crate::nursery::{Nursery, Survivors};
use crate::objects::{EVERYWHERE, for_each_slot, move_object, size_of};
use crate::references::{Discovered, Tracer};
use crate::{CARD_SIZE, Heap, ReferenceFields, Roots, Strength};

pub(crate) const FORWARDED: u32 = 1;

/// Finding a reference in a frame takes about as long as copying this much.
const BYTES_PER_ROOT: u64 = 16;

struct Scavenger<'a> {
    heap: &'a mut Heap,
    memory: Memory,
    fields: ReferenceFields,
    nursery: Nursery,
    /// The survivors of this collection so far.
    copies: Survivors,
    copies_limit: Address,
    next_young_to_scan: Address,
    next_old_to_scan: Address,
    discovered: Discovered,
}

impl Heap {
    /// Empties eden; with `promote_all`, the whole nursery. Gives the number of dirty cards in the old space, and
    /// about how many bytes it has handled.
    pub(crate) fn scavenge(
        &mut self,
        roots: &mut impl Roots,
        fields: ReferenceFields,
        promote_all: bool,
    ) -> (u32, u64) {
        let nursery = self.nursery;
        let [first, second] = nursery.survivor_spaces();
        let to_space = if self.survivors.range.start == first { second } else { first };
        let memory = self.memory;
        let old_top = self.old_top;
        let mut scavenger = Scavenger {
            memory,
            fields,
            nursery,
            copies: Survivors::empty(to_space),
            copies_limit: if promote_all { to_space } else { to_space + nursery.survivor_size },
            next_young_to_scan: to_space,
            next_old_to_scan: old_top,
            discovered: Discovered::default(),
            heap: self,
        };
        for card in take_dirty_cards(memory, ROOTS..scavenger.heap.roots.end()) {
            for slot in card.step_by(4) {
                scavenger.update(slot);
            }
        }
        let dirty_cards = take_dirty_cards(memory, OLD_SPACE..old_top);
        for card in &dirty_cards {
            let mut object = scavenger.heap.card_objects[((card.start - OLD_SPACE) / CARD_SIZE) as usize];
            while object < card.end {
                object += scavenger.scan(object, card);
            }
        }
        let mut root_count = 0;
        roots.update(|object| {
            root_count += 1;
            scavenger.evacuate(object)
        });
        scavenger.drain();
        scavenger.process_references(memory, fields);
        self.survivors = scavenger.copies;
        self.empty_eden();
        let copied = self.survivors.range.len() as u64 + u64::from(self.old_top - old_top);
        let searched =
            dirty_cards.len() as u64 * u64::from(CARD_SIZE) + u64::from(self.old_size() / CARD_SIZE / 8);
        (dirty_cards.len() as u32, copied + searched + BYTES_PER_ROOT * root_count)
    }
}

/// Cleans the dirty cards of a space, and gives the part of the space that each covers.
fn take_dirty_cards(memory: Memory, space: Range<Address>) -> Vec<Range<Address>> {
    let mut dirty = Vec::new();
    // Nearly all are clean, so look at eight at a time.
    for first in (space.start >> CARD_SHIFT..space.end.div_ceil(CARD_SIZE)).step_by(8) {
        if memory.read::<u64>(CARDS + first) != 0 {
            let cards = (first..first + 8).filter(|card| memory.read::<u8>(CARDS + card) != 0);
            let starts = cards.map(|card| card << CARD_SHIFT).filter(|&start| start < space.end);
            dirty.extend(starts.map(|start| start..space.end.min(start + CARD_SIZE)));
            memory.write(CARDS + first, 0u64);
        }
    }
    dirty
}

impl Scavenger<'_> {
    #[inline(always)]
    fn is_condemned(&self, object: Address) -> bool {
        self.nursery.contains(object) && !self.copies.range.contains(&object)
    }

    /// Where the object is after this collection.
    #[inline(always)]
    fn evacuate(&mut self, object: Address) -> Address {
        if !self.is_condemned(object) {
            return object;
        }
        let header: u32 = self.memory.read(object + object::CLASS);
        if header & FORWARDED != 0 {
            return header - FORWARDED;
        }
        let size = size_of(self.memory, object);
        let age = if object < self.nursery.eden_end { 0 } else { self.heap.survivors.age(object) };
        let has_room = size <= self.copies_limit - self.copies.range.end;
        let copy = if age < self.nursery.tenuring_threshold && has_room {
            self.copies.append(size, age + 1)
        } else {
            self.heap.extend_old(size)
        };
        move_object(self.memory, object, copy, size);
        self.memory.write(object + object::CLASS, copy + FORWARDED);
        copy
    }

    #[inline(always)]
    fn update(&mut self, slot: Address) {
        let object: Address = self.memory.read(slot);
        if self.nursery.contains(object) {
            let copy = self.evacuate(object);
            self.memory.write(slot, copy);
            if self.nursery.contains(copy) && !self.nursery.contains(slot) {
                self.memory.write(CARDS + (slot >> CARD_SHIFT), 1u8);
            }
        }
    }

    /// Gives the object's size.
    #[inline(always)]
    fn scan(&mut self, object: Address, within: &Range<Address>) -> u32 {
        for_each_slot(
            self.memory,
            object,
            within,
            #[inline(always)]
            |slot| self.update(slot),
        );
        if let Some(strength) = Strength::of(self.memory, object) {
            let slot = object + self.fields.referent;
            if within.contains(&slot) && self.is_condemned(self.memory.read(slot)) {
                match strength {
                    Strength::Soft => self.update(slot),
                    _ if self.fields.is_inactive(self.memory, object, strength) => self.update(slot),
                    _ => self.discovered.add(strength, object),
                }
            }
        }
        size_of(self.memory, object)
    }

    fn drain(&mut self) {
        while self.next_young_to_scan < self.copies.range.end || self.next_old_to_scan < self.heap.old_top {
            while self.next_young_to_scan < self.copies.range.end {
                self.next_young_to_scan += self.scan(self.next_young_to_scan, &EVERYWHERE);
            }
            while self.next_old_to_scan < self.heap.old_top {
                self.next_old_to_scan += self.scan(self.next_old_to_scan, &EVERYWHERE);
            }
        }
    }
}

impl Tracer for Scavenger<'_> {
    fn is_reached(&self, object: Address) -> bool {
        !self.is_condemned(object) || self.memory.read::<u32>(object + object::CLASS) & FORWARDED != 0
    }

    fn keep_alive(&mut self, slot: Address) {
        self.update(slot);
        self.drain();
    }

    fn discovered(&mut self) -> &mut Discovered {
        &mut self.discovered
    }
}
