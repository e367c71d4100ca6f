//! The operand stack during translation, which is how most loads and constants vanish.
//!
//! `iload_1` emits nothing. It only notes that the new operand is a copy of slot 1, and the instruction that uses
//! the operand reads slot 1. An operand is written to its own slot only when it has to be: when its original is
//! about to change, or its block ends.
//!
//! Invariant: before any instruction, the frame is the JVM's frame at that instruction's [`Position`], except for
//! the operands that the position lists as unwritten.

use siphon_classfile::Kind;

use super::Op;
use super::instruction::Decoded;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub bci: u16,
    /// A bit for each of the lowest operand slots, set if the slot holds garbage.
    pub unwritten: u16,
}

impl Position {
    /// That of a cell which is no instruction.
    pub(super) const DATA: Position = Position { bci: u16::MAX, unwritten: 0 };
}

// ANCHOR: operand
/// What is known of one slot. A long or a double is two of these.
#[derive(Clone, Copy, PartialEq)]
enum Operand {
    Written,
    CopyOf(u16),
    Constant(u32),
}
// ANCHOR_END: operand

/// The stack, and the instructions so far.
#[derive(Default)]
pub(super) struct Emitter {
    pub cells: Vec<[u32; 4]>,
    pub positions: Vec<Position>,
    pub bci: u16,
    max_locals: u16,
    operands: Vec<Operand>,
}

impl Emitter {
    pub fn new(max_locals: u16) -> Emitter {
        Emitter { max_locals, ..Emitter::default() }
    }

    pub fn emit(&mut self, instruction: Decoded) {
        let unwritten = self
            .operands
            .iter()
            .rev()
            .fold(0, |bits, &operand| bits << 1 | u16::from(operand != Operand::Written));
        self.cells.push(instruction.words());
        self.positions.push(Position { bci: self.bci, unwritten });
    }

    /// Appends words that belong to the last instruction.
    pub fn emit_data(&mut self, words: &[u32]) {
        for chunk in words.chunks(4) {
            self.cells.push(std::array::from_fn(|index| chunk.get(index).copied().unwrap_or(0)));
            self.positions.push(Position::DATA);
        }
    }

    pub fn height(&self) -> u16 {
        self.operands.len() as u16
    }

    /// The slot in the frame that belongs to the operand at this height.
    pub fn own_slot(&self, height: u16) -> u16 {
        self.max_locals + height
    }

    /// Drops operands, or adds some that are in their own slots.
    pub fn set_height(&mut self, height: u16) {
        self.operands.resize(height.into(), Operand::Written);
    }

    pub fn push_copy(&mut self, slot: u16, slots: u16) {
        self.push((slot..slot + slots).map(Operand::CopyOf));
    }

    pub fn push_constant(&mut self, kind: Kind, bits: i64) {
        self.push(
            [bits as u32, (bits >> 32) as u32].into_iter().take(kind.slots().into()).map(Operand::Constant),
        );
    }

    /// What `dup` and `dup2` do.
    pub fn duplicate(&mut self, slots: u16) {
        let copy = |height: u16| match self.operands[usize::from(height)] {
            Operand::Written => Operand::CopyOf(self.own_slot(height)),
            other => other,
        };
        let copies: Vec<Operand> = (self.height() - slots..self.height()).map(copy).collect();
        self.push(copies);
    }

    fn push(&mut self, operands: impl IntoIterator<Item = Operand>) {
        let start = self.height();
        self.operands.extend(operands);
        if u32::from(self.height()) > u16::BITS {
            // A position has no bits for these. The move that writes them runs before the push, as far as
            // positions go, so the lower bits are still right.
            self.write(start..self.height());
        }
    }

    /// Makes the operands at these heights be in their own slots.
    pub fn write(&mut self, heights: std::ops::Range<u16>) {
        let mut height = heights.start;
        while height < heights.end {
            let slots = if height + 1 < heights.end && self.is_pair(height) { 2 } else { 1 };
            if self.operands[usize::from(height)] != Operand::Written {
                self.emit_move(self.own_slot(height), height, slots);
                self.operands[usize::from(height)..][..slots.into()].fill(Operand::Written);
            }
            height += slots;
        }
    }

    /// Saves the operands below `height` that are copies of some local slots, before those are assigned.
    pub fn protect_from(&mut self, locals: std::ops::Range<u16>, height: u16) {
        let is_affected =
            |operand: &Operand| matches!(operand, Operand::CopyOf(slot) if locals.contains(slot));
        let below = &self.operands[..height.into()];
        if let (Some(first), Some(last)) =
            (below.iter().position(is_affected), below.iter().rposition(is_affected))
        {
            self.write(first as u16..last as u16 + 1);
        }
    }

    /// Copies a value of one or two slots from the stack.
    pub fn emit_move(&mut self, to: u16, height: u16, slots: u16) {
        let instruction = match self.constant(height, slots) {
            Some(bits) => {
                Decoded::new(if slots == 2 { Op::Constant64 } else { Op::Constant32 }).with_constant(bits)
            }
            None => Decoded {
                b: self.slot(height, slots),
                ..Decoded::new(if slots == 2 { Op::Move64 } else { Op::Move32 })
            },
        };
        self.emit(Decoded { a: to, ..instruction });
    }

    pub fn constant(&self, height: u16, slots: u16) -> Option<i64> {
        match self.operands[height.into()..][..slots.into()] {
            [Operand::Constant(bits)] => Some(bits.into()),
            [Operand::Constant(low), Operand::Constant(high)] => Some(i64::from(high) << 32 | i64::from(low)),
            _ => None,
        }
    }

    /// A slot from which the value at this height can be read.
    pub fn slot(&mut self, height: u16, slots: u16) -> u16 {
        match self.operands[usize::from(height)] {
            Operand::CopyOf(slot) if slots == 1 || self.is_pair(height) => slot,
            _ => {
                self.write(height..height + slots);
                self.own_slot(height)
            }
        }
    }

    /// Whether one 64-bit move serves for this operand and the next.
    fn is_pair(&self, height: u16) -> bool {
        match self.operands[height.into()..][..2] {
            [Operand::CopyOf(low), Operand::CopyOf(high)] => low + 1 == high,
            [Operand::Constant(_), Operand::Constant(_)] | [Operand::Written, Operand::Written] => true,
            _ => false,
        }
    }
}
