//! Adds one byte to a checksum, which is too little work for the call of a native.

use siphon_emit::Assembler;
use wasm_encoder::Instruction::*;

use crate::Call;
use crate::vectors::Vectors;

/// CRC-32's, with the highest power in the lowest bit.
const POLYNOMIAL: u32 = 0xedb8_8320;
const ADLER_MODULUS: i32 = 65521;

/// `CRC32.update(sum, byte)`. The remainder of a byte is the sum of those of its bits, so no table is needed.
pub fn crc32<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    let inverted = asm.push(x[0]).int(!0).op(I32Xor).hold();
    let byte = asm.push(inverted).push(x[1]).op(I32Xor).hold();
    asm.push(inverted).int(8).op(I32ShrU).int(!0).op(I32Xor);
    for bit in 0..8 {
        let remainder = (0..8).fold(1 << bit, |rest: u32, _| (rest >> 1) ^ ((rest & 1) * POLYNOMIAL));
        asm.push(byte).int(31 - bit).op(I32Shl).int(31).op(I32ShrS).word(remainder).op(I32And).op(I32Xor);
    }
    asm
}

/// `Adler32.update(sum, byte)`. The low half adds up the bytes, and the high half adds up the low half.
pub fn adler32<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    asm.push(x[0]).int(0xffff).op(I32And).push(x[1]).int(0xff).op(I32And).op(I32Add);
    let low = asm.int(ADLER_MODULUS).op(I32RemU).hold();
    asm.push(x[0]).int(16).op(I32ShrU).push(low).op(I32Add).int(ADLER_MODULUS).op(I32RemU);
    asm.int(16).op(I32Shl).push(low).op(I32Or)
}
