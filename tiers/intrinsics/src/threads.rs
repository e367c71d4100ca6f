//! The code of the rows that change what the globals say of the running thread.

use siphon_classfile::BasicType;
use siphon_emit::{Assembler, Operand};
use siphon_layout::{Address, CARD_SHIFT, CARDS, global};
use wasm_encoder::Instruction::*;

use crate::Call;

/// With the write barrier.
pub fn store_root(asm: &mut Assembler, root: Address, object: Operand) -> &mut Assembler {
    asm.store_global(root, object).int(0).int(1).store(BasicType::Byte, CARDS + (root >> CARD_SHIFT))
}

pub fn pin<'a>(asm: &'a mut Assembler, _: &Call) -> &'a mut Assembler {
    add_pins(asm, 1)
}

pub fn unpin<'a>(asm: &'a mut Assembler, call: &Call) -> &'a mut Assembler {
    asm.load_global(global::PINS).op(I32Eqz).escape_if(call.otherwise());
    add_pins(asm, -1)
}

fn add_pins(asm: &mut Assembler, count: i32) -> &mut Assembler {
    asm.int(0).load_global(global::PINS).int(count).op(I32Add).store_word(global::PINS)
}
