//! What a host must do with Wasm.

use crate::Memory;

/// Installs and runs emitted modules, which all share one memory and one function table.
///
/// A module imports `siphon.memory` (with no maximum), `siphon.table` (of `funcref`, with no maximum) and each
/// [`Helper`](super::Helper) by its name. It exports nothing: it puts its functions in the table by itself.
///
/// Any method may be called from a helper, while Wasm is running.
pub trait Engine {
    fn memory(&self) -> Memory;

    /// Starts to compile a module, which needs a table of this size. Only one is under way at a time.
    fn submit(&self, module: Vec<u8>, table_size: u32);

    /// Instantiates the submitted module, or says why it is invalid. `None` if it is not compiled yet, which
    /// cannot be if `wait` is true.
    fn finish(&self, wait: bool) -> Option<Result<(), String>>;

    /// Calls the function at an index of the table, which has the type `(i32, i32) -> i64`.
    fn call(&self, index: u32, first: u32, second: u32) -> i64;

    /// The functions of a module as text, for `-XX:+PrintWasm`.
    fn disassemble(&self, module: &[u8]) -> String {
        format!("a module of {} bytes, which this host cannot disassemble", module.len())
    }

    /// Whether [`call`](Engine::call) costs more than interpreting a tiny method.
    fn calls_are_costly(&self) -> bool;
}
