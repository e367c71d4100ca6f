//! The inner loops of `String`. Its text is an array of bytes, which holds either Latin-1 or UTF-16.

use siphon_classfile::BasicType::{self, Byte, Char};
use siphon_emit::{Assembler, Likelihood, Operand};
use siphon_layout::array::ELEMENTS;
use wasm_encoder::Instruction::*;
use wasm_encoder::ValType;

use crate::Call;
use crate::vectors::{UNALIGNED, Vectors, WIDTH};

/// A search for a text compares this many units at most for each place. Longer ones need the library's polls.
const MAX_PATTERN_LENGTH: i32 = 256;

fn text(asm: &mut Assembler, array: Operand) -> Operand {
    asm.push(array).word(ELEMENTS).op(I32Add).hold()
}

/// `StringLatin1.equals`, which serves both encodings.
pub fn equals<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    let size = asm.array_length(x[0]).hold();
    let result = asm.local(ValType::I32);
    let done = asm.label();
    asm.int(0).set(result).push(size).array_length(x[1]).op(I32Ne).branch(done, Likelihood::Unknown);
    let left = text(asm, x[0]);
    let right = text(asm, x[1]);
    let offset = asm.mismatch(left, right, size);
    asm.push(offset).push(size).op(I32Eq).set(result).continue_in(done).push(result)
}

/// `compareTo`, for two texts in the same encoding.
pub fn compare<'a>(asm: &'a mut Assembler, x: &Call, unit: BasicType) -> &'a mut Assembler {
    let sizes = [x[0], x[1]].map(|array| asm.array_length(array).hold());
    let size = asm.minimum(sizes[0], sizes[1]).hold();
    let texts = [x[0], x[1]].map(|array| text(asm, array));
    let offset = asm.mismatch(texts[0], texts[1], size);
    for text in texts {
        asm.push(offset).int(-(unit.size() as i32)).op(I32And).push(text).op(I32Add);
        asm.op(if unit == Char { I32Load16U(UNALIGNED) } else { I32Load8U(UNALIGNED) });
    }
    asm.op(I32Sub).push_all(&sizes).op(I32Sub).word(unit.size().ilog2()).op(I32ShrS);
    asm.push(offset).push(size).op(I32Ne).op(Select)
}

/// `indexOfChar(value, char, from, to)`. The char fits the encoding, or is negative, which UTF-16 never matches.
pub fn index_of_char<'a>(asm: &'a mut Assembler, x: &Call, unit: BasicType) -> &'a mut Assembler {
    let from = asm.minimum(x[2], x[3]).hold();
    let count = asm.push(x[3]).push(from).op(I32Sub).hold();
    asm.is_outside(x[0], unit == Char, from, count).escape_if(x.otherwise());
    let (splat, equal) = if unit == Char { (I16x8Splat, I16x8Eq) } else { (I8x16Splat, I8x16Eq) };
    let wanted = asm.push(x[1]).op(splat).hold_vector();
    let start = asm.element_address(unit, x[0], from);
    let size = asm.size_of(unit, count);
    let offset = asm.search(size, |asm, offset| asm.vector_at(start, offset).push(wanted).op(equal));
    asm.push(offset).word(unit.size().ilog2()).op(I32ShrU).push(from).op(I32Add).int(-1);
    asm.push(offset).push(size).op(I32Ne);
    if unit == Char {
        asm.push(x[1]).int(0xffff).op(I32LeU).op(I32And);
    }
    asm.op(Select)
}

/// The offset of the first byte that differs in `size` bytes of `left`, or else `size`. If the units differ, `right`
/// has the narrower.
fn mismatch(
    asm: &mut Assembler,
    [left, right]: [Operand; 2],
    size: Operand,
    units: [BasicType; 2],
) -> Operand {
    if units[0] == units[1] {
        return asm.mismatch(left, right, size);
    }
    asm.search(size, |asm, offset| widened(asm.vector_at(left, offset), right, offset).op(I16x8Ne))
}

/// Gives the vector that would be at an offset if the bytes at the address were chars.
fn widened(asm: &mut Assembler, address: Operand, offset: Operand) -> &mut Assembler {
    asm.push(offset).int(1).op(I32ShrU).push(address).op(I32Add).op(V128Load8x8U(UNALIGNED))
}

/// `StringLatin1.compareToUTF16Values(bytes, chars, byte_count, char_count)`
pub fn compare_mixed<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    let count = asm.minimum(x[2], x[3]).hold();
    asm.is_outside(x[0], false, Operand::int(0), count).is_outside(x[1], true, Operand::int(0), count);
    asm.op(I32Or).escape_if(x.otherwise());
    let [bytes, chars] = [x[0], x[1]].map(|array| text(asm, array));
    let size = asm.size_of(Char, count);
    let offset = mismatch(asm, [chars, bytes], size, [Char, Byte]);
    asm.push(offset).int(1).op(I32ShrU).push(bytes).op(I32Add).op(I32Load8U(UNALIGNED));
    asm.add(chars, offset).op(I32Load16U(UNALIGNED)).op(I32Sub);
    asm.push(x[2]).push(x[3]).op(I32Sub).push(offset).push(size).op(I32Ne).op(Select)
}

