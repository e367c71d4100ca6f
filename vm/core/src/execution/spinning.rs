//! Ends the turn of a thread that *spins*: it goes round a loop until another thread changes something.
//!
//! The other thread cannot run meanwhile, so the rest of the slice would be wasted. When a period ends in a loop whose
//! bytecode [may be waiting](may_be_waiting), the thread is *watched*: each of its next polls comes here. It spins if
//! it is seen in that loop several times running, in no other, and without allocating. The loop that retries a
//! compare-and-set has the same shape, but is left at once, and so keeps its turn.
//!
//! Invariant: only ticks and bytecode decide, and never a clock, so a repeatable run still repeats.

use rustc_hash::FxHashMap;
use siphon_classfile::may_be_waiting;
use siphon_jit::MethodId;

use crate::Vm;

const SIGHTINGS_OF_A_SPINNER: u8 = 4;
/// The entries of the methods that the loop calls are polls too.
const LONGEST_WATCH: u8 = 48;
const MAX_VERDICTS: usize = 1024;

/// A loop, by its method and the bci of its header.
pub(super) type Loop = (MethodId, u16);

#[derive(Default)]
pub(crate) struct Spinning {
    watch: Option<Watch>,
    /// Whether each loop may be waiting. One that outlives its method costs a needless watch, or a wasted slice.
    verdicts: FxHashMap<Loop, bool>,
}

struct Watch {
    suspect: Loop,
    allocated_bytes: u64,
    sightings: u8,
    polls: u8,
}

impl Spinning {
    pub(super) fn is_watching(&self) -> bool {
        self.watch.is_some()
    }

    pub(super) fn stop_watching(&mut self) {
        self.watch = None;
    }
}

impl Vm {
    /// A period has ended in this loop, and the thread is to go on.
    pub(super) fn watch_if_suspect(&mut self, suspect: Loop) {
        if self.scheduler.has_ready_threads() && !self.scheduler.is_pinned && self.may_be_waiting(suspect) {
            let allocated_bytes = self.heap.allocated_bytes();
            self.spinning.watch = Some(Watch { suspect, allocated_bytes, sightings: 1, polls: 0 });
            self.scheduler.replace_ticks(0);
        }
    }

    /// The watched thread polls in this loop, or outside any.
    pub(super) fn keep_watch(&mut self, place: Option<Loop>) {
        let Some(mut watch) = self.spinning.watch.take() else { return };
        watch.polls += 1;
        watch.sightings += u8::from(place.is_some());
        let is_working = place.is_some_and(|place| place != watch.suspect)
            || watch.allocated_bytes != self.heap.allocated_bytes()
            || watch.polls == LONGEST_WATCH;
        if !is_working && watch.sightings < SIGHTINGS_OF_A_SPINNER {
            self.spinning.watch = Some(watch);
            self.scheduler.replace_ticks(0);
            return;
        }
        self.scheduler.replace_ticks(self.scheduler.period_length());
        if !is_working {
            self.scheduler.yield_thread();
        }
    }

    fn may_be_waiting(&mut self, suspect: Loop) -> bool {
        if let Some(&verdict) = self.spinning.verdicts.get(&suspect) {
            return verdict;
        }
        let (method, bci) = suspect;
        let verdict = self.classes.body(method).is_ok_and(|body| {
            body.types.is_loop_header(bci) && may_be_waiting(&body.class_file.constant_pool, &body.code, bci)
        });
        if self.spinning.verdicts.len() == MAX_VERDICTS {
            self.spinning.verdicts.clear();
        }
        self.spinning.verdicts.insert(suspect, verdict);
        verdict
    }
}
