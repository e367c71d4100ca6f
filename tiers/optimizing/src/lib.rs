//! The optimizing tier.
//!
//! The `builder` turns bytecode into an SSA graph. It inlines as it goes, and bets on the profile: what has never
//! happened is not compiled, but guarded against. The `passes` improve the graph, and `lowering` writes it as
//! Wasm. Choosing registers and instructions is left to the engine.
//!
//! Invariant: code that loses a bet deoptimizes, and the VM remembers the loss, so no bet is lost twice.

mod builder;
mod ir;
mod lowering;
mod passes;

use siphon_core::compiler::{Compiled, CompilerInterface, Declined, Request, Tier};

pub struct Optimizing;

impl Tier for Optimizing {
    fn name(&self) -> &'static str {
        "optimizing"
    }

    fn compile(&self, vm: &mut CompilerInterface, request: Request) -> Result<Compiled, Declined> {
        let mut graph = builder::build(vm, request)?;
        passes::optimize(&mut graph, vm)?;
        Ok(lowering::lower(&graph, vm, request))
    }
}
