//! The baseline tier: bytecode to Wasm in one pass, with no intermediate representation.
//!
//! A `Plan` surveys the method for its loops and for the small calls to inline. The `Translator` then visits
//! each reachable instruction once. It executes it on a `State`, which says where each value is instead of
//! what it is, and emits the Wasm that does the real thing. The engine's own compiler allocates the
//! registers.
//!
//! This tier makes no assumptions that could be broken. What is rare, it leaves to the interpreter.
#![warn(missing_docs)]

mod plan;
mod state;
mod translator;

use siphon_jit::{Compiled, CompilerInterface, Declined, IntrinsicSummary, Options, Request, Tier};

use crate::plan::Plan;

const MAX_FRAME_SIZE: u32 = 16 << 10;

/// Any instruction may have to store every slot, so this product bounds the work and the size of the code.
const MAX_BYTES_TIMES_SLOTS: usize = 1 << 22;

/// The tier to hand to the VM. It keeps nothing from one compilation to the next.
pub struct Baseline;

impl Tier for Baseline {
    fn name(&self) -> &'static str {
        "baseline"
    }

    fn intrinsics(&self) -> Vec<IntrinsicSummary> {
        siphon_intrinsics::summaries()
    }

    fn check_options(&self, options: &Options) -> Result<(), String> {
        siphon_intrinsics::check_names(&options.disabled_intrinsics)
    }

    fn compile(&self, vm: &mut CompilerInterface, request: Request) -> Result<Compiled, Declined> {
        let body = vm.body(request.method).ok_or_else(|| Declined("it has no bytecode".into()))?;
        let slots = usize::from(body.code.max_locals) + usize::from(body.code.max_stack);
        if 4 * slots > MAX_FRAME_SIZE as usize {
            return Err(Declined(format!("its frame is larger than {} KB", MAX_FRAME_SIZE >> 10)));
        }
        if body.code.bytecode.len() * slots > MAX_BYTES_TIMES_SLOTS {
            return Err(Declined("it is too long for a method with so many variables".into()));
        }
        let plan = Plan::new(vm, request.method, body);
        Ok(translator::translate(vm, &plan, request))
    }
}
