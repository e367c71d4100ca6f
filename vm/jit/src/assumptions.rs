//! Assumptions: what is true of the classes loaded so far, and may stop being so.
//!
//! An answer that rests on one comes wrapped in it, as in JVMCI. A class that breaks the assumption invalidates the
//! code that has unwrapped the answer.

use crate::{ClassId, CompilerInterface, MethodId};

/// A fact about the class hierarchy, on which compiled code may rely.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assumption {
    /// Calling `resolved` on any instance of `class` runs `target`.
    UniqueMethod {
        /// The receiver's type. Its subtypes count too.
        class: ClassId,
        /// The method that the call names.
        resolved: MethodId,
        /// The only method that is selected so far.
        target: MethodId,
    },
    /// Every class that implements `interface` is `implementor`, or extends it.
    Implementor {
        /// Loading another class that implements this breaks the assumption.
        interface: ClassId,
        /// It may have subclasses.
        implementor: ClassId,
    },
}

/// An answer that a tier gets out by [`assume`](crate::Output#method.assume), and in no other way.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Assumed<T> {
    answer: T,
    /// What the answer rests on. Reading this makes no code depend on it.
    pub assumption: Assumption,
}

impl<T> Assumed<T> {
    /// For the VM, which answers.
    pub fn new(answer: T, assumption: Assumption) -> Assumed<T> {
        Assumed { answer, assumption }
    }
}

impl CompilerInterface<'_> {
    // ANCHOR: assume
    /// Gives the answer, and makes the code being compiled depend on it.
    pub fn assume<T>(&mut self, assumed: Assumed<T>) -> T {
        self.depend_on(assumed.assumption);
        assumed.answer
    }
    // ANCHOR_END: assume
}
