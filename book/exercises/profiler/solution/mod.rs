//! A probe that gathers a profile.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::HashMap;

use siphon_classfile::{Condition, Instruction, InvokeKind, Kind, descriptor};
use siphon_core::compiler::{LiveFrame, Probe};
use siphon_core::{ClassId, MethodId, Vm};

type Counts<Place, Seen> = RefCell<HashMap<Place, HashMap<Seen, u64>>>;

#[derive(Default)]
pub struct Profiler {
    branches: Counts<(MethodId, u16), bool>,
    receivers: Counts<(MethodId, u16), ClassId>,
    arguments: Counts<MethodId, i32>,
    /// Whether the instruction that has just been seen jumps to index 0.
    is_looping: Cell<bool>,
}

fn instruction_at(vm: &Vm, method: MethodId, bci: u16) -> Instruction {
    let code = vm.class_file_of(method).code(&vm[method].declaration);
    code.expect("a method that runs has bytecode").instruction_at(bci).0
}

/// Of a static method's first int parameter.
fn argument_slot(vm: &Vm, method: MethodId) -> Option<u16> {
    let parameters: Vec<&str> = descriptor::parameters(&vm[method].descriptor).collect();
    let index = parameters.iter().position(|&parameter| parameter == "I")?;
    let slot = parameters[..index].iter().map(|parameter| Kind::of(parameter).slots()).sum();
    vm[method].access_flags.is_static().then_some(slot)
}

impl Profiler {
    pub fn branch(&self, method: MethodId, bci: u16) -> (u64, u64) {
        let count = |taken| self.branches.borrow().get(&(method, bci))?.get(&taken).copied();
        (count(true).unwrap_or(0), count(false).unwrap_or(0))
    }

    pub fn receivers(&self, method: MethodId, bci: u16) -> Vec<(ClassId, u64)> {
        let mut counts =
            Vec::from_iter(self.receivers.borrow().get(&(method, bci)).cloned().unwrap_or_default());
        counts.sort_by_key(|&(_, count)| Reverse(count));
        counts
    }

    pub fn usual_argument(&self, method: MethodId) -> Option<i32> {
        let counts = self.arguments.borrow().get(&method)?.clone();
        let calls: u64 = counts.values().sum();
        counts.into_iter().find(|&(_, count)| 2 * count > calls).map(|(value, _)| value)
    }
}

impl Probe for Profiler {
    fn name(&self) -> &'static str {
        "profiler"
    }

    fn watches(&self, vm: &Vm, method: MethodId, bci: u16) -> bool {
        use Instruction::*;
        !vm.is_library_class(vm[method].class)
            && (bci == 0 && argument_slot(vm, method).is_some()
                || matches!(
                    instruction_at(vm, method, bci),
                    IfZero(..)
                        | IfCompare(..)
                        | Goto(0)
                        | Invoke(InvokeKind::Virtual | InvokeKind::Interface, _)
                ))
    }

    fn fire(&self, vm: &Vm, frame: &LiveFrame) {
        let (method, bci, operands) = (frame.method, frame.bci, frame.operands(vm));
        if let (0, false, Some(slot)) = (bci, self.is_looping.take(), argument_slot(vm, method)) {
            let (_, value) =
                frame.values.iter().find(|value| value.0 == slot).expect("an argument has a value");
            *self.arguments.borrow_mut().entry(method).or_default().entry(value.int()).or_default() += 1;
        }
        let top = |depth: usize| operands[operands.len() - 1 - depth];
        let (condition, order, target) = match instruction_at(vm, method, bci) {
            Instruction::IfZero(_, condition, target) => (condition, top(0).bits().cmp(&0), target),
            Instruction::IfCompare(_, condition, target) => {
                (condition, top(1).bits().cmp(&top(0).bits()), target)
            }
            Instruction::Goto(0) => return self.is_looping.set(true),
            Instruction::Invoke(InvokeKind::Virtual | InvokeKind::Interface, index) => {
                let called = vm.class_file_of(method).constant_pool.descriptor_of(index);
                if let Some(receiver) = top(descriptor::parameters(called).count()).reference().to_option() {
                    let class = vm.class_of(receiver);
                    *self
                        .receivers
                        .borrow_mut()
                        .entry((method, bci))
                        .or_default()
                        .entry(class)
                        .or_default() += 1;
                }
                return;
            }
            _ => return,
        };
        let is_taken = match condition {
            Condition::Equal => order.is_eq(),
            Condition::NotEqual => order.is_ne(),
            Condition::Less => order.is_lt(),
            Condition::GreaterOrEqual => order.is_ge(),
            Condition::Greater => order.is_gt(),
            Condition::LessOrEqual => order.is_le(),
        };
        self.is_looping.set(is_taken && target == 0);
        *self.branches.borrow_mut().entry((method, bci)).or_default().entry(is_taken).or_default() += 1;
    }
}
