//! Adapters: the functions between the interpreter's calling convention and that of compiled code.
//!
//! The interpreter has arguments in the callee's frame, and compiled code has them in Wasm parameters. Only the
//! types matter, so there is one adapter each way for each erased signature.

use siphon_jit::{Helper, Signature};
use siphon_layout::method;
use wasm_encoder::{Function, MemArg, ValType};

const FRAME: u32 = 0;
const RECORD: u32 = 1;

fn at(offset: u32) -> MemArg {
    MemArg { offset: offset.into(), align: 2, target: Default::default(), ordering: None }
}

/// Each parameter's type, with its place in the frame.
fn places(signature: &Signature) -> impl Iterator<Item = (ValType, MemArg)> {
    signature.parameters.iter().scan(0, |next, &value_type| {
        let offset = *next;
        *next += if matches!(value_type, ValType::I64 | ValType::F64) { 8 } else { 4 };
        Some((value_type, at(offset)))
    })
}

/// Has the type of a compiled method.
pub(super) fn to_interpreter(signature: &Signature) -> Function {
    let mut function = Function::new([]);
    let mut code = function.instructions();
    for (parameter, (value_type, place)) in (RECORD + 1..).zip(places(signature)) {
        code.local_get(FRAME).local_get(parameter);
        match value_type {
            ValType::I64 => code.i64_store(place),
            ValType::F32 => code.f32_store(place),
            ValType::F64 => code.f64_store(place),
            _ => code.i32_store(place),
        };
    }
    code.local_get(FRAME)
        .local_get(RECORD)
        .i32_const(0)
        .i32_const(0)
        .call(Helper::Interpret.function_index());
    match signature.result {
        None => code.drop(),
        Some(ValType::I64) => &mut code,
        Some(ValType::F32) => code.i32_wrap_i64().f32_reinterpret_i32(),
        Some(ValType::F64) => code.f64_reinterpret_i64(),
        Some(_) => code.i32_wrap_i64(),
    }
    .end();
    function
}

/// Has the type that [`Engine::call`](crate::Engine::call) needs: `(frame, method_record) -> bits`.
pub(super) fn to_compiled_code(signature: &Signature, method_type: u32) -> Function {
    let mut function = Function::new([]);
    let mut code = function.instructions();
    code.local_get(FRAME).local_get(RECORD);
    for (value_type, place) in places(signature) {
        code.local_get(FRAME);
        match value_type {
            ValType::I64 => code.i64_load(place),
            ValType::F32 => code.f32_load(place),
            ValType::F64 => code.f64_load(place),
            _ => code.i32_load(place),
        };
    }
    code.local_get(RECORD).i32_load(at(method::ENTRY)).call_indirect(0, method_type);
    match signature.result {
        None => code.i64_const(0),
        Some(ValType::I64) => &mut code,
        Some(ValType::F32) => code.i32_reinterpret_f32().i64_extend_i32_u(),
        Some(ValType::F64) => code.i64_reinterpret_f64(),
        Some(_) => code.i64_extend_i32_u(),
    }
    .end();
    function
}
