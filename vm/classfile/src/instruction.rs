//! Instructions as analyses and compilers see them.
//!
//! Many of the 202 opcodes differ only in an operand's type or encoding. Here `iload_0`, `iload 0` and
//! `wide iload 0` are all `Load(Int, 0)`, and a branch holds the bci of its target, not the distance to it.

use crate::{BasicType, Kind};

/// A decoded instruction. Unless it is a local variable or a branch target, a `u16` is a constant-pool index.
#[derive(Clone, Debug, PartialEq)]
pub enum Instruction {
    /// `nop`: does nothing.
    Nop,
    /// `aconst_null`: pushes null.
    Null,
    /// `iconst_<i>`, `bipush` and `sipush`: pushes this value.
    Int(i32),
    /// `lconst_<l>`: pushes 0 or 1.
    Long(i64),
    /// `fconst_<f>`: pushes 0, 1 or 2.
    Float(f32),
    /// `dconst_<d>`: pushes 0 or 1.
    Double(f64),
    /// `ldc`, `ldc_w` and `ldc2_w`: pushes a constant from the pool.
    Ldc(u16),
    /// `iload` and its kin: pushes this local variable.
    Load(Kind, u16),
    /// `istore` and its kin: pops a value into this local variable.
    Store(Kind, u16),
    /// `iinc`: adds an amount to an `int` local variable, and leaves the stack alone.
    Increment(u16, i16),
    /// `iaload` and its kin: pops an index and an array, and pushes the element. `Byte` stands for booleans too.
    ArrayLoad(BasicType),
    /// `iastore` and its kin: pops a value, an index and an array. `Byte` stands for booleans too.
    ArrayStore(BasicType),
    /// `pop`: drops the top slot.
    Pop,
    /// `pop2`: drops two slots, which may be one long or double.
    Pop2,
    /// `dup`: `a` becomes `a a`. Here and below each letter is a slot, and the top is on the right.
    Dup,
    /// `dup_x1`: `a b` becomes `b a b`.
    DupX1,
    /// `dup_x2`: `a b c` becomes `c a b c`.
    DupX2,
    /// `dup2`: `a b` becomes `a b a b`.
    Dup2,
    /// `dup2_x1`: `a b c` becomes `b c a b c`.
    Dup2X1,
    /// `dup2_x2`: `a b c d` becomes `c d a b c d`.
    Dup2X2,
    /// `swap`: `a b` becomes `b a`.
    Swap,
    /// Both operands have this kind, except that the distance of a shift is an `int`.
    Binary(Kind, Operator),
    /// `ineg` and its kin: unary minus.
    Negate(Kind),
    /// `i2l`, `d2f`, `i2b` and their kin: a cast from the first type to the second.
    Convert(Kind, BasicType),
    /// Pushes -1, 0 or 1, and `nan` if an operand is not a number.
    Compare {
        /// That of both operands: long (`lcmp`), float (`fcmpl`, `fcmpg`) or double (`dcmpl`, `dcmpg`).
        kind: Kind,
        /// -1 for `fcmpl` and `dcmpl`, and 1 for `fcmpg` and `dcmpg`. It is 0 for `lcmp`.
        nan: i8,
    },
    /// Compares an `int` with zero, or a reference with null.
    IfZero(Kind, Condition, u16),
    /// `if_icmp<cond>` and `if_acmp<cond>`: pops two values, and jumps if the condition holds between them.
    IfCompare(Kind, Condition, u16),
    /// `goto` and `goto_w`: jumps to this bci.
    Goto(u16),
    /// `jsr` and `jsr_w`: pushes a return address, and jumps. Old compilers used it for `finally`.
    Jsr(u16),
    /// `ret`: jumps to the return address in this local variable.
    Ret(u16),
    /// `tableswitch` and `lookupswitch`: pops an `int`, and jumps to its case.
    Switch(Box<Switch>),
    /// `ireturn` and its kin. `None` is the `return` of a void method.
    Return(Option<Kind>),
    /// `getstatic`: pushes a static field.
    GetStatic(u16),
    /// `putstatic`: pops a value into a static field.
    PutStatic(u16),
    /// `getfield`: pops an object, and pushes its field.
    GetField(u16),
    /// `putfield`: pops a value and an object, and stores the one in the other.
    PutField(u16),
    /// Pops the arguments and any receiver, calls a method, and pushes its result if it has one.
    Invoke(InvokeKind, u16),
    /// `new`: pushes an object whose fields are all zero. Its constructor is a separate call.
    New(u16),
    /// `newarray`: pops a length, and pushes an array of this primitive type.
    NewArray(BasicType),
    /// The constant is the class of the elements.
    NewReferenceArray(u16),
    /// The class of the whole array, and how many of its dimensions to create.
    NewMultiArray(u16, u8),
    /// `arraylength`: pops an array, and pushes the number of its elements.
    ArrayLength,
    /// `athrow`: pops an exception, and throws it.
    Throw,
    /// `checkcast`: throws `ClassCastException` unless the top value is null or of this class. The value stays.
    CheckCast(u16),
    /// `instanceof`: pops a reference, and pushes 1 if it is of this class, or else 0. Null gives 0.
    InstanceOf(u16),
    /// `monitorenter`: pops an object and locks it, as a `synchronized` block starts.
    MonitorEnter,
    /// `monitorexit`: pops an object, and undoes one locking of it.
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

/// The targets of a `tableswitch` or a `lookupswitch`, in one form for both.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Switch {
    /// The bci to go to if no key matches.
    pub default: u16,
    /// Each key with its target, in ascending order of key.
    pub cases: Vec<(i32, u16)>,
}

