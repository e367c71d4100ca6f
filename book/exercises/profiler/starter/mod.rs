//! A probe that gathers a profile.

use std::cell::RefCell;
use std::collections::HashMap;

use siphon_classfile::{Condition, Instruction, InvokeKind, descriptor};
use siphon_core::compiler::{LiveFrame, Probe};
use siphon_core::{ClassId, MethodId, Value, Vm};

/// A probe only gets `&self`, so keep what changes in `RefCell`s.
#[derive(Default)]
pub struct Profiler {}

fn instruction_at(vm: &Vm, method: MethodId, bci: u16) -> Instruction {
    let code = vm.class_file_of(method).code(&vm[method].declaration);
    code.expect("a method that runs has bytecode").instruction_at(bci).0
}

impl Profiler {
    /// How often the branch was taken, and how often not.
    pub fn branch(&self, method: MethodId, bci: u16) -> (u64, u64) {
        (0, 0)
    }

    /// Each class with its number of calls, the most frequent first.
    pub fn receivers(&self, method: MethodId, bci: u16) -> Vec<(ClassId, u64)> {
        Vec::new()
    }

    pub fn usual_argument(&self, method: MethodId) -> Option<i32> {
        None
    }
}

impl Probe for Profiler {
    fn name(&self) -> &'static str {
        "profiler"
    }

    fn watches(&self, vm: &Vm, method: MethodId, bci: u16) -> bool {
        false
    }

    /// `frame.operands(vm)` and `frame.locals(vm)` give one `Value` each, for a long too.
    fn fire(&self, vm: &Vm, frame: &LiveFrame) {}
}
