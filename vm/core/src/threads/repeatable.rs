//! Repeatable runs: a virtual clock, and a scheduler whose choices come from a seed.
//!
//! The clock advances by a rough model of what the work costs, so a turn of the host ends at the same instruction on
//! every machine. Time slices have random lengths. The program's own interpreted code can also be pre-empted before
//! any store, lock or call, so that even a short program shows its races.
//!
//! Invariant: nothing here depends on the real time, or on whether anybody is looking.

use std::cell::Cell;
use std::rc::Rc;

use super::{Blocker, ThreadId};
use crate::{Event, Vm};

// What things cost on the virtual clock, in nanoseconds.
pub(super) const PERIOD_NANOS: u64 = 20_000;
pub(super) const INTERPRETED_TICK_NANOS: u64 = 25;
const CLASS_LOAD_NANOS: u64 = 200_000;
const COMPILED_BYTE_NANOS: u64 = 500;
const COLLECTION_NANOS: u64 = 2_000_000;

/// A thread that is alone is looked at again after this many runs of an instruction.
const RUNS_WHILE_ALONE: u32 = 64;

pub(crate) struct Repetition {
    clock: Rc<Cell<u64>>,
    random: u64,
    preemptions: u32,
}

impl Repetition {
    /// A number below `bound`, by Steele, Lea and Flood's SplitMix.
    fn below(&mut self, bound: u32) -> u32 {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.random ^ self.random >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed >> 32) as u32 % bound
    }
}

impl Vm {
    /// Call this before the VM first runs. The host's clock must read `clock`, which the VM advances as it works.
    /// The host advances it while every thread waits.
    #[doc(hidden)]
    pub fn make_repeatable(&mut self, seed: u32, clock: Rc<Cell<u64>>) {
        self.options.background_compilation = false;
        self.scheduler.repetition = Some(Repetition { clock, random: seed.into(), preemptions: 0 });
    }

    pub(crate) fn is_repeatable(&self) -> bool {
        self.scheduler.repetition.is_some()
    }

    /// Whether a thread has this number now.
    pub fn is_alive(&self, thread: ThreadId) -> bool {
        self.scheduler.threads.contains(thread.0 as usize)
    }

    /// Whether a thread other than the library's housekeepers waits for a time.
    #[doc(hidden)]
    pub fn has_sleepers(&self) -> bool {
        self.scheduler.deadlines.iter().any(|&(_, thread)| !self.is_housekeeper(thread))
    }

    /// What a thread is doing, to follow its name. `None` for a housekeeper.
    #[doc(hidden)]
    pub fn describe_thread(&self, thread: ThreadId) -> Option<String> {
        Some(match self.scheduler[thread].blocker {
            _ if self.is_housekeeper(thread) => return None,
            None if self.scheduler.current == Some(thread) => "runs".into(),
            None => "is ready to run".into(),
            Some(Blocker::Sleep) => "sleeps".into(),
            Some(Blocker::Io) => "waits for input".into(),
            Some(Blocker::OtherThreads) => "waits for the other threads to end".into(),
            Some(_) => self.describe_wait(thread),
        })
    }

    /// Whether the thread is in `wait`, and has not been notified.
    #[doc(hidden)]
    pub fn awaits_notification(&self, thread: ThreadId) -> bool {
        matches!(self.scheduler[thread].blocker, Some(Blocker::Notification(_)))
    }

    pub(super) fn charge_clock(&self, nanos: u64) {
        if let Some(repetition) = &self.scheduler.repetition {
            repetition.clock.update(|now| now + nanos);
        }
    }

    pub(crate) fn charge_clock_for(&self, event: &Event) {
        self.charge_clock(match *event {
            Event::ClassLoad { .. } => CLASS_LOAD_NANOS,
            Event::Compile { size, is_from_image: false, .. } => size as u64 * COMPILED_BYTE_NANOS,
            Event::Collection { .. } => COLLECTION_NANOS,
            _ => 0,
        });
    }

    /// Short turns make steps quick, but each sends the running frames back to the interpreter. So they grow as a run
    /// goes on.
    pub(super) fn turn_length(&self, shortest: u64) -> u64 {
        if self.is_repeatable() { (self.uptime() / 8).clamp(shortest, 8 * shortest) } else { shortest }
    }

    /// The periods in the next time slice.
    pub(super) fn slice_length(&mut self, usual: u32) -> u32 {
        self.scheduler.repetition.as_mut().map_or(usual, |repetition| 1 + repetition.below(usual))
    }

    /// Perhaps lets another thread run. Gives how often the instruction may run before it asks again.
    pub(crate) fn offer_preemption(&mut self) -> u32 {
        let scheduler = &mut self.scheduler;
        let repetition = scheduler.repetition.as_mut().filter(|_| !scheduler.ready.is_empty());
        let Some(repetition) = repetition else { return RUNS_WHILE_ALONE };
        // Switches grow rarer, so that a long run is not all switching.
        let runs = repetition.below(1 + repetition.preemptions / 16);
        if repetition.below(4) == 0 {
            repetition.preemptions += 1;
            self.yield_thread();
        }
        runs
    }
}
