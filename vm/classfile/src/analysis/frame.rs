//! The kinds of the values in a frame, and how one instruction changes them.

use super::effect::{Effect, bad_operand, underflow};
use crate::{ClassFile, Code, ConstantPool, Instruction, Kind, Method, VerifyError, descriptor};

/// One entry for each slot. A long or a double is its kind followed by `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// Also `None` where a slot is unset, or holds different kinds on different paths.
    pub locals: Vec<Option<Kind>>,
    /// The top is last.
    pub stack: Vec<Option<Kind>>,
}

impl Frame {
    /// The frame in which a method starts.
    pub(crate) fn on_entry(class: &ClassFile, method: &Method, code: &Code) -> Frame {
        let receiver = (!method.access_flags.is_static()).then_some(Kind::Reference);
        let parameters = descriptor::parameters(class.constant_pool.utf8(method.descriptor)).map(Kind::of);
        let mut locals = Vec::with_capacity(code.max_locals.into());
        for kind in receiver.into_iter().chain(parameters) {
            push(&mut locals, kind);
        }
        locals.resize(code.max_locals.into(), None);
        Frame { locals, stack: Vec::new() }
    }

    /// Turns the frame before an instruction into the frame after it, in code that the analysis has accepted.
    pub fn step(&mut self, pool: &ConstantPool, instruction: &Instruction) {
        self.try_step(pool, instruction).expect("the analysis has taken this step before");
    }

    pub(crate) fn try_step(
        &mut self,
        pool: &ConstantPool,
        instruction: &Instruction,
    ) -> Result<(), VerifyError> {
        match *instruction {
            Instruction::Load(kind, slot) => self.check_local(slot, kind)?,
            Instruction::Increment(slot, _) => self.check_local(slot, Kind::Int)?,
            Instruction::Store(kind, slot) => self.store(slot.into(), kind),
            _ => {}
        }
        let (inputs, output) = match Effect::of(instruction, pool) {
            Effect::Compute(inputs, output) => (inputs, output),
            Effect::Shuffle(shuffle) => return shuffle.apply(&mut self.stack, Option::is_none),
        };
        let base = self.stack.len().checked_sub(inputs.slots()).ok_or_else(underflow)?;
        inputs.kinds().try_fold(base, |slot, kind| match self.stack[slot] {
            found if found == Some(kind) => Ok(slot + usize::from(kind.slots())),
            found => Err(bad_operand(mismatch(kind, found, format!("stack[{slot}]")))),
        })?;
        self.stack.truncate(base);
        if let Some(kind) = output {
            push(&mut self.stack, kind);
        }
        Ok(())
    }

    fn check_local(&self, slot: u16, kind: Kind) -> Result<(), VerifyError> {
        match self.locals[usize::from(slot)] {
            found if found == Some(kind) => Ok(()),
            found => Err(VerifyError::new(
                "Bad local variable type",
                mismatch(kind, found, format!("locals[{slot}]")),
            )),
        }
    }

    fn store(&mut self, slot: usize, kind: Kind) {
        // Writing over the second half of a long or a double destroys it.
        if let Some(previous @ Some(Kind::Long | Kind::Double)) = self.locals[..slot].last_mut() {
            *previous = None;
        }
        self.locals[slot] = Some(kind);
        if kind.slots() == 2 {
            self.locals[slot + 1] = None;
        }
    }
}

fn push(slots: &mut Vec<Option<Kind>>, kind: Kind) {
    slots.push(Some(kind));
    if kind.slots() == 2 {
        slots.push(None);
    }
}

fn mismatch(expected: Kind, found: Option<Kind>, place: String) -> String {
    let found = found.map_or("no usable value".into(), |kind| kind.to_string());
    format!("Expected {expected} in {place}, found {found}.")
}