/// What an [`Instruction::Binary`] computes. The shifts and the bitwise ones are only for ints and longs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// `+`. Integers wrap around on overflow.
    Add,
    /// `-`. The right operand is the one on top of the stack.
    Subtract,
    /// `*`. Integers keep the low bits of the product.
    Multiply,
    /// `/`. Integers round toward zero, and throw `ArithmeticException` if the divisor is zero.
    Divide,
    /// `%`. The result has the sign of the left operand. Integers throw as for `/`.
    Remainder,
    /// `<<`. Each shift uses only the low 5 bits of its distance, or 6 for a long.
    ShiftLeft,
    /// `>>`, which copies the sign bit in.
    ShiftRight,
    /// `>>>`, which brings zeros in.
    ShiftRightUnsigned,
    /// `&`, bit by bit.
    And,
    /// `|`, bit by bit.
    Or,
    /// `^`, bit by bit.
    Xor,
}

impl Operator {
    /// If so, the right operand is an `int` even where the left is a long.
    pub const fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight | Self::ShiftRightUnsigned)
    }
}

/// What a branch asks of two values. Integers are signed, and references are only equal or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    /// `==`, as in `ifeq` and `ifnull`.
    Equal,
    /// `!=`, as in `ifne` and `ifnonnull`.
    NotEqual,
    /// `<`, as in `iflt`.
    Less,
    /// `>=`, as in `ifge`.
    GreaterOrEqual,
    /// `>`, as in `ifgt`.
    Greater,
    /// `<=`, as in `ifle`.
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

/// How a call chooses the method that runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InvokeKind {
    /// `invokevirtual`: by the class of the receiver.
    Virtual,
    /// `invokespecial`: whatever the receiver's class, as for a constructor or `super.method()`.
    Special,
    /// `invokestatic`: there is no receiver, so the constant alone decides.
    Static,
    /// `invokeinterface`: by the class of the receiver, which must implement the interface.
    Interface,
    /// `invokedynamic`: a bootstrap method decides, when the instruction first runs.
    Dynamic,
}

impl InvokeKind {
    /// Whether an object lies under the arguments.
    pub const fn has_receiver(self) -> bool {
        !matches!(self, Self::Static | Self::Dynamic)
    }
}
