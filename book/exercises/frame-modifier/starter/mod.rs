//! Moves a deoptimized frame to its method's new version. `LiveFrame` is in vm/core/src/frames/live.rs.

use siphon_classfile::{Code, Instruction, InvokeKind, LocalVariable};
use siphon_core::compiler::{FrameModifier, LiveFrame, Reason};
use siphon_core::{MethodId, Value, Vm};

pub struct Updater;

fn code_of(vm: &Vm, method: MethodId) -> Code {
    vm.class_file_of(method).code(&vm[method].declaration).expect("the method has bytecode")
}

impl FrameModifier for Updater {
    fn name(&self) -> &'static str {
        "updater"
    }

    fn concerns(&self, vm: &Vm, method: MethodId) -> bool {
        false
    }

    /// The frame is about to run the instruction at `frame.bci`. Change its method, its bci and its values.
    fn modify(&self, vm: &mut Vm, reason: Reason, callers: &[LiveFrame], frame: &mut LiveFrame) {}
}
