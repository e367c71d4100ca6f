//! Basic blocks: runs of instructions that are entered only at the first and left only at the last.
//!
//! Invariant: the code decodes from start to end, every jump lands on an instruction, and a try range
//! covers either all of a block or none of it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use crate::{Code, Instruction, VerifyError};

/// What is known about one bci.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Marks {
    pub is_instruction: bool,
    pub is_block_start: bool,
    pub is_loop_header: bool,
}

/// The blocks of a method, numbered in the order of the code.
#[derive(Clone, Debug)]
pub(crate) struct Blocks {
    /// The first bci of each block, and then the end of the code.
    bounds: Vec<u16>,
    marks: Vec<Marks>,
}

impl Blocks {
    /// Finds the blocks, and shows every instruction to `check`, reachable or not.
    pub fn find(
        code: &Code,
        mut check: impl FnMut(u16, &Instruction) -> Result<(), VerifyError>,
    ) -> Result<Blocks, VerifyError> {
        let mut marks = vec![Marks::default(); code.bytecode.len() + 1];
        let mut jumps = Vec::new();
        let mut bounds = vec![0, code.end()];
        let mut bci = 0;
        while bci < code.end() {
            let (instruction, next) = code.decode(bci)?;
            check(bci, &instruction).map_err(|error| error.at(&code.bytecode, bci))?;
            marks[usize::from(bci)].is_instruction = true;
            jumps.extend(instruction.branch_targets().map(|target| (bci, target)));
            if !instruction.falls_through() || instruction.branch_targets().next().is_some() {
                bounds.push(next);
            }
            bci = next;
        }
        for (bci, target) in jumps {
            let marks = &mut marks[usize::from(target)];
            if !marks.is_instruction {
                let reason = format!("Expected an instruction to start at offset {target}.");
                return Err(
                    VerifyError::new("Illegal target of jump or branch", reason).at(&code.bytecode, bci)
                );
            }
            marks.is_loop_header |= target <= bci;
            bounds.push(target);
        }
        for bci in code.exception_table.iter().flat_map(|row| [row.start, row.end, row.handler]) {
            if bci != code.end() && !marks[usize::from(bci)].is_instruction {
                let reason = format!("Expected an instruction to start at offset {bci}.");
                return Err(VerifyError::malformed_table("Illegal exception table range", reason));
            }
            bounds.push(bci);
        }
        bounds.sort_unstable();
        bounds.dedup();
        for &start in &bounds[..bounds.len() - 1] {
            marks[usize::from(start)].is_block_start = true;
        }
        Ok(Blocks { bounds, marks })
    }

    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn marks(&self, bci: u16) -> Marks {
        self.marks.get(usize::from(bci)).copied().unwrap_or_default()
    }

    pub fn containing(&self, bci: u16) -> usize {
        self.bounds.partition_point(|&start| start <= bci) - 1
    }

    pub fn range(&self, block: usize) -> Range<u16> {
        self.bounds[block]..self.bounds[block + 1]
    }

    /// Each instruction of a block, with its bci and the next one.
    pub fn instructions(&self, code: &Code, block: usize) -> impl Iterator<Item = (u16, Instruction, u16)> {
        let mut rest = self.range(block);
        std::iter::from_fn(move || {
            let bci = rest.next()?;
            let (instruction, next) = code.instruction_at(bci);
            rest.start = next;
            Some((bci, instruction, next))
        })
    }

    /// The blocks that can run after this one, given its last instruction. Handlers are not among them.
    pub fn successors(
        &self,
        block: usize,
        last: &Instruction,
    ) -> Result<impl Iterator<Item = usize>, VerifyError> {
        let next = last.falls_through().then_some(block + 1);
        if next == Some(self.count()) {
            return Err(falls_off_the_end());
        }
        Ok(next.into_iter().chain(last.branch_targets().map(|target| self.containing(target))))
    }
}

pub(crate) fn falls_off_the_end() -> VerifyError {
    VerifyError::new("Control flow falls through code end", "Expected a return, a throw or a jump.")
}

/// The blocks that an analysis has yet to visit. The earliest comes first, so few are visited twice.
pub(crate) struct Worklist {
    queue: BinaryHeap<Reverse<usize>>,
    is_queued: Vec<bool>,
}

impl Worklist {
    pub fn new(blocks: &Blocks) -> Self {
        Self { queue: BinaryHeap::new(), is_queued: vec![false; blocks.count()] }
    }

    pub fn push(&mut self, block: usize) {
        if !std::mem::replace(&mut self.is_queued[block], true) {
            self.queue.push(Reverse(block));
        }
    }

    pub fn pop(&mut self) -> Option<usize> {
        let Reverse(block) = self.queue.pop()?;
        self.is_queued[block] = false;
        Some(block)
    }
}
