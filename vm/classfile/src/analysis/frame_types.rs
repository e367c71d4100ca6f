//! Which kind of value each slot holds before each instruction, found by forward data flow.
//!
//! Slots carry no tags at run time, so this is how the collector tells references from numbers.
//! Invariant: a slot has a kind only if it holds a value of that kind on every path, handlers included.
//! `StackMapTable` is not consulted, since old classes lack it.

use super::blocks::{Blocks, Worklist};
use super::budget::Budget;
use super::effect::overflow;
use super::{lock_pairing, static_constraints};
use crate::{ClassFile, Code, Frame, Instruction, Kind, Method, VerifyError, descriptor};

/// For one method, the kinds in its locals and on its operand stack at each bci that can be reached.
#[derive(Clone, Debug)]
pub struct FrameTypes {
    pub(crate) blocks: Blocks,
    /// The frame at the start of each block that is reachable.
    entries: Vec<Option<Frame>>,
    /// Indexed by bci.
    stack_heights: Vec<Option<u16>>,
    has_structured_locking: bool,
}

impl FrameTypes {
    /// Analyzes code that is [`without_subroutines`](Code::without_subroutines).
    pub fn analyze(class: &ClassFile, method: &Method, code: &Code) -> Result<FrameTypes, VerifyError> {
        let types = Analysis::run(class, method, code).map_err(|error| error.in_method(class, method))?;
        Ok(FrameTypes { has_structured_locking: lock_pairing::is_structured(class, code, &types), ..types })
    }

    /// Whether the method is sure to release just the locks that it takes, in the reverse order.
    pub fn has_structured_locking(&self) -> bool {
        self.has_structured_locking
    }

    /// The slots on the operand stack before the instruction at `bci`, or `None` if it is unreachable.
    #[inline]
    pub fn stack_height(&self, bci: u16) -> Option<u16> {
        self.stack_heights.get(usize::from(bci)).copied().flatten()
    }

    /// Whether `bci` is the entry, is a jump's or a handler's target, bounds a try range, or follows a
    /// branch.
    pub fn is_block_start(&self, bci: u16) -> bool {
        self.blocks.marks(bci).is_block_start
    }

    /// Whether a backward branch leads to `bci`.
    pub fn is_loop_header(&self, bci: u16) -> bool {
        self.blocks.marks(bci).is_loop_header
    }

    /// The frame before the instruction at `bci`. If that is unreachable, the frame holds nothing.
    pub fn frame_at(&self, class: &ClassFile, code: &Code, bci: u16) -> Frame {
        let block = self.blocks.containing(bci);
        let Some(mut frame) = self.entries.get(block).cloned().flatten() else {
            return Frame { locals: vec![None; code.max_locals.into()], stack: Vec::new() };
        };
        for (_, instruction, _) in self.blocks.instructions(code, block).take_while(|&(at, ..)| at < bci) {
            frame.step(&class.constant_pool, &instruction);
        }
        frame
    }
}

struct Analysis<'a> {
    class: &'a ClassFile,
    code: &'a Code,
    blocks: &'a Blocks,
    return_kind: Option<Kind>,
    entries: Vec<Option<Frame>>,
    stack_heights: Vec<Option<u16>>,
    worklist: Worklist,
    budget: Budget,
}

