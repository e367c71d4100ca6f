//! What each instruction does to the operand stack (JVMS 6.5), said once for all the analyses.

use std::iter;

use crate::{ConstantPool, Instruction, Kind, VerifyError, descriptor};

pub(crate) enum Effect<'a> {
    /// Pops values of known kinds, and perhaps pushes one.
    Compute(Inputs<'a>, Option<Kind>),
    /// Moves slots around, whatever they hold.
    Shuffle(Shuffle),
}

/// The values that an instruction pops.
#[derive(Clone, Copy, Default)]
pub(crate) struct Inputs<'a> {
    fixed: [Option<Kind>; 3],
    method_descriptor: &'a str,
    array_lengths: u8,
}

impl Inputs<'_> {
    /// The deepest comes first.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        let arguments = descriptor::parameters(self.method_descriptor).map(Kind::of);
        let lengths = iter::repeat_n(Kind::Int, self.array_lengths.into());
        self.fixed.into_iter().flatten().chain(arguments).chain(lengths)
    }

    pub fn slots(&self) -> usize {
        self.kinds().map(|kind| usize::from(kind.slots())).sum()
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Shuffle {
    Drop {
        slots: usize,
    },
    /// Copies the top `slots` to beneath the next `past`.
    Copy {
        slots: usize,
        past: usize,
    },
    Swap,
}

impl Shuffle {
    /// Rearranges a stack of slots. No long or double may be torn apart.
    pub fn apply<T: Clone>(
        self,
        stack: &mut Vec<T>,
        is_second_half: impl Fn(&T) -> bool,
    ) -> Result<(), VerifyError> {
        let cut = |depth: usize| {
            let index = stack.len().checked_sub(depth).ok_or_else(underflow)?;
            if is_second_half(&stack[index]) {
                return Err(bad_operand("Expected a whole value, found half of a long or a double."));
            }
            Ok(index)
        };
        match self {
            Shuffle::Drop { slots } => {
                let top = cut(slots)?;
                stack.truncate(top);
            }
            Shuffle::Copy { slots, past } => {
                let top = cut(slots)?;
                let destination = cut(slots + past)?;
                stack.extend_from_within(top..);
                stack[destination..].rotate_right(slots);
            }
            Shuffle::Swap => {
                let top = cut(1)?;
                let beneath = cut(2)?;
                stack.swap(top, beneath);
            }
        }
        Ok(())
    }
}

impl<'a> Effect<'a> {
    /// The effect of an instruction that keeps the static constraints.
    pub fn of(instruction: &Instruction, pool: &'a ConstantPool) -> Effect<'a> {
        use Instruction as I;
        use Kind::*;
        let field = |index| Kind::of(pool.descriptor_of(index));
        let copy = |slots, past| Effect::Shuffle(Shuffle::Copy { slots, past });
        match *instruction {
            I::Nop | I::Increment(..) | I::Goto(_) | I::Ret(_) | I::Return(None) => compute([], None),
            I::Null | I::New(_) | I::Jsr(_) => compute([], Reference),
            I::Int(_) => compute([], Int),
            I::Long(_) => compute([], Long),
            I::Float(_) => compute([], Float),
            I::Double(_) => compute([], Double),
            I::Ldc(index) => compute([], pool.loadable_kind(index)),
            I::Load(kind, _) => compute([], kind),
            I::Store(kind, _) | I::IfZero(kind, ..) | I::Return(Some(kind)) => compute([kind], None),
            I::ArrayLoad(element) => compute([Reference, Int], element.kind()),
            I::ArrayStore(element) => compute([Reference, Int, element.kind()], None),
            I::Pop => Effect::Shuffle(Shuffle::Drop { slots: 1 }),
            I::Pop2 => Effect::Shuffle(Shuffle::Drop { slots: 2 }),
            I::Dup => copy(1, 0),
            I::DupX1 => copy(1, 1),
            I::DupX2 => copy(1, 2),
            I::Dup2 => copy(2, 0),
            I::Dup2X1 => copy(2, 1),
            I::Dup2X2 => copy(2, 2),
            I::Swap => Effect::Shuffle(Shuffle::Swap),
            I::Binary(kind, operator) => compute([kind, if operator.is_shift() { Int } else { kind }], kind),
            I::Negate(kind) => compute([kind], kind),
            I::Convert(from, to) => compute([from], to.kind()),
            I::Compare { kind, .. } => compute([kind, kind], Int),
            I::IfCompare(kind, ..) => compute([kind, kind], None),
            I::Switch(_) => compute([Int], None),
            I::GetStatic(index) => compute([], field(index)),
            I::PutStatic(index) => compute([field(index)], None),
            I::GetField(index) => compute([Reference], field(index)),
            I::PutField(index) => compute([Reference, field(index)], None),
            I::Invoke(kind, index) => {
                let method_descriptor = pool.descriptor_of(index);
                let fixed = [kind.has_receiver().then_some(Reference), None, None];
                let inputs = Inputs { fixed, method_descriptor, array_lengths: 0 };
                Effect::Compute(inputs, descriptor::return_kind(method_descriptor))
            }
            I::NewArray(_) | I::NewReferenceArray(_) => compute([Int], Reference),
            I::NewMultiArray(_, array_lengths) => {
                Effect::Compute(Inputs { array_lengths, ..Inputs::default() }, Some(Reference))
            }
            I::ArrayLength | I::InstanceOf(_) => compute([Reference], Int),
            I::CheckCast(_) => compute([Reference], Reference),
            I::Throw | I::MonitorEnter | I::MonitorExit => compute([Reference], None),
        }
    }
}

fn compute<const N: usize>(inputs: [Kind; N], output: impl Into<Option<Kind>>) -> Effect<'static> {
    let fixed = std::array::from_fn(|index| inputs.get(index).copied());
    Effect::Compute(Inputs { fixed, ..Inputs::default() }, output.into())
}

pub(crate) fn underflow() -> VerifyError {
    VerifyError::new("Operand stack underflow", "Attempt to pop empty stack.")
}

pub(crate) fn overflow() -> VerifyError {
    VerifyError::new("Operand stack overflow", "Exceeded max stack size.")
}

pub(crate) fn bad_operand(reason: impl Into<String>) -> VerifyError {
    VerifyError::new("Bad type on operand stack", reason)
}
