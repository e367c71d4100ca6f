//! What a host must do with Wasm.

use std::collections::HashMap;

use siphon_jit::AssemblyTarget;
use siphon_layout::Memory;

use crate::values::Result;

/// Installs and runs emitted modules, which all share one memory and one function table.
///
/// A module imports `siphon.memory` (with no maximum), `siphon.table` (of `funcref`, with no maximum) and each
/// [`Helper`](siphon_jit::Helper) by its name. It exports nothing: it puts its functions in the table by itself.
///
/// Any method may be called from a helper, while Wasm is running.
pub trait Engine {
    /// The linear memory that modules import as `siphon.memory`.
    fn memory(&self) -> Memory;

    /// Starts to compile a module, which needs a table of this size. Only one is under way at a time.
    fn submit(&self, module: Vec<u8>, table_size: u32);

    /// Instantiates the submitted module, or says why it is invalid. `None` if it is not compiled yet, which
    /// cannot be if `wait` is true.
    fn finish(&self, wait: bool) -> Option<Result<(), String>>;

    /// Instantiates a module of the boot image, in the form that the image's [`Precompiler`](crate::Precompiler)
    /// gave it. It stays for good. Another module may be under way meanwhile.
    fn install_precompiled(&self, _code: &[u8], _table_size: u32) -> Result<(), String> {
        Err("this host installs no precompiled code".into())
    }

    /// Frees the modules that have filled these entries of the table. Later modules may fill them again.
    fn release(&self, entries: &[u32]);

    /// Calls the function at an index of the table, which has the type `(i32, i32) -> i64`.
    fn call(&self, index: u32, first: u32, second: u32) -> i64;

    /// The functions of a module as text, for `-XX:+PrintWasm`.
    fn disassemble(&self, module: &[u8]) -> String {
        format!("a module of {} bytes, which this host cannot disassemble", module.len())
    }

    /// What it would make of a module, for `-XX:+PrintAssembly`, or why it cannot say. `None` if the Wasm is invalid.
    fn machine_code(&self, _module: &[u8], _target: AssemblyTarget) -> Result<Option<MachineCode>, String> {
        Err("only the siphon command can show machine code".into())
    }

    /// Under `-XX:+MeterFuel`, about how many Wasm instructions have run, if it can count them.
    fn fuel_used(&self) -> Option<u64> {
        None
    }

    /// Whether [`call`](Engine::call) costs more than interpreting a tiny method.
    fn calls_are_costly(&self) -> bool;

    /// Whether it has Wasm's `relaxed_madd`, and that surely rounds only once.
    fn fuses_multiply_add(&self) -> bool {
        false
    }
}

/// What an [`Engine`] makes of a module.
pub struct MachineCode {
    /// The architecture, as `-XX:AssemblyTarget` calls it.
    pub target: &'static str,
    /// By their indices in the module.
    pub functions: HashMap<u32, Vec<MachineInstruction>>,
}

/// One line of a disassembly.
#[derive(Clone, Debug)]
pub struct MachineInstruction {
    /// From the start of the function.
    pub address: u32,
    /// The mnemonic and the operands.
    pub text: String,
    /// Where in the module the Wasm instruction is that it comes from.
    pub module_offset: Option<u32>,
}
