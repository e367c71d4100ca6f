//! The names of types and methods, and a variable as the views show it.

use siphon_classfile::{BasicType, descriptor};
use siphon_core::{ClassId, FrameValues, Held, MethodId, Ref, Value, Vm};
use siphon_protocol::debugger::{ObjectId, Variable};
use siphon_protocol::moves::Home;

use super::{literals, text};

/// `java.util.Map$Entry[]` gives `Map$Entry[]`.
pub fn short_type(field_descriptor: &str) -> String {
    let name = descriptor::java_name(field_descriptor);
    let name = name.rsplit('.').next().unwrap_or_default();
    // The rest of a lambda's name is an address.
    name.split_once("$$Lambda").map_or(name.to_owned(), |(host, _)| format!("lambda of {host}"))
}

pub fn class_title(vm: &Vm, class: ClassId) -> String {
    short_type(&vm[class].descriptor())
}

pub fn method_title(vm: &Vm, method: MethodId) -> String {
    let method = &vm[method];
    let parameters: Vec<String> = descriptor::parameters(&method.descriptor).map(short_type).collect();
    format!("{}.{}({})", class_title(vm, method.class), method.name, parameters.join(", "))
}

pub fn is_library(vm: &Vm, class: ClassId) -> bool {
    vm[class].methods().next().map_or(vm.is_library_class(class), |method| vm.is_library_method(method))
}

pub fn eliminated_id(frame: &FrameValues, number: u16) -> ObjectId {
    1 << 48 | u64::from(frame.address) << 16 | u64::from(number)
}

/// `declared` is a field descriptor, which tells a `char` or a `boolean` from an `int`.
pub fn variable(vm: &Vm, name: String, declared: Option<&str>, value: Value) -> Variable {
    let object = if let Value::Reference(object) = value { object.to_option() } else { None };
    let type_name = match (declared, object) {
        (Some(declared), _) => short_type(declared),
        (None, Some(object)) => class_title(vm, vm.class_of(object)),
        (None, None) => value.kind().map(|kind| kind.to_string()).unwrap_or_default(),
    };
    let text = match object {
        Some(object) => text::brief(vm, object).text,
        None => literals::primitive(value, declared.map(BasicType::of)),
    };
    let object = object.map(|object| object.address().into());
    Variable { name, type_name, text: Some(text), object, ..Variable::default() }
}

/// A field or an element. For a static field the object is null.
pub fn stored_variable(vm: &Vm, name: String, declared: &str, object: Ref, offset: u32) -> Variable {
    let basic_type = BasicType::of(declared);
    let value = vm.load_value(object.address() + offset, basic_type);
    Variable { home: Some(home(object, offset, basic_type)), ..variable(vm, name, Some(declared), value) }
}

pub fn home(object: Ref, offset: u32, basic_type: BasicType) -> Home {
    Home::Memory { object: object.address(), offset, size: basic_type.size() as u8 }
}

pub fn held_variable(
    vm: &Vm,
    frame: &FrameValues,
    name: String,
    declared: Option<&str>,
    held: Held,
) -> Variable {
    match held {
        Held::Value(value) => variable(vm, name, declared, value),
        Held::Absent(kind) => {
            Variable { name, type_name: declared.map_or(kind.to_string(), short_type), ..Variable::default() }
        }
        Held::Eliminated(number) => {
            let class = class_title(vm, frame.eliminated[usize::from(number)].class);
            let text = Some(format!("{class}, never allocated"));
            let object = Some(eliminated_id(frame, number));
            Variable {
                name,
                type_name: declared.map_or(class, short_type),
                text,
                object,
                ..Variable::default()
            }
        }
    }
}
