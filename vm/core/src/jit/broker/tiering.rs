//! Deciding that code is hot enough for a tier.
//!
//! The interpreter counts calls and iterations. Compiled code is *sampled*: whichever method or loop happens to use up
//! the thread's ticks gets one sample. Either way the [`Policy`](siphon_jit::Policy) is asked.

use cranelift_entity::EntityRef;
use siphon_jit::{Candidate, Directive, FrameState, MethodId, Request};

use super::{CompileCause, Job, Pause};
use crate::Vm;
use crate::ids::{CompilationId, SiteId, TierId};

/// One sample is worth this much of the compile threshold.
const THRESHOLD_PER_SAMPLE: u32 = 250;

/// For what is known to be hot, whatever the interpreter has counted.
pub(crate) const HOT: u32 = u32::MAX;

impl Vm {
    /// Asks the policy about a method or a loop that is running, and has been interpreted `count` times. Says whether
    /// the policy wants it compiled.
    pub(crate) fn compile_if_hot(&mut self, request: Request, count: u32) -> bool {
        if self.wake_code(request) || self.adopt_image_code(request, count) {
            return true;
        }
        let candidate = self.candidate(request, count);
        if self.broker.policy.runs_java() {
            self.errands.add_candidate(candidate);
            return false;
        }
        let Some(wanted) = self.broker.policy.choose(&candidate) else { return false };
        self.obey_policy(&candidate, wanted);
        true
    }

    pub(super) fn obey_policy(&mut self, candidate: &Candidate, wanted: usize) {
        let request = candidate.request;

        // After an invalidation, the lower tier's old code serves until the new code is ready.
        let unit = self.broker.unit(request);
        if let (None, Some(fallback)) = (unit.installed, unit.fallback) {
            self.activate(fallback);
        }

        let Some(highest) = candidate.tier_count.checked_sub(1) else { return };
        let tier = TierId::new(wanted.min(highest));
        if Some(tier) > self.installed_tier(request) {
            match self.may_compile(request.method) {
                true => self.enqueue(Job { request, tier }, CompileCause::of(candidate)),
                false => self.broker.unit(request).ceiling = Some(TierId::LOWEST),
            }
        }
    }

    /// What the policy is told. Each time counts against a pause.
    fn candidate(&mut self, request: Request, count: u32) -> Candidate {
        let current_tier = self.installed_tier(request);
        let sample_threshold = self.sample_threshold();
        let above_highest = self.broker.tiers.next_key();
        let unit = self.broker.unit(request);
        unit.pause = unit.pause.and_then(|pause| Some(Pause { left: pause.left.checked_sub(1)?, ..pause }));
        let first_barred = [unit.ceiling, unit.pause.map(|pause| pause.tier)].into_iter().flatten().min();
        Candidate {
            request,
            tier_count: first_barred.unwrap_or(above_highest).index(),
            current_tier: current_tier.map(TierId::index),
            highest_tier: unit.highest_tier.map(TierId::index),
            count,
            threshold: self.interpreter.threshold(request.osr_bci.is_some()),
            samples: unit.samples,
            sample_threshold,
        }
    }

    pub(super) fn sample_threshold(&self) -> u32 {
        self.options.compile_threshold.div_ceil(THRESHOLD_PER_SAMPLE)
    }

    pub(super) fn installed_tier(&self, request: Request) -> Option<TierId> {
        Some(self.code[self.broker.installed(request)?].tier)
    }

    pub(super) fn may_compile(&self, method: MethodId) -> bool {
        self.options_let_compile(method)
            && !self.is_kept_interpreted(method)
            && !self.has_unstructured_locking(method)
    }

    /// It needs no bytecode, which for a method of the boot image may have to be downloaded.
    pub(super) fn options_let_compile(&self, method: MethodId) -> bool {
        let is_chosen = self.broker.is_for_plug_ins
            || !self.options.compile_commands.uses(Directive::CompileOnly)
            || self.has_directive(method, Directive::CompileOnly);
        is_chosen && !self.has_directive(method, Directive::Exclude)
    }

    // ANCHOR: sample
    /// Compiled code has used up the ticks at its entry, or at a loop header.
    pub(crate) fn sample(&mut self, request: Request) {
        let unit = self.broker.unit(request);
        unit.samples = unit.samples.saturating_add(1);
        self.compile_if_hot(request, HOT);
        // A method with a hot loop will be hot in its next call too.
        if request.osr_bci.is_some() {
            self.sample(Request::whole(request.method));
        }
    }
    // ANCHOR_END: sample

    /// Samples the code that has used up the ticks at a method's entry.
    pub(crate) fn sample_entry(&mut self, method: MethodId) {
        self.watch.count_sample(method);
        if let Some(running) = self.broker.installed(Request::whole(method)) {
            self.sample_receivers(running);
        }
        self.sample(Request::whole(method));
    }

    /// Samples the loop at a site, and says whether there is better code for it.
    pub(crate) fn sample_loop(&mut self, site: SiteId) -> bool {
        let owner = self.code.owner(site);
        let running = self.code[owner].tier;
        let frames = &self.code[site].frames;
        let FrameState { method, bci, .. } = frames[0];
        let is_inlined = frames.len() > 1;
        self.watch.count_sample(method);
        self.sample_receivers(owner);

        if is_inlined || !self.body_of(method).is_some_and(|body| body.types.is_loop_header(bci)) {
            return false;
        }
        let request = Request { method, osr_bci: Some(bci) };
        if !self.broker.tiers.is_valid(running.above()) {
            let is_revised = |newer: CompilationId| newer != owner && self.code[newer].tier == running;
            return self.code[owner].request == request
                && self.broker.installed(request).is_some_and(is_revised);
        }
        self.sample(request);
        self.installed_tier(request) > Some(running)
    }
}
