//! Instructions as analyses and compilers see them.
//!
//! Many of the 202 opcodes differ only in an operand's type or encoding. Here `iload_0`, `iload 0` and
//! `wide iload 0` are all `Load(Int, 0)`, and a branch holds the bci of its target, not the distance to it.

use crate::{BasicType, Kind};

/// A decoded instruction. Unless it is a local variable or a branch target, a `u16` is a constant-pool index.
#[derive(Clone, Debug, PartialEq)]
pub enum Instruction {
    Nop,
    Null,
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Ldc(u16),
    Load(Kind, u16),
    Store(Kind, u16),
    Increment(u16, i16),
    /// `Byte` stands for boolean arrays too, here and in `ArrayStore`.
    ArrayLoad(BasicType),
    ArrayStore(BasicType),
    Pop,
    Pop2,
    Dup,
    DupX1,
    DupX2,
    Dup2,
    Dup2X1,
    Dup2X2,
    Swap,
    /// Both operands have this kind, except that the distance of a shift is an `int`.
    Binary(Kind, Operator),
    Negate(Kind),
    Convert(Kind, BasicType),
    /// Pushes -1, 0 or 1, and `nan` if an operand is not a number.
    Compare {
        kind: Kind,
        nan: i8,
    },
    /// Compares an `int` with zero, or a reference with null.
    IfZero(Kind, Condition, u16),
    IfCompare(Kind, Condition, u16),
    Goto(u16),
    Jsr(u16),
    Ret(u16),
    Switch(Box<Switch>),
    Return(Option<Kind>),
    GetStatic(u16),
    PutStatic(u16),
    GetField(u16),
    PutField(u16),
    Invoke(InvokeKind, u16),
    New(u16),
    NewArray(BasicType),
    /// The constant is the class of the elements.
    NewReferenceArray(u16),
    /// The class of the whole array, and how many of its dimensions to create.
    NewMultiArray(u16, u8),
    ArrayLength,
    Throw,
    CheckCast(u16),
    InstanceOf(u16),
    MonitorEnter,
    MonitorExit,
}

impl Instruction {
    /// Whether the next instruction can run straight after this one.
    pub fn falls_through(&self) -> bool {
        use Instruction::*;
        !matches!(self, Goto(_) | Jsr(_) | Ret(_) | Switch(_) | Return(_) | Throw)
    }

    /// Each bci that this instruction can jump to, perhaps more than once.
    pub fn branch_targets(&self) -> impl Iterator<Item = u16> {
        use Instruction::*;
        let (first, cases) = match self {
            IfZero(_, _, target) | IfCompare(_, _, target) | Goto(target) | Jsr(target) => {
                (Some(*target), &[][..])
            }
            Switch(switch) => (Some(switch.default), &switch.cases[..]),
            _ => (None, &[][..]),
        };
        first.into_iter().chain(cases.iter().map(|&(_, target)| target))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Switch {
    pub default: u16,
    /// Each key with its target, in ascending order of key.
    pub cases: Vec<(i32, u16)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    And,
    Or,
    Xor,
}

impl Operator {
    pub const fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight | Self::ShiftRightUnsigned)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Equal,
    NotEqual,
    Less,
    GreaterOrEqual,
    Greater,
    LessOrEqual,
}

impl Condition {
    /// The condition that holds exactly when this one does not.
    pub const fn negated(self) -> Condition {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::GreaterOrEqual => Self::Less,
            Self::Greater => Self::LessOrEqual,
            Self::LessOrEqual => Self::Greater,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InvokeKind {
    Virtual,
    Special,
    Static,
    Interface,
    Dynamic,
}

impl InvokeKind {
    /// Whether an object lies under the arguments.
    pub const fn has_receiver(self) -> bool {
        !matches!(self, Self::Static | Self::Dynamic)
    }
}
