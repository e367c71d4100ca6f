//! Blocking and waking: `sleep`, `park`, interrupts, and waiting for input.
//!
//! To block is only to note why. The native or task that does it then returns, and the thread unwinds.

use serde::{Deserialize, Serialize};
use siphon_jit::{ClassId, well_known};
use siphon_layout::Address;

use super::queues::Waiter;
use super::{Scheduler, status};
use crate::ids::ThreadId;
use crate::values::{Result, Throw, Thrown};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Blocker {
    /// Objects move, so these two have the monitor's identity hash. The thread's claim has the object.
    Monitor(i32),
    Notification(i32),
    Sleep,
    Park,
    Io,
    Initialization(ClassId),
    PendingReferences,
    /// The management beans have no notification to send.
    MemoryNews,
    /// `main` has returned, and other threads that are no daemons have not.
    OtherThreads,
    /// The plug-ins' thread has nothing to do.
    Errands,
    /// The library's unblocker has nothing to do.
    VirtualThreads,
}

impl Blocker {
    /// Whether something wakes such threads without knowing which they are.
    fn has_group(self) -> bool {
        !matches!(self, Blocker::Sleep | Blocker::Park)
    }

    fn status(self, has_deadline: bool) -> i32 {
        let waiting =
            status::WAITING | if has_deadline { status::WITH_TIMEOUT } else { status::INDEFINITELY };
        match self {
            Blocker::Monitor(_) => status::BLOCKED,
            Blocker::Notification(_) => waiting | status::IN_OBJECT_WAIT,
            Blocker::Sleep => waiting | status::SLEEPING,
            Blocker::Park => waiting | status::PARKED,
            _ => status::RUNNABLE,
        }
    }
}

impl Scheduler {
    /// What `Thread.sleep` does, once the native has returned. It throws at once if the thread has been interrupted.
    pub fn sleep(&mut self, nanos: u64) -> Result<()> {
        self.throw_if_interrupted(Blocker::Sleep)?;
        self.block_interruptibly(Blocker::Sleep, Some(nanos));
        Ok(())
    }

    /// What `LockSupport.park` does, with a timeout in nanoseconds.
    pub fn park(&mut self, timeout: Option<u64>) {
        if !std::mem::take(&mut self.thread_mut().has_permit) && !self.is_interrupted() && timeout != Some(0)
        {
            self.block(Blocker::Park, timeout);
        }
    }

    /// What `LockSupport.unpark` does: wakes the thread if it is parked, and otherwise lets its next `park` pass.
    pub fn unpark(&mut self, thread: ThreadId) {
        match self[thread].blocker {
            Some(Blocker::Park) => self.wake(thread),
            _ => self[thread].has_permit = true,
        }
    }

    /// The library has set the thread's flag.
    pub fn interrupt(&mut self, thread: ThreadId) {
        self.unpark(thread);
        if matches!(self[thread].blocker, Some(Blocker::Sleep | Blocker::Notification(_))) {
            self.wake(thread);
        }
    }

    /// For a native to return as its error. It is called again after [`wake_io_waiters`](Self::wake_io_waiters).
    pub fn wait_for_io(&mut self) -> Throw {
        self.block_in_group(Blocker::Io);
        self.plan_poll();
        Throw(Box::new(Thrown::Retry))
    }

    /// Blocks the thread like [`wait_for_io`](Self::wait_for_io), for at most these nanoseconds. The native is not
    /// called again: what it returns is delivered when the thread wakes.
    pub fn pause_for_io(&mut self, timeout: Option<u64>) {
        self.block(Blocker::Io, timeout);
        self.plan_poll();
    }

    /// Wakes the thread, if it is alive and waits for input or output.
    pub fn wake_io_waiter(&mut self, id: ThreadId) {
        let thread = self.threads.get(id.as_u32() as usize);
        if thread.is_some_and(|thread| thread.blocker == Some(Blocker::Io)) {
            self.wake(id);
        }
    }

    pub(crate) fn blocker(&self, thread: ThreadId) -> Option<Blocker> {
        self[thread].blocker
    }

