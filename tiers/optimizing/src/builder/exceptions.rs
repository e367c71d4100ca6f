//! Throwing. An exception is a jump to a handler, in this method or in one that it is inlined into.

use siphon_classfile::Kind;
use siphon_jit::Speculation;

use super::facts::Fact;
use super::{Builder, Scope, Step, Stop};
use crate::ir::{Exit, OnThrow, Op, Value};

/// How often a call that has thrown before is expected to return.
const RETURNING: f32 = 0.9;

impl Scope {
    fn handlers(&self) -> Vec<siphon_classfile::ExceptionHandler> {
        self.flow.body.code.exception_table.iter().filter(|row| row.covers(self.bci)).copied().collect()
    }
}

impl Builder<'_, '_> {
    /// What a call at the current instruction does about an exception.
    pub(super) fn on_throw(&self) -> OnThrow {
        if self.path.locks.is_empty() && self.scopes.iter().all(|scope| scope.handlers().is_empty()) {
            OnThrow::Propagate
        } else if self.may_bet(Speculation::NoException) {
            OnThrow::Deoptimize
        } else {
            OnThrow::Continue
        }
    }

    pub(super) fn catch_from_call(&mut self) -> Step {
        let threw = self.emit(Op::Threw, &[], Some(Kind::Int), None);
        self.fork(threw, false, RETURNING, |builder| {
            let exception = builder.emit(Op::Catch, &[], Some(Kind::Reference), None);
            builder.facts[exception] = Fact { is_object: true, ..Fact::default() };
            builder.throw(exception)
        })
    }

    /// The exception is not null.
    pub(super) fn throw(&mut self, exception: Value) -> Step {
        for depth in (0..self.scopes.len()).rev() {
            let flow = self.scopes[depth].flow.clone();
            let handlers = self.scopes[depth].handlers();
            if depth + 1 < self.scopes.len() {
                self.path.slots = self.scopes[depth].slots.clone();
            }
            self.path.slots.truncate(flow.body.code.max_locals.into());
            self.push(exception);
            for row in handlers {
                let catches = match row.catch_type {
                    0 => self.graph.int(1),
                    index => match self.vm.caught_class_at(flow.method, index) {
                        Some(class) => self.instance_of(exception, class),
                        None => return self.leave_throwing(depth, exception),
                    },
                };
                self.fork(catches, false, 0.1, |builder| {
                    builder.jump_in(depth, row.handler).and(Err(Stop::Ended))
                })?;
            }
            if let Some(object) = self.scopes[depth].lock {
                self.unlock(object)?;
            }
        }
        if !self.path.locks.is_empty() {
            return Err(Stop::Declined("it may throw without unlocking"));
        }
        self.graph[self.path.block].exit = Exit::Throw(exception);
        Err(Stop::Ended)
    }

    /// Has the interpreter throw in the method at this depth, whose handler's class is not resolved.
    fn leave_throwing(&mut self, depth: usize, exception: Value) -> Step {
        let inner = self.scopes.split_off(depth + 1);
        self.path.slots.truncate(self.max_locals());
        let state = self.current_state();
        self.emit(Op::Rethrow, &[exception], None, Some(state));
        self.scopes.extend(inner);
        Err(Stop::Ended)
    }
}
