//! What the scheduler knows of continuations: which are *mounted* on a thread, that is, run on top of its stack.
//!
//! A thread on which a virtual thread is mounted is its *carrier*. The scheduler gives turns only to carriers and other
//! platform threads. Which virtual thread a carrier takes next is up to the library.
//!
//! Invariant: a thread's mounts and its frames with a `Link::Mount` are in the same order.

use serde::{Deserialize, Serialize};
use siphon_jit::{ClassId, MethodId};
use siphon_layout::{Address, global};

use super::{Blocker, Scheduler};
use crate::ids::ThreadId;
use crate::values::{FieldType, Ref};

/// A continuation that runs, and what its thread had when it was mounted.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Mount {
    /// The offset in the stack of the frame of `enterSpecial`, whose first argument is the continuation.
    pub entry: u32,
    /// The offset at which the continuation's own frames start.
    pub floor: u32,
    pub outer_locks: u32,
    pub outer_tasks: usize,
    pub outer_pins: u32,
    /// For a virtual thread, how often one had been mounted or unmounted before.
    pub virtual_number: Option<u64>,
}

/// What the VM uses of the library's classes for continuations. It is looked up when the first is mounted.
#[derive(Clone, Copy)]
pub(crate) struct Members {
    /// `Continuation.enter`
    pub enter: MethodId,
    pub thread_class: ClassId,
    pub chunk_class: ClassId,
    pub object_array: ClassId,
    pub int_array: ClassId,
    // The offsets of fields.
    pub continuation_tail: u32,
    pub chunk_size: u32,
    pub chunk_pieces: u32,
    pub chunk_locks: u32,
    pub chunk_claim: u32,
    pub thread_continuation: u32,
    pub thread_carrier: u32,
    pub thread_state: u32,
    pub thread_timeout: u32,
    pub thread_notified: u32,
    pub thread_next: u32,
    pub thread_is_listed: u32,
}

/// The values of `VirtualThread.state` that the VM reads or writes.
pub(crate) mod virtual_state {
    pub const RUNNING: i32 = 2;
    pub const UNPARKED: i32 = 9;
    pub const YIELDED: i32 = 11;
    pub const BLOCKING: i32 = 12;
    pub const BLOCKED: i32 = 13;
    pub const UNBLOCKED: i32 = 14;
    pub const WAITING: i32 = 15;
    pub const WAIT: i32 = 16;
    pub const TIMED_WAITING: i32 = 17;
    pub const TIMED_WAIT: i32 = 18;
}

#[derive(Default)]
pub(crate) struct Carriers {
    pub members: Option<Members>,
    /// How often a virtual thread has been mounted or unmounted.
    changes: u64,
    /// How many are mounted now.
    mounted: usize,
    /// Whether the unblocker is to be woken by the next change.
    is_change_awaited: bool,
    /// A continuation's frames are gone, and the host's frames that ran them are being dropped.
    pub is_yielding: bool,
}

impl Scheduler {
    #[inline]
    pub(crate) fn members(&self) -> &Members {
        self.carriers.members.as_ref().expect("a continuation has been mounted")
    }

    /// The continuation of one of the thread's mounts.
    #[inline]
    pub(crate) fn continuation_of(&self, thread: ThreadId, mount: &Mount) -> Ref {
        self.memory.read(self[thread].stack.base + mount.entry)
    }

    pub(crate) fn virtual_mount(&self, thread: ThreadId) -> Option<&Mount> {
        self[thread].mounts.iter().find(|mount| mount.virtual_number.is_some())
    }

    /// If the thread carries a virtual thread, a number that changes when it takes another, or the same one again.
    pub fn mount_number(&self, thread: ThreadId) -> Option<u64> {
        self.virtual_mount(thread)?.virtual_number
    }

    /// The virtual thread that is mounted on the thread.
    pub fn carried_thread(&self, thread: ThreadId) -> Option<Ref> {
        self.virtual_mount(thread)?;
        Some(match self.current == Some(thread) {
            true => self.memory.read(global::THREAD),
            false => self.memory.read(self.thread_object(thread).address() + self.offsets.thread_current),
        })
    }

    /// What `Thread.currentThread` gives in the thread: the virtual thread that it carries, or else itself.
    pub fn running_thread_object(&self, thread: ThreadId) -> Ref {
        self.carried_thread(thread).unwrap_or_else(|| self.thread_object(thread))
    }

    /// The threads that carry a virtual thread, each with its [`mount_number`](Self::mount_number).
    pub fn busy_carriers(&self) -> impl Iterator<Item = (ThreadId, u64)> {
        let with_number = |thread| Some((thread, self.mount_number(thread)?));
        self.threads().filter_map(with_number).take(self.carriers.mounted)
    }

    /// How often a virtual thread has been mounted or unmounted.
    pub fn mount_changes(&self) -> u64 {
        self.carriers.changes
    }

    #[inline]
    pub(crate) fn count_mount_change(&mut self, is_mounting: bool) -> u64 {
        self.carriers.mounted =
            if is_mounting { self.carriers.mounted + 1 } else { self.carriers.mounted - 1 };
        if std::mem::take(&mut self.carriers.is_change_awaited) {
            self.wake_group(Blocker::VirtualThreads);
        }
        self.carriers.changes += 1;
        self.carriers.changes
    }

    /// Blocks the current thread until a virtual thread is to be [unblocked](Self::take_threads_to_unblock), or for so
    /// many nanoseconds. Without those, it wakes when one is mounted or unmounted.
    pub fn await_virtual_threads(&mut self, timeout: Option<u64>) {
        self.carriers.is_change_awaited = timeout.is_none();
        self.block(Blocker::VirtualThreads, timeout);
    }

    /// Compiled code finds these at fixed addresses. A thread that does not run has them in its object.
    pub(super) fn switch_thread_globals(&mut self, to: ThreadId) {
        let memory = self.memory;
        let fields = [
            (global::THREAD, self.offsets.thread_current),
            (global::SCOPED_VALUE_CACHE, self.offsets.thread_scoped_value_cache),
        ];
        let copy = |from: Address, to: Address| memory.write_reference(to, memory.read(from));
        if let Some(from) = self.current {
            self[from].pins = memory.read(global::PINS);
            if let Some(object) = self.thread_object(from).to_option() {
                for (global, offset) in fields {
                    copy(global, object.address() + offset);
                }
            }
        }
        let object = self.thread_object(to);
        for (global, offset) in fields {
            match object.to_option() {
                Some(object) => copy(object.address() + offset, global),
                None => memory.write(global, Ref::NULL),
            }
        }
        if memory.read::<Ref>(global::THREAD).is_null() {
            object.store(memory, global::THREAD);
        }
        object.store(memory, global::CARRIER);
        memory.write(global::PINS, self[to].pins);
        memory.write(global::THREAD_NUMBER, to.number());
    }
}
