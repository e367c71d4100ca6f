//! Finds the slow paths that come back, so that an engine can be told to keep all of each out of the way.
//!
//! A hint on a branch should be enough. But Cranelift moves only the one block that the branch leads to. The rest of a
//! slow path would stay between the test and the place where it comes back, and the fast path would have to jump over it.

use wasm_encoder::InstructionSink;

use super::{Exit, Graph, Label, Likelihood, PerBlock};
use crate::ControlFlow;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Heat {
    /// It can be reached with no improbable branch, or a loop comes after it.
    Hot,
    /// It is improbable, and leads back to a hot block.
    Detour,
    /// It is improbable, and the function ends after it. An engine puts that last by itself.
    Exit,
}

impl Graph {
    /// Turns each likely branch round, so that what is usual needs no jump.
    pub(super) fn branch_to_the_improbable(&mut self) {
        for block in &mut self.0 {
            if let Exit::Branch([taken, otherwise], Likelihood::Likely) = block.exit {
                InstructionSink::new(&mut block.code).i32_eqz();
                block.exit = Exit::Branch([otherwise, taken], Likelihood::Unlikely);
            }
        }
    }

    /// No branch may be likely.
    pub(super) fn heat(&self, flow: &ControlFlow<Label>) -> PerBlock<Heat> {
        let mut dominates_loop = self.per_block(false);
        for &block in flow.order[1..].iter().rev() {
            dominates_loop[block] |=
                flow.predecessors[block].iter().any(|&from| flow.dominators.is_backward(from, block));
            dominates_loop[flow.dominators.parent(block)] |= dominates_loop[block];
        }

        let mut heat = self.per_block(Heat::Hot);
        for &block in &flow.order[1..] {
            let is_improbable = |&from: &Label| {
                heat[from] != Heat::Hot
                    || matches!(self[from].exit, Exit::Branch([taken, otherwise], Likelihood::Unlikely) if taken == block && otherwise != block)
            };
            if !dominates_loop[block] && flow.predecessors[block].iter().all(is_improbable) {
                heat[block] = Heat::Exit;
            }
        }
        for &block in flow.order.iter().rev() {
            if heat[block] == Heat::Exit
                && self[block].exit.targets().iter().any(|&target| heat[target] != Heat::Exit)
            {
                heat[block] = Heat::Detour;
            }
        }
        heat
    }
}
