//! Methods whose locking may not be structured (JVMS 2.11.10). Only hand-made bytecode is like that.
//!
//! As on HotSpot, such a method is only interpreted, and gets an `IllegalMonitorStateException` if it releases a lock
//! that it has not taken, or ends with one that it has. Other methods pay nothing for this.
//!
//! Invariant: the slot before its frame's link says how many locks the thread had when it was called.

use siphon_jit::{MethodId, well_known};
use siphon_layout::Address;

use crate::Vm;
use crate::threads::Link;
use crate::values::{Ref, Result, Throw};

impl Vm {
    /// In these functions the method's frame ends at `top`.
    pub(super) fn note_locks(&self, top: Address) {
        self.memory
            .write(top - Link::SIZE - 4, self.scheduler.lock_entries(self.current_thread()).len() as u32);
    }

    fn own_locks(&self, top: Address) -> Vec<Ref> {
        let inherited = self.memory.read::<u32>(top - Link::SIZE - 4) as usize;
        self.scheduler
            .latest_locks(self.scheduler.lock_entries(self.current_thread()).len().saturating_sub(inherited))
    }

    pub(super) fn unlock_own(&mut self, top: Address, object: Ref) -> Result<()> {
        if self.own_locks(top).contains(&object) {
            self.scheduler.unlock(object)
        } else {
            Err(self.unbalanced(top))
        }
    }

    /// A synchronized method must end with one lock, and any other with none.
    pub(crate) fn check_locks(&self, top: Address, method: MethodId) -> Result<()> {
        let expected = usize::from(self[method].access_flags.is_synchronized());
        if self.own_locks(top).len() == expected { Ok(()) } else { Err(self.unbalanced(top)) }
    }

    pub(crate) fn release_own_locks(&mut self, top: Address) {
        for object in self.own_locks(top).into_iter().rev() {
            self.scheduler.unlock(object).expect("the thread has this lock");
        }
    }

    fn unbalanced(&self, top: Address) -> Throw {
        let message = format!("the method's locks are not balanced: it holds {}", self.own_locks(top).len());
        Throw::new(well_known::ILLEGAL_MONITOR_STATE_EXCEPTION, message)
    }
}
