//! How a task waits: for its next turn, for input or output, or for a lock.

use crate::lending::Cx;
use crate::threads::Blocker;
use crate::values::Handle;

impl Cx {
    /// Lets the other threads and the host have a turn, if they want one.
    pub async fn await_turn(&mut self) {
        self.scheduler.yield_thread();
        let _ = self.suspend().await;
    }

    /// For the steps of a long task: the other threads get a turn only if this one's time is up.
    pub async fn offer_turn(&mut self) {
        self.scheduler.time_errands();
        if self.scheduler.must_unwind() {
            let _ = self.suspend().await;
        }
    }

    /// What [`wait_for_io`](crate::Scheduler::wait_for_io) is for a native, for a task.
    pub async fn await_io(&mut self) {
        self.scheduler.block_in_group(Blocker::Io);
        self.scheduler.plan_poll();
        // Nothing was called, so there is no answer.
        let _ = self.suspend().await;
    }

    /// Takes a lock that may outlast the methods that are running, as JNI's do. It goes to the bottom of the lock
    /// stack, since a synchronized method releases whichever is on top.
    pub async fn lock_unstructured(&mut self, object: &Handle) {
        while !self.lock_or_block(object.get()) {
            let _ = self.suspend().await;
        }
        self.scheduler.reorder_locks(|locks| locks.rotate_right(1));
    }
}
