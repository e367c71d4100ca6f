//! Whose turn it is: round robin, with time slices that are counted in ticks, and that the clock can cut short.
//!
//! Method entries and loop iterations count `TICKS` down. When it is spent, a *period* ends, and the scheduler decides
//! whether the thread may go on. Work outside bytecode counts no ticks, so it is [timed](super::pace). A thread that
//! is alone never has to stop.

use siphon_layout::{Address, global};

use super::Scheduler;
use super::repeatable::{INTERPRETED_TICK_NANOS, PERIOD_NANOS};
use crate::ids::ThreadId;

const TICKS_PER_PERIOD: i32 = 10_000;

/// A switch deoptimizes every frame of the thread, so slices are long.
const PERIODS_PER_SLICE: u32 = 32;

/// The most nanoseconds for which a thread keeps another waiting, apart from the errand that it is in.
const LONGEST_SLICE: u64 = 10_000_000;

/// How often the host gets to poll for input while other threads run, in nanoseconds.
const POLL_INTERVAL: u64 = 10_000_000;

impl Scheduler {
    /// Has every driver and all compiled code on the host's stack return, at their next chance.
    #[inline]
    pub(crate) fn request_unwind(&mut self) {
        self.must_unwind = true;
    }

    #[inline]
    pub(crate) fn must_unwind(&self) -> bool {
        self.must_unwind
    }

    /// The host's stack has been dropped, and the current thread goes on.
    pub(crate) fn end_unwind(&mut self) {
        self.must_unwind = false;
    }

    /// Says whether it is the first time.
    pub(crate) fn halt(&mut self, exit_code: i32) -> bool {
        self.request_unwind();
        self.exit_code.replace(exit_code).is_none()
    }

    pub(crate) fn exit_code(&self) -> Option<i32> {
        self.exit_code
    }

    /// Lets the other threads have a turn, if any can run.
    pub fn yield_thread(&mut self) {
        self.periods_left = 0;
        if self.is_hosts_turn() || self.has_ready_threads() {
            self.request_unwind();
        }
    }

    /// Whether a thread that may take the current one's place can run.
    pub(crate) fn has_ready_threads(&self) -> bool {
        !self.ready.is_empty() && !self.runs_favoured()
    }

    /// Whether the current thread is the one that does the errands of plug-ins in Java.
    pub fn runs_favoured(&self) -> bool {
        self.favoured.is_some() && self.favoured == self.current
    }

    /// About how many ticks a period has.
    pub(crate) fn period_length(&self) -> i32 {
        if self.switches_often { 870 } else { TICKS_PER_PERIOD }
    }

    /// For work that the interpreter has not counted one by one. Says whether the period has ended.
    pub(crate) fn spend_ticks(&mut self, ticks: u32) -> bool {
        self.charge_clock(u64::from(ticks) * INTERPRETED_TICK_NANOS);
        let left = self.memory.read::<i32>(global::TICKS) - ticks as i32;
        self.memory.write(global::TICKS, left);
        left < 0
    }

    /// Sets how many ticks are left of the period, and gives how many were.
    pub fn replace_ticks(&mut self, ticks: i32) -> i32 {
        let left = self.memory.read(global::TICKS);
        self.memory.write(global::TICKS, ticks);
        left
    }

    /// While it is set, long work that counts no ticks does not end a slice, so what runs does not depend on the machine.
    pub fn ignore_clock(&mut self, ignores_clock: bool) {
        self.ignores_clock = ignores_clock;
    }

    /// Periods vary in length, so that samples do not fall in step with a loop.
    pub(crate) fn begin_period(&mut self) {
        self.memory.write(global::LAPS, 0);
        self.jitter = self.jitter.wrapping_mul(5).wrapping_add(1);
        self.memory.write(global::TICKS, self.period_length() + i32::from(self.jitter));
        self.charge_clock(PERIOD_NANOS);
    }

