//! `-XX:+MeterFuel`. A browser counts no instructions, so each stretch of straight code adds its own to a counter.
//!
//! Invariant: the prices are wasmtime's, so a tier's code has the same cost on both hosts.

use std::sync::atomic::{AtomicU64, Ordering};

use wasm_encoder::{InstructionSink, MemArg};
use wasmparser::{Operator, Result};

use crate::insertion::{self, HELPER_TYPE, Insertions};

/// Compiled code shares the engine's memory, so it can reach this.
static USED: AtomicU64 = AtomicU64::new(0);

const PRICE_OF_ENTRY: i64 = 1;

pub fn used() -> u64 {
    USED.load(Ordering::Relaxed)
}

pub fn meter(module: &[u8]) -> Result<Vec<u8>> {
    insertion::insert(module, |operators, _| plan(operators))
}

fn plan(operators: &[Operator]) -> Insertions {
    use Operator::*;
    let mut insertions = Insertions::new();
    let mut owed = PRICE_OF_ENTRY;
    for (position, operator) in operators.iter().enumerate() {
        let is_free =
            matches!(operator, Nop | Drop | Block { .. } | Loop { .. } | Unreachable | Return | Else | End);
        owed += i64::from(!is_free);
        let mut code = Vec::new();
        match operator {
            Loop { .. }
            | If { .. }
            | Else
            | End
            | Br { .. }
            | BrIf { .. }
            | BrTable { .. }
            | Return
            | Unreachable
            | ReturnCall { .. }
            | ReturnCallIndirect { .. }
                if owed > 0 =>
            {
                write_payment(&mut InstructionSink::new(&mut code), std::mem::take(&mut owed));
            }
            MemoryCopy { .. } | MemoryFill { .. } => {
                write_payment_by_length(&mut InstructionSink::new(&mut code))
            }
            _ => continue,
        }
        insertions.push((position, code));
    }
    insertions
}

fn write_payment(code: &mut InstructionSink, amount: i64) {
    let offset = USED.as_ptr().expose_provenance() as u64;
    let counter = MemArg { offset, align: 3, target: Default::default(), ordering: None };
    code.i32_const(0).i32_const(0).i64_load(counter).i64_const(amount).i64_add().i64_store(counter);
}

/// The length is on top of Wasm's stack, and stays there.
fn write_payment_by_length(code: &mut InstructionSink) {
    extern "C" fn pay(length: u32, _: u32, _: u32, _: u32) -> i64 {
        USED.fetch_add(length.into(), Ordering::Relaxed);
        length.into()
    }
    code.i32_const(0).i32_const(0).i32_const(0).i32_const(pay as *const () as i32);
    code.call_indirect(0, HELPER_TYPE).i32_wrap_i64();
}
