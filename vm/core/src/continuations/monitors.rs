//! A virtual thread that must wait for a monitor, or on one, gives its carrier up (JEP 491).
//!
//! The program has not asked to yield, so the VM does what the library would: it sets the thread's state, and freezes
//! it where it stands. The thread is then an [`Absentee`]. One that is pinned blocks its carrier instead.
//!
//! Invariant: an absentee is thawed only once it has the monitor.

use siphon_layout::object::{CONTENDED, LOCKED};
use siphon_layout::{Address, global};

use crate::Vm;
use crate::threads::{Absentee, Blocker, Claim, Control, Members, virtual_state};
use crate::values::{Ref, Result, Throw, Value};

const NANOS_PER_MILLI: u64 = 1_000_000;

/// An absentee takes two roots. These many are left for classes and platform threads.
const SPARE_ROOTS: usize = 1 << 19;

impl Vm {
    /// Locks an object for the top frame. If another thread has it, this gives what the driver is to do instead of going
    /// on, and the instruction will run again.
    pub(crate) fn lock_or_unmount(&mut self, mut object: Ref) -> Option<Control> {
        let is_taken = self.scheduler.mark(object) & LOCKED != 0 && !self.scheduler.holds_lock(object);
        if is_taken && self.scheduler.thread().claim.is_none() && self.may_unmount() {
            match self.freeze_for(object, false) {
                Ok(absentee) => {
                    self.queue_absentee_for_monitor(absentee);
                    return Some(self.unmount());
                }
                Err(moved) => object = moved,
            }
        }
        (!self.lock_or_block(object)).then_some(Control::Resume)
    }

    /// `Object.wait0(millis)`, whose frame starts at `frame`.
    pub(super) fn wait_or_unmount(&mut self, frame: Address) -> Control {
        self.begin_wait(self.memory.read(frame), self.memory.read(frame + 4))
            .unwrap_or_else(|throw| self.raise(throw))
    }

    fn begin_wait(&mut self, mut object: Ref, millis: i64) -> Result<Control> {
        let timeout =
            u64::try_from(millis).map_err(|_| Throw::illegal_argument("timeout value is negative"))?;
        let blocker = self.check_wait(object)?;
        if self.may_unmount() {
            match self.freeze_for(object, true) {
                Ok(absentee) => {
                    self.scheduler.release(self.scheduler.claimed(&self.scheduler.absentees[absentee].claim));
                    self.scheduler.queue_absentee(absentee, Some(blocker));
                    // The library sets the timer.
                    self.set_at(self.virtual_thread(), self.scheduler.members().thread_timeout, millis);
                    self.set_virtual_state(if millis == 0 {
                        virtual_state::WAITING
                    } else {
                        virtual_state::TIMED_WAITING
                    });
                    return Ok(self.unmount());
                }
                Err(moved) => object = moved,
            }
        }
        self.wait(object, (timeout != 0).then(|| timeout.saturating_mul(NANOS_PER_MILLI)))?;
        Ok(Control::Return(Value::Void))
    }

    fn may_unmount(&self) -> bool {
        self.scheduler.thread().mounts.last().is_some_and(|mount| {
            mount.virtual_number.is_some()
                && self.pinned_reason(mount).is_none()
                && self.get_at::<i32>(self.virtual_thread(), self.scheduler.members().thread_state)
                    == virtual_state::RUNNING
                && self.heap.roots.room() > SPARE_ROOTS
        })
    }

    /// Makes the current virtual thread an absentee, and gives its index. If there is no memory for that, it gives the
    /// object, which may have moved.
    fn freeze_for(&mut self, object: Ref, is_waiting: bool) -> Result<usize, Ref> {
        let claim = Claim::new(self.heap.roots.add(object.address()), is_waiting);
        if self.freeze(self.scheduler.thread().stack.top_address()).is_err() {
            let object = self.scheduler.claimed(&claim);
            self.heap.roots.remove(claim.object);
            return Err(object);
        }
        let thread = self.heap.roots.add(self.virtual_thread().address());
        let absentee = Absentee { thread, claim, is_interruptible: is_waiting, place: None };
        let index = self.scheduler.absentees.insert(absentee);
        self.set_absentee(self.mounted_continuation(), Some(index));
        Ok(index)
    }

    fn queue_absentee_for_monitor(&mut self, index: usize) {
        let claim = &mut self.scheduler.absentees[index].claim;
        claim.losses += 1;
        let object = self.memory.read(claim.object);
        let hash = self.identity_hash(object);
        self.scheduler.set_mark(object, self.scheduler.mark(object) | CONTENDED);
        self.scheduler.queue_absentee(index, Some(Blocker::Monitor(hash)));
        self.set_virtual_state(virtual_state::BLOCKING);
    }

    /// A carrier is about to mount an absentee, which may have been woken, have timed out, or have been interrupted. If
    /// the result is false, it is blocked again.
    pub(super) fn claim_monitor(&mut self, continuation: Ref) -> bool {
        let Some(index) = self.absentee_of(continuation) else { return true };
        let claim = &self.scheduler.absentees[index].claim;
        let object = self.scheduler.claimed(claim);
        let mark = self.scheduler.mark(object);
        if mark & LOCKED != 0 && !claim.is_granted {
            self.queue_absentee_for_monitor(index);
            return false;
        }
        self.scheduler.set_mark(object, mark | LOCKED);
        self.scheduler.queue_absentee(index, None);
        true
    }

    /// If the continuation that has just been thawed was an absentee's, gives what its top frame is to be told.
    pub(super) fn end_absence(&mut self, continuation: Ref) -> Option<Control> {
        let index = self.absentee_of(continuation)?;
        let Absentee { thread, claim, is_interruptible, .. } = self.scheduler.absentees.remove(index);
        self.set_absentee(continuation, None);
        self.heap.roots.remove(thread);
        if !claim.is_waiting {
            self.scheduler.thread_mut().claim = Some(Claim { is_granted: true, ..claim });
            return Some(Control::Resume);
        }
        self.heap.roots.remove(claim.object);
        self.set_at(self.virtual_thread(), self.scheduler.members().thread_notified, false);
        let outcome = if is_interruptible {
            self.scheduler.throw_if_interrupted(Blocker::Notification(0))
        } else {
            Ok(())
        };
        Some(outcome.map_or_else(|throw| self.raise(throw), |()| Control::Return(Value::Void)))
    }

    fn set_absentee(&mut self, continuation: Ref, index: Option<usize>) {
        let &Members { continuation_tail, chunk_claim, .. } = self.scheduler.members();
        let chunk = self.get_at(continuation, continuation_tail);
        self.set_at(chunk, chunk_claim, index.map_or(0, |index| index as i32 + 1));
    }

    fn virtual_thread(&self) -> Ref {
        self.memory.read(global::THREAD)
    }

    fn set_virtual_state(&mut self, state: i32) {
        self.set_at(self.virtual_thread(), self.scheduler.members().thread_state, state);
    }
}
