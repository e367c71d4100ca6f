//! Freezing: moving the frames and the locks of the innermost continuation into the heap.
//!
//! Invariant: room is made first, while the collector still finds everything on the stack. Nothing collects afterwards.

use std::ops::Range;

use siphon_jit::ClassId;
use siphon_layout::{Address, array, global, object};

use crate::Vm;
use crate::threads::{Members, Piece, RECURSIVE};
use crate::values::{Ref, Result};

/// A piece ends with the frame that makes it this large, in bytes. Only one is thawed at a time, so a continuation that
/// yields again and again does not pay for how deep it is.
const PIECE_SIZE: u32 = 256;

/// More than a `StackChunk` and the headers of two arrays take, with their padding.
const OVERHEAD: u32 = 64;

/// How the frames are to be cut into pieces. It is kept only for its memory.
#[derive(Default)]
pub(crate) struct FreezingPlan {
    /// Where each piece is on the stack, innermost first, and the indices of its first slot and its first need.
    pieces: Vec<(Range<Address>, usize, usize)>,
    /// The addresses of the references.
    slots: Vec<Address>,
    /// The roots of what the frames need besides.
    needs: Vec<Address>,
}

impl Vm {
    /// Freezes the frames from the innermost mount up to `top`. May collect. If it fails, nothing has changed.
    pub(super) fn freeze(&mut self, top: Address) -> Result<()> {
        let floor = self.scheduler.thread().stack.base + self.innermost_mount().floor;
        let members = *self.scheduler.members();
        let chunk = self.chunk_of(self.mounted_continuation());
        let size =
            top - floor + chunk.map_or(0, |chunk| self.memory.read(chunk.address() + members.chunk_size));
        // The stack itself never gets deep if each call yields.
        if !self.scheduler.thread().stack.may_reach(size) {
            return Err(self.stack_overflow());
        }

        let mut plan = self.freezing_plan.take().unwrap_or_default();
        self.plan_pieces(floor..top, &mut plan);
        let words =
            2 * (plan.slots.len() + self.own_lock_entries().len()) + plan.needs.len() + plan.pieces.len();
        self.make_heap_room(top - floor + 4 * words as u32 + OVERHEAD * (plan.pieces.len() as u32 + 1))?;

        let chunk = self.chunk_to_fill(&members);
        let mut next: Ref = self.memory.read(chunk.address() + members.chunk_pieces);
        while let Some((frames, first_slot, first_need)) = plan.pieces.pop() {
            let piece = self.new_piece(frames, &plan.slots[first_slot..], &plan.needs[first_need..]);
            piece.set_next(next);
            next = piece.object;
            plan.slots.truncate(first_slot);
            plan.needs.truncate(first_need);
        }
        self.set_at(chunk, members.chunk_pieces, next);
        self.set_at(chunk, members.chunk_size, size as i32);
        self.freeze_locks(chunk);
        self.freezing_plan = Some(plan);
        Ok(())
    }

    #[inline]
    fn plan_pieces(&mut self, mut frames: Range<Address>, plan: &mut FreezingPlan) {
        while !frames.is_empty() {
            let end = frames.end;
            let first_slot = plan.slots.len();
            let first_need = plan.needs.len();
            while end - frames.end < PIECE_SIZE
                && let Some((frame, link)) = self.pop_frame(&mut frames)
            {
                self.with_reference_map(link, |map| {
                    plan.slots.extend(map.offsets.iter().map(|offset| frame + offset));
                    for need in &map.needs {
                        if !plan.needs[first_need..].contains(need) {
                            plan.needs.push(*need);
                        }
                    }
                });
            }
            plan.pieces.push((frames.end..end, first_slot, first_need));
        }
    }

    /// The library takes a continuation that has a chunk for one that has started.
    fn chunk_to_fill(&mut self, members: &Members) -> Ref {
        let continuation = self.mounted_continuation();
        self.chunk_of(continuation).unwrap_or_else(|| {
            let chunk = self.new_instance(members.chunk_class);
            self.set_at(continuation, members.continuation_tail, chunk);
            chunk
        })
    }

    #[inline]
    fn new_piece(&mut self, frames: Range<Address>, slots: &[Address], needs: &[Address]) -> Piece {
        let &Members { object_array, int_array, .. } = self.scheduler.members();
        let [references, words] = Piece::lengths(frames.end - frames.start, slots.len() as u32);
        let object = self.new_array_of_words(object_array, references + needs.len() as u32);
        let words = self.new_array_of_words(int_array, words);
        for (index, &root) in (references..).zip(needs) {
            self.memory
                .write_reference(object.address() + array::ELEMENTS + 4 * index, self.memory.read(root));
        }
        Piece::fill(self.memory, [object, words], frames, slots)
    }

    /// Like `new_array`, for elements of four bytes, and without its checks.
    #[inline]
    fn new_array_of_words(&mut self, class: ClassId, length: u32) -> Ref {
        let size = (array::ELEMENTS + 4 * length).next_multiple_of(object::ALIGNMENT);
        let address = self.heap.allocate_without_collecting(size);
        self.memory.write(address + object::CLASS, self[class].record);
        self.memory.write(address + array::LENGTH, length);
        Ref::at(address)
    }

    /// The objects stay locked. An inner entry for one is kept as the object after a null.
    fn freeze_locks(&mut self, chunk: Ref) {
        let Some(first) = self.own_lock_entries().next() else { return };
        let mut locks = Vec::new();
        for entry in self.own_lock_entries() {
            let word: u32 = self.memory.read(entry);
            if word & RECURSIVE != 0 {
                locks.push(Ref::NULL);
            }
            locks.push(Ref::at(word & !RECURSIVE));
        }
        let locks = self.new_array_from(&locks);
        self.set_at(chunk, self.scheduler.members().chunk_locks, locks);
        self.memory.write(global::LOCK_TOP, first);
    }

    fn own_lock_entries(&self) -> impl ExactSizeIterator<Item = Address> + use<> {
        self.scheduler.lock_entries(self.current_thread()).skip(self.innermost_mount().outer_locks as usize)
    }
}
