//! Reads the private fields of the library's objects, by their names.
//!
//! The program may be paused in a constructor, so whatever is null or missing gives `None`, and never a panic.
//!
//! This module serves the playground, and may change with it.

use siphon_core::{ClassId, Field, Ref, Value, Vm};

/// An instance field that a class of the library declares. A field of the program's does not hide it.
pub fn declared<'a>(vm: &'a Vm, class: ClassId, name: &str) -> Option<&'a Field> {
    let mut fields = vm.superclasses(class).flat_map(|class| vm[class].fields()).map(|field| &vm[field]);
    fields.find(|field| {
        field.name == name && !field.access_flags.is_static() && vm.is_library_class(field.class)
    })
}

/// The value of a field that [`declared`] finds.
pub fn field(vm: &Vm, object: Ref, name: &str) -> Option<Value> {
    let field = declared(vm, vm.class_of(object.to_option()?), name)?;
    Some(vm.load_value(object.address() + field.offset, field.basic_type))
}

/// That of a field of any whole type, or of a `boolean`.
pub fn number(vm: &Vm, object: Ref, name: &str) -> Option<i64> {
    field(vm, object, name).filter(|value| matches!(value, Value::Int(_) | Value::Long(_))).map(Value::bits)
}

/// `None` for null too.
pub fn reference(vm: &Vm, object: Ref, name: &str) -> Option<Ref> {
    if let Value::Reference(found) = field(vm, object, name)? { found.to_option() } else { None }
}

/// Whether the object's class or one of its superclasses has this name.
pub fn is_a(vm: &Vm, object: Ref, class_name: &str) -> bool {
    vm.superclasses(vm.class_of(object)).any(|class| vm[class].name == class_name)
}

/// The name of the object's class, or of the nearest superclass that is the library's.
pub fn library_name(vm: &Vm, object: Ref) -> &'static str {
    let class = vm.superclasses(vm.class_of(object)).find(|&class| vm.is_library_class(class));
    class.map_or("", |class| vm[class].name.as_str())
}
