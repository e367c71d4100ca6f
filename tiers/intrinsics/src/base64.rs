//! The inner loops of `java.util.Base64`. Each lane of 32 bits has three bytes, or their four *sextets*.
//!
//! The idea is from Muła and Lemire, "Faster Base64 Encoding and Decoding Using AVX2 Instructions", 2018.

use siphon_classfile::BasicType::Byte;
use siphon_emit::{Assembler, Operand};
use wasm_encoder::Instruction::*;
use wasm_encoder::ValType;

use crate::Call;
use crate::vectors::{UNALIGNED, Vectors, WIDTH};

/// The characters for the sextets 62 and 63: in a URL, and otherwise.
const LAST_TWO: [[u8; 2]; 2] = [*b"-_", *b"+/"];
/// The other characters are in ranges. Each has its first character, its length, and its first sextet.
const RANGES: [(u8, u8, u8); 3] = [(b'A', 26, 0), (b'a', 26, 26), (b'0', 10, 52)];
/// How far each sextet moves to the left, from its place among three bytes to a byte of its own.
const SHIFTS: [i32; 4] = [-18, -4, 10, 24];
/// A vector of characters stands for this many bytes.
const DECODED_WIDTH: i32 = 12;

fn bytes(asm: &mut Assembler, bytes: [u8; 16]) -> &mut Assembler {
    asm.op(V128Const(i128::from_le_bytes(bytes)))
}

fn shift_left(asm: &mut Assembler, distance: i32) -> &mut Assembler {
    asm.int(distance.abs()).op(if distance < 0 { I32x4ShrU } else { I32x4Shl })
}

/// Takes a vector, and keeps the sextet in one byte of each lane.
fn keep_sextet(asm: &mut Assembler, place: usize) -> &mut Assembler {
    bytes(asm, std::array::from_fn(|lane| if lane % 4 == place { 0x3f } else { 0 })).op(V128And)
}

/// `encodeBlock(source, from, end, destination, to, is_url)`, for whole groups of three bytes.
pub fn encode<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    let [source, from, end, destination, to, is_url] = [x[1], x[2], x[3], x[4], x[5], x[6]];
    let count = asm.push(end).push(from).op(I32Sub).hold();
    let size = asm.push(count).int(3).op(I32DivU).int(2).op(I32Shl).hold();
    asm.is_outside(source, false, from, count).is_outside(destination, false, to, size).op(I32Or);
    asm.push(count).int(3).op(I32RemU).op(I32Or);
    asm.push(source).push(destination).op(I32Eq).op(I32Or).escape_if(x.otherwise());

    // What to add to a sextet: for a small letter, for each sextet after those, and for a capital.
    for [second_last, last] in LAST_TWO {
        let mut addends = [b'0'.wrapping_sub(52); 16];
        addends[0] = b'a' - 26;
        addends[11..14].copy_from_slice(&[second_last.wrapping_sub(62), last.wrapping_sub(63), b'A']);
        bytes(asm, addends);
    }
    let addends = asm.push(is_url).op(Select).hold_vector();
    let start = asm.element_address(Byte, source, from);
    let target = asm.element_address(Byte, destination, to);
    asm.write(target, size, |asm, offset| {
        let read = asm.push(offset).push(offset).int(2).op(I32ShrU).op(I32Sub).hold();
        let input = asm.vector_at(start, read).hold_vector();
        let lanes = std::array::from_fn(|lane| (lane / 4 * 3 + 2 - lane % 4 % 3) as u8);
        let groups = asm.push_all(&[input, input]).op(I8x16Shuffle(lanes)).hold_vector();
        for (place, distance) in SHIFTS.into_iter().enumerate() {
            keep_sextet(shift_left(asm.push(groups), distance), place);
        }
        let sextets = asm.op(V128Or).op(V128Or).op(V128Or).hold_vector();
        bytes(asm.push(addends).push(sextets), [51; 16]).op(I8x16SubSatU);
        bytes(asm.push(sextets), [26; 16]).op(I8x16LtS);
        bytes(asm, [13; 16]).op(V128And).op(V128Or).op(I8x16Swizzle).push(sextets).op(I8x16Add)
    });
    asm
}

