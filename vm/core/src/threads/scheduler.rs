//! The scheduler: round robin, with time slices that are counted in ticks, and that the clock can cut short.
//!
//! Method entries and loop iterations count `TICKS` down. When it is spent, [`Vm::tick`] decides whether the thread
//! may go on. Work outside bytecode counts no ticks, so it is [timed](super::pace). A thread that is alone never has
//! to stop.

use std::collections::{BTreeSet, VecDeque};
use std::ops::{Index, IndexMut};

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use slab::Slab;

use super::pace::Pace;
use super::processor_time::Meter;
use super::repeatable::{INTERPRETED_TICK_NANOS, PERIOD_NANOS, Repetition};
use super::{Blocker, Resumption, Thread, ThreadCounts, ThreadId};
use crate::execution::Control;
use crate::layout::{global, status};
use crate::stack::ReferenceMaps;
use crate::{Address, Event, FieldType, Throw, Value, Vm};

const TICKS_PER_PERIOD: i32 = 10_000;
/// A switch deoptimizes every frame of the thread, so slices are long.
const PERIODS_PER_SLICE: u32 = 32;
/// The most nanoseconds for which a thread keeps another waiting, apart from the errand that it is in.
const LONGEST_SLICE: u64 = 10_000_000;
/// How often the host gets to poll for input while other threads run, in nanoseconds.
const POLL_INTERVAL: u64 = 10_000_000;

/// Why [`Vm::run`] has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// There is more to do. The host may have a turn first.
    Yielded,
    /// No thread can run before this time on the host's clock or, if `for_io`, before input or output is possible.
    Waiting {
        until: Option<u64>,
        for_io: bool,
    },
    Exited(i32),
}

#[derive(Default)]
pub(crate) struct Scheduler {
    pub(super) threads: Slab<Thread>,
    /// The thread that runs, or that ran last if it is still alive.
    pub current: Option<ThreadId>,
    pub(super) ready: VecDeque<ThreadId>,
    /// The threads that each blocker holds up, in order of arrival.
    pub(super) groups: FxHashMap<Blocker, VecDeque<ThreadId>>,
    pub(super) deadlines: BTreeSet<(u64, ThreadId)>,
    pub(super) periods_left: u32,
    /// On the clock.
    slice_end: u64,
    pace: Pace,
    pub(super) meter: Meter,
    pub(super) non_daemons: usize,
    pub(super) counts: ThreadCounts,
    exit_code: Option<i32>,
    jitter: u8,
    pub(super) repetition: Option<Repetition>,
    yield_at: Option<u64>,
    /// Tells every driver on the host's stack to return.
    pub must_unwind: bool,
    pub host_limit: Address,
    pub reference_maps: ReferenceMaps,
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

impl Vm {
    /// Runs threads for as long as the host allows and one can run.
    pub fn run(&mut self) -> Outcome {
        match self.debugger.pause.take() {
            Some(pause) => {
                assert!(!pause.is_spoiled, "a VM that a pause has spoiled cannot run on");
                self.scheduler.must_unwind = false;
                self.drive_thread(self.current_thread(), Control::Resume);
            }
            None => {
                let interval = self.options.yield_interval.map(|usual| self.turn_length(usual));
                self.scheduler.yield_at = interval.map(|interval| self.host.nanos() + interval);
                self.plan_poll();
            }
        }
        let outcome = self.run_threads();
        if self.debugger.pause.is_none() {
            self.begin_beat();
        }
        outcome
    }

    fn run_threads(&mut self) -> Outcome {
        loop {
            if let Some(code) = self.scheduler.exit_code {
                return Outcome::Exited(code);
            }
            if self.debugger.pause.is_some() || self.is_hosts_turn() {
                return Outcome::Yielded;
            }
            match self.scheduler.ready.pop_front() {
                Some(thread) => self.run_thread(thread),
                None if self.report_deadlock() => self.halt(1),
                None => {
                    let until = self.scheduler.deadlines.first().map(|&(deadline, _)| deadline);
                    return Outcome::Waiting { until, for_io: self.has_io_waiters() };
                }
            }
        }
    }

    /// Ends the VM as soon as the running native or task returns.
    pub fn halt(&mut self, exit_code: i32) {
        if self.scheduler.exit_code.replace(exit_code).is_none() {
            self.emit(Event::Exit { code: exit_code });
        }
        self.scheduler.must_unwind = true;
    }

    /// Lets the other threads have a turn, if any can run.
    pub fn yield_thread(&mut self) {
        self.scheduler.periods_left = 0;
        self.scheduler.must_unwind |= self.is_hosts_turn() || !self.scheduler.ready.is_empty();
    }

    pub(crate) fn charge_ticks(&mut self, ticks: u32) {
        self.charge_clock(u64::from(ticks) * INTERPRETED_TICK_NANOS);
        let left = self.memory.read::<i32>(global::TICKS) - ticks as i32;
        self.memory.write(global::TICKS, left);
        if left < 0 {
            self.tick();
        }
    }

    // ANCHOR: tick
    /// Starts a new period, and says whether the thread must unwind.
    pub(crate) fn tick(&mut self) -> bool {
        self.wind_up_ticks();
        self.charge_clock(PERIOD_NANOS);
        self.begin_beat();
        self.advance_compiler();
        let must_stop = self.is_hosts_turn() || self.heap.is_collection_due;
        let scheduler = &mut self.scheduler;
        scheduler.periods_left = scheduler.periods_left.saturating_sub(1);
        let is_over =
            scheduler.periods_left == 0 && (!scheduler.ready.is_empty() || self.options.deoptimize_a_lot);
        scheduler.must_unwind |= must_stop || is_over;
        scheduler.must_unwind
    }
    // ANCHOR_END: tick

