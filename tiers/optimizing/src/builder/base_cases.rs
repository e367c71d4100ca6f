//! Inlining only the base case of a recursive method.
//!
//! However deep such a method is inlined into itself, some calls remain, and about half of those find at once that there
//! is nothing to do. So where a method starts by testing for that, the caller makes the test, and calls only if it fails.
//!
//! Invariant: the test has no side effect, so the callee may make it again.

use std::rc::Rc;

use siphon_classfile::Instruction;

use super::calls::Invocation;
use super::flow::Flow;
use super::{Builder, Step, Stop};

/// In instructions.
const MAX_TEST_LENGTH: usize = 8;
const MAX_CASE_LENGTH: usize = 12;
/// Of the method's calls.
const MIN_SHARE: f32 = 0.2;

impl Flow {
    /// If the first block tests for a base case, the block to which it leads otherwise.
    pub(super) fn general_case(&self) -> Option<usize> {
        use Instruction::*;
        let test: Vec<_> = self.instructions(0).collect();
        let (&(bci, IfZero(.., target) | IfCompare(.., target), next), operands) = test.split_last()? else {
            return None;
        };
        let only_reads = operands.iter().all(|(_, instruction, _)| {
            let is_constant = matches!(instruction, Null | Int(_) | Long(_));
            is_constant
                || matches!(instruction, Load(..) | GetField(_) | ArrayLength | Binary(..) | Compare { .. })
        });
        let is_plain = self.blocks[0].repeated.is_none() && self.body.code.exception_table.is_empty();
        if !only_reads || !is_plain || test.len() > MAX_TEST_LENGTH {
            return None;
        }
        let sides = [(target, self.probability(bci), next), (next, 1.0 - self.probability(bci), target)];
        let with_length =
            |(base, share, general)| Some((self.steps_to_return(base, general)?, share, general));
        let (_, share, general) = sides.into_iter().filter_map(with_length).min_by_key(|side| side.0)?;
        (share >= MIN_SHARE).then(|| self.successor(0, general))
    }

    /// If a few instructions with at most one call lead straight from `bci` to a return, and not through `avoided`.
    fn steps_to_return(&self, mut bci: u16, avoided: u16) -> Option<usize> {
        let mut has_call = false;
        for steps in 0..MAX_CASE_LENGTH {
            bci = match self.body.code.instruction_at(bci) {
                _ if bci == avoided => return None,
                (Instruction::Invoke(..), _) if std::mem::replace(&mut has_call, true) => return None,
                (Instruction::Return(_), _) => return Some(steps),
                (Instruction::Goto(target), _) => target,
                (other, next) if other.falls_through() && other.branch_targets().next().is_none() => next,
                _ => return None,
            };
        }
        None
    }
}

impl Builder<'_, '_> {
    /// `general` is the flow's [general case](Flow::general_case), which is left to a real call.
    pub(super) fn inline_base_case(&mut self, flow: Rc<Flow>, general: usize, call: &Invocation) -> Step {
        let method = flow.method;
        let before = self.path.clone();
        self.enter_callee(flow, call, None);
        self.scope_mut().left_out = Some(general);
        let outcome = self.run_method();
        let unfinished = std::mem::take(&mut self.scope_mut().waiting[general]);

        let mut paths = Vec::new();
        let mut keep = |builder: &mut Self, outcome: Step| {
            paths.extend(outcome.is_ok().then(|| builder.path.clone()));
            outcome.or_else(|stop| if let Stop::Ended = stop { Ok(()) } else { Err(stop) })
        };
        let outcome = self.leave_callee(outcome, call, before.locks.len(), before.checkpoint);
        keep(self, outcome)?;
        for path in unfinished {
            self.path = path;
            self.path.slots.clone_from(&before.slots);
            self.path.checkpoint = before.checkpoint;
            let outcome = self.call_without_inlining(method, call);
            keep(self, outcome)?;
        }
        self.join(paths)
    }
}
