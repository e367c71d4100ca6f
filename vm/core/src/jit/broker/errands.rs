//! Errands: what a tier or a policy that is written in Java has to do, and the thread that does it.
//!
//! All threads share one processor, so nothing is gained by compiling in the background. That thread goes first, and
//! the program waits, as under `-Xbatch`. So a seeded run repeats. The program only goes on meanwhile if the plug-in
//! blocks, perhaps for a lock that the program holds.
//!
//! Invariant: what comes of an errand takes effect on one of the program's threads, so its events are seen there.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use siphon_jit::{Candidate, MethodId, Request, well_known};

use super::drafts::{Draft, Finished};
use super::{HOT, Job};
use crate::Vm;
use crate::classes::ClassTable;
use crate::ids::CompilationId;
use crate::lending::Cx;
use crate::threads::Blocker;
use crate::values::{Ref, Result, Throw};

/// An errand that has made this many calls and iterations is taken for endless.
const MAX_TICKS: u32 = 300_000_000;

/// One that has caught this many errors for that is given up.
const MAX_OVERRUNS: u32 = 10;

/// A policy is asked about a request this often in a row, and then this often each time that the total doubles.
const QUESTIONS_PER_DOUBLING: u32 = 16;

#[derive(Default)]
pub(crate) struct Errands {
    jobs: VecDeque<Job>,
    /// The compilation under way.
    pub(super) draft: Option<Box<Draft>>,
    pub(super) finished: VecDeque<Finished>,
    /// They gather until the next tick, since each change of threads costs the program its compiled frames.
    candidates: VecDeque<Candidate>,
    /// How often each has been one.
    sightings: FxHashMap<Request, u32>,
    choices: Vec<(Candidate, usize)>,
    /// Those of the errand under way.
    ticks: u32,
    overruns: u32,
    /// The calls in plug-ins that the user has been warned of.
    pub(super) blamed: FxHashSet<(MethodId, u16)>,
}

impl Errands {
    pub(super) fn add_candidate(&mut self, candidate: Candidate) {
        if candidate.current_tier.map_or(0, |tier| tier + 1) >= candidate.tier_count || self.are_given_up() {
            return;
        }
        let sightings = self.sightings.entry(candidate.request).or_default();
        *sightings = sightings.wrapping_add(1);
        let step = (1 << sightings.checked_ilog2().unwrap_or(0)) / QUESTIONS_PER_DOUBLING;
        if sightings.is_multiple_of(step.max(1)) {
            self.candidates.retain(|earlier| earlier.request != candidate.request);
            self.candidates.push_back(candidate);
        }
    }

    /// Drops all that is about methods that have been unloaded.
    pub(super) fn forget(&mut self, classes: &ClassTable) {
        let is_alive = |request: &Request| !classes.is_unloaded(request.method);
        self.jobs.retain(|job| is_alive(&job.request));
        self.candidates.retain(|candidate| is_alive(&candidate.request));
        self.sightings.retain(|request, _| is_alive(request));
        self.choices.retain(|(candidate, _)| is_alive(&candidate.request));
    }

    /// If so, the thread never runs again.
    pub(super) fn are_given_up(&self) -> bool {
        self.overruns >= MAX_OVERRUNS
    }

    /// If so, nothing says which classes a tier in Java has in mind.
    pub fn has_drafts(&self) -> bool {
        self.drafts().next().is_some()
    }

    /// The compilations that have begun, and that the engine has not had.
    pub(super) fn drafts(&self) -> impl Iterator<Item = CompilationId> {
        self.draft.iter().chain(self.finished.iter().map(|finished| &finished.draft)).map(|draft| draft.id)
    }
}

