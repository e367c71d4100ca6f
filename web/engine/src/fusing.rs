//! Finds out whether this browser's `relaxed_madd` rounds only once, as `Math.fma` must.
//!
//! Invariant: an engine keeps to its choice for as long as a program runs (WebAssembly 3.0, "Relaxed Operations").

use js_sys::WebAssembly::{Instance, Module};
use js_sys::{Object, Uint8Array};
use wasm_encoder::{BlockType, CodeSection, Function, FunctionSection, StartSection, TypeSection};

/// A browser that lacks the instruction finds the module invalid.
pub fn is_fused() -> bool {
    let module = Module::new(&Uint8Array::from(&trial()[..]));
    module.and_then(|module| Instance::new(&module, &Object::new())).is_ok()
}

/// A module that traps as it starts if `(1 + ε)(1 - ε) - 1` comes out as zero, for doubles or for floats.
fn trial() -> Vec<u8> {
    let mut function = Function::new([]);
    let mut code = function.instructions();
    for operand in [1.0 + f64::EPSILON, 1.0 - f64::EPSILON, -1.0] {
        code.f64_const(operand.into()).f64x2_splat();
    }
    code.f64x2_relaxed_madd().f64x2_extract_lane(0).f64_const(0.0.into()).f64_eq();
    for operand in [1.0 + f32::EPSILON, 1.0 - f32::EPSILON, -1.0] {
        code.f32_const(operand.into()).f32x4_splat();
    }
    code.f32x4_relaxed_madd().f32x4_extract_lane(0).f32_const(0.0.into()).f32_eq();
    code.i32_or().if_(BlockType::Empty).unreachable().end().end();

    let mut types = TypeSection::new();
    types.ty().function([], []);
    let mut module = wasm_encoder::Module::new();
    module.section(&types).section(FunctionSection::new().function(0));
    module.section(&StartSection { function_index: 0 }).section(CodeSection::new().function(&function));
    module.finish()
}
