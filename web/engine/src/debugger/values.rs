//! Values and names as short text. Nothing here runs Java, so `toString` is never called.

use siphon_classfile::{BasicType, descriptor};
use siphon_core::{ClassId, FrameValues, Held, MethodId, Ref, Value, Vm};
use siphon_protocol::debugger::{ObjectId, Variable};

use super::{collections, literals};

const MAX_STRING_LENGTH: u32 = 200;
/// The text of an array or a collection takes no further element once it has this many bytes.
const PREVIEW_LENGTH: usize = 24;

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

pub fn is_a(vm: &Vm, object: Ref, class_name: &str) -> bool {
    vm.superclasses(vm.class_of(object)).any(|class| vm[class].name == class_name)
}

/// An instance field that a class of the library declares.
pub fn field(vm: &Vm, object: Ref, name: &str) -> Option<Value> {
    let classes =
        vm.superclasses(vm.class_of(object.to_option()?)).filter(|&class| vm.is_library_class(class));
    let mut fields = classes.flat_map(|class| vm[class].fields()).map(|field| &vm[field]);
    let field = fields.find(|field| field.name == name && !field.access_flags.is_static())?;
    Some(vm.load_value(object.address() + field.offset, field.basic_type))
}

/// `None` for null too.
pub fn reference(vm: &Vm, object: Ref, name: &str) -> Option<Ref> {
    if let Value::Reference(found) = field(vm, object, name)? { found.to_option() } else { None }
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
        Some(object) => preview(vm, object),
        None => primitive(value, declared.map(BasicType::of)),
    };
    Variable {
        name,
        type_name,
        text: Some(text),
        object: object.map(|object| object.address().into()),
        home: None,
    }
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
        Held::Absent(kind) => Variable {
            name,
            type_name: declared.map_or(kind.to_string(), short_type),
            text: None,
            object: None,
            home: None,
        },
        Held::Eliminated(number) => {
            let class = class_title(vm, frame.eliminated[usize::from(number)].class);
            let text = Some(format!("{class}, never allocated"));
            let object = Some(eliminated_id(frame, number));
            Variable { name, type_name: declared.map_or(class, short_type), text, object, home: None }
        }
    }
}

fn primitive(value: Value, declared: Option<BasicType>) -> String {
    match (value, declared) {
        (Value::Int(value), Some(BasicType::Boolean)) => (value != 0).to_string(),
        (Value::Int(value), Some(BasicType::Char)) => match char::from_u32(value as u32) {
            Some(character) => literals::quoted('\'', &character.to_string()),
            None => format!("'\\u{value:04x}'"),
        },
        (Value::Int(value), _) => value.to_string(),
        (Value::Long(value), _) => value.to_string(),
        (Value::Float(value), _) => literals::real(value),
        (Value::Double(value), _) => literals::real(value),
        _ => "null".into(),
    }
}

/// The text of a string, a box or the like, whose fields are of little interest.
pub fn atom(vm: &Vm, object: Ref) -> Option<String> {
    if let Some((basic_type, value)) = vm.unbox(object) {
        Some(primitive(value, Some(basic_type)))
    } else if is_a(vm, object, "java/lang/String") || is_a(vm, object, "java/lang/AbstractStringBuilder") {
        characters(vm, object).map(|text| literals::quoted('"', &text))
    } else if is_a(vm, object, "java/lang/Enum") {
        characters(vm, reference(vm, object, "name")?)
    } else if is_a(vm, object, "java/lang/Thread") {
        Some(format!("thread {:?}", characters(vm, reference(vm, object, "name")?)?))
    } else {
        is_a(vm, object, "java/lang/Class")
            .then(|| format!("{}.class", class_title(vm, vm.class_of_mirror(object))))
    }
}

/// `None` until its constructor has run.
fn characters(vm: &Vm, object: Ref) -> Option<String> {
    let bytes = reference(vm, object, "value")?;
    let is_wide = field(vm, object, "coder")?.int() != 0;
    let capacity = vm.array_length(bytes) >> u32::from(is_wide);
    let length = field(vm, object, "count").map_or(capacity, |count| capacity.min(count.int() as u32));
    let byte = |index| u16::from(vm.element::<u8>(bytes, index));
    let unit = |index| if is_wide { byte(2 * index) | byte(2 * index + 1) << 8 } else { byte(index) };
    let units: Vec<u16> = (0..length.min(MAX_STRING_LENGTH)).map(unit).collect();
    Some(String::from_utf16_lossy(&units) + if length > MAX_STRING_LENGTH { "…" } else { "" })
}

/// Says which object it is, without looking into others.
pub fn label(vm: &Vm, value: Value, declared: Option<BasicType>) -> String {
    let Value::Reference(object) = value else { return primitive(value, declared) };
    let Some(object) = object.to_option() else { return "null".into() };
    atom(vm, object)
        .unwrap_or_else(|| format!("{}@{:x}", class_title(vm, vm.class_of(object)), object.address()))
}

fn preview(vm: &Vm, object: Ref) -> String {
    let Some(contents) = collections::contents(vm, object) else { return label(vm, object.into(), None) };
    let text = |value| label(vm, value, Some(contents.element_type));
    let mut items = String::new();
    let mut count = 0;
    for (key, value) in contents.items.take(contents.size as usize) {
        // Leaving out just one would save nothing.
        if items.len() >= PREVIEW_LENGTH && count + 1 < contents.size {
            break;
        }
        let key = key.map(|key| text(key.into()) + "=").unwrap_or_default();
        items += &format!("{}{key}{}", if count > 0 { ", " } else { "" }, text(value));
        count += 1;
    }
    let rest = if count < contents.size { format!(", … {} in all", contents.size) } else { String::new() };
    if contents.is_map { format!("{{{items}{rest}}}") } else { format!("[{items}{rest}]") }
}
