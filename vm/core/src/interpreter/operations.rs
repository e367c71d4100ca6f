//! The interpreter's operations, and the meaning of those that only compute.
//!
//! Arithmetic is a table. Each row gives an operation on two slots, its twin whose right operand is a constant,
//! and what both do.

use siphon_classfile::{BasicType, Condition, Kind, Operator};

use super::{Fp, Pc};

macro_rules! operations {
    (
        $dollar:tt
        others { $($(#[$doc:meta])* $other:ident,)* }
        binary { $($kind:ident $operator:ident: $binary:ident $with_constant:ident
            |$left:ident: $left_type:ty, $right:ident: $right_type:ty| $result:expr;)* }
        unary { $($unary:ident |$operand:ident: $operand_type:ty| $unary_result:expr;)* }
        comparisons { $($comparison:ident $compared:ty, $nan:literal;)* }
        branches { $($condition:ident: $branch:ident $branch_constant:ident $holds:tt;)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub(crate) enum Op {
            $($(#[$doc])* $other,)*
            $($binary, $with_constant,)*
            $($unary,)*
            $($comparison,)*
            $($branch, $branch_constant,)*
        }

        /// Completes a `match` with an arm for each operation of the table. One catch-all arm would dispatch twice.
        macro_rules! with_table {
            ($fp:ident, $pc:ident, match $op:ident { $dollar($arms:tt)* }) => {
                match $op {
                    $(Op::$binary => Op::$binary.compute($fp, $pc)?,
                    Op::$with_constant => Op::$with_constant.compute($fp, $pc)?,)*
                    $(Op::$unary => Op::$unary.compute($fp, $pc)?,)*
                    $(Op::$comparison => Op::$comparison.compute($fp, $pc)?,)*
                    $(Op::$branch => Op::$branch.compute($fp, $pc)?,
                    Op::$branch_constant => Op::$branch_constant.compute($fp, $pc)?,)*
                    $dollar($arms)*
                }
            };
        }
        pub(super) use with_table;

        impl Op {
            /// The operation on two slots, and that on a slot and a constant.
            pub(super) fn binary(kind: Kind, operator: Operator) -> (Op, Op) {
                match (kind, operator) {
                    $((Kind::$kind, Operator::$operator) => (Op::$binary, Op::$with_constant),)*
                    _ => unreachable!("no bytecode does {operator:?} on a {kind}"),
                }
            }

            /// Likewise. A branch compares `a` with `b` or its comparand, and jumps by `x` bytes.
            pub(super) fn branch(condition: Condition) -> (Op, Op) {
                match condition { $(Condition::$condition => (Op::$branch, Op::$branch_constant),)* }
            }

            pub(super) fn is_branch(self) -> bool {
                matches!(self, $(Op::$branch | Op::$branch_constant)|*)
            }

            /// Runs an operation of the table, and gives the next instruction. `None` if it throws, or is not
            /// in the table.
            #[inline(always)]
            pub(super) fn compute(self, fp: Fp, pc: Pc) -> Option<Pc> {
                match self {
                    $(Op::$binary => {
                        let ($left, $right): ($left_type, $right_type) = (fp.get(pc.b()), fp.get(pc.c()));
                        fp.set(pc.a(), $result);
                    }
                    Op::$with_constant => {
                        let ($left, $right): ($left_type, $right_type) = (fp.get(pc.b()), pc.constant());
                        fp.set(pc.a(), $result);
                    })*
                    $(Op::$unary => {
                        let $operand: $operand_type = fp.get(pc.b());
                        fp.set(pc.a(), $unary_result);
                    })*
                    $(Op::$comparison => {
                        let ordering = fp.get::<$compared>(pc.b()).partial_cmp(&fp.get(pc.c()));
                        fp.set(pc.a(), ordering.map_or($nan, |ordering| ordering as i32));
                    })*
                    $(Op::$branch => return Some(branch(pc, fp.get::<i32>(pc.a()) $holds fp.get::<i32>(pc.b()))),
                    Op::$branch_constant => return Some(branch(pc, fp.get::<i32>(pc.a()) $holds pc.comparand())),)*
                    _ => return None,
                }
                Some(pc.next())
            }
        }
    };
}

#[inline(always)]
fn branch(pc: Pc, is_taken: bool) -> Pc {
    if is_taken {
        pc.set_taken(pc.taken().saturating_add(1));
        pc.offset(pc.x())
    } else {
        pc.set_not_taken(pc.not_taken().saturating_add(1));
        pc.next()
    }
}

#[inline(always)]
fn nonzero<T: Default + PartialEq>(divisor: T) -> Option<T> {
    (divisor != T::default()).then_some(divisor)
}

operations! {
    // A macro that defines a macro has to be handed the sign.
    $
    others {
        /// The first instruction of a method record, until the method is called. In all of these, `a` is the
        /// number of argument words.
        EnterFirst,
        /// The frame has `c` slots, the routine is at `x`, and `y` counts calls down.
        Enter,
        /// The same, but the method has compiled code, so the fast loop stops.
        EnterCompiled,
        /// `y` is the index of the Rust function among those that are bound.
        EnterNative,
        /// `invokeBasic`: `b` and `c` are the offsets of `form` and `vmentry`, and `x` that of the target.
        EnterMethodHandle,
        /// `linkToStatic` and its kin: `b` says whether to check for null and `c` whether to select.
        EnterMember,

        /// Is not linked yet.
        Link,
        /// Runs as `deferred` if this thread is initializing the class whose record is `y`.
        Guarded,
        /// Fires the probes that watch the next bytecode.
        Probe,
        /// In a repeatable run, lets the scheduler in when `y` has been counted down.
        Preempt,

        Move32,
        Move64,
        Constant32,
        Constant64,

        Goto,
        /// Starts every loop. `y` counts iterations down.
        Loop,
        /// A `Goto` and the `Loop` that it leads to.
        Repeat,
        /// The `y` keys start at `x`. Their jumps follow the instruction, after the default one.
        TableSwitch,
        /// The default jump follows, and then `y` keys in order, each with its jump.
        LookupSwitch,

        /// Calls the record `x` with `b` argument words. The caller's frame has `c` slots.
        CallStatic,
        CallDirect,
        /// `x` is the offset in the receiver's record. `y` is the first class of receiver that was seen.
        CallVirtual,
        CallInterface,
        /// Passes the reference in the root `y` too.
        CallStaticWithAppendix,
        CallDirectWithAppendix,
        ReturnVoid,
        Return32,
        Return64,
        /// Keeps the bits `y`, and extends the sign into the top `x` bits.
        ReturnNarrow,

        /// The object is `b`, the offset is `x`, and a value to store is `c`.
        GetByte,
        GetChar,
        GetShort,
        Get32,
        Get64,
        PutBoolean,
        Put8,
        Put16,
        Put32,
        Put64,
        PutReference,
        /// The address is `x`, and a value to store is `b`. A narrow static has four bytes to itself.
        GetStaticByte,
        GetStaticChar,
        GetStaticShort,
        GetStatic32,
        GetStatic64,
        PutStaticBoolean,
        PutStatic32,
        PutStatic64,
        PutStaticReference,

        /// The array is `b`, the index is `c`, and the value is `a`.
        LoadByte,
        LoadChar,
        LoadShort,
        Load32,
        Load64,
        /// `x` is the record of `boolean[]`.
        StoreByte,
        Store16,
        Store32,
        Store64,
        StoreReference,
        ArrayLength,

        /// In these, `x` is a class record.
        New,
        NewFinalizable,
        NewArray,
        /// The `c` lengths start at `b`.
        NewMultiArray,
        CheckCast,
        InstanceOf,

        Throw,
        Lock,
        /// Locks the mirror in the root `x`.
        LockClass,
        Unlock,
        /// Ends a synchronized method.
        UnlockLatest,
        /// In a method with unstructured locking, these start it, stand for `Unlock`, and come before a return.
        NoteLocks,
        UnlockOwn,
        CheckLocks,
    }

    binary {
        // ANCHOR: arithmetic
        Int Add: IntAdd IntAddConstant |a: i32, b: i32| a.wrapping_add(b);
        Int Subtract: IntSubtract IntSubtractConstant |a: i32, b: i32| a.wrapping_sub(b);
        Int Multiply: IntMultiply IntMultiplyConstant |a: i32, b: i32| a.wrapping_mul(b);
        Int Divide: IntDivide IntDivideConstant |a: i32, b: i32| a.wrapping_div(nonzero(b)?);
        // ANCHOR_END: arithmetic
        Int Remainder: IntRemainder IntRemainderConstant |a: i32, b: i32| a.wrapping_rem(nonzero(b)?);
        Int ShiftLeft: IntShiftLeft IntShiftLeftConstant |a: i32, b: u32| a.wrapping_shl(b);
        Int ShiftRight: IntShiftRight IntShiftRightConstant |a: i32, b: u32| a.wrapping_shr(b);
        Int ShiftRightUnsigned: IntShiftUnsigned IntShiftUnsignedConstant |a: u32, b: u32| a.wrapping_shr(b);
        Int And: IntAnd IntAndConstant |a: i32, b: i32| a & b;
        Int Or: IntOr IntOrConstant |a: i32, b: i32| a | b;
        Int Xor: IntXor IntXorConstant |a: i32, b: i32| a ^ b;

        Long Add: LongAdd LongAddConstant |a: i64, b: i64| a.wrapping_add(b);
        Long Subtract: LongSubtract LongSubtractConstant |a: i64, b: i64| a.wrapping_sub(b);
        Long Multiply: LongMultiply LongMultiplyConstant |a: i64, b: i64| a.wrapping_mul(b);
        Long Divide: LongDivide LongDivideConstant |a: i64, b: i64| a.wrapping_div(nonzero(b)?);
        Long Remainder: LongRemainder LongRemainderConstant |a: i64, b: i64| a.wrapping_rem(nonzero(b)?);
        Long ShiftLeft: LongShiftLeft LongShiftLeftConstant |a: i64, b: u32| a.wrapping_shl(b);
        Long ShiftRight: LongShiftRight LongShiftRightConstant |a: i64, b: u32| a.wrapping_shr(b);
        Long ShiftRightUnsigned: LongShiftUnsigned LongShiftUnsignedConstant |a: u64, b: u32| a.wrapping_shr(b);
        Long And: LongAnd LongAndConstant |a: i64, b: i64| a & b;
        Long Or: LongOr LongOrConstant |a: i64, b: i64| a | b;
        Long Xor: LongXor LongXorConstant |a: i64, b: i64| a ^ b;

        Float Add: FloatAdd FloatAddConstant |a: f32, b: f32| a + b;
        Float Subtract: FloatSubtract FloatSubtractConstant |a: f32, b: f32| a - b;
        Float Multiply: FloatMultiply FloatMultiplyConstant |a: f32, b: f32| a * b;
        Float Divide: FloatDivide FloatDivideConstant |a: f32, b: f32| a / b;
        Float Remainder: FloatRemainder FloatRemainderConstant |a: f32, b: f32| a % b;

        Double Add: DoubleAdd DoubleAddConstant |a: f64, b: f64| a + b;
        Double Subtract: DoubleSubtract DoubleSubtractConstant |a: f64, b: f64| a - b;
        Double Multiply: DoubleMultiply DoubleMultiplyConstant |a: f64, b: f64| a * b;
        Double Divide: DoubleDivide DoubleDivideConstant |a: f64, b: f64| a / b;
        Double Remainder: DoubleRemainder DoubleRemainderConstant |a: f64, b: f64| a % b;
    }

    // Rust's casts saturate, and turn NaN into zero, just as Java's do.
    unary {
        IntNegate |a: i32| a.wrapping_neg();
        LongNegate |a: i64| a.wrapping_neg();
        FloatNegate |a: f32| -a;
        DoubleNegate |a: f64| -a;
        IntToByte |a: i8| i32::from(a);
        IntToChar |a: u16| i32::from(a);
        IntToShort |a: i16| i32::from(a);
        IntToLong |a: i32| i64::from(a);
        IntToFloat |a: i32| a as f32;
        IntToDouble |a: i32| f64::from(a);
        LongToFloat |a: i64| a as f32;
        LongToDouble |a: i64| a as f64;
        FloatToInt |a: f32| a as i32;
        FloatToLong |a: f32| a as i64;
        FloatToDouble |a: f32| f64::from(a);
        DoubleToInt |a: f64| a as i32;
        DoubleToLong |a: f64| a as i64;
        DoubleToFloat |a: f64| a as f32;
    }

    comparisons {
        LongCompare i64, 0;
        FloatCompareLess f32, -1;
        FloatCompareGreater f32, 1;
        DoubleCompareLess f64, -1;
        DoubleCompareGreater f64, 1;
    }

    branches {
        Equal: IfEqual IfEqualConstant ==;
        NotEqual: IfNotEqual IfNotEqualConstant !=;
        Less: IfLess IfLessConstant <;
        GreaterOrEqual: IfGreaterOrEqual IfGreaterOrEqualConstant >=;
        Greater: IfGreater IfGreaterConstant >;
        LessOrEqual: IfLessOrEqual IfLessOrEqualConstant <=;
    }
}

/// The operations on fields and elements of one type.
pub(super) struct Accesses {
    pub get: Op,
    pub put: Op,
    pub get_static: Op,
    pub put_static: Op,
    pub load: Op,
    pub store: Op,
}

impl Op {
    pub(super) fn accesses(basic_type: BasicType) -> Accesses {
        use Op::*;
        let (get, put, get_static, put_static, load, store) = match basic_type {
            BasicType::Boolean => (GetByte, PutBoolean, GetStaticByte, PutStaticBoolean, LoadByte, StoreByte),
            BasicType::Byte => (GetByte, Put8, GetStaticByte, PutStatic32, LoadByte, StoreByte),
            BasicType::Char => (GetChar, Put16, GetStaticChar, PutStatic32, LoadChar, Store16),
            BasicType::Short => (GetShort, Put16, GetStaticShort, PutStatic32, LoadShort, Store16),
            BasicType::Int | BasicType::Float => (Get32, Put32, GetStatic32, PutStatic32, Load32, Store32),
            BasicType::Long | BasicType::Double => (Get64, Put64, GetStatic64, PutStatic64, Load64, Store64),
            BasicType::Reference => {
                (Get32, PutReference, GetStatic32, PutStaticReference, Load32, StoreReference)
            }
        };
        Accesses { get, put, get_static, put_static, load, store }
    }

    pub(super) fn negation(kind: Kind) -> Op {
        match kind {
            Kind::Long => Op::LongNegate,
            Kind::Float => Op::FloatNegate,
            Kind::Double => Op::DoubleNegate,
            _ => Op::IntNegate,
        }
    }

    pub(super) fn conversion(from: Kind, to: BasicType) -> Op {
        match (from, to) {
            (Kind::Int, BasicType::Byte) => Op::IntToByte,
            (Kind::Int, BasicType::Char) => Op::IntToChar,
            (Kind::Int, BasicType::Short) => Op::IntToShort,
            (Kind::Int, BasicType::Long) => Op::IntToLong,
            (Kind::Int, BasicType::Float) => Op::IntToFloat,
            (Kind::Int, BasicType::Double) => Op::IntToDouble,
            (Kind::Long, BasicType::Int) => Op::Move32,
            (Kind::Long, BasicType::Float) => Op::LongToFloat,
            (Kind::Long, BasicType::Double) => Op::LongToDouble,
            (Kind::Float, BasicType::Int) => Op::FloatToInt,
            (Kind::Float, BasicType::Long) => Op::FloatToLong,
            (Kind::Float, BasicType::Double) => Op::FloatToDouble,
            (Kind::Double, BasicType::Int) => Op::DoubleToInt,
            (Kind::Double, BasicType::Long) => Op::DoubleToLong,
            (Kind::Double, BasicType::Float) => Op::DoubleToFloat,
            _ => unreachable!("no bytecode converts a {from} to {to:?}"),
        }
    }

    pub(super) fn comparison(kind: Kind, nan: i8) -> Op {
        match (kind, nan < 0) {
            (Kind::Float, true) => Op::FloatCompareLess,
            (Kind::Float, false) => Op::FloatCompareGreater,
            (Kind::Double, true) => Op::DoubleCompareLess,
            (Kind::Double, false) => Op::DoubleCompareGreater,
            _ => Op::LongCompare,
        }
    }
}