/// `indexOf(value, count, pattern, pattern_count, from)`, with the units of the value and of the pattern. It compares
/// the pattern only where its first and last units match.
pub fn index_of_text<'a>(asm: &'a mut Assembler, x: &Call, units: [BasicType; 2]) -> &'a mut Assembler {
    let [value, count, pattern, pattern_count, from] = [x[0], x[1], x[2], x[3], x[4]];
    let [unit, pattern_unit] = units;
    let zero = Operand::int(0);
    let last = asm.push(pattern_count).int(1).op(I32Sub).hold();
    asm.is_outside(value, unit == Char, zero, count);
    asm.is_outside(pattern, pattern_unit == Char, zero, pattern_count).op(I32Or);
    asm.push(last).int(MAX_PATTERN_LENGTH).op(I32GeU).op(I32Or).push(from).int(0).op(I32LtS).op(I32Or);
    asm.escape_if(x.otherwise());
    let (splat, equal) = if unit == Char { (I16x8Splat, I16x8Eq) } else { (I8x16Splat, I8x16Eq) };
    let [head, tail] = [zero, last].map(|index| {
        let address = asm.element_address(pattern_unit, pattern, index);
        asm.push(address).op(if pattern_unit == Char { I32Load16U(UNALIGNED) } else { I32Load8U(UNALIGNED) });
        asm.op(splat.clone()).hold_vector()
    });
    let pattern = text(asm, pattern);
    let pattern_size = asm.size_of(unit, pattern_count);
    let tail_offset = asm.size_of(unit, last);
    let end = asm.push(count).push(last).op(I32Sub).hold();
    let index = asm.local(ValType::I32);
    let done = asm.label();
    let missing = asm.aside(|asm| asm.int(-1).set(index).jump(done));

    let again = asm.push(from).set(index).loop_header();
    asm.push(index).push(end).op(I32GeS).branch(missing, Likelihood::Unknown);
    let heads = asm.element_address(unit, value, index.into());
    let places = asm.push(end).push(index).op(I32Sub).hold();
    let size = asm.size_of(unit, places);
    let tails = asm.add(heads, tail_offset).hold();
    let skipped = asm.search(size, |asm, offset| {
        asm.vector_at(heads, offset).push(head).op(equal.clone());
        asm.vector_at(tails, offset).push(tail).op(equal).op(V128And)
    });
    asm.push(skipped).word(unit.size().ilog2()).op(I32ShrU).push(index).op(I32Add).tee(index);
    asm.push(end).op(I32Eq).branch(missing, Likelihood::Unknown);
    let candidate = asm.add(heads, skipped).hold();
    let matched = mismatch(asm, [candidate, pattern], pattern_size, units);
    asm.push(matched).push(pattern_size).op(I32Eq).branch(done, Likelihood::Unknown);
    asm.advance(index, 1).jump(again);
    asm.switch_to(done).push(index)
}

/// `StringUTF16.getChars(value, from, end, destination, to)`
pub fn get_chars<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    let count = asm.push(x[2]).push(x[1]).op(I32Sub).hold();
    asm.is_outside(x[0], true, x[1], count).is_outside(x[3], false, x[4], count);
    asm.op(I32Or).escape_if(x.otherwise());
    let source = asm.element_address(Char, x[0], x[1]);
    let destination = asm.element_address(Char, x[3], x[4]);
    let size = asm.size_of(Char, count);
    asm.write(destination, size, |asm, offset| asm.vector_at(source, offset));
    asm
}

/// `StringCoding.countPositives(bytes, from, count)`
pub fn count_positives<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    asm.is_outside(x[0], false, x[1], x[2]).escape_if(x.otherwise());
    let start = asm.element_address(Byte, x[0], x[1]);
    let count = asm.search(x[2], |asm, offset| asm.vector_at(start, offset));
    asm.push(count)
}

/// Checks the arguments `(source, from, destination, to, count)`, and gives the two addresses.
fn ranges(asm: &mut Assembler, x: &Call, units: [BasicType; 2]) -> [Operand; 2] {
    let ends = [(0, units[0]), (2, units[1])];
    for (at, unit) in ends {
        asm.is_outside(x[at], unit != x.element(at), x[at + 1], x[4]);
    }
    asm.op(I32Or).escape_if(x.otherwise());
    ends.map(|(at, unit)| asm.element_address(unit, x[at], x[at + 1]))
}

/// `StringLatin1.inflate`: bytes become chars.
pub fn inflate<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    let [source, destination] = ranges(asm, x, [Byte, Char]);
    let size = asm.size_of(Char, x[4]);
    asm.write(destination, size, |asm, offset| widened(asm, source, offset));
    asm
}

/// `StringUTF16.compress` and its kin: chars become bytes, until one is above `max`. Gives how many did.
pub fn compress<'a>(asm: &'a mut Assembler, x: &Call, max: i32) -> &'a mut Assembler {
    let [source, destination] = ranges(asm, x, [Char, Byte]);
    let size = asm.size_of(Char, x[4]);
    let max = asm.int(max).op(I16x8Splat).hold_vector();
    let fitting = asm.search(size, |asm, offset| asm.vector_at(source, offset).push(max).op(I16x8GtU));
    let count = asm.push(fitting).int(1).op(I32ShrU).hold();
    asm.write(destination, count, |asm, offset| {
        let chars = asm.add(offset, offset).push(source).op(I32Add).hold();
        asm.vector_at(chars, Operand::int(0)).vector_at(chars, Operand::int(WIDTH)).op(I8x16NarrowI16x8U)
    });
    asm.push(count)
}
