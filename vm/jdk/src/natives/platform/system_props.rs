//! `jdk.internal.util.SystemProps$Raw`, from which the library makes the system properties.

use siphon_core::{Natives, Ref, Vm};

use crate::environment::os;
use crate::{Environment, properties};

const RAW: &str = "jdk/internal/util/SystemProps$Raw";

pub(super) fn register(natives: &mut Natives) {
    natives
        .class(RAW)
        .native("vmProperties", vm_properties)
        .native("platformProperties", platform_properties);
}

/// Names and values by turns.
fn vm_properties(vm: &mut Vm) -> Ref {
    let properties = properties::of_vm(vm.extension::<Environment>());
    vm.new_string_array(properties.iter().flat_map(|(name, value)| [name, value]))
}

/// Each value has its place in the array, which a constant of the class gives.
fn platform_properties(vm: &mut Vm) -> Ref {
    let raw = vm.library_class(RAW);
    let string = vm.library_class("java/lang/String");
    let mut values = vec![Ref::NULL; vm.get_static::<i32>(raw, "FIXED_LENGTH") as usize];
    for (name, value) in properties::of_platform(os(vm).facts()) {
        let index: i32 = vm.get_static(raw, &format!("_{name}_NDX"));
        values[index as usize] = vm.new_string(&value);
    }
    vm.new_array_of(string, &values)
}
