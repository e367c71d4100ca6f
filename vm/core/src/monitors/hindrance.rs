//! What a thread dump says of a thread: why it cannot run, and what it has done so far.

use siphon_jit::ClassId;
use siphon_layout::object::{CONTENDED, LOCKED};

use crate::Vm;
use crate::frames::StackOf;
use crate::ids::ThreadId;
use crate::threads::{Account, Blocker};
use crate::values::Ref;

/// What a thread waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hindrance {
    /// To enter a monitor.
    Entry(Ref),
    /// To be notified.
    Notification(Ref),
    /// To get back the monitor that it has waited on.
    Reentry(Ref),
    /// For its time to pass.
    Sleep,
    /// To be unparked.
    Park,
    /// For input or output.
    Io,
    /// For another thread to initialize a class.
    Initialization(ClassId),
    /// For the VM, which has no work for it.
    Idle,
}

impl Vm {
    /// Whether some thread has locked the object.
    pub fn is_locked(&self, object: Ref) -> bool {
        self.mark_of(object) & LOCKED != 0
    }

    /// Whether some thread waits to lock the object.
    pub fn is_contended(&self, object: Ref) -> bool {
        self.mark_of(object) & CONTENDED != 0
    }

    fn mark_of(&self, object: Ref) -> u32 {
        assert!(!object.is_null(), "null has no monitor");
        self.check_reference(object);
        self.scheduler.mark(object)
    }

    /// The thread's figures, up to this moment.
    pub fn account(&self, thread: ThreadId) -> Account {
        self.scheduler.account(thread, self.heap.allocated_bytes())
    }

    /// The nanoseconds since the thread has started.
    pub fn age(&self, thread: ThreadId) -> u64 {
        self.host.nanos().saturating_sub(self.account(thread).started_at).min(self.uptime())
    }

    /// `None` if the thread runs, or is ready to.
    pub fn hindrance(&self, whose: impl Into<StackOf>) -> Option<Hindrance> {
        let whose = whose.into();
        let blocker = match whose {
            StackOf::Carrier(thread) if self.scheduler.virtual_mount(thread).is_some() => {
                Blocker::VirtualThreads
            }
            StackOf::Thread(thread) | StackOf::Carrier(thread) => self.scheduler.blocker(thread)?,
            StackOf::Continuation(continuation) => {
                self.scheduler.absentees[self.absentee_of(continuation)?].place?.0
            }
        };
        Some(match (blocker, self.claim_of(whose)) {
            (Blocker::Monitor(_), Some(claim)) if claim.is_waiting => {
                Hindrance::Reentry(self.scheduler.claimed(claim))
            }
            (Blocker::Monitor(_), Some(claim)) => Hindrance::Entry(self.scheduler.claimed(claim)),
            (Blocker::Notification(_), Some(claim)) => Hindrance::Notification(self.scheduler.claimed(claim)),
            (Blocker::Sleep, _) => Hindrance::Sleep,
            (Blocker::Park, _) => Hindrance::Park,
            (Blocker::Io, _) => Hindrance::Io,
            (Blocker::Initialization(class), _) => Hindrance::Initialization(class),
            _ => Hindrance::Idle,
        })
    }
}
