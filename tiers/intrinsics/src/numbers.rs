//! Arithmetic that takes more than one instruction.

use siphon_classfile::{Condition, Kind, Operator};
use siphon_emit::{Assembler, Operand};
use siphon_jit::{Helper, math};
use wasm_encoder::Instruction::{self, *};
use wasm_encoder::ValType;

use crate::Call;
use crate::vectors::Vectors;

pub fn absolute(asm: &mut Assembler, kind: Kind, value: Operand) -> &mut Assembler {
    asm.negate(kind, value)
        .push(value)
        .test(kind, Condition::Less, value, Operand::Constant(kind, 0))
        .op(Select)
}

/// Gives the first argument if `comparison` holds between the two, and otherwise the second.
pub fn choose<'a>(asm: &'a mut Assembler, x: &Call, comparison: Instruction) -> &'a mut Assembler {
    asm.push_all(x).push_all(x).op(comparison).op(Select)
}

pub fn compare_unsigned<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    asm.push_all(x).op(I32GtU).push_all(x).op(I32LtU).op(I32Sub)
}

pub fn divide<'a>(
    asm: &'a mut Assembler,
    x: &Call,
    is_zero: Instruction,
    division: Instruction,
) -> &'a mut Assembler {
    asm.push(x[1]).op(is_zero).escape_if(x.otherwise()).push_all(x).op(division)
}

/// Wasm has no instruction for it, but Cranelift makes one of exactly this tree.
pub fn reverse_int_bytes(asm: &mut Assembler, value: Operand) -> &mut Assembler {
    asm.push(value).int(24).op(I32Shl).push(value).int(0xff00).op(I32And).int(8).op(I32Shl).op(I32Or);
    asm.push(value).int(8).op(I32ShrU).int(0xff00).op(I32And).push(value).int(24).op(I32ShrU).op(I32Or);
    asm.op(I32Or)
}

/// A browser does not recognize such a tree, and for eight bytes a shuffle is quicker there.
pub fn reverse_long_bytes(asm: &mut Assembler, value: Operand) -> &mut Assembler {
    let vector = asm.push(value).op(I64x2Splat).hold_vector();
    let lanes = std::array::from_fn(|lane| lane as u8 ^ 7);
    asm.push_all(&[vector, vector]).op(I8x16Shuffle(lanes)).op(I64x2ExtractLane(0))
}

/// The upper half of a product of 128 bits, from four products of halves. `shift` says whether there are signs.
pub fn multiply_high<'a>(asm: &'a mut Assembler, x: &Call, shift: Instruction) -> &'a mut Assembler {
    let mask = Operand::Constant(Kind::Long, u32::MAX.into());
    let hold = |asm: &mut Assembler| {
        let local = asm.local(ValType::I64);
        asm.set(local);
        Operand::from(local)
    };
    let low = |asm: &mut Assembler, value| hold(asm.binary(Kind::Long, Operator::And, value, mask));
    let high = |asm: &mut Assembler, value| hold(asm.push(value).op(I64Const(32)).op(shift.clone()));
    let [a, b, c, d] = [high(asm, x[0]), low(asm, x[0]), high(asm, x[1]), low(asm, x[1])];
    asm.push_all(&[b, d]).op(I64Mul).op(I64Const(32)).op(I64ShrU);
    let first = hold(asm.push_all(&[a, d]).op(I64Mul).op(I64Add));
    let carried = low(asm, first);
    let second = hold(asm.push_all(&[carried, b, c]).op(I64Mul).op(I64Add));
    let carries = [high(asm, first), high(asm, second)];
    asm.push_all(&carries).op(I64Add).push_all(&[a, c]).op(I64Mul).op(I64Add)
}

/// Wasm has a fused multiply-add only for vectors.
pub fn fused_multiply_add<'a>(asm: &'a mut Assembler, x: &Call, kind: Kind) -> &'a mut Assembler {
    let [splat, multiply_add, first_lane] = match kind {
        Kind::Float => [F32x4Splat, F32x4RelaxedMadd, F32x4ExtractLane(0)],
        _ => [F64x2Splat, F64x2RelaxedMadd, F64x2ExtractLane(0)],
    };
    for &operand in x.iter() {
        asm.push(operand).op(splat.clone());
    }
    asm.op(multiply_add).op(first_lane)
}

/// `Math.sin` and its kin. A helper costs much less than a native, and the caller's values stay in their locals.
pub fn function<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    let index = math::FUNCTIONS.iter().position(|function| function.0 == x.row.name);
    halves(asm, x[0]).word(index.expect("the VM has the function") as u32);
    asm.call_helper(Helper::MathFunction, 3).op(F64ReinterpretI64)
}

pub fn power<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    if x[1] == Operand::Constant(Kind::Double, 2_f64.to_bits() as i64) {
        return asm.push(x[0]).push(x[0]).op(F64Mul);
    }
    halves(halves(asm, x[0]), x[1]).call_helper(Helper::Power, 4).op(F64ReinterpretI64)
}

/// Helpers take ints.
fn halves(asm: &mut Assembler, double: Operand) -> &mut Assembler {
    asm.push(double).op(I64ReinterpretF64).op(I32WrapI64);
    asm.push(double).op(I64ReinterpretF64).op(I64Const(32)).op(I64ShrU).op(I32WrapI64)
}

/// Leaves the upper half of the int for the caller to clear, or to fill with the sign.
pub fn reverse_two_bytes(asm: &mut Assembler, value: Operand) -> &mut Assembler {
    asm.push(value).int(8).op(I32Shl).push(value).int(8).op(I32ShrU).int(0xff).op(I32And).op(I32Or)
}

/// `Preconditions.checkIndex`
pub fn check_index<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    asm.push(x[0])
        .int(0)
        .op(I32LtS)
        .push_all(&x[..2])
        .op(I32GeS)
        .op(I32Or)
        .escape_if(x.otherwise())
        .push(x[0])
}
