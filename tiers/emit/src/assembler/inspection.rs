//! What can be checked of a function that is being written, for a caller that cannot rely on Rust's types.

use siphon_layout::{MAX_LAPS, global};
use wasm_encoder::BlockType;
use wasm_encoder::Instruction::*;

use super::{Assembler, Local};
use crate::Label;
use crate::graph::Exit;

impl Assembler {
    /// The bytes of the code that can be reached from a block without an unlikely branch.
    pub(crate) fn usual_size(&self, start: Label) -> usize {
        self.graph.usual_size(start)
    }

    /// The inverse of [`Local::index`].
    pub fn local_at(&self, index: usize) -> Option<Local> {
        (index < self.locals.len()).then_some(Local(index as u32))
    }

    /// The labels so far are numbered from 0 up to this.
    pub fn label_count(&self) -> usize {
        self.graph.labels().len()
    }

    /// Whether the block has had its jump, branch or return.
    pub fn has_ended(&self, block: Label) -> bool {
        !matches!(self.graph[block].exit, Exit::Open)
    }

    /// The blocks that control can get to from this one.
    pub fn reachable_from(&self, start: Label) -> Vec<Label> {
        self.graph.control_flow_from(start).order
    }

    /// Traps if this is reached too often between two ticks, which it is in a loop that has no poll.
    pub(crate) fn count_lap(&mut self) {
        self.int(0).load_global(global::LAPS).int(1).op(I32Add).store_word(global::LAPS);
        self.load_global(global::LAPS).word(MAX_LAPS).op(I32GtU);
        self.op(If(BlockType::Empty)).op(Unreachable).op(End);
    }

    /// Has every loop count its laps. It is for code that has no marks to say where the bytecode's loops are.
    pub(crate) fn count_all_laps(&mut self, start: Label) {
        let flow = self.graph.control_flow_from(start);
        for &block in &flow.order {
            if flow.predecessors[block].iter().any(|&from| flow.dominators.is_backward(from, block)) {
                // Whatever its exit takes stays on Wasm's stack meanwhile.
                self.switch_to(block).count_lap();
            }
        }
    }
}
