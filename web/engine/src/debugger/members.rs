//! The instance fields of a class, by the names that its source has for them.

use std::collections::HashSet;

use siphon_core::{ClassId, Field, Vm};

use super::lambdas::Lambda;
use super::values::{class_title, short_type};

pub struct Member<'a> {
    pub name: String,
    pub field: &'a Field,
}

/// Those of the class itself come first, and then those of each superclass.
fn instance_fields(vm: &Vm, class: ClassId) -> impl Iterator<Item = &Field> {
    let fields = vm.superclasses(class).flat_map(|class| vm[class].fields()).map(|field| &vm[field]);
    fields.filter(|field| !field.access_flags.is_static())
}

/// With those that the VM has added.
pub fn by_offset(vm: &Vm, class: ClassId) -> Vec<&Field> {
    let mut fields: Vec<&Field> = instance_fields(vm, class).collect();
    fields.sort_by_key(|field| field.offset);
    fields
}

/// As they are declared, with a superclass's first.
pub fn all(vm: &Vm, class: ClassId) -> Vec<Member<'_>> {
    let mut captures = Lambda::of(vm, class).map(|lambda| lambda.captures).unwrap_or_default().into_iter();
    let mut seen = HashSet::new();
    let mut members = Vec::new();
    for field in instance_fields(vm, class).filter(|field| field.declaration.is_some()) {
        let mut name = captures.next().unwrap_or_else(|| source_name(field));
        // A subclass has hidden it.
        if !seen.insert(name.clone()) {
            name = format!("{}.{name}", class_title(vm, field.class));
        }
        members.push(Member { name, field });
    }
    members.sort_by_key(|member| vm.superclasses(member.field.class).count());
    members
}

/// Those that the program has declared or captured.
pub fn own(vm: &Vm, class: ClassId) -> Vec<Member<'_>> {
    if vm.is_library_class(class) {
        return Vec::new();
    }
    all(vm, class).into_iter().filter(|member| !vm.is_library_class(member.field.class)).collect()
}

/// javac gives an inner class a field for the object around it, and one for each local that it captures.
fn source_name(field: &Field) -> String {
    match field.name.strip_prefix("val$") {
        _ if !field.access_flags.is_synthetic() => field.name.to_string(),
        Some(local) => local.into(),
        None if field.name.starts_with("this$") => short_type(&field.descriptor) + ".this",
        None => field.name.to_string(),
    }
}
