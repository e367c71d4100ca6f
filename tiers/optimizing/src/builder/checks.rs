//! Guards, and the checks that Java demands.
//!
//! A check is a guard until it has been seen to fail. After that it is a branch to code that throws.

use siphon_classfile::{Condition, Kind};
use siphon_jit::{Check, ClassId, Fate, ImplicitException, Reason, Speculation};

use super::facts::Fact;
use super::{Builder, Step, Stop};
use crate::ir::{Op, Question, Value};

/// How often a check that has failed before is expected to pass.
const PASSING: f32 = 0.95;

impl Builder<'_, '_> {
    /// Whether this bet has never been lost at the current instruction.
    pub(super) fn may_bet(&self, speculation: Speculation) -> bool {
        self.vm.may_speculate(self.method(), self.scope().bci, speculation)
    }

    /// Leaves for the interpreter unless the condition's truth is as expected.
    pub(super) fn guard(&mut self, check: Check, condition: Value, expected: bool, reason: Reason) -> Step {
        let truth = self.truth(condition);
        if truth != Some(expected) {
            let condition = truth.map_or(condition, |truth| self.graph.int(truth));
            self.emit_guard(check, Op::Guard(expected, reason), &[condition]);
            self.learn(condition, expected);
        }
        if truth == Some(!expected) { Err(Stop::Ended) } else { Ok(()) }
    }

    /// Bets that a receiver has one class, if it has none of those that were tested for before.
    pub(super) fn guard_receiver(
        &mut self,
        is_match: Value,
        classes_before: Vec<ClassId>,
        bet: Speculation,
    ) -> Step {
        let reason = Reason::Speculation(bet);
        if self.truth(is_match).is_some() {
            return self.guard(Check::Receiver, is_match, true, reason);
        }
        let guard = self.emit_guard(Check::Receiver, Op::Guard(true, reason), &[is_match]);
        self.graph.notes.classes_before.insert(guard, classes_before);
        self.learn(is_match, true);
        Ok(())
    }

    /// Generic code casts to an interface and then calls it. That cast asks the dispatch cache, and is needless if a guard
    /// that the object has this class follows, which leaves for a state before the cast.
    pub(super) fn drop_implied_cast(&mut self, object: Value, class: ClassId) {
        let graph = &self.graph;
        for (position, &value) in graph[self.path.block].body.iter().enumerate().rev() {
            let node = &graph[value];
            let is_guard = matches!(node.op, Op::Guard(..));
            if is_guard && node.state != self.path.checkpoint
                || !is_guard && !node.op.can_run_anywhere() && node.arguments.contains(&object)
            {
                return;
            }
            if let Op::Guard(true, _) = node.op
                && let Some(Question::IsInstance { object: tested, class: wanted }) =
                    Question::of(graph, node.arguments[0])
                && tested == object
                && self.vm.class(wanted).is_interface
                && self.vm.is_subtype(class, wanted)
            {
                self.graph[self.path.block].body.remove(position);
                self.graph
                    .notes
                    .gone
                    .insert(value, (Fate::Removed, "the test of the receiver's class covers it"));
                return;
            }
        }
    }

    fn emit_guard(&mut self, check: Check, op: Op, arguments: &[Value]) -> Value {
        let state = self.checkpoint();
        let guard = self.emit(op, arguments, None, Some(state));
        self.graph.notes.checks.insert(guard, check);
        guard
    }

    /// Leaves an instruction that cannot be linked yet to the interpreter.
    pub(super) fn linked<T>(&mut self, answer: Option<T>) -> Step<T> {
        let is_linked = self.graph.int(answer.is_some());
        self.guard(Check::Link, is_linked, true, Reason::Unlinked)?;
        answer.ok_or(Stop::Ended)
    }

    /// Throws unless the condition holds. The details are for the message.
    fn check(
        &mut self,
        check: Check,
        condition: Value,
        exception: ImplicitException,
        details: [Value; 2],
    ) -> Step {
        if self.may_bet(Speculation::NoException) {
            return self.guard(check, condition, true, Reason::Speculation(Speculation::NoException));
        }
        let Some(class) = self.vm.exception_class(exception) else {
            return self.guard(check, condition, true, Reason::Exception);
        };
        self.fork(condition, true, PASSING, |builder| {
            let state = builder.current_state();
            let object =
                builder.emit(Op::NewException(exception), &details, Some(Kind::Reference), Some(state));
            builder.facts[object] = Fact::exactly(class);
            builder.throw(object)
        })
    }

    pub(super) fn check_null(&mut self, object: Value) -> Step {
        let none = self.graph.int(0);
        self.check(Check::Null, object, ImplicitException::NullPointer, [none; 2])
    }

    pub(super) fn check_divisor(&mut self, divisor: Value) -> Step {
        let is_nonzero = self.test_zero(Condition::NotEqual, divisor);
        let none = self.graph.int(0);
        let is_nonzero = self.as_boolean(is_nonzero);
        self.check(Check::Divisor, is_nonzero, ImplicitException::DivisionByZero, [none; 2])
    }

    pub(super) fn check_index(&mut self, array: Value, index: Value) -> Step {
        // Null looks like an empty array, so one guard does for both.
        if !self.may_bet(Speculation::NoException) {
            self.check_null(array)?;
        }
        let length = self.length(array);
        let is_inside = self.compute(Op::Below, &[index, length], Kind::Int);
        self.check(Check::Bounds, is_inside, ImplicitException::IndexOutOfBounds, [index, length])
    }

    pub(super) fn check_cast(&mut self, object: Value, class: ClassId) -> Step {
        let fact = self.fact(object);
        if self.truth(object) == Some(false)
            || fact.class.is_some_and(|known| self.vm.is_subtype(known, class))
        {
            return Ok(());
        }
        let is_instance = self.instance_of(object, class);
        let details = [object, self.class_record(class)];
        if fact.is_object {
            self.check(Check::Cast, is_instance, ImplicitException::ClassCast, details)?;
        } else if self.may_bet(Speculation::NoException) {
            let op = Op::Guard(true, Reason::Speculation(Speculation::NoException));
            self.emit_guard(Check::Cast, op, &[is_instance, object]);
        } else {
            let one = self.graph.int(1);
            let passes = self.compute(Op::Select, &[object, is_instance, one], Kind::Int);
            self.check(Check::Cast, passes, ImplicitException::ClassCast, details)?;
        }
        self.path.facts.insert(object, self.narrowed(object, class));
        Ok(())
    }

    pub(super) fn check_initialized(&mut self, class: ClassId) -> Step {
        if self.vm.class(class).is_initialized {
            return Ok(());
        }
        let is_initialized = self.compute(Op::IsInitialized(class), &[], Kind::Int);
        // Compiling again later would remove this guard, as for an instruction that was not linked.
        self.guard(Check::Initialization, is_initialized, true, Reason::Unlinked)
    }
}
