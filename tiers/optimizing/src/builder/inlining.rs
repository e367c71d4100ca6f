//! Inlining: which calls, and how.
//!
//! Small methods are always worth it. Larger ones are if the call is frequent, for as long as the graph is small.

use std::rc::Rc;

use siphon_jit::{Advice, Constant, MethodId, well_known};

use super::calls::Invocation;
use super::flow::Flow;
use super::{Builder, Scope, Step, Stop};
use crate::ir::{State, Value};
use crate::passes::is_on;

/// In bytes of bytecode.
const MAX_TRIVIAL_SIZE: usize = 12;
const MAX_SMALL_SIZE: usize = 35;
const MAX_FREQUENT_SIZE: usize = 325;
/// The nodes after which only small methods are inlined, and then only trivial ones, and then none.
const BUDGETS: [usize; 3] = [1500, 2500, 5000];
/// Likewise for a path that a smaller share than this of an inlined method's calls take.
const SLOW_PATH_BUDGET: usize = 300;
const SLOW_PATH_SHARE: f32 = 0.02;
/// A method is inlined into itself once, and then again only within these limits.
const MAX_RECURSIVE_SIZE: usize = 100;
const MIN_RECURSIVE_FREQUENCY: f32 = 0.08;
const RECURSIVE_BUDGET: usize = 600;
const RECURSIVE: &str = "it is recursive, and has been inlined into itself";
const MIN_BASE_CASE_FREQUENCY: f32 = 0.02;
const MAX_DEPTH: usize = 15;
/// Method handles need many levels, which leave next to nothing behind.
const MAX_FORCED_DEPTH: usize = 40;
/// A callee whose own optimized code has more bytes of Wasm is better called.
const MAX_COMPILED_SIZE: usize = 6000;

impl Builder<'_, '_> {
    /// Gives the callee's flow, and its general case if that is to be [left out](super::base_cases).
    pub(super) fn inlinable(&mut self, method: MethodId) -> Option<(Rc<Flow>, Option<usize>)> {
        let decision = match self.decide(method) {
            Ok(reason) => {
                self.flow_of(method).map(|flow| (flow, None, reason)).ok_or("this tier cannot compile it")
            }
            Err(RECURSIVE) if let Some((flow, general)) = self.with_base_case(method) => {
                Ok((flow, Some(general), "only its base case, since it is recursive"))
            }
            Err(reason) => Err(reason),
        };
        self.vm.report_inlining(
            self.method(),
            self.scope().bci,
            method,
            decision.as_ref().map(|decision| decision.2).map_err(|reason| *reason),
        );
        decision.ok().map(|(flow, general, _)| (flow, general))
    }

    fn flow_of(&mut self, method: MethodId) -> Option<Rc<Flow>> {
        self.flows.entry(method).or_insert_with(|| Flow::new(self.vm, method, None).ok().map(Rc::new)).clone()
    }

    fn with_base_case(&mut self, method: MethodId) -> Option<(Rc<Flow>, usize)> {
        let is_worth_it = self.frequency() >= MIN_BASE_CASE_FREQUENCY
            && self.graph.nodes.len() <= BUDGETS[0]
            && !self.vm.method(method).access_flags.is_synchronized()
            && self.scopes.iter().all(|scope| scope.left_out.is_none());
        let flow = self.flow_of(method).filter(|_| is_worth_it)?;
        flow.general_case().map(|general| (flow, general))
    }

    /// Either way, gives the reason.
    fn decide(&mut self, method: MethodId) -> Result<&'static str, &'static str> {
        let size = self.vm.inlinable_body(method).ok_or("it is native or abstract")?.code.bytecode.len();
        let nodes = self.graph.nodes.len();
        let depth = self.scopes.len();
        let is_constructor = self.vm.method(method).name == well_known::INIT;
        let activations = self.scopes.iter().filter(|scope| scope.flow.method == method).count();
        let frequent =
            (self.scopes[0].flow.peak_frequency() / 100.0).clamp(0.08, 10.0) * self.recursive_share();
        // ANCHOR: decide
        match self.vm.inlining_advice(method) {
            Advice::Never if !is_on(self.vm, "Inline") => Err("-XX:-Inline forbids it"),
            Advice::Never => Err("it is marked as not to be inlined"),
            _ if nodes > BUDGETS[2] => Err("the graph is too large already"),
            _ if depth > MAX_FORCED_DEPTH || activations > 8 => Err("the calls are nested too deeply"),
            Advice::Always => Ok("it is marked to be inlined"),
            _ if activations > 1 && !self.may_recur_again(method, size) => Err(RECURSIVE),
            _ if size <= MAX_TRIVIAL_SIZE => Ok("it is trivial"),
            _ if !self.vm.has_run(method) => Err("it has never run"),
            _ if self.unforced_depth() > MAX_DEPTH => Err("the calls are nested too deeply"),
            _ if nodes > BUDGETS[1] => Err("the graph is too large already"),
            _ if self.frequency() < frequent / 50.0 => Err("the call is rare"),
            _ if nodes > SLOW_PATH_BUDGET && self.is_on_slow_path() => Err("the call is rare"),
            _ if size <= MAX_SMALL_SIZE => Ok("it is small"),
            _ if size > MAX_FREQUENT_SIZE => Err("it is too large"),
            _ if self.frequency() < frequent && !is_constructor => {
                Err("it is not small, and the call is not frequent")
            }
            _ if nodes > BUDGETS[0] => Err("the graph is too large already"),
            _ if activations == 0 && self.vm.compiled_size(method) > MAX_COMPILED_SIZE => {
                Err("its own optimized code is large")
            }
            _ if self.frequency() < frequent => Ok("it is a constructor, and its object might not escape"),
            _ => Ok("the call is frequent"),
        }
        // ANCHOR_END: decide
    }

