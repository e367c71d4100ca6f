//! Blocking and waking: `sleep`, `park`, interrupts, and waiting for input.
//!
//! To block is only to note why. The native or task that does it then returns, and the thread unwinds.

use serde::{Deserialize, Serialize};

use super::{ThreadId, status};
use crate::throw::Thrown;
use crate::{ClassId, Result, Throw, Vm, well_known};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Blocker {
    /// Objects move, so these two have the monitor's identity hash. The thread's claim has the object.
    Monitor(i32),
    Notification(i32),
    Sleep,
    Park,
    Io,
    Initialization(ClassId),
    PendingReferences,
    /// `main` has returned, and other threads that are no daemons have not.
    OtherThreads,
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

impl Vm {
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

    pub fn unpark(&mut self, thread: ThreadId) {
        match self.scheduler[thread].blocker {
            Some(Blocker::Park) => self.wake(thread),
            _ => self.scheduler[thread].has_permit = true,
        }
    }

    /// The library has set the thread's flag.
    pub fn interrupt(&mut self, thread: ThreadId) {
        self.unpark(thread);
        if matches!(self.scheduler[thread].blocker, Some(Blocker::Sleep | Blocker::Notification(_))) {
            self.wake(thread);
        }
    }

    /// For a native to return as its error. It is called again after [`wake_io_waiters`](Vm::wake_io_waiters).
    pub fn wait_for_io(&mut self) -> Throw {
        self.block_in_group(Blocker::Io);
        self.plan_poll();
        Throw(Box::new(Thrown::Retry))
    }

    /// Blocks the thread like [`wait_for_io`](Vm::wait_for_io), for at most these nanoseconds. The native is not
    /// called again: what it returns is delivered when the thread wakes.
    pub fn pause_for_io(&mut self, timeout: Option<u64>) {
        self.block(Blocker::Io, timeout);
        self.plan_poll();
    }

    /// Wakes the thread, if it is alive and waits for input or output.
    pub fn wake_io_waiter(&mut self, id: ThreadId) {
        let thread = self.scheduler.threads.get(id.as_u32() as usize);
        if thread.is_some_and(|thread| thread.blocker == Some(Blocker::Io)) {
            self.wake(id);
        }
    }

    pub fn has_io_waiters(&self) -> bool {
        self.scheduler.groups.contains_key(&Blocker::Io)
    }

    pub fn wake_io_waiters(&mut self) {
        self.wake_group(Blocker::Io);
    }

    pub(crate) fn block_in_group(&mut self, blocker: Blocker) {
        self.block(blocker, None);
    }

    pub(crate) fn wake_group(&mut self, blocker: Blocker) {
        while let Some(&thread) = self.scheduler.groups.get(&blocker).and_then(|group| group.front()) {
            self.wake(thread);
        }
    }

    pub(super) fn block_interruptibly(&mut self, blocker: Blocker, timeout: Option<u64>) {
        self.thread_mut().interruptible = Some(blocker);
        self.block(blocker, timeout);
    }

    fn block(&mut self, blocker: Blocker, timeout: Option<u64>) {
        let deadline = timeout.map(|timeout| self.host.nanos().saturating_add(timeout));
        self.set_blocker(self.current_thread(), Some(blocker), deadline);
        self.scheduler.must_unwind = true;
    }

    pub(super) fn wake(&mut self, thread: ThreadId) {
        self.set_blocker(thread, None, None);
        self.scheduler.ready.push_back(thread);
    }

    pub(super) fn set_blocker(&mut self, id: ThreadId, blocker: Option<Blocker>, deadline: Option<u64>) {
        let scheduler = &mut self.scheduler;
        if let Some(old) = std::mem::replace(&mut scheduler[id].deadline, deadline) {
            scheduler.deadlines.remove(&(old, id));
        }
        scheduler.deadlines.extend(deadline.map(|deadline| (deadline, id)));
        if let Some(old) = std::mem::replace(&mut scheduler[id].blocker, blocker)
            && let Some(group) = scheduler.groups.get_mut(&old)
        {
            group.remove(group.iter().position(|&member| member == id).expect("the thread is in its group"));
            if group.is_empty() {
                scheduler.groups.remove(&old);
            }
        }
        if let Some(blocker) = blocker.filter(|blocker| blocker.has_group()) {
            scheduler.groups.entry(blocker).or_default().push_back(id);
        }
        self.set_status(id, blocker.map_or(status::RUNNABLE, |blocker| blocker.status(deadline.is_some())));
    }

    /// The exception with which the `sleep` or `wait` that the thread has just left must end, if any.
    pub(super) fn take_interruption(&mut self) -> Option<Throw> {
        let blocker = self.thread_mut().interruptible.take()?;
        self.throw_if_interrupted(blocker).err()
    }

    pub(super) fn throw_if_interrupted(&mut self, blocker: Blocker) -> Result<()> {
        if !self.is_interrupted() {
            return Ok(());
        }
        self.set_at(self.thread().object.get(), self.known.offsets.thread_interrupted, false);
        Err(if blocker == Blocker::Sleep {
            Throw::new(well_known::INTERRUPTED_EXCEPTION, "sleep interrupted")
        } else {
            Throw::without_message(well_known::INTERRUPTED_EXCEPTION)
        })
    }

    fn is_interrupted(&self) -> bool {
        self.get_at(self.thread().object.get(), self.known.offsets.thread_interrupted)
    }
}

impl crate::Cx {
    /// Lets the other threads and the host have a turn, if they want one.
    pub async fn await_turn(&mut self) {
        self.yield_thread();
        let _ = self.suspend().await;
    }

    /// For the steps of a long task: the other threads get a turn only if this one's time is up.
    pub async fn offer_turn(&mut self) {
        self.time_errands();
        if self.scheduler.must_unwind {
            let _ = self.suspend().await;
        }
    }

    /// Collects garbage, and lets the library's threads run the cleaners of what has died.
    pub async fn collect_and_clean(&mut self) {
        // A program's own cleaner may never end.
        const MAX_TURNS: u32 = 1000;
        self.collect_garbage();
        for _ in 0..MAX_TURNS {
            if !self.threads().any(|thread| self.is_cleaning(thread)) {
                break;
            }
            self.await_turn().await;
        }
    }

    fn is_cleaning(&self, thread: ThreadId) -> bool {
        let is_at_work = matches!(self.scheduler[thread].blocker, None | Some(Blocker::Monitor(_)));
        is_at_work && thread != self.current_thread() && self.is_housekeeper(thread)
    }

    /// What [`wait_for_io`](Vm::wait_for_io) is for a native, for a task.
    pub async fn await_io(&mut self) {
        self.block_in_group(Blocker::Io);
        self.plan_poll();
        // Nothing was called, so there is no answer.
        let _ = self.suspend().await;
    }
}