impl Analysis<'_> {
    fn run(class: &ClassFile, method: &Method, code: &Code) -> Result<FrameTypes, VerifyError> {
        let blocks = Blocks::find(code, |bci, instruction| match instruction {
            Instruction::Jsr(_) | Instruction::Ret(_) => {
                Err(VerifyError::new("Bad instruction", "Subroutines must be inlined before the analysis."))
            }
            _ => static_constraints::check(class, code, bci, instruction),
        })?;
        let mut analysis = Analysis {
            class,
            code,
            blocks: &blocks,
            return_kind: descriptor::return_kind(class.constant_pool.utf8(method.descriptor)),
            entries: vec![None; blocks.count()],
            stack_heights: vec![None; code.bytecode.len()],
            worklist: Worklist::new(&blocks),
            budget: Budget::new(),
        };
        analysis.budget.keep(blocks.count(), code.max_locals.into())?;
        let mut frame = Frame::on_entry(class, method, code);
        // ANCHOR: worklist
        analysis.flow_into(0, &frame)?;
        while let Some(block) = analysis.worklist.pop() {
            if let Some(entry) = &analysis.entries[block] {
                frame.locals.clone_from(&entry.locals);
                frame.stack.clone_from(&entry.stack);
                analysis.visit(block, &mut frame)?;
            }
        }
        // ANCHOR_END: worklist
        let Analysis { entries, stack_heights, .. } = analysis;
        Ok(FrameTypes { blocks, entries, stack_heights, has_structured_locking: false })
    }

    /// Takes `frame` through a block, and passes it on to whatever can run next.
    fn visit(&mut self, block: usize, frame: &mut Frame) -> Result<(), VerifyError> {
        let code = self.code;
        let blocks = self.blocks;
        let range = self.blocks.range(block);
        self.budget.spend(8 * range.len() + code.exception_table.len() + frame.locals.len())?;
        let mut handlers = code.exception_table.iter().filter(|row| row.covers(range.start)).peekable();
        // A handler can count only on the locals that keep their kind before every instruction of the block.
        let mut on_throw = handlers
            .peek()
            .map(|_| Frame { locals: frame.locals.clone(), stack: vec![Some(Kind::Reference)] });
        for (bci, instruction, next) in blocks.instructions(code, block) {
            let here = |error: VerifyError| error.at(&code.bytecode, bci);
            self.stack_heights[usize::from(bci)] = Some(frame.stack.len() as u16);
            self.step(frame, &instruction).map_err(here)?;
            if next == range.end {
                let mut successors = blocks.successors(block, &instruction).map_err(here)?;
                successors.try_for_each(|successor| self.flow_into(successor, frame)).map_err(here)?;
            } else if let (Some(on_throw), &Instruction::Store(kind, slot)) = (&mut on_throw, &instruction) {
                let touched = usize::from(slot.saturating_sub(1))..usize::from(slot + kind.slots());
                keep_common(&mut on_throw.locals[touched.clone()], &frame.locals[touched]);
            }
        }
        let Some(on_throw) = on_throw else { return Ok(()) };
        handlers.try_for_each(|row| {
            let flow = self
                .check_height(&on_throw)
                .and_then(|()| self.flow_into(blocks.containing(row.handler), &on_throw));
            flow.map_err(|error| error.at(&code.bytecode, row.handler))
        })
    }

    fn step(&mut self, frame: &mut Frame, instruction: &Instruction) -> Result<(), VerifyError> {
        if let Instruction::Return(kind) = *instruction
            && kind != self.return_kind
        {
            let name = |kind: Option<Kind>| kind.map_or("void".into(), |kind| kind.to_string());
            let reason = format!("Expected {}, found {}.", name(self.return_kind), name(kind));
            return Err(VerifyError::new("Bad return type", reason));
        }
        if let Instruction::Invoke(_, index) = *instruction {
            self.budget.spend(self.class.constant_pool.descriptor_of(index).len())?;
        }
        frame.try_step(&self.class.constant_pool, instruction)?;
        self.check_height(frame)
    }

    fn check_height(&self, frame: &Frame) -> Result<(), VerifyError> {
        if frame.stack.len() > self.code.max_stack.into() { Err(overflow()) } else { Ok(()) }
    }

    /// Merges `frame` into the start of a block, which is visited again if that changes anything.
    fn flow_into(&mut self, block: usize, frame: &Frame) -> Result<(), VerifyError> {
        self.budget.spend(64 + frame.locals.len() + frame.stack.len())?;
        let has_changed = match &mut self.entries[block] {
            Some(entry) if entry.stack != frame.stack => {
                let start = self.blocks.range(block).start;
                let reason = format!("Paths to offset {start} leave different kinds or numbers of operands.");
                return Err(VerifyError::new("Inconsistent operand stack", reason));
            }
            Some(entry) => keep_common(&mut entry.locals, &frame.locals),
            unreached => {
                self.budget.keep(frame.stack.len(), 1)?;
                *unreached = Some(frame.clone());
                true
            }
        };
        if has_changed {
            self.worklist.push(block);
        }
        Ok(())
    }
}

// ANCHOR: keep_common
/// Forgets each kind that `others` disagrees with, and tells whether there was one.
fn keep_common(kinds: &mut [Option<Kind>], others: &[Option<Kind>]) -> bool {
    let mut has_changed = false;
    for (kind, other) in kinds.iter_mut().zip(others) {
        if kind != other {
            has_changed |= kind.take().is_some();
        }
    }
    has_changed
}
// ANCHOR_END: keep_common
