//! Java stacks.
//!
//! A stack grows upwards, and a callee's frame starts where its caller's ends. The last word of a frame is its
//! [`Link`], which says what kind of frame it is and where it has stopped. That also gives its size, so a stack
//! can be walked from the top.
//!
//! ```text
//! | locals | operands | link |  arguments | link |     link     |  laid out by a tier | link |
//!   interpreted                 entry or native    task or mount   compiled
//! ```
//!
//! Invariant: no frame holds the address of a frame, so a stack can grow and shrink by moving.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use siphon_heap::NativeArea;
use siphon_layout::{Address, Memory, global};

use super::Scheduler;
use crate::ids::{SiteId, ThreadId};

/// Beyond the limit there is room for the arguments of a call that has not been checked yet, and a few tasks.
const SLACK: u32 = 2048;

const FIRST_CAPACITY: u32 = 2048;

/// Stacks are trimmed when they have grown by this many bytes in all. To trim one as soon as it is shallow would have a
/// thread that is deep again and again grow it each time, which deoptimizes all its frames.
const GROWTH_BEFORE_TRIMMING: u64 = 8 << 20;

/// The stacks that are larger than they were at first.
#[derive(Default)]
pub(super) struct Growth {
    threads: BTreeSet<ThreadId>,
    /// Since the latest trimming.
    bytes: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Stack {
    pub base: Address,
    /// The offset of the end of the top frame. It is not kept up to date while that frame runs.
    pub top: u32,
    capacity: u32,
    max_capacity: u32,
}

impl Stack {
    pub fn new(max_capacity: u64, native_area: &mut NativeArea) -> Option<Stack> {
        let base = native_area.allocate((FIRST_CAPACITY + SLACK).into())?;
        Some(Stack { base, top: 0, capacity: FIRST_CAPACITY, max_capacity: max_capacity.min(1 << 30) as u32 })
    }

    #[inline]
    pub fn top_address(&self) -> Address {
        self.base + self.top
    }

    /// False if there is no memory for that.
    fn resize(&mut self, capacity: u32, native_area: &mut NativeArea) -> bool {
        let Some(base) = native_area.reallocate(self.base, (capacity + SLACK).into()) else { return false };
        self.base = base;
        self.capacity = capacity;
        true
    }

    /// Whether frames may end at `top` without growing it, with so many spare bytes above them.
    #[inline]
    pub fn has_room(&self, top: Address, spare: u32) -> bool {
        top + spare.saturating_sub(SLACK) <= self.base + self.capacity
    }

    /// Whether `-Xss` lets a frame end at this offset.
    pub fn may_reach(&self, offset: u32) -> bool {
        offset <= self.max_capacity.max(self.capacity)
    }
}

// ANCHOR: link
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Link {
    /// An interpreted frame that waits for the result of this call instruction.
    InCall(Address),
    /// An interpreted frame that is about to run this instruction.
    Before(Address),
    /// The arguments of a call that is about to enter this method record.
    Entry(Address),
    /// The arguments of this native method, which has been called.
    Native(Address),
    /// A compiled frame, at this site.
    Site(SiteId),
    Task,
    /// The frames above this one are a continuation's.
    Mount,
}
// ANCHOR_END: link

impl Link {
    pub const SIZE: u32 = 4;

    /// Instructions and records are 16-byte aligned, which leaves four bits for a tag.
    #[inline(always)]
    pub fn word(self) -> u32 {
        match self {
            Link::InCall(pc) => pc,
            Link::Before(pc) => pc | 1,
            Link::Entry(record) => record | 2,
            Link::Native(record) => record | 3,
            Link::Site(site) => site.as_u32() << 4 | 4,
            Link::Task => 5,
            Link::Mount => 6,
        }
    }

    #[inline(always)]
    pub fn from_word(word: u32) -> Link {
        match word & 15 {
            0 => Link::InCall(word),
            1 => Link::Before(word - 1),
            2 => Link::Entry(word - 2),
            3 => Link::Native(word - 3),
            4 => Link::Site(SiteId::from_u32(word >> 4)),
            5 => Link::Task,
            _ => Link::Mount,
        }
    }

    /// The link of the frame that ends at `top`.
    #[inline]
    pub fn below(memory: Memory, top: Address) -> Link {
        Link::from_word(memory.read(top - Link::SIZE))
    }
}

impl Scheduler {
    #[inline]
    pub(crate) fn set_top(&mut self, top: Address) {
        let stack = &mut self.thread_mut().stack;
        stack.top = top - stack.base;
    }

    #[inline]
    pub(crate) fn set_top_frame(&mut self, top: Address, link: Link) {
        self.memory.write(top - Link::SIZE, link.word());
        self.set_top(top);
    }

    /// Frames above this address would need more of the host's stack than the budget allows.
    #[inline]
    pub(crate) fn host_limit(&self) -> Address {
        self.host_limit
    }

    #[inline]
    pub(crate) fn set_host_limit(&mut self, limit: Address) {
        self.host_limit = limit;
        let stack = &self.thread().stack;
        self.memory.write(global::STACK_LIMIT, limit.min(stack.base + stack.capacity));
    }

    /// Makes the capacity at least `needed`, even past the maximum. False if there is no memory for that.
    #[inline]
    pub(crate) fn grow_stack(&mut self, needed: u32, native_area: &mut NativeArea) -> bool {
        needed <= self.thread().stack.capacity || self.move_to_larger_stack(needed, native_area)
    }

    #[cold]
    fn move_to_larger_stack(&mut self, needed: u32, native_area: &mut NativeArea) -> bool {
        let stack = &self.thread().stack;
        let capacity = stack.capacity.saturating_mul(4).min(stack.max_capacity).max(needed);
        if !self.thread_mut().stack.resize(capacity, native_area) {
            self.trim_stacks(self.current, native_area);
            if !self.thread_mut().stack.resize(capacity, native_area) {
                return false;
            }
        }
        self.growth.threads.insert(self.current_thread());
        self.growth.bytes += u64::from(capacity);
        // Compiled code and nested drivers hold addresses in the old stack.
        self.request_unwind();
        self.set_host_limit(Address::MAX);
        true
    }

    /// Has the stacks trimmed before the next turn.
    pub(crate) fn request_trimming(&mut self) {
        self.growth.bytes = GROWTH_BEFORE_TRIMMING;
    }

    /// No thread may have host frames.
    pub(crate) fn trim_stacks_if_due(&mut self, native_area: &mut NativeArea) {
        if self.growth.bytes >= GROWTH_BEFORE_TRIMMING {
            self.trim_stacks(None, native_area);
        }
    }

    /// Moves each stack that is mostly unused to a smaller block.
    pub(crate) fn trim_stacks(&mut self, spared: Option<ThreadId>, native_area: &mut NativeArea) {
        self.growth.bytes = 0;
        self.growth.threads.retain(|&id| {
            let Some(thread) = self.threads.get_mut(id.as_u32() as usize) else { return false };
            let stack = &mut thread.stack;
            let enough = stack.top.saturating_mul(2).max(FIRST_CAPACITY);
            // One that has just grown is a quarter full.
            if enough <= stack.capacity / 4 && Some(id) != spared {
                stack.resize(enough, native_area);
            }
            stack.capacity > FIRST_CAPACITY
        });
    }
}