    /// Counts a period against the slice, and says whether another thread or the host should run now.
    pub(crate) fn is_turn_over(&mut self) -> bool {
        let is_hosts_turn = self.is_hosts_turn();
        self.periods_left = self.periods_left.saturating_sub(1);
        is_hosts_turn
            || self.periods_left == 0
                && (self.has_ready_threads() || self.switches_often && !self.runs_favoured())
    }

    /// Some work has been done that counts no ticks.
    #[inline]
    pub(crate) fn count_errand(&mut self) {
        if self.pace.count_errand() {
            self.time_errands();
        }
    }

    /// A repeatable run has only its virtual clock, which no errand moves.
    #[cold]
    pub(crate) fn time_errands(&mut self) {
        if !self.is_repeatable()
            && !self.ignores_clock
            && (self.is_hosts_turn() || self.slice_end <= self.pace.latest_look)
        {
            self.request_unwind();
        }
    }

    /// The host has called, and wants control back after about `interval` nanoseconds.
    pub(crate) fn plan_hosts_turn(&mut self, interval: Option<u64>, uptime: u64) {
        self.yield_at = interval.map(|usual| self.turn_length(usual, uptime) + self.host.nanos());
        self.plan_poll();
    }

    /// While a thread waits for input or output, the host must get regular turns to poll for it.
    pub(crate) fn plan_poll(&mut self) {
        if self.has_io_waiters() {
            let poll = self.host.nanos() + POLL_INTERVAL;
            self.yield_at = Some(self.yield_at.map_or(poll, |planned| planned.min(poll)));
        }
    }

    /// Looks at the clock, wakes the threads whose time has come, and ends a slice that has lasted too long.
    pub(crate) fn is_hosts_turn(&mut self) -> bool {
        let now = self.host.nanos();
        while let Some(&(_, thread)) = self.deadlines.first().filter(|&&(deadline, _)| deadline <= now) {
            self.wake(thread);
        }
        self.pace.note_look(now);
        if !self.has_ready_threads() {
            self.slice_end = now + LONGEST_SLICE;
        } else if self.slice_end <= now && self.repetition.is_none() {
            self.periods_left = 0;
        }
        self.yield_at.is_some_and(|time| time <= now) || self.host.wants_turn()
    }

    pub(crate) fn take_ready_thread(&mut self) -> Option<ThreadId> {
        let favoured = self.favoured.filter(|&thread| self[thread].blocker.is_none());
        let position = favoured.and_then(|thread| self.ready.iter().rposition(|&ready| ready == thread));
        self.ready.remove(position.unwrap_or(0))
    }

    /// Makes a thread the current one. Says whether another was.
    pub(crate) fn switch_to(&mut self, id: ThreadId) -> bool {
        let is_switch = self.current != Some(id);
        let now = self.host.nanos();
        if is_switch {
            self.settle_processor_time(now);
            self.switch_lock_stack(id);
            self.switch_thread_globals(id);
            self.current = Some(id);
        }
        if is_switch || self.periods_left == 0 {
            self.slice_end = now + LONGEST_SLICE;
            self.periods_left = match self.switches_often {
                // A loop may pay a whole period before it starts, so with one only it would never run.
                true => 1 + u32::from(self.jitter >= 128),
                false => self.slice_length(PERIODS_PER_SLICE),
            };
        }
        self.end_unwind();
        if self[id].idle_collections.replace(0).is_none() {
            self.recent.insert(id);
        }
        self.set_host_limit(Address::MAX);
        is_switch
    }

    /// The current thread has unwound. Unless it is blocked, it keeps its turn if its slice is not over.
    pub(crate) fn requeue_current_thread(&mut self) {
        let id = self.current_thread();
        match self[id].blocker {
            Some(_) => {}
            None if self.periods_left > 0 || self.is_pinned => self.ready.push_front(id),
            None => self.ready.push_back(id),
        }
    }
}
