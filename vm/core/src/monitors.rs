//! Entering monitors, `wait` and `notify` (JLS 17.1, 17.2).
//!
//! The scheduler has the lock stacks, and releases locks by itself. Waiting for a monitor needs the heap as well:
//! objects move, so a thread's [`Claim`] holds a root, and its queue is known by the object's identity hash.

mod hindrance;

pub use hindrance::Hindrance;
use siphon_layout::object::{CONTENDED, LOCKED};

use crate::Vm;
use crate::threads::{Blocker, Claim, RECURSIVE, not_owner};
use crate::values::{Ref, Result};

impl Vm {
    /// What `Object.wait` does, with a timeout in nanoseconds.
    pub fn wait(&mut self, object: Ref, timeout: Option<u64>) -> Result<()> {
        let blocker = self.check_wait(object)?;
        self.scheduler.release(object);
        self.scheduler.thread_mut().claim = Some(Claim::new(self.heap.roots.add(object.address()), true));
        self.scheduler.block_interruptibly(blocker, timeout);
        Ok(())
    }

    /// Throws what `wait` throws at once, or gives the queue to wait in.
    pub(crate) fn check_wait(&mut self, object: Ref) -> Result<Blocker> {
        if !self.scheduler.holds_lock(object) {
            return Err(not_owner());
        }
        let blocker = Blocker::Notification(self.identity_hash(object));
        self.scheduler.throw_if_interrupted(blocker)?;
        Ok(blocker)
    }

    /// What `Object.notify` does, or `notifyAll`.
    pub fn notify(&mut self, object: Ref, all: bool) -> Result<()> {
        if !self.scheduler.holds_lock(object) {
            return Err(not_owner());
        }
        let hash = self.identity_hash(object);
        while self.scheduler.notify_one(object, hash) && all {}
        Ok(())
    }

    /// False if another thread has the lock.
    pub(crate) fn try_lock(&mut self, object: Ref) -> bool {
        let mark = self.scheduler.mark(object);
        let entry = match mark & LOCKED {
            0 => object.address(),
            _ if self.scheduler.holds_lock(object) => object.address() | RECURSIVE,
            _ => return false,
        };
        self.scheduler.set_mark(object, mark | LOCKED);
        self.push_lock(entry);
        true
    }

    /// If the result is false the thread is blocked, and must call this again as soon as it is woken.
    pub(crate) fn lock_or_block(&mut self, object: Ref) -> bool {
        let claim = self.take_claim();
        if claim.as_ref().is_some_and(|claim| claim.is_granted) {
            self.push_lock(object.address());
        } else if !self.try_lock(object) {
            let losses = claim.map_or(0, |claim| claim.losses);
            let claim = Claim::new(self.heap.roots.add(object.address()), false);
            self.scheduler.thread_mut().claim = Some(Claim { losses, ..claim });
            self.queue_for(object);
            return false;
        }
        true
    }

    /// Gives a thread that has left `wait` its lock back. If the result is false, it is blocked instead.
    pub(crate) fn regain_monitor(&mut self) -> bool {
        let Some(claim) = &self.scheduler.thread().claim else { return true };
        let object = self.scheduler.claimed(claim);
        if !claim.is_granted && self.scheduler.mark(object) & LOCKED != 0 {
            self.queue_for(object);
            return false;
        }
        self.scheduler.set_mark(object, self.scheduler.mark(object) | LOCKED);
        match &mut self.scheduler.thread_mut().claim {
            // A thread that was entering runs its instruction again, which must not lose the lock.
            Some(claim) if !claim.is_waiting => claim.is_granted = true,
            _ => drop(self.take_claim()),
        }
        true
    }

    /// Locks a new object, as if that had been done before the latest `above` locks were taken.
    pub(crate) fn insert_lock(&mut self, object: Ref, above: u32) {
        self.push_lock(object.address());
        self.scheduler.sink_latest_lock(object, above);
    }

    fn take_claim(&mut self) -> Option<Claim> {
        self.scheduler.thread_mut().claim.take().inspect(|claim| self.heap.roots.remove(claim.object))
    }

    pub(crate) fn push_lock(&mut self, entry: u32) {
        if !self.scheduler.push_lock(entry, &mut self.native_area) {
            self.host
                .report("The memory for stacks and direct buffers is full, so a lock cannot be taken.\n");
            self.halt(1);
        }
    }

    fn queue_for(&mut self, object: Ref) {
        let hash = self.identity_hash(object);
        self.scheduler.set_mark(object, self.scheduler.mark(object) | CONTENDED);
        if let Some(claim) = &mut self.scheduler.thread_mut().claim {
            claim.losses += 1;
        }
        self.scheduler.block_in_group(Blocker::Monitor(hash));
    }
}
