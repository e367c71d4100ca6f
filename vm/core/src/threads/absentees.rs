//! *Absentees*: virtual threads that wait for a monitor, and have left their carrier meanwhile (JEP 491).
//!
//! One stands in the same queue as a platform thread would. But the scheduler cannot wake it, since only the library
//! can find it a carrier. So it goes on a list, which the library's *unblocker* thread takes.
//!
//! Invariant: an absentee is in at most one queue, and is remembered until it is mounted and has the monitor.

use siphon_layout::{Address, global};

use super::queues::{Place, Waiter};
use super::{Blocker, Claim, Scheduler, virtual_state};
use crate::values::{FieldType, Ref};

pub(crate) struct Absentee {
    /// The root that has the `VirtualThread`.
    pub thread: Address,
    pub claim: Claim,
    /// It is in a `wait`, and has not been notified.
    pub is_interruptible: bool,
    pub place: Option<Place>,
}

impl Scheduler {
    /// Puts the absentee in the blocker's queue, or in none.
    pub(crate) fn queue_absentee(&mut self, index: usize, blocker: Option<Blocker>) {
        if let Some(place) = self.absentees[index].place {
            self.queues.leave(place);
        }
        self.absentees[index].place = blocker.map(|blocker| self.queues.join(blocker, Waiter::Absent(index)));
    }

    /// Has an absentee that is in `wait` queue for the monitor instead.
    pub(super) fn notify_absentee(&mut self, index: usize, monitor: Blocker) {
        self.absentees[index].is_interruptible = false;
        self.queue_absentee(index, Some(monitor));
        let thread: Address = self.memory.read(self.absentees[index].thread);
        let members = self.members();
        true.store(self.memory, thread + members.thread_notified);
        // In any other state the library is at work on the thread, and will see that it has been notified.
        if let virtual_state::WAIT | virtual_state::TIMED_WAIT =
            self.memory.read(thread + members.thread_state)
        {
            self.memory.write(thread + members.thread_state, virtual_state::BLOCKED);
        }
    }

    /// What waking is for a platform thread.
    pub(super) fn unblock_absentee(&mut self, index: usize) {
        self.queue_absentee(index, None);
        let thread: Ref = self.memory.read(self.absentees[index].thread);
        let members = self.members();
        let is_listed = thread.address() + members.thread_is_listed;
        if !bool::load(self.memory, is_listed) {
            true.store(self.memory, is_listed);
            let first: Ref = self.memory.read(global::THREADS_TO_UNBLOCK);
            first.store(self.memory, thread.address() + members.thread_next);
            thread.store(self.memory, global::THREADS_TO_UNBLOCK);
        }
        self.wake_group(Blocker::VirtualThreads);
    }

    /// The virtual threads that may try again for their monitors, chained through `next`.
    pub fn take_threads_to_unblock(&mut self) -> Ref {
        let first = self.memory.read(global::THREADS_TO_UNBLOCK);
        self.memory.write(global::THREADS_TO_UNBLOCK, Ref::NULL);
        first
    }
}
