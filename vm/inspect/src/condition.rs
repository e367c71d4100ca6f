//! The condition of a breakpoint: a Java expression, answered by reading a call's frame and the heap.
//!
//! There is no compiler at hand, so names are looked up and types are checked as the expression is evaluated.
//!
//! Invariant: a condition runs no Java, loads no class and allocates no object, so asking it does not change the run.
//!
//! This module serves the playground, and may change with it.

mod calls;
mod evaluation;
mod names;
mod operand;
mod operators;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;

use siphon_core::Vm;

use self::evaluation::Scope;
use self::names::Searches;
use self::syntax::Expression;

/// An error is a sentence for the user.
type Result<T> = std::result::Result<T, String>;

/// A parsed condition. It remembers which classes its names stand for, so it belongs to one VM.
#[derive(Clone, Debug)]
pub struct Condition {
    expression: Expression,
    searches: Searches,
}

impl Condition {
    /// The error says what is wrong with the text.
    pub fn parse(text: &str) -> Result<Condition> {
        Ok(Condition { expression: syntax::parse(text)?, searches: Searches::default() })
    }

    /// Whether it is true in the call that has this index in the current thread's [`frames`](Vm::frames).
    /// The error says why there is no answer.
    pub fn holds(&self, vm: &Vm, frame: usize) -> Result<bool> {
        let scope = Scope::new(vm, frame, &self.searches)?;
        scope.truth(&self.expression)
    }
}
