//! Eraser's lockset algorithm, for static fields.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use siphon_classfile::Instruction;
use siphon_core::compiler::{LiveFrame, Probe};
use siphon_core::{MethodId, Ref, ThreadId, Vm};

/// A probe only gets `&self`, so keep what changes in a `RefCell`.
#[derive(Default)]
pub struct Detector {}

fn instruction_at(vm: &Vm, method: MethodId, bci: u16) -> Instruction {
    let code = vm.class_file_of(method).code(&vm[method].declaration);
    code.expect("a method that runs has bytecode").instruction_at(bci).0
}

impl Detector {
    /// Each as `Class.field`.
    pub fn races(&self) -> BTreeSet<String> {
        BTreeSet::new()
    }
}

impl Probe for Detector {
    fn name(&self) -> &'static str {
        "races"
    }

    fn watches(&self, vm: &Vm, method: MethodId, bci: u16) -> bool {
        false
    }

    fn fire(&self, vm: &Vm, frame: &LiveFrame) {}
}
