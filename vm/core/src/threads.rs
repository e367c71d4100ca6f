//! Green threads: every Java thread is data, and they take turns on one host thread.
//!
//! So nothing here needs an atomic operation, and with a virtual clock a run [repeats](repeatable) exactly.
//!
//! Invariant: a thread that is not running has no host frames. It is in the ready queue, or has a [`Blocker`].

mod blocking;
mod deadlock;
mod lifecycle;
mod monitors;
mod pace;
mod processor_time;
mod repeatable;
mod saved;
mod scheduler;

pub(crate) use blocking::Blocker;
use cranelift_entity::entity_impl;
pub use processor_time::ProcessorTime;
pub(crate) use saved::SavedThreads;
pub use scheduler::Outcome;
pub(crate) use scheduler::Scheduler;
use serde::{Deserialize, Serialize};

use self::monitors::{Claim, LockStack};
use crate::stack::Stack;
use crate::task::Tasks;
use crate::{Handle, LoaderId, Ref, Rooted, Symbol, Vm, well_known};

/// Names a thread while it lives. Afterwards a new thread may get the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ThreadId(u32);
entity_impl!(ThreadId);

impl ThreadId {
    /// Never zero.
    pub(crate) fn number(self) -> u32 {
        self.0 + 1
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ThreadCounts {
    pub started: u64,
    /// The most that have been alive at once.
    pub peak: usize,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Thread {
    /// The `java.lang.Thread`. The first thread starts without one.
    object: Handle,
    is_daemon: bool,
    pub stack: Stack,
    locks: LockStack,
    #[serde(skip)]
    pub tasks: Tasks,
    /// What its top frame is told when it next runs.
    resumption: Resumption,

    blocker: Option<Blocker>,
    deadline: Option<u64>,
    /// The monitor that it waits to enter, or waits on.
    claim: Option<Claim>,
    /// Whether it is in a `sleep` or `wait` that an interrupt would end with an exception.
    interruptible: Option<Blocker>,
    /// What `unpark` grants.
    has_permit: bool,
    /// Its compiled code has touched memory that is gone, and it is yet to be told.
    has_faulted: bool,
    #[serde(skip)]
    processor_time: ProcessorTime,

    /// The classes whose supertypes it is loading.
    pub deriving: Vec<(LoaderId, Symbol)>,
    /// How many dynamic constants it is resolving for the sake of others.
    pub constant_depth: u32,
    /// The collections since it last ran.
    pub idle_collections: u8,
}

/// A [`Control`](crate::execution::Control) that survives collections.
#[derive(Default, Serialize, Deserialize)]
enum Resumption {
    #[default]
    Resume,
    Return(Rooted),
    Throw(Handle),
}

/// The values of the library's `threadStatus`, which are sums of JVM TI's bits.
mod status {
    pub const TERMINATED: i32 = 0x2;
    pub const RUNNABLE: i32 = 0x5;
    pub const BLOCKED: i32 = 0x401;
    pub const WAITING: i32 = 0x81;
    pub const INDEFINITELY: i32 = 0x10;
    pub const WITH_TIMEOUT: i32 = 0x20;
    pub const SLEEPING: i32 = 0x40;
    pub const IN_OBJECT_WAIT: i32 = 0x100;
    pub const PARKED: i32 = 0x200;
}

impl Vm {
    #[inline]
    pub fn current_thread(&self) -> ThreadId {
        self.scheduler.current.expect("a thread has run")
    }

    #[inline]
    pub(crate) fn thread(&self) -> &Thread {
        &self.scheduler[self.current_thread()]
    }

    #[inline]
    pub(crate) fn thread_mut(&mut self) -> &mut Thread {
        let current = self.current_thread();
        &mut self.scheduler[current]
    }

    /// The living threads.
    pub fn threads(&self) -> impl Iterator<Item = ThreadId> {
        self.scheduler.threads.iter().map(|(index, _)| ThreadId(index as u32))
    }

    pub fn thread_counts(&self) -> ThreadCounts {
        self.scheduler.counts
    }

    pub fn reset_peak_thread_count(&mut self) {
        self.scheduler.counts.peak = self.scheduler.threads.len();
    }

    /// The `java.lang.Thread`. It is null while the first thread is starting the library.
    #[inline]
    pub fn thread_object(&self, thread: ThreadId) -> Ref {
        self.scheduler[thread].object.get()
    }

    /// `None` if the `java.lang.Thread` is not alive.
    pub fn thread_of(&self, object: Ref) -> Option<ThreadId> {
        (self.get_at::<i64>(object, self.known.offsets.thread_number) as u32).checked_sub(1).map(ThreadId)
    }

    pub fn thread_name(&self, thread: ThreadId) -> String {
        let name = self
            .thread_object(thread)
            .to_option()
            .and_then(|object| self.get::<Ref>(object, &well_known::NAME).to_option());
        name.map_or("main".to_owned(), |name| self.string(name))
    }

    fn set_status(&self, thread: ThreadId, status: i32) {
        let offsets = &self.known.offsets;
        let holder = self
            .thread_object(thread)
            .to_option()
            .map(|object| self.get_at::<Ref>(object, offsets.thread_holder));
        if let Some(holder) = holder.and_then(Ref::to_option) {
            self.set_at(holder, offsets.thread_status, status);
        }
    }
}
