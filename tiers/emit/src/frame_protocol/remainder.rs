//! The remainder of two doubles, which Wasm lacks.
//!
//! It is exact, and a multiple of the divisor's last place. So it can be worked out in integers that count such places:
//! the dividend less the quotient times the divisor. Both terms may overflow, but their difference is small, so
//! it is right all the same. One division gives a quotient that is at most one too large.

use siphon_classfile::{BasicType, Kind};
use siphon_jit::Helper;
use wasm_encoder::Instruction::*;
use wasm_encoder::{BlockType, ValType};

use super::{FrameProtocol, slot_type};
use crate::{Assembler, Local, Operand};

const FRACTION_BITS: i64 = 52;
const HIDDEN_BIT: i64 = 1 << FRACTION_BITS;
/// The exponents may differ by this much, so that the quotient's error stays far below a half.
const MAX_SHIFT: i64 = 48;
/// The exponent of infinity and NaN.
const NOT_FINITE: i64 = 0x7ff;

impl FrameProtocol {
    /// Gives `frem` or `drem`, which Wasm lacks. For a helper, the operands pass through the stack above the frame.
    pub fn remainder(&mut self, asm: &mut Assembler, kind: Kind, left: Operand, right: Operand) {
        self.reach = self.reach.max(self.size + 16);
        let [dividend, divisor] = [left, right].map(|operand| {
            let double = asm.local(ValType::F64);
            asm.push(operand).convert(kind, BasicType::Double).set(double);
            double
        });
        asm.double_remainder(dividend, divisor, |asm| {
            asm.push(Assembler::FRAME).push(dividend).store(BasicType::Double, self.size);
            asm.push(Assembler::FRAME).push(divisor).store(BasicType::Double, self.size + 8);
            self.top(asm).call_helper(Helper::Remainder, 1).op(F64ReinterpretI64);
        });
        asm.convert(Kind::Double, slot_type(kind));
    }
}

impl Assembler {
    /// Gives the remainder. `rare` must give it if the quotient is huge, or the divisor is tiny, huge or no number.
    fn double_remainder(&mut self, dividend: Local, divisor: Local, rare: impl FnOnce(&mut Self)) {
        let [exponent, shift, places, rest] = [ValType::I64; 4].map(|value_type| self.local(value_type));
        let gives_double = BlockType::Result(ValType::F64);
        self.push(dividend).op(F64Abs).push(divisor).op(F64Abs).op(F64Lt);
        self.op(If(gives_double)).push(dividend).op(Else);

        // A last place must be a normal double, and a dividend within the shift must be finite.
        let lowest = FRACTION_BITS + 1;
        self.exponent_of(divisor).tee(exponent).op(I64Const(lowest)).op(I64Sub);
        self.op(I64Const(NOT_FINITE - MAX_SHIFT - lowest)).op(I64LtU);
        self.exponent_of(dividend).push(exponent).op(I64Sub).tee(shift);
        self.op(I64Const(MAX_SHIFT)).op(I64LeU).op(I32And).op(If(gives_double));

        self.significand_of(dividend).push(shift).op(I64Shl);
        // The sum has no bit for fractions, so its lowest bits are the nearest integer.
        self.push(dividend)
            .push(divisor)
            .op(F64Div)
            .op(F64Abs)
            .op(F64Const((HIDDEN_BIT as f64).into()))
            .op(F64Add);
        self.op(I64ReinterpretF64).op(I64Const(HIDDEN_BIT - 1)).op(I64And);
        self.significand_of(divisor).tee(places).op(I64Mul).op(I64Sub).tee(rest);
        self.push(rest).op(I64Const(63)).op(I64ShrS).push(places).op(I64And).op(I64Add).op(F64ConvertI64S);

        self.push(exponent).op(I64Const(FRACTION_BITS)).op(I64Sub).op(I64Const(FRACTION_BITS)).op(I64Shl);
        self.op(F64ReinterpretI64).op(F64Mul).push(dividend).op(F64Copysign);
        rare(self.op(Else));
        self.op(End).op(End);
    }

    fn exponent_of(&mut self, double: Local) -> &mut Self {
        self.push(double).op(I64ReinterpretF64).op(I64Const(FRACTION_BITS)).op(I64ShrU);
        self.op(I64Const(NOT_FINITE)).op(I64And)
    }

    fn significand_of(&mut self, double: Local) -> &mut Self {
        self.push(double).op(I64ReinterpretF64).op(I64Const(HIDDEN_BIT - 1)).op(I64And);
        self.op(I64Const(HIDDEN_BIT)).op(I64Or)
    }
}
