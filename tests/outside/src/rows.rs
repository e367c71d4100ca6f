//! Intrinsics for a program's own methods. They give other results than the methods, so that a test can tell.

use siphon_classfile::InvokeKind;
use siphon_intrinsics::Intrinsic;
use wasm_encoder::Instruction::I32Mul;

// ANCHOR: rows
pub static ROWS: &[Intrinsic] = &[
    Intrinsic::new("Replaced", "combine(II)I", InvokeKind::Static).code(|asm, x| asm.push_all(x).op(I32Mul)),
    // The method is static, so this row does not fit.
    Intrinsic::new("Replaced", "misfit(I)I", InvokeKind::Virtual).code(|asm, _| asm.int(0)),
];
// ANCHOR_END: rows
