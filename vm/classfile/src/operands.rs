//! The encodings of the operands that follow an opcode (JVMS 6.5).
//!
//! Invariant: a branch target that is read here lies inside the code.

use crate::reader::{Reader, Truncated};
use crate::{BasicType, Instruction, Switch, VerifyError, opcodes};

type Result<T> = std::result::Result<T, VerifyError>;

/// A cursor inside one instruction.
pub(crate) struct Operands<'a> {
    reader: Reader<'a>,
    bci: u16,
    code_length: usize,
    is_wide: bool,
}

impl<'a> Operands<'a> {
    pub fn new(bytecode: &'a [u8], bci: u16) -> Self {
        Self { reader: Reader::at(bytecode, bci.into()), bci, code_length: bytecode.len(), is_wide: false }
    }

    pub fn next_bci(&self) -> u16 {
        self.reader.position() as u16
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.reader.array().map_err(|Truncated| bad_instruction("The code ends inside an instruction."))
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_be_bytes)
    }

    pub fn i8(&mut self) -> Result<i8> {
        self.array().map(i8::from_be_bytes)
    }

    pub fn i16(&mut self) -> Result<i16> {
        self.array().map(i16::from_be_bytes)
    }

    fn i32(&mut self) -> Result<i32> {
        self.array().map(i32::from_be_bytes)
    }

    pub fn constant(&mut self) -> Result<u16> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn local(&mut self) -> Result<u16> {
        if self.is_wide { self.array().map(u16::from_be_bytes) } else { self.u8().map(u16::from) }
    }

    pub fn increment(&mut self) -> Result<i16> {
        if self.is_wide { self.i16() } else { self.i8().map(i16::from) }
    }

    pub fn target(&mut self) -> Result<u16> {
        let offset = self.i16()?;
        self.absolute(offset.into())
    }

    pub fn far_target(&mut self) -> Result<u16> {
        let offset = self.i32()?;
        self.absolute(offset)
    }

    fn absolute(&self, offset: i32) -> Result<u16> {
        let target = i64::from(self.bci) + i64::from(offset);
        u16::try_from(target).ok().filter(|&target| usize::from(target) < self.code_length).ok_or_else(|| {
            VerifyError::new(
                "Illegal target of jump or branch",
                format!("Offset {target} is outside the code."),
            )
        })
    }

    /// The constant of `invokeinterface`, which a count of argument slots and a zero follow.
    pub fn interface_method(&mut self) -> Result<u16> {
        match (self.constant()?, self.array()?) {
            (index, [_count, 0]) => Ok(index),
            _ => Err(bad_instruction("Fourth operand byte of invokeinterface must be zero.")),
        }
    }

    pub fn call_site(&mut self) -> Result<u16> {
        match (self.constant()?, self.array()?) {
            (index, [0, 0]) => Ok(index),
            _ => Err(bad_instruction("Third and fourth operand bytes of invokedynamic must be zero.")),
        }
    }

    pub fn element_type(&mut self) -> Result<BasicType> {
        use BasicType::*;
        match self.u8()? {
            code @ 4..=11 => {
                Ok([Boolean, Char, Float, Double, Byte, Short, Int, Long][usize::from(code - 4)])
            }
            code => Err(bad_instruction(format!("Expected an array type from 4 to 11, found {code}."))),
        }
    }

    /// The instruction that the prefix `wide` modifies.
    pub fn widened(&mut self) -> Result<Instruction> {
        // These are the loads, the stores, `iinc` and `ret`.
        if !matches!(self.reader.rest(), [0x15..=0x19 | 0x36..=0x3a | 0x84 | 0xa9, ..]) {
            return Err(bad_instruction("Only an instruction that names a local variable can follow wide."));
        }
        self.is_wide = true;
        opcodes::decode(self)
    }

    pub fn table_switch(&mut self) -> Result<Box<Switch>> {
        let default = self.switch_default()?;
        let low = self.i32()?;
        let high = self.i32()?;
        if low > high {
            return Err(bad_instruction("low must be less than or equal to high in tableswitch."));
        }
        let cases = (low..=high).map(|key| Ok((key, self.far_target()?))).collect::<Result<_>>()?;
        Ok(Box::new(Switch { default, cases }))
    }

    pub fn lookup_switch(&mut self) -> Result<Box<Switch>> {
        let default = self.switch_default()?;
        let count = self.i32()? as u32;
        let cases = (0..count).map(|_| Ok((self.i32()?, self.far_target()?))).collect::<Result<Vec<_>>>()?;
        if !cases.is_sorted_by(|a, b| a.0 < b.0) {
            return Err(bad_instruction("The keys of a lookupswitch must be in ascending order."));
        }
        Ok(Box::new(Switch { default, cases }))
    }

    /// The operands of a switch start at a multiple of four.
    fn switch_default(&mut self) -> Result<u16> {
        while !self.reader.position().is_multiple_of(4) {
            self.u8()?;
        }
        self.far_target()
    }
}

#[cold]
pub(crate) fn bad_instruction(reason: impl Into<String>) -> VerifyError {
    VerifyError::new("Bad instruction", reason)
}
