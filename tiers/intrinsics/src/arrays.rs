//! Copying, filling, comparing and hashing arrays.
//!
//! These loops have no poll. Each passes over an array once, and counts ticks down by its length.

use siphon_classfile::BasicType;
use siphon_emit::{Assembler, Likelihood, Local, Operand};
use siphon_jit::Helper;
use siphon_layout::{CARD_SHIFT, CARDS, array, class};
use wasm_encoder::Instruction::*;
use wasm_encoder::{MemArg, ValType};

use crate::Call;
use crate::unsafe_access::{check_linear, may_be_off_heap};
use crate::vectors::{UNALIGNED, Vectors, WIDTH};

/// `System.arraycopy`. It escapes only if the native throws, so that no common case costs a site its fast path.
pub fn copy<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    let [source, from, destination, to, count] = [x[0], x[1], x[2], x[3], x[4]];
    let record = asm.class_of(source).hold();
    let checked = asm.label();
    let done = asm.label();
    let element_size = asm.push(record).load_word(class::ELEMENT_SIZE).hold();
    asm.push(element_size).op(I32Eqz).is_outside(source, false, from, count).op(I32Or);
    asm.is_outside(destination, false, to, count).op(I32Or).escape_if(x.otherwise());
    let [start, target] = [(source, from), (destination, to)].map(|(array, index)| {
        asm.push(index)
            .push(element_size)
            .op(I32Mul)
            .push(array)
            .op(I32Add)
            .word(array::ELEMENTS)
            .op(I32Add)
            .hold()
    });
    let unlike = asm.aside(|asm| {
        asm.push(record)
            .class_of(destination)
            .push(start)
            .push(count)
            .call_helper(Helper::CanCopyElements, 4);
        asm.op(I32WrapI64).branch(checked, Likelihood::Likely).jump(x.otherwise());
    });
    asm.push(record).class_of(destination).op(I32Ne).escape_if(unlike).continue_in(checked);

    let size = asm.push(count).push(element_size).op(I32Mul).hold();
    move_bytes(asm, start, target, size);
    asm.push(record).load_word(class::COMPONENT).op(I32Eqz).branch(done, Likelihood::Unknown);
    mark_cards(asm, target, size).continue_in(done)
}

/// The second half of `clone`: fills a new array of the same class and length.
pub fn copy_all_elements(asm: &mut Assembler, source: Operand, copy: Operand, element: BasicType) {
    let length = asm.array_length(source).hold();
    let size = asm.size_of(element, length);
    let [start, target] = [source, copy].map(|array| asm.element_address(element, array, Operand::int(0)));
    move_bytes(asm, start, target, size);
    // A large array is born old.
    if element == BasicType::Reference {
        mark_cards(asm, target, size);
    }
}

/// `memory.copy` is a call into the engine, so short ranges go through registers. They may overlap, so all loads
/// come before the first store.
pub fn move_bytes(asm: &mut Assembler, source: Operand, destination: Operand, size: Operand) {
    let done = asm.label();
    let long = asm.aside(|asm| {
        asm.charge_for_bytes(size);
        asm.push_all(&[destination, source, size]).op(MemoryCopy { src_mem: 0, dst_mem: 0 }).jump(done);
    });
    let medium = asm.aside(|asm| {
        asm.push(size).int(4 * WIDTH).op(I32GtU).branch(long, Likelihood::Unknown);
        let fourth = asm.push(size).int(WIDTH).op(I32Sub).hold();
        let second = asm.minimum(fourth, Operand::int(WIDTH)).hold();
        let third = asm.push(fourth).push(second).op(I32Sub).hold();
        for offset in [Operand::int(0), second, third, fourth] {
            asm.add(destination, offset).vector_at(source, offset);
        }
        (0..4).fold(asm, |asm, _| asm.op(V128Store(UNALIGNED))).jump(done);
    });
    asm.push(size).int(WIDTH).op(I32GtU).branch(medium, Likelihood::Unknown);
    asm.push(source).op(V128Load(UNALIGNED)).store_first(destination, size);
    asm.continue_in(done);
}

/// The write barrier for a range.
fn mark_cards(asm: &mut Assembler, start: Operand, size: Operand) -> &mut Assembler {
    let card = asm.local(ValType::I32);
    let last = asm.add(start, size).word(CARD_SHIFT).op(I32ShrU).hold();
    let again = asm.push(start).word(CARD_SHIFT).op(I32ShrU).set(card).loop_header();
    asm.push(card).int(1).store(BasicType::Byte, CARDS).advance(card, 1);
    asm.push(card).push(last).op(I32LeU).branch(again, Likelihood::Unknown)
}

/// `Arrays.fill`, of a whole array or of a range.
pub fn fill<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    let element = x.element(0);
    let array = x[0];
    let value = x[x.len() - 1];
    asm.push(array).op(I32Eqz).escape_if(x.otherwise());
    let (from, count) = if let [_, from, to, _] = **x {
        let count = asm.push(to).push(from).op(I32Sub).hold();
        asm.is_outside(array, false, from, count).escape_if(x.otherwise());
        (from, count)
    } else {
        (Operand::int(0), asm.array_length(array).hold())
    };
    if element == BasicType::Reference {
        asm.check_array_store(array, value, x.vm.class(x.vm.class_for(element)).record, x.otherwise());
    }
    let splat = match element {
        BasicType::Boolean | BasicType::Byte => I8x16Splat,
        BasicType::Char | BasicType::Short => I16x8Splat,
        BasicType::Int | BasicType::Reference => I32x4Splat,
        BasicType::Long => I64x2Splat,
        BasicType::Float => F32x4Splat,
        BasicType::Double => F64x2Splat,
    };
    asm.push(value);
    if element == BasicType::Boolean {
        asm.convert(element.kind(), element);
    }
    let pattern = asm.op(splat).hold_vector();
    let start = asm.element_address(element, array, from);
    let size = asm.size_of(element, count);
    asm.write(start, size, |asm, _| asm.push(pattern));
    if element == BasicType::Reference && value != Operand::NULL { mark_cards(asm, start, size) } else { asm }
}

