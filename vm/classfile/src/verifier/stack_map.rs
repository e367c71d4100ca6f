//! The `StackMapTable` attribute: the compiler's claim about the types wherever paths meet (JVMS 4.7.4).
//!
//! Each frame is written as its difference from the one before.

use super::context::MethodContext;
use super::types::{Type, TypeFrame};
use crate::analysis::blocks::Blocks;
use crate::reader::{Reader, Truncated};
use crate::{Instruction, VerifyError};

type Result<T> = std::result::Result<T, VerifyError>;

/// Frames in ascending order of bci.
pub(super) struct StackMap(Vec<(u16, TypeFrame)>);

impl StackMap {
    pub fn read(context: &mut MethodContext, blocks: &Blocks, entry: &TypeFrame) -> Result<StackMap> {
        let mut frames: Vec<(u16, TypeFrame)> = Vec::new();
        let Some(reader) = context.class.stack_map_table(context.method) else { return Ok(StackMap(frames)) };
        let mut decoder = Decoder { reader, context, blocks };
        for _ in 0..decoder.u16()? {
            let (first_bci, previous) = frames.last().map_or((0, entry), |(bci, frame)| (bci + 1, frame));
            let (distance, frame) = decoder.frame(&previous.locals)?;
            let bci = first_bci.saturating_add(distance);
            if !blocks.marks(bci).is_instruction {
                let reason = format!("Expected an instruction to start at offset {bci}.");
                return Err(VerifyError::new("StackMapTable error: bad offset", reason));
            }
            frames.push((bci, frame));
        }
        if decoder.reader.is_empty() { Ok(StackMap(frames)) } else { Err(wrong_size(Truncated)) }
    }

    pub fn frame_at(&self, bci: u16) -> Option<&TypeFrame> {
        self.0.binary_search_by_key(&bci, |(bci, _)| *bci).ok().map(|index| &self.0[index].1)
    }
}

struct Decoder<'d, 'm, 'a> {
    reader: Reader<'a>,
    context: &'d mut MethodContext<'m, 'a>,
    blocks: &'d Blocks,
}

impl Decoder<'_, '_, '_> {
    fn u8(&mut self) -> Result<u8> {
        self.reader.u8().map_err(wrong_size)
    }

    fn u16(&mut self) -> Result<u16> {
        self.reader.u16().map_err(wrong_size)
    }

    /// Reads a frame and its distance from the one before.
    fn frame(&mut self, previous_locals: &[Type]) -> Result<(u16, TypeFrame)> {
        let mut locals = previous_locals.to_vec();
        let mut stack = Vec::new();
        let tag = self.u8()?;
        let distance = match tag {
            0..=127 => u16::from(tag % 64),
            128..=246 => return Err(malformed(format!("The frame type {tag} is reserved."))),
            247.. => self.u16()?,
        };
        match tag {
            64..=127 | 247 => self.types(1, &mut stack, true)?,
            248..=250 => (tag..251).try_for_each(|_| chop(&mut locals))?,
            252..=254 => self.types(u16::from(tag - 251), &mut locals, false)?,
            255 => {
                locals = Vec::new();
                self.u16().and_then(|count| self.types(count, &mut locals, false))?;
                self.u16().and_then(|count| self.types(count, &mut stack, true))?;
            }
            _ => {}
        }
        let code = self.context.code;
        if locals.len() > code.max_locals.into() || stack.len() > code.max_stack.into() {
            return Err(malformed("A frame exceeds max_locals or max_stack."));
        }
        self.context.budget.keep(locals.len() + stack.len(), size_of::<Type>())?;
        let is_this_uninitialized = locals.contains(&Type::UninitializedThis);
        Ok((distance, TypeFrame { locals, stack, is_this_uninitialized }))
    }

    fn types(&mut self, count: u16, slots: &mut Vec<Type>, is_stack: bool) -> Result<()> {
        for _ in 0..count {
            let value = self.one_type()?;
            // The JVMS allows this, though no instruction could use the operand. Our tiers need its kind.
            if is_stack && value == Type::Top {
                return Err(malformed("Expected a usable type on the operand stack, found top."));
            }
            slots.extend(value.slots());
        }
        Ok(())
    }

    fn one_type(&mut self) -> Result<Type> {
        Ok(match self.u8()? {
            0 => Type::Top,
            1 => Type::Int,
            2 => Type::Float,
            3 => Type::Double,
            4 => Type::Long,
            5 => Type::Null,
            6 => Type::UninitializedThis,
            7 => {
                let index = self.u16()?;
                let pool = &self.context.class.constant_pool;
                if !pool.is_class(index) {
                    return Err(malformed(format!("Expected a class at constant pool index {index}.")));
                }
                self.context.budget.spend(pool.class_name(index).len())?;
                self.context.class_constant(index)
            }
            8 => {
                let bci = self.u16()?;
                let is_instruction = self.blocks.marks(bci).is_instruction;
                if !is_instruction || !matches!(self.context.code.instruction_at(bci).0, Instruction::New(_))
                {
                    return Err(malformed(format!("Expected a new instruction at offset {bci}.")));
                }
                Type::Uninitialized(bci)
            }
            tag => return Err(malformed(format!("No verification type has the tag {tag}."))),
        })
    }
}

/// Removes the last local variable, which may take two slots.
fn chop(locals: &mut Vec<Type>) -> Result<()> {
    locals.pop().ok_or_else(|| malformed("A frame removes more locals than there are."))?;
    locals.pop_if(|first_half| first_half.is_wide());
    Ok(())
}

fn wrong_size(_: Truncated) -> VerifyError {
    malformed("The attribute has the wrong size.")
}

fn malformed(reason: impl Into<String>) -> VerifyError {
    VerifyError::malformed_table("StackMapTable format error", reason)
}