    /// The threads that wait for a time, each with that time, and the soonest first.
    pub(crate) fn deadlines(&self) -> impl Iterator<Item = (u64, ThreadId)> {
        self.deadlines.iter().copied()
    }

    /// Whether some thread waits for input or output.
    pub fn has_io_waiters(&self) -> bool {
        self.has_waiters(Blocker::Io)
    }

    pub(crate) fn has_waiters(&self, blocker: Blocker) -> bool {
        self.queues.of(blocker).next().is_some()
    }

    /// Wakes all the threads that wait for input or output. One that still cannot go on will wait again.
    pub fn wake_io_waiters(&mut self) {
        self.wake_group(Blocker::Io);
    }

    pub(crate) fn block_in_group(&mut self, blocker: Blocker) {
        self.block(blocker, None);
    }

    pub(crate) fn wake_group(&mut self, blocker: Blocker) {
        while let Some(Waiter::Thread(thread)) = { self.queues.of(blocker).next() } {
            self.wake(thread);
        }
    }

    pub(crate) fn block_interruptibly(&mut self, blocker: Blocker, timeout: Option<u64>) {
        self.thread_mut().interruptible = Some(blocker);
        self.block(blocker, timeout);
    }

    pub(super) fn block(&mut self, blocker: Blocker, timeout: Option<u64>) {
        let deadline = timeout.map(|timeout| self.host.nanos().saturating_add(timeout));
        self.set_blocker(self.current_thread(), Some(blocker), deadline);
        self.request_unwind();
    }

    pub(super) fn wake(&mut self, thread: ThreadId) {
        self.set_blocker(thread, None, None);
        self.ready.push_back(thread);
        if self.favoured == Some(thread) {
            self.request_unwind();
        }
    }

    pub(crate) fn set_blocker(&mut self, id: ThreadId, blocker: Option<Blocker>, deadline: Option<u64>) {
        self.note_delay(id, blocker);
        if let Some(old) = std::mem::replace(&mut self[id].deadline, deadline) {
            self.deadlines.remove(&(old, id));
        }
        self.deadlines.extend(deadline.map(|deadline| (deadline, id)));
        self[id].blocker = blocker;
        if let Some(place) = self[id].place.take() {
            self.queues.leave(place);
        }
        self[id].place = blocker.filter(|blocker| blocker.has_group()).map(|blocker| match blocker {
            // A virtual thread that got the monitor before this one might find no carrier to use it on.
            Blocker::Monitor(_) if self.virtual_mount(id).is_some() => {
                self.queues.join_first(blocker, Waiter::Thread(id))
            }
            _ => self.queues.join(blocker, Waiter::Thread(id)),
        });
        self.set_status(id, blocker.map_or(status::RUNNABLE, |blocker| blocker.status(deadline.is_some())));
    }

    /// What the thread must throw now that it runs again: the `sleep` or `wait` that it has left was interrupted, or
    /// its compiled code has touched memory that is gone.
    pub(crate) fn take_interruption(&mut self) -> Option<Throw> {
        let has_faulted = std::mem::take(&mut self.thread_mut().has_faulted);
        let blocker = self.thread_mut().interruptible.take();
        let interruption = blocker.and_then(|blocker| self.throw_if_interrupted(blocker).err());
        interruption.or_else(|| has_faulted.then(Throw::memory_fault))
    }

    pub(crate) fn throw_if_interrupted(&mut self, blocker: Blocker) -> Result<()> {
        if !self.is_interrupted() {
            return Ok(());
        }
        self.memory.write(self.interrupt_flag(), 0u8);
        Err(if blocker == Blocker::Sleep {
            Throw::new(well_known::INTERRUPTED_EXCEPTION, "sleep interrupted")
        } else {
            Throw::without_message(well_known::INTERRUPTED_EXCEPTION)
        })
    }

    fn is_interrupted(&self) -> bool {
        self.memory.read::<u8>(self.interrupt_flag()) != 0
    }

    fn interrupt_flag(&self) -> Address {
        self.thread_object(self.current_thread()).address() + self.offsets.thread_interrupted
    }
}