/// `decodeBlock(source, from, end, destination, to, is_url, is_mime)`. It decodes groups of four until one has
/// another character, and gives how many bytes it has written.
pub fn decode<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    let [source, from, end, destination, to, is_url] = [x[1], x[2], x[3], x[4], x[5], x[6]];
    let count = asm.push(end).push(from).op(I32Sub).hold();
    asm.is_outside(source, false, from, count);
    asm.push(source).push(destination).op(I32Eq).op(I32Or).escape_if(x.otherwise());
    let last_two = [0, 1].map(|index| {
        asm.int(LAST_TWO[0][index].into()).int(LAST_TWO[1][index].into()).push(is_url).op(Select);
        asm.op(I8x16Splat).hold_vector()
    });
    let start = asm.element_address(Byte, source, from);
    let valid =
        asm.search(count, |asm, offset| marked_sextets(asm.vector_at(start, offset), last_two).op(V128Not));
    let size = asm.push(valid).int(2).op(I32ShrU).int(3).op(I32Mul).hold();
    asm.is_outside(destination, false, to, size).escape_if(x.otherwise());

    let [input, output] = [ValType::I32; 2].map(|value_type| asm.local(value_type));
    let target = asm.element_address(Byte, destination, to);
    let limit = asm.add(target, size).hold();
    asm.push(start).set(input).push(target).set(output);
    // The spare bytes of a whole vector are overwritten by the next one.
    asm.repeat_while(
        |asm| asm.push(limit).push(output).op(I32Sub).int(WIDTH).op(I32GeS),
        |asm| {
            decode_vector(asm.push(output), input.into(), last_two).op(V128Store(UNALIGNED));
            asm.advance(input, WIDTH).advance(output, DECODED_WIDTH);
        },
    );
    asm.repeat_while(
        |asm| asm.push(output).push(limit).op(I32LtU),
        |asm| {
            let rest = asm.push(limit).push(output).op(I32Sub).hold();
            decode_vector(asm, input.into(), last_two).store_first(output.into(), rest);
            asm.advance(input, WIDTH).advance(output, DECODED_WIDTH);
        },
    );
    asm.push(size)
}

/// Takes characters, and gives their sextets with the highest bit set. Any other character gives zero.
fn marked_sextets(asm: &mut Assembler, last_two: [Operand; 2]) -> &mut Assembler {
    const MARK: u8 = 0x80;
    let characters = asm.hold_vector();
    bytes(asm, [0; 16]);
    for (first, length, sextet) in RANGES {
        // Processors compare bytes with signs, so the range is moved to the lowest of those.
        let moved = bytes(asm.push(characters), [MARK - first; 16]).op(I8x16Add).hold_vector();
        bytes(asm.push(moved), [MARK + length; 16]).op(I8x16LtS);
        bytes(asm.push(moved), [sextet; 16]).op(I8x16Add).op(V128And).op(V128Or);
    }
    for (character, sextet) in last_two.into_iter().zip([62, 63]) {
        bytes(asm.push_all(&[characters, character]).op(I8x16Eq), [MARK + sextet; 16]).op(V128And).op(V128Or);
    }
    asm
}

fn decode_vector(asm: &mut Assembler, address: Operand, last_two: [Operand; 2]) -> &mut Assembler {
    let sextets = marked_sextets(asm.push(address).op(V128Load(UNALIGNED)), last_two).hold_vector();
    for (place, distance) in SHIFTS.into_iter().enumerate() {
        shift_left(keep_sextet(asm.push(sextets), place), -distance);
    }
    let groups = asm.op(V128Or).op(V128Or).op(V128Or).hold_vector();
    let lanes = std::array::from_fn(|byte| ((byte / 3 * 4 + 2 - byte % 3) % 16) as u8);
    asm.push_all(&[groups, groups]).op(I8x16Shuffle(lanes))
}
