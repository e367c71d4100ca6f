//! The natives of `java.lang`, apart from those of threads and stack traces.

mod array_copy;
mod class;
mod class_loader;
mod class_nesting;
mod math;
mod module;
mod object;
mod runtime;
mod system;

use siphon_core::{Natives, Vm};

pub(crate) fn register(natives: &mut Natives) {
    array_copy::register(natives);
    class::register(natives);
    class_loader::register(natives);
    class_nesting::register(natives);
    math::register(natives);
    module::register(natives);
    object::register(natives);
    runtime::register(natives);
    system::register(natives);
    natives.class("java/lang/String").native("intern", Vm::intern_string);
}
