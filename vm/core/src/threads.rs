//! Green threads: every Java thread is data, and they take turns on one host thread.
//!
//! So nothing here needs an atomic operation, and with a virtual clock a run [repeats](repeatable) exactly.
//!
//! Invariant: a thread that is not running has no host frames. It is in the ready queue, or has a [`Blocker`].

mod absentees;
mod accounts;
mod blocking;
mod locks;
mod mounts;
mod pace;
mod pieces;
mod processor_time;
mod queues;
mod repeatable;
mod saved;
mod stack;
mod turns;

use std::collections::{BTreeSet, VecDeque};
use std::ops::{Index, IndexMut};
use std::rc::Rc;

pub(crate) use absentees::Absentee;
pub use accounts::{Account, Delays};
pub(crate) use blocking::Blocker;
use cranelift_entity::EntityRef;
pub(crate) use locks::{Claim, LockStack, RECURSIVE, not_owner};
pub(crate) use mounts::{Members, Mount, virtual_state};
pub(crate) use pieces::Piece;
pub(crate) use saved::SavedThreads;
use serde::{Deserialize, Serialize};
use siphon_heap::{NativeArea, RootTable};
use siphon_jit::{MethodId, Options, Symbol};
use siphon_layout::{Address, Memory};
use slab::Slab;
pub(crate) use stack::{Link, Stack};

use self::accounts::Ledger;
use self::mounts::Carriers;
use self::pace::Pace;
use self::processor_time::Meter;
use self::queues::{Place, Queues};
use self::repeatable::Repetition;
use self::stack::Growth;
use crate::classes::Offsets;
use crate::host::{Host, ProcessorTime};
use crate::ids::{LoaderId, ThreadId};
use crate::lending::Pending;
use crate::values::{FieldType, Handle, Ref, Result, Rooted, Value};

/// The threads, and whose turn it is.
pub struct Scheduler {
    memory: Memory,
    host: Rc<dyn Host>,
    /// Those of the library's fields, once its first classes are loaded.
    pub(crate) offsets: Offsets,
    /// `-XX:+DeoptimizeALot`
    switches_often: bool,
    /// Whether a debugger has the current thread keep its turn until it blocks.
    pub(crate) is_pinned: bool,
    /// Whether only ticks end a slice, and never the real clock.
    ignores_clock: bool,
    /// The thread that does the errands of plug-ins in Java. No other runs while it can.
    pub(crate) favoured: Option<ThreadId>,
    threads: Slab<Thread>,
    /// The thread that runs, or that ran last if it is still alive.
    current: Option<ThreadId>,
    ready: VecDeque<ThreadId>,
    /// Those that have run since so few collections that their stacks may refer to young objects.
    recent: BTreeSet<ThreadId>,
    growth: Growth,
    queues: Queues,
    pub(crate) absentees: Slab<Absentee>,
    pub(crate) carriers: Carriers,
    deadlines: BTreeSet<(u64, ThreadId)>,
    periods_left: u32,
    /// On the clock.
    slice_end: u64,
    pace: Pace,
    meter: Meter,
    ledger: Ledger,
    non_daemons: usize,
    counts: ThreadCounts,
    exit_code: Option<i32>,
    jitter: u8,
    repetition: Option<Repetition>,
    yield_at: Option<u64>,
    must_unwind: bool,
    host_limit: Address,
}

