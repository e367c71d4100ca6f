//! Where a method stands with the tiers, for those who watch: how hot it is, and why it is compiled or is not.

use std::rc::Rc;

use siphon_jit::{Candidate, Directive, MethodId, Profile, Request, Tier};

use super::{HOT, Unit};
use crate::Vm;
use crate::classes::Method;
use crate::ids::TierId;
use crate::interpreter::{Interpreter, Op};

/// How much a method has run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MethodHeat {
    /// In the interpreter.
    pub calls: u64,
    /// Those of all its loops, in the interpreter.
    pub iterations: u64,
    /// All that its compiled code has had, in any tier.
    pub samples: u32,
    /// The tier whose code its calls reach.
    pub tier: Option<&'static str>,
}

/// What has led to a compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CompileCause {
    /// The interpreter has counted so many calls, or for a loop so many iterations.
    Count(u32),
    /// The method has a hot loop, so its next call will be hot too.
    HotLoop,
    /// Its compiled code has had so many samples.
    Samples(u32),
    /// Its code was invalidated, and it is still hot.
    Invalidation,
    /// Its code has left so many times at instructions that were not linked.
    UnlinkedExits(u32),
    /// Samples of its code have found frequent classes of receiver that it does not expect.
    Receivers,
    /// The program has asked for it.
    Demand,
}

impl CompileCause {
    /// For a candidate that the policy has chosen.
    pub(super) fn of(candidate: &Candidate) -> CompileCause {
        match candidate {
            Candidate { current_tier: Some(_), samples, .. } => CompileCause::Samples(*samples),
            Candidate { highest_tier: Some(_), .. } => CompileCause::Invalidation,
            Candidate { count: HOT, request: Request { osr_bci: None, .. }, .. } => CompileCause::HotLoop,
            Candidate { count: HOT, samples, .. } => CompileCause::Samples(*samples),
            Candidate { count, .. } => CompileCause::Count(*count),
        }
    }
}

impl Vm {
    /// What has led to a request's latest compilation, which may be under way.
    pub fn compile_cause(&self, request: Request) -> Option<CompileCause> {
        self.broker.units.get(&request)?.cause
    }

    /// With those that the options leave out.
    pub fn all_tiers(&self) -> &[Rc<dyn Tier>] {
        &self.broker.all_tiers
    }

    /// `None` if its bytecode has never run.
    pub fn heat(&self, id: MethodId) -> Option<MethodHeat> {
        let method = &self[id];
        self.interpreter.is_prepared(method).then(|| MethodHeat {
            calls: self.interpreter.calls(method),
            iterations: self.interpreter.iterations(method).sum(),
            samples: self.watch.samples(id),
            tier: method.compiled.map(|_| self.tier_of(id)),
        })
    }

    /// What the interpreter has seen of a method. It is empty if the method has never run.
    pub fn profile(&self, method: MethodId) -> Profile {
        self.interpreter.profile(&self.classes, method)
    }

    /// Why the method has no code, or none from a higher tier. `None` if it has the highest tier's.
    pub fn why_not_compiled(&self, id: MethodId) -> Option<String> {
        let method = &self[id];
        let never_seen = Unit::default();
        let unit = self.broker.units.get(&Request::whole(id)).unwrap_or(&never_seen);
        let current = self.installed_tier(Request::whole(id));
        let next_tier = current.map_or(TierId::LOWEST, TierId::above);
        let Some(next) = self.broker.tiers.get(next_tier).map(|tier| tier.name()) else {
            return current.is_none().then(|| "All tiers are switched off.".into());
        };
        Some(if method.access_flags.is_native() || self.interpreter.entry(method).op() == Op::EnterNative {
            "It is native, so it has no bytecode to compile.".into()
        } else if self.has_directive(id, Directive::Exclude) {
            "-XX:CompileCommand=exclude names it.".into()
        } else if self.is_kept_interpreted(id) {
            "It has a probe, which only the interpreter can fire.".into()
        } else if self.has_unstructured_locking(id) {
            "Its locks and unlocks may not pair up, which only the interpreter checks.".into()
        } else if !self.may_compile(id) {
            "-XX:CompileCommand=compileonly names other methods.".into()
        } else if !self.interpreter.is_prepared(method) {
            "The interpreter has never been asked to run it.".into()
        } else if unit.is_pending {
            "It is in the compiler's queue.".into()
        } else if unit.pause.is_some() {
            format!(
                "Its code has been invalidated {} times, so the {next} tier must wait.",
                unit.invalidations
            )
        } else if unit.ceiling.is_some_and(|ceiling| ceiling <= next_tier) {
            format!("The {next} tier has declined it.")
        } else if self.options.policy != "tiered" {
            format!("The {} policy has not chosen it.", self.options.policy)
        } else if current.is_some() {
            let wanted = self.sample_threshold();
            format!("Its code has had {} of the {wanted} samples that the {next} tier takes.", unit.samples)
        } else if unit.invalidations > 0 {
            "Its code was invalidated, and it has not run often enough since to be compiled again.".into()
        } else {
            distance_to_threshold(&self.interpreter, method)
        })
    }
}

fn distance_to_threshold(interpreter: &Interpreter, method: &Method) -> String {
    if interpreter.calls(method) >= interpreter.threshold(false).into() {
        return "It has had the calls that it takes, and is compiled if the interpreter goes on calling it."
            .into();
    }
    let calls = format!("{} of the {} calls", interpreter.calls(method), interpreter.threshold(false));
    match interpreter.iterations(method).max() {
        Some(count) => format!(
            "It has had {calls} that it takes, and its hottest loop {count} of the {} iterations.",
            interpreter.threshold(true)
        ),
        None => format!("It has had {calls} that it takes."),
    }
}