    /// In a long loop even a lazy initialization looks frequent. It must not use up what the common path needs.
    fn is_on_slow_path(&self) -> bool {
        self.scopes[1..].iter().any(|scope| self.frequency() < SLOW_PATH_SHARE * scope.frequency)
    }

    /// How often the innermost recursive copy runs, or 1. It inlines what the method itself would, however rare it is.
    fn recursive_share(&self) -> f32 {
        let is_copy = |&(depth, scope): &(usize, &Scope)| {
            self.scopes[..depth].iter().any(|outer| outer.flow.method == scope.flow.method)
        };
        self.scopes.iter().enumerate().rfind(is_copy).map_or(1.0, |(_, scope)| scope.frequency.min(1.0))
    }

    /// Each level saves a share of a recursive method's calls. Where the method has a loop, they matter less.
    fn may_recur_again(&self, method: MethodId, size: usize) -> bool {
        let has_loop = |flow: &Flow| flow.blocks.iter().any(|block| block.repeated.is_some());
        size <= MAX_RECURSIVE_SIZE
            && self.frequency() >= MIN_RECURSIVE_FREQUENCY
            && self.graph.nodes.len() <= RECURSIVE_BUDGET
            && !self.scopes.iter().any(|scope| scope.flow.method == method && has_loop(&scope.flow))
    }

    fn unforced_depth(&self) -> usize {
        self.scopes
            .iter()
            .filter(|scope| self.vm.inlining_advice(scope.flow.method) != Advice::Always)
            .count()
    }

    pub(super) fn inline(&mut self, flow: Rc<Flow>, call: &Invocation) -> Step {
        let info = self.vm.method(flow.method);
        let lock = info.access_flags.is_synchronized().then(|| match info.access_flags.is_static() {
            true => self.constant(Constant::Root(self.vm.class(info.class).mirror)),
            false => call.arguments[0],
        });
        if let Some(object) = lock {
            self.lock(object);
        }
        let outer_checkpoint = self.path.checkpoint;
        let locks = self.path.locks.len() - usize::from(lock.is_some());
        self.enter_callee(flow, call, lock);
        let outcome = self.run_method();
        self.leave_callee(outcome, call, locks, outer_checkpoint)
    }

    pub(super) fn enter_callee(&mut self, flow: Rc<Flow>, call: &Invocation, lock: Option<Value>) {
        let info = self.vm.method(flow.method);
        if !info.access_flags.is_static() {
            self.path.facts.insert(call.arguments[0], self.narrowed(call.arguments[0], info.class));
        }
        self.discard(call.operands);
        let caller = self.current_state();
        self.graph[caller].locks.clear();
        self.scope_mut().slots = std::mem::take(&mut self.path.slots);
        self.push_scope(flow, Some(caller), lock);
        for &argument in &call.arguments {
            self.push(argument);
        }
        self.path.slots.resize(self.max_locals(), None);
    }

    /// Goes on where the callee's returns meet. The caller had so many locks, and this checkpoint.
    pub(super) fn leave_callee(
        &mut self,
        outcome: Step,
        call: &Invocation,
        locks: usize,
        outer_checkpoint: Option<State>,
    ) -> Step {
        let returns = self.scopes.pop().expect("the callee has a scope").returns;
        outcome.and_then(|()| self.join(returns))?;
        if self.path.locks.len() != locks {
            return Err(Stop::Declined("a callee returns without unlocking"));
        }
        let slots = self.scope().slots.clone();
        let result = std::mem::replace(&mut self.path.slots, slots)[0];
        if let Some(result) = result.filter(|_| call.result.is_some()) {
            self.push(result);
        }
        // A checkpoint in the callee would keep all its values alive.
        self.path.checkpoint.take_if(|&mut checkpoint| Some(checkpoint) != outer_checkpoint);
        Ok(())
    }
}