/// For the management beans.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ThreadCounts {
    /// How many have ever been started, with those that have ended.
    pub started: u64,
    /// The most that have been alive at once.
    pub peak: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Thread {
    /// The root that has the `java.lang.Thread`. The first thread starts without one.
    pub(crate) object: Address,
    is_daemon: bool,
    pub(crate) stack: Stack,
    locks: LockStack,
    #[serde(skip)]
    pub(crate) tasks: Tasks,
    /// The continuations that run on it, outermost first.
    pub(crate) mounts: Vec<Mount>,
    /// For the current thread, `PINS` has this.
    pins: u32,
    /// What its top frame is told when it next runs.
    pub(crate) resumption: Resumption,

    blocker: Option<Blocker>,
    #[serde(skip)]
    place: Option<Place>,
    deadline: Option<u64>,
    /// The monitor that it waits to enter, or waits on.
    pub(crate) claim: Option<Claim>,
    /// Whether it is in a `sleep` or `wait` that an interrupt would end with an exception.
    pub(crate) interruptible: Option<Blocker>,
    /// What `unpark` grants.
    has_permit: bool,
    /// Its compiled code has touched memory that is gone, and it is yet to be told.
    pub(crate) has_faulted: bool,
    /// Whether the Java that it runs was called for a plug-in.
    #[serde(skip)]
    pub(crate) is_in_plug_in: bool,
    #[serde(skip)]
    processor_time: ProcessorTime,
    #[serde(skip)]
    account: Account,

    /// The classes whose supertypes it is loading.
    pub(crate) deriving: Vec<(LoaderId, Symbol)>,
    /// How many dynamic constants it is resolving for the sake of others.
    pub(crate) constant_depth: u32,
    /// The collections since it last ran, while it is a recent one.
    #[serde(skip)]
    idle_collections: Option<u8>,
}

/// What has just happened on a thread, which its top frame is to be told.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Control {
    /// Nothing has happened. Carry on.
    Resume,
    /// What the frame was waiting for has given this.
    Return(Value),
    Throw(Ref),
    /// The thread has been suspended, and the host's stack is being dropped.
    Unwound,
}

/// A [`Control`] that survives collections.
#[derive(Default, Serialize, Deserialize)]
pub(crate) enum Resumption {
    #[default]
    Resume,
    Return(Rooted),
    Throw(Handle),
}

#[derive(Default)]
pub(crate) struct Tasks {
    /// One for each task frame, in the same order.
    pub waiting: Vec<Pending<'static, Value>>,
    /// What the top task wants called. It is only set from its suspension until the driver sees it.
    pub request: Option<(MethodId, Vec<Rooted>)>,
    /// What the call gave. It is only set while the task is being woken, so it needs no root.
    pub answer: Option<Result<Value>>,
}

/// The values of the library's `threadStatus`, which are sums of JVM TI's bits.
pub(crate) mod status {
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

impl Thread {
    pub(crate) fn new(object: Address, is_daemon: bool, stack: Stack, locks: LockStack) -> Thread {
        Thread {
            object,
            is_daemon,
            stack,
            locks,
            tasks: Tasks::default(),
            mounts: Vec::new(),
            pins: 0,
            resumption: Resumption::Resume,
            blocker: None,
            place: None,
            deadline: None,
            claim: None,
            interruptible: None,
            has_permit: false,
            has_faulted: false,
            is_in_plug_in: false,
            processor_time: ProcessorTime::default(),
            account: Account::default(),
            deriving: Vec::new(),
            constant_depth: 0,
            idle_collections: None,
        }
    }

    pub(crate) fn push_task(&mut self, memory: Memory, task: Pending<'static, Value>) {
        memory.write(self.stack.top_address(), Link::Task.word());
        self.stack.top += Link::SIZE;
        self.tasks.waiting.push(task);
    }
}

impl Scheduler {
    pub(crate) fn new(memory: Memory, host: Rc<dyn Host>, options: &Options) -> Scheduler {
        Scheduler {
            memory,
            host,
            offsets: Offsets::default(),
            switches_often: options.deoptimize_a_lot,
            is_pinned: false,
            ignores_clock: false,
            favoured: None,
            threads: Slab::new(),
            current: None,
            ready: VecDeque::new(),
            recent: BTreeSet::new(),
            growth: Growth::default(),
            queues: Queues::default(),
            absentees: Slab::new(),
            carriers: Carriers::default(),
            deadlines: BTreeSet::new(),
            periods_left: 0,
            slice_end: 0,
            pace: Pace::default(),
            meter: Meter::default(),
            ledger: Ledger::default(),
            non_daemons: 0,
            counts: ThreadCounts::default(),
            exit_code: None,
            jitter: 0,
            repetition: None,
            yield_at: None,
            must_unwind: false,
            host_limit: 0,
        }
    }

    /// The thread that runs.
    #[inline]
    pub fn current_thread(&self) -> ThreadId {
        self.current.expect("a thread has run")
    }

    /// The thread that runs, or that ran last if it is still alive.
    pub(crate) fn current(&self) -> Option<ThreadId> {
        self.current
    }