    /// Some work has been done that counts no ticks.
    #[inline]
    pub(crate) fn count_errand(&mut self) {
        if self.scheduler.pace.count_errand() {
            self.time_errands();
        }
    }

    /// A repeatable run has only its virtual clock, which no errand moves.
    #[cold]
    pub(super) fn time_errands(&mut self) {
        if !self.is_repeatable() {
            let is_hosts_turn = self.is_hosts_turn();
            let scheduler = &mut self.scheduler;
            scheduler.must_unwind |= is_hosts_turn || scheduler.slice_end <= scheduler.pace.latest_look;
        }
    }

    /// Keeps what was in flight, and has the host's stack dropped.
    #[cold]
    pub(crate) fn suspend_thread(&mut self, control: Control) -> Control {
        self.thread_mut().resumption = match control {
            Control::Unwound => return control,
            Control::Resume => Resumption::Resume,
            Control::Return(value) => Resumption::Return(self.root(value)),
            Control::Throw(exception) => Resumption::Throw(self.handle(exception)),
        };
        self.memory.write(global::STATUS, status::UNWIND);
        Control::Unwound
    }

    /// While a thread waits for input or output, the host must get regular turns to poll for it.
    pub(super) fn plan_poll(&mut self) {
        if self.has_io_waiters() {
            let poll = self.host.nanos() + POLL_INTERVAL;
            self.scheduler.yield_at = Some(self.scheduler.yield_at.map_or(poll, |planned| planned.min(poll)));
        }
    }

    /// Looks at the clock, wakes the threads whose time has come, and ends a slice that has lasted too long.
    fn is_hosts_turn(&mut self) -> bool {
        let now = self.host.nanos();
        while let Some(&(_, thread)) =
            self.scheduler.deadlines.first().filter(|&&(deadline, _)| deadline <= now)
        {
            self.wake(thread);
        }
        let scheduler = &mut self.scheduler;
        scheduler.pace.note_look(now);
        if scheduler.ready.is_empty() {
            scheduler.slice_end = now + LONGEST_SLICE;
        } else if scheduler.slice_end <= now && scheduler.repetition.is_none() {
            scheduler.periods_left = 0;
        }
        scheduler.yield_at.is_some_and(|time| time <= now) || self.host.wants_turn()
    }

    /// Periods vary in length, so that samples do not fall in step with a loop.
    fn wind_up_ticks(&mut self) {
        self.memory.write(global::LAPS, 0);
        self.scheduler.jitter = self.scheduler.jitter.wrapping_mul(5).wrapping_add(1);
        let ticks = if self.options.deoptimize_a_lot { 870 } else { TICKS_PER_PERIOD };
        self.memory.write(global::TICKS, ticks + i32::from(self.scheduler.jitter));
    }

    fn run_thread(&mut self, id: ThreadId) {
        self.switch_to(id);
        self.collect_if_due();
        self.sweep_code_if_due();
        if !self.regain_monitor() {
            return;
        }
        let has_faulted = std::mem::take(&mut self.thread_mut().has_faulted);
        let interruption = self.take_interruption().or_else(|| has_faulted.then(Throw::memory_fault));
        let control = match (std::mem::take(&mut self.thread_mut().resumption), interruption) {
            (_, Some(throw)) => self.raise(throw),
            (Resumption::Resume, _) => Control::Resume,
            (Resumption::Return(value), _) => Control::Return(Value::from(&value)),
            (Resumption::Throw(exception), _) => Control::Throw(exception.get()),
        };
        self.drive_thread(id, control);
    }

    fn drive_thread(&mut self, id: ThreadId, control: Control) {
        let control = self.drive(0, control);
        self.memory.write(global::STATUS, 0);
        let scheduler = &mut self.scheduler;
        scheduler[id].has_faulted |= self.host.memory().take_fault();
        match control {
            Control::Unwound if scheduler[id].blocker.is_some() || self.debugger.pause.is_some() => {}
            Control::Unwound if scheduler.periods_left > 0 => scheduler.ready.push_front(id),
            Control::Unwound => scheduler.ready.push_back(id),
            _ => self.remove_current_thread(),
        }
    }

    fn switch_to(&mut self, id: ThreadId) {
        let is_switch = self.scheduler.current != Some(id);
        let now = self.host.nanos();
        if is_switch {
            self.settle_processor_time(now);
            self.switch_lock_stack(id);
            self.scheduler.current = Some(id);
            self.thread_object(id).store(self.memory, global::THREAD);
            self.memory.write(global::THREAD_NUMBER, id.number());
            self.emit(Event::ThreadSwitch { to: id });
        }
        if is_switch || self.scheduler.periods_left == 0 {
            self.scheduler.slice_end = now + LONGEST_SLICE;
            self.scheduler.periods_left =
                if self.options.deoptimize_a_lot { 1 } else { self.slice_length(PERIODS_PER_SLICE) };
        }
        self.scheduler.must_unwind = false;
        self.scheduler[id].idle_collections = 0;
        self.set_host_limit(Address::MAX);
    }
}