impl Vm {
    /// Call it when the plug-ins are loaded.
    pub(crate) fn start_errands(&mut self) -> Result<()> {
        let mut group = self.any_thread_group().expect("the library has booted");
        while let Some(parent) = self.get::<Ref>(group, "parent").to_option() {
            group = parent;
        }
        let group = self.handle(group);
        let thread = self.start_task(true, |mut cx| async move {
            cx.set_in_plug_in(true);
            cx.attach_thread(&group, "Plug-ins").await?;
            let object = cx.scheduler.thread_object(cx.current_thread());
            cx.set(cx.get(object, &well_known::HOLDER), &well_known::DAEMON, true);
            cx.do_errands().await
        })?;
        self.scheduler.favoured = Some(thread);
        Ok(())
    }

    pub(super) fn add_errand(&mut self, job: Job) {
        self.errands.jobs.push_back(job);
        self.call_for_errands();
    }

    fn call_for_errands(&mut self) {
        if !self.errands.are_given_up()
            && self
                .scheduler
                .favoured
                .is_some_and(|thread| self.scheduler.blocker(thread) == Some(Blocker::Errands))
        {
            self.scheduler.wake_group(Blocker::Errands);
        }
    }

    /// A period has ended.
    pub(crate) fn advance_errands(&mut self) {
        self.charge_errand(self.scheduler.period_length().unsigned_abs());
        if !self.scheduler.runs_favoured() && !self.errands.candidates.is_empty() {
            self.call_for_errands();
        }
    }

    /// Counts work against the limit of the errand that the current thread does, if it does one.
    pub fn charge_errand(&mut self, ticks: u32) {
        if self.scheduler.runs_favoured() {
            self.errands.ticks = self.errands.ticks.saturating_add(ticks);
            if self.errands.ticks > MAX_TICKS {
                self.scheduler.request_unwind();
            }
        }
    }

    /// What the thread must throw, if its errand has taken too long. It is thrown again and again, since Java may
    /// catch it.
    pub(crate) fn take_overrun(&mut self) -> Option<Throw> {
        if self.errands.ticks <= MAX_TICKS || !self.scheduler.runs_favoured() {
            return None;
        }
        self.errands.ticks -= MAX_TICKS / 100;
        self.errands.overruns += 1;
        if self.errands.are_given_up() {
            let call = self.frames(self.current_thread()).find(|call| !self.is_library_method(call.method));
            let place = call.map(|call| format!("\tat {}\n", self.describe_call(call.method, call.bci)));
            self.host.report(&format!(
                "Siphon warning: a plug-in seems endless, and catches the error that should end it. No tier, pass or \
                 policy in Java is asked again.\n{}",
                place.unwrap_or_default()
            ));
            self.give_back_borrowed_classes();
            self.scheduler.block_in_group(Blocker::Errands);
            return None;
        }
        let message =
            format!("it has not ended after {} million calls and iterations", MAX_TICKS / 1_000_000);
        Some(Throw::new("siphon/jit/EndlessError", message))
    }

    pub(super) fn obey_choices(&mut self) {
        for (candidate, tier) in std::mem::take(&mut self.errands.choices) {
            self.obey_policy(&candidate, tier);
            if candidate.request.osr_bci.is_some() && candidate.count != HOT {
                // A method with a hot loop will be hot in its next call too.
                self.compile_if_hot(Request::whole(candidate.request.method), HOT);
            }
        }
    }
}

impl Cx {
    async fn do_errands(&mut self) -> Result<()> {
        loop {
            self.errands.ticks = 0;
            self.errands.overruns = 0;
            if let Some(candidate) = self.errands.candidates.pop_front() {
                let _keeps_class = self.keep_class_of(candidate.request.method);
                let asking = self.bridge().expect("there are plug-ins").choose(self, candidate);
                let choice = asking.await.unwrap_or(None);
                self.errands.choices.extend(choice.map(|tier| (candidate, tier)));
            } else if let Some(job) = self.errands.jobs.pop_front() {
                self.compile_in_java(job).await;
            } else {
                self.give_back_borrowed_classes();
                self.scheduler.block_in_group(Blocker::Errands);
                // Nothing was called, so there is no answer.
                let _ = self.suspend().await;
            }
        }
    }
}
