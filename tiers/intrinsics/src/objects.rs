//! Questions about objects and classes, which headers and class records answer.

use siphon_emit::{Assembler, Operand};
use siphon_jit::Helper;
use siphon_layout::{class, object};
use wasm_encoder::Instruction::*;
use wasm_encoder::ValType;

use crate::Call;
use crate::vectors::Vectors;

pub fn get_class<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    asm.class_of(x[0]).load_word(class::MIRROR).load_word(0)
}

/// An object's first hash is too common to escape for, so a helper makes it.
pub fn identity_hash<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    let hash = asm.local(ValType::I32);
    let done = asm.label();
    let first = asm
        .aside(|asm| asm.push(x[0]).call_helper(Helper::IdentityHash, 1).op(I32WrapI64).set(hash).jump(done));
    asm.push(x[0]).load_word(object::MARK).word(object::HASH_SHIFT).op(I32ShrU).tee(hash);
    asm.op(I32Eqz).escape_if(first).continue_in(done).push(hash)
}

pub fn is_instance<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    let supertype = record_of(asm, x, x[0]).hold();
    asm.class_of(x[1]).is_subtype_of(supertype)
}

pub fn is_assignable_from<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    let supertype = record_of(asm.push(x[1]).op(I32Eqz).escape_if(x.otherwise()), x, x[0]).hold();
    record_of(asm, x, x[1]).is_subtype_of(supertype)
}

fn record_of<'a>(asm: &'a mut Assembler, x: &Call, mirror: Operand) -> &'a mut Assembler {
    asm.push(mirror).load_word(x.vm.mirror_record_offset())
}

pub fn referent<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    asm.push(x[0]).load_word(x.vm.referent_offset())
}

pub fn refers_to<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    referent(asm, x).push(x[1]).op(I32Eq)
}
