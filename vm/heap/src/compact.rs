//! The full collection: mark, then slide the live objects down (Kermany and Petrank, "The Compressor", 2006).
//!
//! Marking sets a bit for every eight bytes of every live object. An object's new address is then just the
//! number of bits before it, so there are no forwarding pointers, and one pass both updates and moves.
//!
//! Invariant: the nursery is empty throughout.

use std::iter::successors;

use siphon_layout::object::ALIGNMENT;
use siphon_layout::{Address, Memory, OLD_SPACE, class, object};

use crate::groups::{self, Waiting};
use crate::objects::{EVERYWHERE, for_each_slot, move_object, size_of};
use crate::references::{Discovered, Tracer};
use crate::{Following, Group, Heap, ReferenceFields, Roots, Strength};

struct Marker<'a> {
    memory: Memory,
    fields: ReferenceFields,
    clears_soft_references: bool,
    bits: Vec<u64>,
    /// Objects that are marked, but whose slots have not been visited.
    gray: Vec<Address>,
    discovered: Discovered,
    groups: Waiting<'a>,
}

impl Heap {
    pub(crate) fn compact(
        &mut self,
        roots: &mut impl Roots,
        groups: &[Group],
        fields: ReferenceFields,
        clears_soft_references: bool,
    ) {
        let mut marker = Marker {
            memory: self.memory,
            fields,
            clears_soft_references,
            bits: vec![0; (self.old_size() / ALIGNMENT / 64 + 1) as usize],
            gray: Vec::new(),
            discovered: Discovered::default(),
            groups: Waiting::new(self.memory, groups),
        };
        self.mark_own_roots(&mut marker, groups);
        roots.update(|object| {
            marker.mark(object);
            object
        });
        marker.drain();
        marker.process_references(self.memory, fields);
        self.roots.remove_weak(|object| !marker.is_reached(object));
        for &root in groups.iter().flat_map(|group| group.roots) {
            let object: Address = self.memory.read(root);
            if object != 0 && !marker.is_reached(object) {
                self.memory.write::<Address>(root, 0);
            }
        }

        let moves = Moves::new(marker.bits);
        self.followed = self.followed.and_then(|address| match self.following? {
            Following::Backwards(_) => moves.live_words().find(|&word| moves.destination(word) == address),
            Following::Forwards(_) => {
                moves.live_words().find(|&word| word == address).map(|word| moves.destination(word))
            }
        });
        roots.update(|object| moves.destination(object));
        self.slide(&moves, fields);
    }

    fn mark_own_roots(&self, marker: &mut Marker, groups: &[Group]) {
        // Objects slide only into gaps, so those of the boot image stay where they are if all are alive.
        let mut object = OLD_SPACE;
        while object < self.image_end {
            marker.mark(object);
            object += size_of(self.memory, object);
        }
        let grouped = groups::all_roots(groups);
        for root in self.roots.strong().filter(|root| !grouped.contains(root)) {
            marker.mark(self.memory.read(root));
        }
    }

    fn slide(&mut self, moves: &Moves, fields: ReferenceFields) {
        let memory = self.memory;
        let update = |slot: Address| memory.write(slot, moves.destination(memory.read(slot)));
        for root in self.roots.all() {
            update(root);
        }
        self.old_top = OLD_SPACE;
        self.card_objects.clear();
        let mut cursor = OLD_SPACE;
        while let Some(object) = next_marked(&moves.bits, cursor) {
            for_each_slot(memory, object, &EVERYWHERE, update);
            if Strength::of(memory, object).is_some() {
                update(object + fields.referent);
            }
            let size = size_of(memory, object);
            let destination = self.extend_old(size);
            if destination != object {
                move_object(memory, object, destination, size);
            }
            cursor = object + size;
        }
    }
}

/// Where each live object goes.
struct Moves {
    bits: Vec<u64>,
    /// For each word of the bits, how many are set in the words before it.
    live_before: Vec<u32>,
}

impl Moves {
    fn new(bits: Vec<u64>) -> Moves {
        let mut live_before = Vec::with_capacity(bits.len());
        let mut sum = 0;
        for word in &bits {
            live_before.push(sum);
            sum += word.count_ones();
        }
        Moves { bits, live_before }
    }

    fn live_words(&self) -> impl Iterator<Item = Address> {
        successors(next_marked(&self.bits, OLD_SPACE), |&word| next_marked(&self.bits, word + ALIGNMENT))
    }

    // ANCHOR: destination
    #[inline(always)]
    fn destination(&self, object: Address) -> Address {
        if object == 0 {
            return 0;
        }
        let (word, bit) = position(object);
        let live_in_word = (self.bits[word] & ((1 << bit) - 1)).count_ones();
        OLD_SPACE + ALIGNMENT * (self.live_before[word] + live_in_word)
    }
    // ANCHOR_END: destination
}

/// The word and the bit in the bitmap.
#[inline(always)]
fn position(address: Address) -> (usize, u32) {
    let index = (address - OLD_SPACE) / ALIGNMENT;
    (index as usize / 64, index % 64)
}

fn next_marked(bits: &[u64], from: Address) -> Option<Address> {
    let (mut index, bit) = position(from);
    let mut word = bits[index] & (u64::MAX << bit);
    while word == 0 {
        index += 1;
        word = *bits.get(index)?;
    }
    Some(OLD_SPACE + ALIGNMENT * (index as u32 * 64 + word.trailing_zeros()))
}

impl Marker<'_> {
    #[inline(always)]
    fn mark(&mut self, object: Address) {
        if object == 0 || self.is_reached(object) {
            return;
        }
        let (first, first_bit) = position(object);
        let (last, end_bit) = position(object + size_of(self.memory, object));
        let from_start = u64::MAX << first_bit;
        let up_to_end = (1 << end_bit) - 1;
        if first == last {
            self.bits[first] |= from_start & up_to_end;
        } else {
            self.bits[first] |= from_start;
            self.bits[first + 1..last].fill(u64::MAX);
            self.bits[last] |= up_to_end;
        }
        self.gray.push(object);
    }

    // ANCHOR: mark_classes
    /// An object needs its class. If it is a class loader, the static fields of its classes count from now on.
    #[inline(always)]
    fn mark_classes(&mut self, object: Address) {
        let memory = self.memory;
        let record: Address = memory.read(object + object::CLASS);
        self.mark(memory.read(memory.read(record + class::MIRROR)));
        for &root in self.groups.kept_by(memory, object) {
            self.mark(memory.read(root));
        }
    }
    // ANCHOR_END: mark_classes

    fn drain(&mut self) {
        let memory = self.memory;
        while let Some(object) = self.gray.pop() {
            for_each_slot(memory, object, &EVERYWHERE, |slot| self.mark(memory.read(slot)));
            self.mark_classes(object);
            let Some(strength) = Strength::of(memory, object) else { continue };
            let referent: Address = memory.read(object + self.fields.referent);
            match strength {
                _ if referent == 0 => {}
                Strength::Soft if !self.clears_soft_references => self.mark(referent),
                _ if self.fields.is_inactive(memory, object, strength) => self.mark(referent),
                _ => self.discovered.add(strength, object),
            }
        }
    }
}

impl Tracer for Marker<'_> {
    #[inline(always)]
    fn is_reached(&self, object: Address) -> bool {
        let (word, bit) = position(object);
        self.bits[word] >> bit & 1 != 0
    }

    fn keep_alive(&mut self, slot: Address) {
        self.mark(self.memory.read(slot));
        self.drain();
    }

    fn discovered(&mut self) -> &mut Discovered {
        &mut self.discovered
    }
}
