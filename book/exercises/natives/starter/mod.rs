//! The native methods of the class `Outside`, which is in book/exercises/natives/java/.
//!
//! vm/core/src/natives.rs says how to write one. objects.rs and classes/object_access.rs have what they can do.

use siphon_core::{Cx, Handle, Natives, Ref, Result, Vm, arguments};

pub fn register(natives: &mut Natives) {
    natives.class("Outside").native("greatestCommonDivisor", greatest_common_divisor);
}

fn greatest_common_divisor(_: &mut Vm, a: i64, b: i64) -> i64 {
    1
}
