//! Java's arithmetic (JVMS 2.8, 6.5) in Wasm's.
//!
//! Most of it is the same. But Wasm traps on `MIN / -1` and on converting a float that is out of range, where
//! Java wraps and saturates, and it has no three-way comparison.

use siphon_classfile::{BasicType, Condition, Kind, Operator};
use wasm_encoder::BlockType;
use wasm_encoder::Instruction::{self, *};

use crate::{Assembler, Operand};

/// Picks the instruction for an int or a reference, a long, a float or a double.
fn by_kind(kind: Kind, [int, long, float, double]: [Instruction<'static>; 4]) -> Instruction<'static> {
    match kind {
        Kind::Int | Kind::Reference => int,
        Kind::Long => long,
        Kind::Float => float,
        Kind::Double => double,
    }
}

impl Assembler {
    /// An integer divisor must not be zero. For the remainder of floats, see
    /// [`FrameProtocol::remainder`](crate::FrameProtocol::remainder).
    pub fn binary(&mut self, kind: Kind, operator: Operator, left: Operand, right: Operand) -> &mut Self {
        let integer = |int, long| if kind == Kind::Long { long } else { int };
        let instruction = match operator {
            Operator::Add => by_kind(kind, [I32Add, I64Add, F32Add, F64Add]),
            Operator::Subtract => by_kind(kind, [I32Sub, I64Sub, F32Sub, F64Sub]),
            Operator::Multiply => by_kind(kind, [I32Mul, I64Mul, F32Mul, F64Mul]),
            Operator::Divide => by_kind(kind, [I32DivS, I64DivS, F32Div, F64Div]),
            Operator::Remainder => integer(I32RemS, I64RemS),
            Operator::ShiftLeft => integer(I32Shl, I64Shl),
            Operator::ShiftRight => integer(I32ShrS, I64ShrS),
            Operator::ShiftRightUnsigned => integer(I32ShrU, I64ShrU),
            Operator::And => integer(I32And, I64And),
            Operator::Or => integer(I32Or, I64Or),
            Operator::Xor => integer(I32Xor, I64Xor),
        };
        let may_be_minus_one = !matches!(right, Operand::Constant(_, divisor) if divisor != -1);
        if matches!(instruction, I32DivS | I64DivS) && may_be_minus_one {
            let result = BlockType::Result(siphon_jit::Signature::value_type(kind));
            self.test(kind, Condition::Equal, right, Operand::Constant(kind, -1)).op(If(result));
            return self.negate(kind, left).op(Else).push(left).push(right).op(instruction).op(End);
        }
        self.push(left).push(right);
        if operator.is_shift() && kind == Kind::Long {
            self.op(I64ExtendI32U);
        }
        self.op(instruction)
    }

    /// Gives `-value`. The least int or long stays as it is, as in Java.
    pub fn negate(&mut self, kind: Kind, value: Operand) -> &mut Self {
        match kind {
            Kind::Float => self.push(value).op(F32Neg),
            Kind::Double => self.push(value).op(F64Neg),
            _ => self.binary(kind, Operator::Subtract, Operand::Constant(kind, 0), value),
        }
    }

    /// Takes a value, and gives it as another type. An int becomes a boolean by its lowest bit.
    pub fn convert(&mut self, from: Kind, to: BasicType) -> &mut Self {
        let instruction = match to {
            _ if to.kind() == from && to.size() >= 4 => return self,
            BasicType::Boolean => return self.int(1).op(I32And),
            BasicType::Char => return self.int(0xffff).op(I32And),
            BasicType::Byte => I32Extend8S,
            BasicType::Short => I32Extend16S,
            BasicType::Int | BasicType::Reference => {
                by_kind(from, [Nop, I32WrapI64, I32TruncSatF32S, I32TruncSatF64S])
            }
            BasicType::Long => by_kind(from, [I64ExtendI32S, Nop, I64TruncSatF32S, I64TruncSatF64S]),
            BasicType::Float => by_kind(from, [F32ConvertI32S, F32ConvertI64S, Nop, F32DemoteF64]),
            BasicType::Double => by_kind(from, [F64ConvertI32S, F64ConvertI64S, F64PromoteF32, Nop]),
        };
        self.op(instruction)
    }

    /// Gives 1 or 0. If an operand is not a number, only `NotEqual` holds.
    pub fn test(&mut self, kind: Kind, condition: Condition, left: Operand, right: Operand) -> &mut Self {
        let instructions = match condition {
            Condition::Equal => [I32Eq, I64Eq, F32Eq, F64Eq],
            Condition::NotEqual => [I32Ne, I64Ne, F32Ne, F64Ne],
            Condition::Less => [I32LtS, I64LtS, F32Lt, F64Lt],
            Condition::GreaterOrEqual => [I32GeS, I64GeS, F32Ge, F64Ge],
            Condition::Greater => [I32GtS, I64GtS, F32Gt, F64Gt],
            Condition::LessOrEqual => [I32LeS, I64LeS, F32Le, F64Le],
        };
        self.push(left).push(right).op(by_kind(kind, instructions))
    }

    /// Gives -1, 0 or 1, and `nan` if an operand is not a number.
    pub fn compare(&mut self, kind: Kind, nan: i8, left: Operand, right: Operand) -> &mut Self {
        self.test_comparison(kind, nan, Condition::Greater, left, right);
        self.test_comparison(kind, nan, Condition::Less, left, right).op(I32Sub)
    }

    /// Gives whether a condition holds between the result of [`compare`](Self::compare) and zero.
    pub fn test_comparison(
        &mut self,
        kind: Kind,
        nan: i8,
        condition: Condition,
        left: Operand,
        right: Operand,
    ) -> &mut Self {
        let holds_for_nan = match condition {
            Condition::Less | Condition::LessOrEqual => nan < 0,
            Condition::Greater | Condition::GreaterOrEqual => nan > 0,
            Condition::Equal | Condition::NotEqual => false,
        };
        if holds_for_nan && kind != Kind::Long {
            self.test(kind, condition.negated(), left, right).op(I32Eqz)
        } else {
            self.test(kind, condition, left, right)
        }
    }
}
