//! What the core asks of the world around it: a [`Host`] for the clock and the class library, and an [`Engine`]
//! for Wasm.

mod engine;
mod memory;

pub use engine::{Engine, MachineCode, MachineInstruction};
pub use memory::{HostAddress, HostMemory, JavaAddress};

use crate::Vm;

/// The browser, or the operating system.
pub trait Host {
    /// A monotonic clock, in nanoseconds.
    fn nanos(&self) -> u64;

    /// The class file of `name` (such as `java/lang/Object`) in one of the boot loader's modules. The
    /// unnamed one is `""`.
    fn boot_class(&self, module: &str, name: &str) -> Option<Vec<u8>>;

    /// Whether [`Vm::run`](crate::Vm::run) should return soon. It is asked often, so it must be cheap.
    fn wants_turn(&self) -> bool {
        false
    }

    /// The heap, or the room for classes, has run out. An exit code stops the VM before it throws the error.
    fn on_out_of_memory(&self, _message: &str) -> Option<i32> {
        None
    }

    /// Whether a signal could still make the program go on, although all its threads are blocked.
    fn awaits_signal(&self, vm: &mut Vm) -> bool;

    /// What the host thread has used, if the host can tell.
    fn processor_time(&self) -> Option<ProcessorTime>;

    /// The way to memory outside linear memory, such as what C has allocated.
    fn memory(&self) -> &dyn HostMemory;

    /// Tells the user something on behalf of the VM, on standard error. The text ends with a newline.
    fn report(&self, text: &str);
}

/// In nanoseconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct ProcessorTime {
    /// In the program and in the operating system together.
    pub total: u64,
    /// The part that was spent in the operating system.
    pub system: u64,
}
