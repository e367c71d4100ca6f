//! Gives compiled code steps, by rewriting its Wasm after the tier is done with it.
//!
//! So a tier needs no debugging mode, and a run that nobody steps through has no trace of this. The frame protocol
//! has two sequences in which the frame is complete and its site is a constant. Each gets a call to the debugger:
//!
//! ```text
//! before a call:   local.get 0; i32.const SITE; i32.store SIZE-4;  HERE  local.get 0; i32.const SIZE; i32.add
//! at a poll:       HERE  if; i32.const SITE; call $tick
//! ```

use siphon_core::compiler::Helper;
use siphon_core::layout::global;
use wasm_encoder::{BlockType, InstructionSink, MemArg};
use wasmparser::{ElementKind, Operator, Parser, Payload, Result, ValType};

use crate::insertion::{self, HELPER_TYPE};

extern "C" fn visit_site(frame: u32, site: u32, _: u32, _: u32) -> i64 {
    siphon_core::visit_site(frame, site).into()
}

pub fn rewrite(module: &[u8]) -> Result<Vec<u8>> {
    insertion::insert(module, |operators, result| {
        let step = |index| {
            let (distance, site) = site_at(&operators[index..])?;
            let mut code = Vec::new();
            write_step(&mut InstructionSink::new(&mut code), site, result);
            Some((index + distance, code))
        };
        (0..operators.len()).filter_map(step).collect()
    })
}

/// The table index of a module's first function.
pub fn first_entry(module: &[u8]) -> Option<u32> {
    Parser::new(0).parse_all(module).find_map(|payload| {
        let Payload::ElementSection(elements) = payload.ok()? else { return None };
        let ElementKind::Active { offset_expr, .. } = elements.into_iter().next()?.ok()?.kind else {
            return None;
        };
        let Operator::I32Const { value } = offset_expr.get_operators_reader().read().ok()? else {
            return None;
        };
        Some(value as u32)
    })
}

/// If one of the sequences starts here: how many operators come before its step, and the site's word.
fn site_at(operators: &[Operator]) -> Option<(usize, i32)> {
    use Operator::*;
    match operators {
        [If { .. }, I32Const { value: site }, Call { function_index }, ..]
            if *function_index == Helper::Tick.function_index() =>
        {
            Some((0, *site))
        }
        [
            LocalGet { local_index: 0 },
            I32Const { value: site },
            I32Store { memarg },
            LocalGet { local_index: 0 },
            I32Const { value: size },
            I32Add,
            rest @ ..,
        ] if memarg.offset + 4 == *size as u64 => {
            // The site of a new exception has no values.
            let call = rest.iter().find(|operator| matches!(operator, Call { .. } | CallIndirect { .. }))?;
            (*call != Call { function_index: Helper::NewException.function_index() }).then_some((3, *site))
        }
        _ => None,
    }
}

fn write_step(code: &mut InstructionSink, site: i32, result: Option<ValType>) {
    let flag =
        MemArg { offset: global::STEPPING.into(), align: 2, target: Default::default(), ordering: None };
    code.i32_const(0).i32_load(flag).if_(BlockType::Empty);
    // A function pointer is an index in the shared table.
    code.local_get(0).i32_const(site).i32_const(0).i32_const(0).i32_const(visit_site as *const () as i32);
    code.call_indirect(0, HELPER_TYPE).i32_wrap_i64().if_(BlockType::Empty);
    match result {
        Some(ValType::I64) => code.i64_const(0),
        Some(ValType::F32) => code.f32_const(0.0.into()),
        Some(ValType::F64) => code.f64_const(0.0.into()),
        _ => code.i32_const(0),
    };
    code.return_().end().end();
}
