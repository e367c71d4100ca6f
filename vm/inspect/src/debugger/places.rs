//! What a goal needs to know of the code at a step. It is worked out once for each place.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use siphon_classfile::{Code, Instruction};
use siphon_core::{MethodId, Step, Vm};

use super::Goal;

/// The innermost call that is in view.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub method: MethodId,
    pub bci: u16,
    /// How many methods of the library are inlined above it.
    pub covered_by: u32,
    /// Whether compiled code is at work here, or takes over.
    pub is_compiled: bool,
    /// Whether two steps in a row here are two executions, and not two attempts at one.
    pub may_repeat: bool,
    pub starts_line: bool,
    /// Whether a loop starts here in which no line does.
    pub repeats_in_line: bool,
    pub writes: bool,
    pub opening: Opening,
    /// Its index among the goal's.
    pub breakpoint: Option<usize>,
}

/// How an interpreted instruction may lead into compiled code, with no step to show for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Opening {
    #[default]
    None,
    Call,
    Return,
}

#[derive(Default)]
pub(super) struct Places(FxHashMap<u32, Option<Place>>);

impl Places {
    /// `None` if the step is out of view.
    pub fn of(&mut self, vm: &Vm, goal: &Goal, step: Step) -> Option<Place> {
        let place = (*self.0.entry(step.place).or_insert_with(|| find(vm, goal, step)))?;
        match step.entered_tier {
            Some(_) => Some(Place { is_compiled: true, may_repeat: true, breakpoint: None, ..place }),
            None => (!step.is_hollow).then_some(place),
        }
    }
}

fn find(vm: &Vm, goal: &Goal, step: Step) -> Option<Place> {
    use Instruction::*;
    let mut frames = (0..).zip(vm.frames(vm.current_thread()).take(step.calls));
    let (covered_by, frame) = frames.find(|(_, frame)| goal.is_in_view(vm, frame.method))?;
    let method = frame.method;
    let bci = frame.bci;
    let code = &vm.body_of(method)?.code;
    let instruction = code.instruction_at(bci).0;
    // Compiled code leaves before a breakpoint, so the interpreter has every hit.
    let mut breakpoints = goal.breakpoints.iter().filter(|_| !step.is_site);
    Some(Place {
        method,
        bci,
        covered_by,
        is_compiled: step.is_site,
        may_repeat: step.is_site || !instruction.falls_through(),
        starts_line: code.line_numbers.is_empty() || code.line_numbers.iter().any(|row| row.start == bci),
        repeats_in_line: vm.body_of(method)?.types.is_loop_header(bci) && repeats_in_line(code, bci),
        writes: matches!(instruction, Store(..) | Increment(..) | PutField(_) | PutStatic(_) | ArrayStore(_)),
        opening: match instruction {
            Invoke(..) => Opening::Call,
            Return(_) | Throw => Opening::Return,
            _ => Opening::None,
        },
        breakpoint: breakpoints.position(|breakpoint| breakpoint.is_at(vm, method, bci)),
    })
}

fn repeats_in_line(code: &Code, header: u16) -> bool {
    let line_ends = code
        .line_numbers
        .iter()
        .map(|row| row.start)
        .filter(|&start| start >= header)
        .min()
        .unwrap_or(code.end());
    let jumps_back = |(bci, instruction): &(u16, Instruction)| {
        *bci >= header && instruction.branch_targets().any(|target| target == header)
    };
    code.instructions().filter(jumps_back).last().is_some_and(|(last, _)| last < line_ends)
}
