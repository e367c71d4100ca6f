//! Walking a stack from the top, through the frames that continuations have frozen as well.
//!
//! A continuation is thawed a piece at a time. So even one that runs may have its outer frames in the heap, and a walk
//! reads those when it comes to the mount.

use std::ops::Range;

use siphon_jit::ClassId;
use siphon_layout::{Address, object};

use crate::Vm;
use crate::ids::ThreadId;
use crate::threads::{Link, Mount, Piece};
use crate::values::Ref;

/// Whose frames to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StackOf {
    /// What runs on a thread. If that is a virtual thread, the frames of its carrier are left out.
    Thread(ThreadId),
    /// A platform thread, without the frames of a virtual thread that it carries.
    Carrier(ThreadId),
    /// A `Continuation` that is not mounted.
    Continuation(Ref),
}

impl From<ThreadId> for StackOf {
    fn from(thread: ThreadId) -> StackOf {
        StackOf::Thread(thread)
    }
}

/// Gives where each frame starts, with its link.
pub(crate) struct Walk<'a> {
    vm: &'a Vm,
    /// What is left of the piece that is being read.
    frozen: Range<Address>,
    next_piece: Ref,
    /// What is left of the stack, with its start and its mounts.
    stack: Range<Address>,
    base: Address,
    mounts: &'a [Mount],
}

impl Iterator for Walk<'_> {
    type Item = (Address, Link);

    #[inline]
    fn next(&mut self) -> Option<(Address, Link)> {
        let vm = self.vm;
        if self.frozen.is_empty()
            && let Some(piece) = Piece::at(vm.memory, self.next_piece)
        {
            self.frozen = piece.frames();
            self.next_piece = piece.next();
            piece.put_references(self.frozen.start);
        }
        if !self.frozen.is_empty() {
            return vm.pop_frame(&mut self.frozen);
        }
        let (frame, link) = vm.pop_frame(&mut self.stack)?;
        if link == Link::Mount {
            let mount = self.mounts.split_off_last().expect("a mount's frame has a mount");
            self.next_piece = vm.first_piece(vm.memory.read(self.base + mount.entry));
            // As on HotSpot, nobody sees `enterSpecial`.
            self.stack.end = self.base + mount.entry;
        }
        Some((frame, link))
    }
}

impl Vm {
    /// Takes the top frame off a range of whole frames.
    #[inline]
    pub(crate) fn pop_frame(&self, frames: &mut Range<Address>) -> Option<(Address, Link)> {
        let link = (frames.end > frames.start).then(|| Link::below(self.memory, frames.end))?;
        frames.end -= match link {
            Link::InCall(pc) | Link::Before(pc) => self.interpreter.routine_at(pc).frame_size,
            Link::Entry(record) | Link::Native(record) => self.interpreter.entry_frame_size(record),
            Link::Site(site) => self.code[site].frame_size,
            Link::Task | Link::Mount => Link::SIZE,
        };
        Some((frames.end, link))
    }

    /// Where each frame that is on the thread's own stack starts, with its link. Frozen ones are left out.
    pub(crate) fn frames_in_memory(&self, thread: ThreadId) -> impl Iterator<Item = (Address, Link)> {
        let stack = &self.scheduler[thread].stack;
        let mut frames = stack.base..stack.top_address();
        std::iter::from_fn(move || self.pop_frame(&mut frames))
    }

    pub(crate) fn walk(&self, whose: StackOf) -> Walk<'_> {
        let empty = Walk { vm: self, frozen: 0..0, next_piece: Ref::NULL, stack: 0..0, base: 0, mounts: &[] };
        let thread = match whose {
            StackOf::Thread(thread) | StackOf::Carrier(thread) => &self.scheduler[thread],
            StackOf::Continuation(continuation) => {
                return Walk { next_piece: self.first_piece(continuation), ..empty };
            }
        };
        let base = thread.stack.base;
        let top = thread.stack.top_address();
        let (stack, mounts) = match thread.mounts.iter().position(|mount| mount.virtual_number.is_some()) {
            Some(index) if matches!(whose, StackOf::Carrier(_)) => {
                (base..base + thread.mounts[index].entry, &thread.mounts[..index])
            }
            Some(index) => (base + thread.mounts[index].floor - Link::SIZE..top, &thread.mounts[..]),
            None => (base..top, &thread.mounts[..]),
        };
        Walk { stack, base, mounts, ..empty }
    }

    /// The link of every frame there is: on any thread's stack, or frozen in any continuation. It searches the whole
    /// heap for those, so it includes some that are garbage.
    pub(crate) fn all_links(&self) -> impl Iterator<Item = Link> {
        let on_stacks = self.scheduler.threads().flat_map(|thread| self.frames_in_memory(thread));
        let chunks = self.scheduler.carriers.members.into_iter().flat_map(move |members| {
            self.instances_of(members.chunk_class).map(move |chunk| self.get_at(chunk, members.chunk_pieces))
        });
        let walk_from =
            move |next_piece| Walk { vm: self, frozen: 0..0, next_piece, stack: 0..0, base: 0, mounts: &[] };
        on_stacks.chain(chunks.flat_map(walk_from)).map(|(_, link)| link)
    }

    /// The objects of exactly this class, dead or alive.
    pub(super) fn instances_of(&self, class: ClassId) -> impl Iterator<Item = Ref> {
        let record = self[class].record;
        let is_instance =
            move |&address: &Address| self.memory.read::<Address>(address + object::CLASS) == record;
        self.heap.objects().filter(is_instance).map(Ref::at)
    }

    /// The `StackChunk` of a continuation, which has what it has frozen. Null if it has never yielded, or has ended.
    #[inline]
    pub(crate) fn chunk_of(&self, continuation: Ref) -> Option<Ref> {
        let members = self.scheduler.carriers.members.as_ref()?;
        self.memory.read::<Ref>(continuation.address() + members.continuation_tail).to_option()
    }

    #[inline]
    pub(crate) fn first_piece(&self, continuation: Ref) -> Ref {
        let pieces = |chunk: Ref| self.memory.read(chunk.address() + self.scheduler.members().chunk_pieces);
        self.chunk_of(continuation).map_or(Ref::NULL, pieces)
    }
}