    #[inline]
    pub(crate) fn thread(&self) -> &Thread {
        &self[self.current_thread()]
    }

    #[inline]
    pub(crate) fn thread_mut(&mut self) -> &mut Thread {
        let current = self.current_thread();
        &mut self[current]
    }

    /// The living threads.
    pub fn threads(&self) -> impl Iterator<Item = ThreadId> {
        self.threads.iter().map(|(index, _)| ThreadId::new(index))
    }

    /// Whether a thread has this number now.
    pub fn is_alive(&self, thread: ThreadId) -> bool {
        self.threads.contains(thread.index())
    }

    /// What `ThreadMXBean` reports as the total and the peak.
    pub fn thread_counts(&self) -> ThreadCounts {
        self.counts
    }

    /// Lowers the peak to the number of threads that are alive now.
    pub fn reset_peak_thread_count(&mut self) {
        self.counts.peak = self.threads.len();
    }

    /// The `java.lang.Thread`. It is null while the first thread is starting the library.
    #[inline]
    pub fn thread_object(&self, thread: ThreadId) -> Ref {
        self.memory.read(self[thread].object)
    }

    /// `None` if the `java.lang.Thread` is not alive.
    pub fn thread_of(&self, object: Ref) -> Option<ThreadId> {
        let number: i64 = self.memory.read(object.address() + self.offsets.thread_number);
        (number as u32).checked_sub(1).map(ThreadId::from_u32)
    }

    pub(crate) fn non_daemon_count(&self) -> usize {
        self.non_daemons
    }

    pub(crate) fn add_thread(&mut self, thread: Thread) -> ThreadId {
        self.non_daemons += usize::from(!thread.is_daemon);
        let id = ThreadId::new(self.threads.insert(thread));
        self[id].account = Account::opened_at(self.pace.latest_look);
        self.ready.push_back(id);
        self.counts.started += 1;
        self.counts.peak = self.counts.peak.max(self.threads.len());
        id
    }

    /// Makes a `java.lang.Thread` stand for the thread.
    pub(crate) fn bind_thread_object(&mut self, thread: ThreadId, object: Ref) {
        self.memory.write(object.address() + self.offsets.thread_number, i64::from(thread.number()));
        object.store(self.memory, self[thread].object);
        self.set_status(thread, status::RUNNABLE);
    }

    pub(crate) fn remove_current_thread(&mut self, native_area: &mut NativeArea, roots: &mut RootTable) {
        let id = self.current_thread();
        let thread = self.threads.remove(id.index());
        self.recent.remove(&id);
        roots.remove(thread.object);
        self.current = None;
        native_area.free(thread.stack.base);
        native_area.free(thread.locks.base);
        self.non_daemons -= usize::from(!thread.is_daemon);
        if self.non_daemons == 1 {
            self.wake_group(Blocker::OtherThreads);
        }
    }

    /// The threads whose stacks a scavenge must see. After `promotion` of those, all that an idle one refers to is old.
    pub(crate) fn age_recent_threads(&mut self, promotion: u8) -> Vec<ThreadId> {
        let threads = Vec::from_iter(self.recent.iter().copied());
        for &id in threads.iter().filter(|&&id| Some(id) != self.current) {
            let idle = &mut self.threads[id.index()].idle_collections;
            *idle = idle.map(|count| count + 1).filter(|&count| count < promotion);
            if idle.is_none() {
                self.recent.remove(&id);
            }
        }
        threads
    }

    pub(crate) fn set_status(&self, thread: ThreadId, status: i32) {
        let Some(object) = self.thread_object(thread).to_option() else { return };
        let holder: Address = self.memory.read(object.address() + self.offsets.thread_holder);
        if holder != 0 {
            self.memory.write(holder + self.offsets.thread_status, status);
        }
    }
}

impl Index<ThreadId> for Scheduler {
    type Output = Thread;

    #[inline]
    fn index(&self, thread: ThreadId) -> &Thread {
        &self.threads[thread.index()]
    }
}

impl IndexMut<ThreadId> for Scheduler {
    #[inline]
    fn index_mut(&mut self, thread: ThreadId) -> &mut Thread {
        &mut self.threads[thread.index()]
    }
}
