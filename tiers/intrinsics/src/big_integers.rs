//! The multiply loops of `BigInteger`, whose digits are ints, the most significant first.
//!
//! The library checks the lengths before it calls these methods. Wasm has no product wider than 64 bits, so the
//! digits stay as they are, and the gain is in the checks and the indexing. Large factors are left to a kernel.

use siphon_classfile::BasicType::Int;
use siphon_emit::{Assembler, Local, Operand};
use wasm_encoder::Instruction::*;
use wasm_encoder::ValType;

use crate::Call;
use crate::vectors::{UNALIGNED, Vectors};

/// More products of digits than this need the library's polls.
const MAX_PRODUCTS: i64 = 1 << 26;
/// If both factors have this many digits, the kernel makes up for its call.
const MIN_KERNEL_DIGITS: i32 = 16;

/// Adds `factor` times the digits from `start` to `end` to those that end at `sum_end`. Gives the carry's local.
fn accumulate(asm: &mut Assembler, [start, end]: [Operand; 2], sum_end: Operand, factor: Operand) -> Local {
    let [digit, sum] = [ValType::I32; 2].map(|value_type| asm.local(value_type));
    let [wide, carry] = [ValType::I64; 2].map(|value_type| asm.local(value_type));
    // Multiplying is some eight times slower than copying.
    let work = asm.push(end).push(start).op(I32Sub).int(3).op(I32Shl).hold();
    asm.charge_for_bytes(work).push(factor).op(I64ExtendI32U).set(wide).op(I64Const(0)).set(carry);
    asm.push(end).set(digit).push(sum_end).set(sum);
    for group in [4, 1] {
        let add_group = |asm: &mut Assembler| {
            asm.advance(digit, -4 * group).advance(sum, -4 * group);
            for index in (0..group as u64).rev() {
                let at = wasm_encoder::MemArg { offset: 4 * index, ..UNALIGNED };
                asm.push(sum).push(digit).op(I64Load32U(at)).push(wide).op(I64Mul);
                asm.push(sum)
                    .op(I64Load32U(at))
                    .op(I64Add)
                    .push(carry)
                    .op(I64Add)
                    .tee(carry)
                    .op(I64Store32(at));
                asm.push(carry).op(I64Const(32)).op(I64ShrU).set(carry);
            }
        };
        let limit = asm.add(start, Operand::int(4 * group)).hold();
        asm.repeat_while(|asm| asm.push(digit).push(limit).op(I32GeU), add_group);
    }
    carry
}

fn digits(asm: &mut Assembler, array: Operand, count: Operand) -> [Operand; 2] {
    [Operand::int(0), count].map(|index| asm.element_address(Int, array, index))
}

/// `implMulAdd(sum, digits, offset, count, factor)`, whose offset is from the end of the sum. A modular power
/// ends with it, and one of more than 16,384 bits spends its time here.
pub fn multiply_and_add<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    asm.is_outside(x[0], false, x[2], x[3]).is_outside(x[1], false, Operand::int(0), x[3]);
    let end = asm.op(I32Or).escape_if(x.otherwise()).array_length(x[0]).push(x[2]).op(I32Sub).hold();
    let digits = digits(asm, x[1], x[3]);
    let sum_end = asm.element_address(Int, x[0], end);
    let carry = accumulate(asm, digits, sum_end, x[4]);
    asm.push(carry).op(I32WrapI64)
}

/// `implMultiplyToLen(left, left_count, right, right_count, product)`: long multiplication.
pub fn multiply<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    let [left, left_count, right, right_count, product] = [x[0], x[1], x[2], x[3], x[4]];
    let zero = Operand::int(0);
    asm.is_outside(left, false, zero, left_count).is_outside(right, false, zero, right_count).op(I32Or);
    asm.is_outside(product, false, left_count, right_count).op(I32Or).push(left_count).op(I32Eqz).op(I32Or);
    asm.push(left_count).op(I64ExtendI32U).push(right_count).op(I64ExtendI32U).op(I64Mul);
    asm.op(I64Const(MAX_PRODUCTS)).op(I64GtU).op(I32Or);
    asm.minimum(left_count, right_count).int(MIN_KERNEL_DIGITS).op(I32GeS).op(I32Or).escape_if(x.otherwise());

    let right = digits(asm, right, right_count);
    let size = asm.size_of(Int, right_count);
    let lowest = asm.element_address(Int, product, left_count);
    asm.write(lowest, size, |asm, _| asm.op(V128Const(0)));
    let index = asm.local(ValType::I32);
    let add_row = |asm: &mut Assembler| {
        let sum = asm.element_address(Int, product, index.into());
        let sum_end = asm.add(sum, size).hold();
        let factor = asm.advance(index, -1).load_element(Int, left, index.into()).hold();
        let carry = accumulate(asm, right, sum_end, factor);
        asm.add(sum, Operand::int(-4)).push(carry).op(I64Store32(UNALIGNED));
    };
    asm.push(left_count).set(index).repeat_while(|asm| asm.push(index), add_row);
    asm.push(product)
}
