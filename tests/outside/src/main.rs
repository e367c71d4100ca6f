//! The `siphon` command with one more plug-in of each kind.

mod curious;
mod passes;
mod rows;
mod toy;

use siphon_classfile::Instruction;
use siphon_core::compiler::{Candidate, FrameModifier, LiveFrame, Policy, Probe, Reason};
use siphon_core::{MethodId, Value, Vm};

use crate::curious::Curious;
use crate::toy::Toy;

fn main() {
    siphon_intrinsics::register(rows::ROWS);
    siphon::run(|| {
        let toy = Toy { mistake: std::env::var("TOY_MISTAKE").unwrap_or_default() };
        let tiers = siphon::plug_ins().tier(passes::optimizing_tier()).tier(toy).tier(Curious);
        tiers.policy(OnlyLoops).probe(Returns).frame_modifier(Doubling)
    })
}

/// Compiles hot loops with the lowest tier, and no whole method.
struct OnlyLoops;

impl Policy for OnlyLoops {
    fn name(&self) -> &'static str {
        "only-loops"
    }

    fn choose(&self, candidate: &Candidate) -> Option<usize> {
        (candidate.request.osr_bci.is_some() && candidate.count >= candidate.threshold).then_some(0)
    }
}

/// Shows the frame of any method called `watched` before it returns.
struct Returns;

impl Probe for Returns {
    fn name(&self) -> &'static str {
        "returns"
    }

    fn watches(&self, vm: &Vm, method: MethodId, bci: u16) -> bool {
        let code = || vm.class_file_of(method).code(&vm[method].declaration);
        vm[method].name == "watched"
            && code().is_some_and(|code| matches!(code.instruction_at(bci).0, Instruction::Return(_)))
    }

    fn fire(&self, vm: &Vm, frame: &LiveFrame) {
        println!("probe: {:?}", frame.operands(vm));
    }
}

/// Doubles the ints of any method called `modified`.
struct Doubling;

impl FrameModifier for Doubling {
    fn name(&self) -> &'static str {
        "doubling"
    }

    fn concerns(&self, vm: &Vm, method: MethodId) -> bool {
        vm[method].name == "modified"
    }

    fn modify(&self, _: &mut Vm, _: Reason, _: &[LiveFrame], frame: &mut LiveFrame) {
        for (_, value) in &mut frame.values {
            if let Value::Int(number) = value {
                *number *= 2;
            }
        }
    }
}
