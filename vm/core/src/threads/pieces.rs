//! Frozen frames: the part of a stack that a continuation has taken with it into the heap.
//!
//! They are kept in *pieces* of a few whole frames, in a list with the innermost first. A piece is two ordinary arrays,
//! so the collector needs to know nothing of it. A scavenge does not look at an old one, and a continuation that nobody
//! refers to is garbage like any other object.
//!
//! ```text
//! Object[]  | next piece | words | the references in the frames ... | their constants, and their classes' keepers ... |
//! int[]     | how many references | the offset of each ... | the frames, as they were on the stack ... |
//! ```
//!
//! Invariant: the references in the `int[]` may be stale. Those that count are in the `Object[]`.

use std::ops::Range;

use siphon_layout::{Address, Memory, array};

use crate::values::{FieldType, Ref};

const NEXT: u32 = array::ELEMENTS;
const WORDS: u32 = NEXT + 4;
const REFERENCES: u32 = WORDS + 4;

const COUNT: u32 = array::ELEMENTS;
const OFFSETS: u32 = COUNT + 4;

/// Like a [`Ref`], it is good until the next collection.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    memory: Memory,
    pub object: Ref,
}

impl Piece {
    /// `None` for null, which ends a list.
    #[inline]
    pub fn at(memory: Memory, object: Ref) -> Option<Piece> {
        object.to_option().map(|object| Piece { memory, object })
    }

    /// The lengths of the `Object[]` and the `int[]`, for frames of this size with so many references.
    #[inline]
    pub fn lengths(size: u32, references: u32) -> [u32; 2] {
        [2 + references, 1 + references + size / 4]
    }

    // ANCHOR: fill
    /// Copies frames, which have references at these addresses, into two new arrays.
    #[inline]
    pub fn fill(
        memory: Memory,
        [object, words]: [Ref; 2],
        frames: Range<Address>,
        slots: &[Address],
    ) -> Piece {
        let count = slots.len() as u32;
        words.store(memory, object.address() + WORDS);
        memory.write(words.address() + COUNT, count);
        memory.copy(frames.start, words.address() + OFFSETS + 4 * count, frames.end - frames.start);
        for (index, &slot) in (0..).zip(slots) {
            memory.write(words.address() + OFFSETS + 4 * index, slot - frames.start);
            memory.write_reference(object.address() + REFERENCES + 4 * index, memory.read(slot));
        }
        Piece { memory, object }
    }
    // ANCHOR_END: fill

    /// The piece with the callers of this one's frames, or null.
    #[inline]
    pub fn next(self) -> Ref {
        self.memory.read(self.object.address() + NEXT)
    }

    #[inline]
    pub fn set_next(self, next: Ref) {
        next.store(self.memory, self.object.address() + NEXT);
    }

    /// Where its frames lie in the heap.
    #[inline]
    pub fn frames(self) -> Range<Address> {
        let words = self.words();
        let length: u32 = self.memory.read(words + array::LENGTH);
        let count: u32 = self.memory.read(words + COUNT);
        words + OFFSETS + 4 * count..words + array::ELEMENTS + 4 * length
    }

    /// Makes the references right in a copy of its frames, which starts at `frames`.
    #[inline]
    pub fn put_references(self, frames: Address) {
        let words = self.words();
        for index in 0..self.memory.read::<u32>(words + COUNT) {
            let offset: u32 = self.memory.read(words + OFFSETS + 4 * index);
            let reference: Ref = self.memory.read(self.object.address() + REFERENCES + 4 * index);
            self.memory.write(frames + offset, reference);
        }
    }

    #[inline]
    fn words(self) -> Address {
        self.memory.read(self.object.address() + WORDS)
    }
}
