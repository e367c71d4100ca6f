//! The natives of reflection: `java.lang.reflect` and `jdk.internal.reflect`.
//!
//! Invariant: the `slot` of a `Field`, `Method` or `Constructor` is the member's position in its class file.

mod array;
mod constant_pool;
mod members;
mod native_accessors;
mod reflection;
mod widening;

use siphon_classfile::{Attributes, ClassFile};
use siphon_core::{FieldId, MethodId, Natives, Ref, Vm};

pub(crate) fn register(natives: &mut Natives) {
    array::register(natives);
    constant_pool::register(natives);
    members::register(natives);
    native_accessors::register(natives);
    reflection::register(natives);
}

/// What a `Field` stands for.
pub(crate) fn reflected_field(vm: &Vm, field: Ref) -> FieldId {
    let class = vm.class_of_mirror(vm.get(field, "clazz"));
    vm[class].fields().nth(vm.get::<i32>(field, "slot") as usize).expect("the VM chose the slot")
}

/// What a `Method` or a `Constructor` stands for.
pub(crate) fn reflected_method(vm: &Vm, executable: Ref) -> MethodId {
    let class = vm.class_of_mirror(vm.get(executable, "clazz"));
    vm[class].methods().nth(vm.get::<i32>(executable, "slot") as usize).expect("the VM chose the slot")
}

/// An attribute as a `byte[]` for the library to parse, or null.
pub(crate) fn attribute_bytes(vm: &mut Vm, file: &ClassFile, attributes: &Attributes, name: &str) -> Ref {
    file.attribute(attributes, name).map_or(Ref::NULL, |bytes| vm.new_array_from(bytes))
}

pub(crate) fn generic_signature(vm: &mut Vm, file: &ClassFile, attributes: &Attributes) -> Ref {
    file.signature(attributes).map_or(Ref::NULL, |signature| vm.new_string(signature))
}