/// `ArraysSupport.vectorizedMismatch`. If it finds none, it gives the complement of how many elements it has left
/// for its caller to compare. Any number will do, and here it is zero.
pub fn mismatch<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    for address in [x[1], x[3]] {
        if may_be_off_heap(address) {
            check_linear(asm, address, x.otherwise());
        }
    }
    let [left, right] = [0, 2].map(|at| asm.push(x[at]).push(x[at + 1]).op(I32WrapI64).op(I32Add).hold());
    let size = asm.push(x[4]).push(x[5]).op(I32Shl).hold();
    let offset = asm.mismatch(left, right, size);
    asm.push(offset).push(x[5]).op(I32ShrU).int(!0).push(offset).push(size).op(I32Ne).op(Select)
}

/// The loops behind `ArraysSupport.vectorizedHashCode`, which compute `31 * hash + element`. Four elements at a time
/// do not have to wait for each other. A `Boolean` is an unsigned byte.
pub fn hash<'a>(asm: &'a mut Assembler, x: &Call, element: BasicType) -> &'a mut Assembler {
    let [initial, array, from, count] = [x[0], x[1], x[2], x[3]];
    asm.is_outside(array, element.size() > x.element(1).size(), from, count).escape_if(x.otherwise());
    let hash = asm.local(ValType::I32);
    let next = asm.local(ValType::I32);
    let start = asm.element_address(element, array, from);
    let size = asm.size_of(element, count);
    let end = asm.add(start, size).hold();
    asm.charge_for_bytes(size).push(initial).set(hash).push(start).set(next);
    hash_by_vectors(asm, element, hash, next, end);
    for group in [4, 1] {
        let step = (group * element.size()) as i32;
        let add_group = |asm: &mut Assembler| {
            asm.int(0);
            for index in 0..group {
                asm.push(next).load(element, index * element.size());
                if element == BasicType::Boolean {
                    asm.int(0xff).op(I32And);
                }
                asm.int(31_i32.pow(group - 1 - index)).op(I32Mul).op(I32Add);
            }
            asm.push(hash).int(31_i32.pow(group)).op(I32Mul).op(I32Add).set(hash).advance(next, step);
        };
        asm.repeat_while(|asm| asm.push(next).int(step).op(I32Add).push(end).op(I32LeU), add_group);
    }
    asm.push(hash)
}

/// Moves `hash` and `next` past all groups of 16 elements. Each lane hashes every fourth element.
fn hash_by_vectors(asm: &mut Assembler, element: BasicType, hash: Local, next: Local, end: Operand) {
    const LANES: u32 = 4;
    const VECTORS: u32 = 4;
    let step = (VECTORS * LANES * element.size()) as i32;
    let power = |exponent| 31_i32.wrapping_pow(exponent);
    let done = asm.label();
    asm.push(end).push(next).op(I32Sub).int(step).op(I32LtU).branch(done, Likelihood::Unknown);

    let lanes = asm.local(ValType::V128);
    let again = asm.op(V128Const(0)).push(hash).op(I32x4ReplaceLane(3)).set(lanes).loop_header();
    asm.op(V128Const(0));
    for vector in 0..VECTORS {
        let at = MemArg { offset: (vector * LANES * element.size()).into(), ..UNALIGNED };
        match element {
            BasicType::Boolean => asm.push(next).op(V128Load8x8U(at)).op(I32x4ExtendLowI16x8U),
            BasicType::Byte => asm.push(next).op(V128Load8x8S(at)).op(I32x4ExtendLowI16x8S),
            BasicType::Char => asm.push(next).op(V128Load16x4U(at)),
            BasicType::Short => asm.push(next).op(V128Load16x4S(at)),
            _ => asm.push(next).op(V128Load(at)),
        };
        asm.int(power((VECTORS - 1 - vector) * LANES)).op(I32x4Splat).op(I32x4Mul).op(I32x4Add);
    }
    asm.push(lanes).int(power(VECTORS * LANES)).op(I32x4Splat).op(I32x4Mul).op(I32x4Add).set(lanes);
    asm.advance(next, step).push(end).push(next).op(I32Sub).int(step).op(I32GeU);
    asm.branch(again, Likelihood::Unknown).int(0);
    for lane in 0..LANES {
        asm.push(lanes).op(I32x4ExtractLane(lane as u8)).int(power(LANES - 1 - lane)).op(I32Mul).op(I32Add);
    }
    asm.set(hash).continue_in(done);
}

/// `Array.getLength`
pub fn length<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    asm.class_of(x[0]).load_word(class::ELEMENT_SIZE).op(I32Eqz).escape_if(x.otherwise()).array_length(x[0])
}
