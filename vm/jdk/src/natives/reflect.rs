//! The natives of reflection: `java.lang.reflect` and `jdk.internal.reflect`.
//!
//! Invariant: the `slot` of a `Field`, `Method` or `Constructor` is the member's position in its class file.

mod array;
mod constant_pool;
mod members;
mod native_accessors;
mod reflection;
mod widening;

use std::sync::Arc;

use siphon_classfile::{Attributes, ClassFile};
use siphon_core::{ClassId, Cx, FieldId, MethodId, Natives, Ref, Result, Vm};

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

/// A class with the file that it had at some time. While a task calls Java, an agent may give it another.
#[derive(Clone)]
pub(crate) struct Source {
    pub class: ClassId,
    pub file: Arc<ClassFile>,
}

impl Source {
    /// `None` for an array or a primitive type.
    pub fn of(vm: &Vm, class: ClassId) -> Option<Source> {
        Some(Source { class, file: vm[class].file.as_deref()?.clone() })
    }

    fn of_method(vm: &Vm, method: MethodId) -> Source {
        Source { class: vm[method].class, file: vm.class_file_of(method).clone() }
    }

    fn of_field(vm: &Vm, field: FieldId) -> Source {
        Source::of(vm, vm[field].class).expect("the class has a member")
    }

    /// An attribute with annotations, as a `byte[]` for the library to parse, or null.
    pub fn annotations(&self, vm: &mut Vm, attributes: &Attributes, name: &str) -> Ref {
        let bytes = match vm[self.class].lasting_pool() {
            Some(pool) => pool.borrow_mut().renumber(&self.file, attributes, name),
            None => self.file.attribute(attributes, name).map(<[u8]>::to_vec),
        };
        bytes.map_or(Ref::NULL, |bytes| vm.new_array_from(&bytes))
    }

    /// The class at an index of the file's constant pool.
    pub async fn resolve(&self, cx: &mut Cx, index: u16) -> Result<ClassId> {
        if Arc::ptr_eq(&self.file, cx[self.class].class_file()) {
            return cx.resolve_class(self.class, index).await;
        }
        let loader = cx[self.class].loader;
        cx.load_class(loader, self.file.constant_pool.class_name(index)).await
    }
}

pub(crate) fn generic_signature(vm: &mut Vm, file: &ClassFile, attributes: &Attributes) -> Ref {
    file.signature(attributes).map_or(Ref::NULL, |signature| vm.new_string(signature))
}
