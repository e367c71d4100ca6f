//! Lays out the copied blocks as new bytecode, and rewrites the tables to match.
//!
//! Only the last instruction of a block can jump, so the others are copied byte for byte.

use std::collections::BTreeMap;

use super::{BlockCopy, Place, too_large};
use crate::{Code, ExceptionHandler, Instruction, LineNumber, LocalVariable, Switch, VerifyError};

const ACONST_NULL: u8 = 0x01;
const GOTO: u8 = 0xa7;
const TABLESWITCH: u8 = 0xaa;
const GOTO_W: u8 = 0xc8;

/// Maps the bcis of inlined code back to those of the class file.
pub(crate) struct Origins {
    /// The new start, old start and old last bci of each block, in order.
    blocks: Vec<(u16, u16, u16)>,
}

impl Origins {
    pub fn of(&self, bci: u16) -> u16 {
        let (new_start, start, last) = self.blocks[self.blocks.partition_point(|block| block.0 <= bci) - 1];
        start + (bci - new_start).min(last - start)
    }
}

pub(super) fn write(old: &Code, copies: &BTreeMap<Place, BlockCopy>) -> Result<(Code, Origins), VerifyError> {
    let Writer { bytecode, extents, .. } =
        Writer::lay_out(old, copies, Reach::Near).or_else(|_| Writer::lay_out(old, copies, Reach::Far))?;
    let mut new = Code { max_stack: old.max_stack, max_locals: old.max_locals, bytecode, ..Code::default() };
    let placed = || copies.values().zip(extents.values().copied());
    for (index, row) in old.exception_table.iter().enumerate() {
        for (copy, (start, end)) in placed() {
            let Some(handler) = copy.handlers.get(&index) else { continue };
            let row = ExceptionHandler { start, end, handler: extents[handler].0, ..*row };
            match new.exception_table.last_mut() {
                Some(last)
                    if (last.end, last.handler, last.catch_type) == (start, row.handler, row.catch_type) =>
                {
                    last.end = end;
                }
                _ => new.exception_table.push(row),
            }
        }
    }
    for (copy, (start, end)) in placed() {
        let moved = |bci: u16| if bci > copy.last { end } else { start + bci.saturating_sub(copy.start) };
        new.line_numbers.extend(old.line_number(copy.start).map(|line| LineNumber { start, line }));
        let lines = old.line_numbers.iter().filter(|row| copy.start < row.start && row.start <= copy.last);
        new.line_numbers.extend(lines.map(|row| LineNumber { start: moved(row.start), ..*row }));
        let variables = old.local_variables.iter().filter(|row| row.start < copy.end && copy.start < row.end);
        let variables =
            variables.map(|row| LocalVariable { start: moved(row.start), end: moved(row.end), ..*row });
        new.local_variables.extend(variables);
    }
    Ok((new, Origins { blocks: placed().map(|(copy, (start, _))| (start, copy.start, copy.last)).collect() }))
}

/// Whether a jump's offset has two bytes or four.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Near,
    Far,
}

/// An offset that is filled in once every block has its place.
struct Jump {
    instruction: usize,
    operand: usize,
    reach: Reach,
    target: Place,
}

struct Writer {
    bytecode: Vec<u8>,
    /// The new start and end of each block, without any `goto` that stands in for falling through.
    extents: BTreeMap<Place, (u16, u16)>,
    jumps: Vec<Jump>,
    reach: Reach,
}

impl Writer {
    fn lay_out(old: &Code, copies: &BTreeMap<Place, BlockCopy>, reach: Reach) -> Result<Writer, VerifyError> {
        let mut writer = Writer { bytecode: Vec::new(), extents: BTreeMap::new(), jumps: Vec::new(), reach };
        let mut rest = copies.iter().peekable();
        while let Some((&place, copy)) = rest.next() {
            let start = writer.bci()?;
            writer.block(old, copy);
            writer.extents.insert(place, (start, writer.bci()?));
            if let Some(next) = copy.next.filter(|next| rest.peek().is_none_or(|(place, _)| *place != next)) {
                writer.goto(next);
            }
        }
        writer.bci()?;
        for Jump { instruction, operand, reach, target } in &writer.jumps {
            let offset = i32::from(writer.extents[target].0) - *instruction as i32;
            let operand = &mut writer.bytecode[*operand..];
            match reach {
                Reach::Near => operand[..2]
                    .copy_from_slice(&i16::try_from(offset).map_err(|_| too_large())?.to_be_bytes()),
                Reach::Far => operand[..4].copy_from_slice(&offset.to_be_bytes()),
            }
        }
        Ok(writer)
    }

    fn bci(&self) -> Result<u16, VerifyError> {
        u16::try_from(self.bytecode.len()).map_err(|_| too_large())
    }

    fn block(&mut self, old: &Code, copy: &BlockCopy) {
        let (body, last) =
            old.bytecode[copy.start.into()..copy.end.into()].split_at((copy.last - copy.start).into());
        self.bytecode.extend(body);
        match old.instruction_at(copy.last).0 {
            Instruction::Jsr(_) => {
                self.bytecode.push(ACONST_NULL);
                self.goto(copy.targets[0]);
            }
            Instruction::Goto(_) | Instruction::Ret(_) => self.goto(copy.targets[0]),
            Instruction::IfZero(..) | Instruction::IfCompare(..) => self.branch(last[0], copy.targets[0]),
            Instruction::Switch(switch) => self.switch(last[0], &switch, &copy.targets),
            _ => self.bytecode.extend(last),
        }
    }

    fn goto(&mut self, target: Place) {
        self.bytecode.push(if self.reach == Reach::Near { GOTO } else { GOTO_W });
        self.offset(self.bytecode.len() - 1, self.reach, target);
    }

    fn branch(&mut self, opcode: u8, target: Place) {
        if self.reach == Reach::Near {
            self.bytecode.push(opcode);
            return self.offset(self.bytecode.len() - 1, Reach::Near, target);
        }
        // No conditional branch is far, so the opposite one skips a far `goto`. Opposites are neighbours.
        let opposite = if opcode < GOTO { ((opcode + 1) ^ 1) - 1 } else { opcode ^ 1 };
        self.bytecode.extend([opposite, 0, 8]);
        self.goto(target);
    }

    fn switch(&mut self, opcode: u8, switch: &Switch, targets: &[Place]) {
        let instruction = self.bytecode.len();
        self.bytecode.push(opcode);
        self.bytecode.resize(self.bytecode.len().next_multiple_of(4), 0);
        self.offset(instruction, Reach::Far, targets[0]);
        let keys = || switch.cases.iter().map(|(key, _)| key.to_be_bytes());
        if opcode == TABLESWITCH {
            self.bytecode.extend([keys().next(), keys().next_back()].into_iter().flatten().flatten());
        } else {
            self.bytecode.extend((switch.cases.len() as u32).to_be_bytes());
        }
        for (key, &target) in keys().zip(&targets[1..]) {
            if opcode != TABLESWITCH {
                self.bytecode.extend(key);
            }
            self.offset(instruction, Reach::Far, target);
        }
    }

    fn offset(&mut self, instruction: usize, reach: Reach, target: Place) {
        let operand = self.bytecode.len();
        self.jumps.push(Jump { instruction, operand, reach, target });
        self.bytecode.resize(operand + if reach == Reach::Near { 2 } else { 4 }, 0);
    }
}
