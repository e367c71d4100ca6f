//! The natives of `jdk.internal.misc` and `jdk.internal.loader`.

mod loaders;
pub(crate) mod off_heap;
mod scoped_memory;
mod signal;
mod unsafe_memory;
mod unsafe_objects;
mod vm;

use siphon_core::Natives;

pub(crate) fn register(natives: &mut Natives) {
    loaders::register(natives);
    off_heap::register(natives);
    scoped_memory::register(natives);
    signal::register(natives);
    unsafe_memory::register(natives);
    unsafe_objects::register(natives);
    vm::register(natives);
}
