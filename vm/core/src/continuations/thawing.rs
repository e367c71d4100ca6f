//! Thawing: moving a continuation's locks, and its frames a piece at a time, back to the current thread.
//!
//! Invariant: this does not collect, since a result or an exception may be in flight.

use crate::Vm;
use crate::frames::StackOf;
use crate::threads::{Members, Piece};
use crate::values::Ref;

impl Vm {
    // ANCHOR: thaw
    /// Puts the innermost frozen frames on top of the stack.
    pub(super) fn thaw_piece(&mut self, chunk: Ref) {
        let &Members { chunk_pieces, chunk_size, .. } = self.scheduler.members();
        let piece = Piece::at(self.memory, self.get_at(chunk, chunk_pieces)).expect("the chunk has frames");
        let frames = piece.frames();
        let size = frames.end - frames.start;
        if !self.grow_stack_or_halt(self.scheduler.thread().stack.top + size) {
            return;
        }
        let top = self.scheduler.thread().stack.top_address();
        self.memory.copy(frames.start, top, size);
        piece.put_references(top);
        self.scheduler.set_top(top + size);
        self.set_at(chunk, chunk_pieces, piece.next());
        self.set_at(chunk, chunk_size, self.get_at::<i32>(chunk, chunk_size) - size as i32);
    }
    // ANCHOR_END: thaw

    #[inline]
    pub(super) fn thaw_locks(&mut self, continuation: Ref, chunk: Ref) {
        let field = self.scheduler.members().chunk_locks;
        if self.get_at::<Ref>(chunk, field).is_null() {
            return;
        }
        for word in self.lock_words(StackOf::Continuation(continuation)) {
            self.push_lock(word);
        }
        self.set_at(chunk, field, Ref::NULL);
    }
}
