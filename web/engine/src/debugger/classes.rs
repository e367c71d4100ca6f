//! Describes loaded classes: who loaded and initialized one, and its tables.

use siphon_classfile::{Constant, ConstantPool, VerifyError};
use siphon_core::{ClassId, MethodId, Trigger, Vm};
use siphon_protocol::debugger::{Class, ClassEntry, Classes, Focus, Listing};

use super::values::{self, class_title, method_title, short_type};
use super::{objects, snapshot};

const MAX_ENTRIES: usize = 200;
const MAX_ROWS: usize = 2000;
const MAX_TEXT_LENGTH: usize = 200;

fn entry(vm: &Vm, class: ClassId) -> ClassEntry {
    let report = vm.class_report(class);
    let state = if report.verify_error.is_some() { "refused" } else { report.state };
    ClassEntry { id: class.as_u32(), name: vm[class].java_name(), state: state.into() }
}

pub fn refused(vm: &Vm, own: &[ClassId]) -> Vec<ClassEntry> {
    let classes = own.iter().copied().filter(|&class| vm.class_report(class).verify_error.is_some());
    classes.take(MAX_ENTRIES).map(|class| entry(vm, class)).collect()
}

pub fn classes(vm: &Vm, focus: &Focus, own: &[ClassId]) -> Classes {
    let filter = focus.class_filter.trim().to_lowercase();
    let with_files = || vm.loaded_classes().filter(|&class| vm[class].file.is_some());
    let is_found = |&class: &ClassId| vm[class].java_name().to_lowercase().contains(&filter);
    let listed = if filter.is_empty() { own.to_vec() } else { with_files().filter(is_found).collect() };
    let chosen = with_files().find(|class| Some(class.as_u32()) == focus.class);
    let first_refused = listed.iter().find(|&&class| vm.class_report(class).verify_error.is_some());
    Classes {
        entries: listed.iter().take(MAX_ENTRIES).map(|&class| entry(vm, class)).collect(),
        left_out: listed.len().saturating_sub(MAX_ENTRIES) as u32,
        chosen: chosen.or(first_refused.or(listed.first()).copied()).map(|class| describe(vm, class)),
    }
}

fn describe(vm: &Vm, id: ClassId) -> Class {
    let class = &vm[id];
    let report = vm.class_report(id);
    let pool = &class.class_file().constant_pool;
    let names = |classes: &[ClassId]| {
        classes.iter().map(|&class| vm[class].java_name()).collect::<Vec<_>>().join(", ")
    };
    let facts = [
        ("Loader", loader(vm, id)),
        ("Module", vm.module_name(class.module).map_or("unnamed".into(), |name| name.to_string())),
        ("Extends", names(class.superclass.as_slice())),
        ("Implements", names(&class.interfaces)),
        ("Initialization", initialization(vm, id)),
        (
            "An instance",
            if class.access_flags.is_abstract() {
                String::new()
            } else {
                format!("{} bytes", report.instance_size)
            },
        ),
    ];
    let instance_fields = objects::instance_fields(vm, id).into_iter().map(|field| {
        [
            format!("+{}", field.offset),
            format!("{} {}", short_type(&field.descriptor), field.name),
            class_title(vm, field.class),
        ]
    });
    let statics =
        class.fields().map(|field| &vm[field]).filter(|field| field.access_flags.is_static()).map(|field| {
            let value =
                values::label(vm, vm.load_value(field.offset, field.basic_type), Some(field.basic_type));
            [
                "static".into(),
                format!("{} {} = {value}", short_type(&field.descriptor), field.name),
                class_title(vm, id),
            ]
        });
    let inherited = class.superclass.map_or(&[][..], |parent| vm.class_report(parent).vtable);
    let dispatch = report.vtable.iter().enumerate().map(|(index, &method)| {
        let origin = match inherited.get(index) {
            _ if vm[method].class != id => "inherited".into(),
            Some(&overridden) => format!("overrides {}'s", class_title(vm, vm[overridden].class)),
            None => "new".into(),
        };
        [index.to_string(), method_title(vm, method), origin]
    });
    let constants = pool.iter().filter_map(|(index, constant)| {
        let (kind, text) = constant_row(pool, index, constant)?;
        Some([format!("#{index}"), kind.into(), text.chars().take(MAX_TEXT_LENGTH).collect()])
    });
    Class {
        entry: entry(vm, id),
        facts: facts
            .into_iter()
            .filter(|fact| !fact.1.is_empty())
            .map(|(name, text)| (name.into(), text))
            .collect(),
        fields: instance_fields.chain(statics).take(MAX_ROWS).collect(),
        dispatch_table: dispatch.take(MAX_ROWS).collect(),
        constant_pool: constants.take(MAX_ROWS).collect(),
        verify_error: report.verify_error.map(|error| (error.to_string(), faulty_method(vm, id, error))),
    }
}

fn loader(vm: &Vm, class: ClassId) -> String {
    let Some(loader) = vm.loader_object(vm[class].loader).to_option() else {
        return "the boot loader".into();
    };
    let name = values::reference(vm, loader, "name").and_then(|name| values::atom(vm, name));
    format!("{}{}", name.map(|name| name + ", ").unwrap_or_default(), vm[vm.class_of(loader)].java_name())
}

fn initialization(vm: &Vm, class: ClassId) -> String {
    match vm.class_report(class).trigger {
        None if vm[class].is_initialized() => "done before the program started".into(),
        None => "nothing has triggered it yet".into(),
        Some(Trigger::Vm | Trigger::Verification(_)) => "triggered by the VM, to call it".into(),
        Some(Trigger::Subclass(subclass)) => {
            format!("triggered by that of its subclass {}", class_title(vm, subclass))
        }
        Some(Trigger::Code(method, bci)) => {
            let Some(body) = vm.body_of(method) else {
                return format!("triggered by {}", method_title(vm, method));
            };
            let line = vm.line_number(method, bci).map(|line| format!(", line {line}")).unwrap_or_default();
            let instruction = body.code.instruction_text(&body.class_file.constant_pool, bci);
            format!("triggered by {instruction} in {}{line}", method_title(vm, method))
        }
    }
}

fn constant_row(pool: &ConstantPool, index: u16, constant: Constant) -> Option<(&'static str, String)> {
    let pair = |index| <[&str; 2]>::from(pool.name_and_type(index)).join(":");
    let member = |index| {
        let member = pool.member(index);
        format!("{}.{}:{}", pool.class_name(member.class), member.name, member.descriptor)
    };
    Some(match constant {
        Constant::Unusable => return None,
        Constant::Utf8(_) => ("Utf8", pool.utf8(index).into()),
        Constant::Integer(value) => ("Integer", value.to_string()),
        Constant::Float(value) => ("Float", format!("{value:?}")),
        Constant::Long(value) => ("Long", value.to_string()),
        Constant::Double(value) => ("Double", format!("{value:?}")),
        Constant::Class { name } => ("Class", pool.utf8(name).into()),
        Constant::String { utf8 } => ("String", format!("{:?}", pool.utf8(utf8))),
        Constant::Fieldref { .. } => ("Fieldref", member(index)),
        Constant::Methodref { .. } => ("Methodref", member(index)),
        Constant::InterfaceMethodref { .. } => ("InterfaceMethodref", member(index)),
        Constant::NameAndType { .. } => ("NameAndType", pair(index)),
        Constant::MethodHandle { reference, .. } => ("MethodHandle", member(reference)),
        Constant::MethodType { descriptor } => ("MethodType", pool.utf8(descriptor).into()),
        Constant::Dynamic { name_and_type, .. } => ("Dynamic", pair(name_and_type)),
        Constant::InvokeDynamic { name_and_type, .. } => ("InvokeDynamic", pair(name_and_type)),
        Constant::Module { name } => ("Module", pool.utf8(name).into()),
        Constant::Package { name } => ("Package", pool.utf8(name).into()),
    })
}

fn faulty_method(vm: &Vm, class: ClassId, error: &VerifyError) -> Option<Listing> {
    let (name, bci) = error.location();
    let file = vm[class].class_file();
    let is_named = |&method: &MethodId| {
        let method = &vm[method];
        name == Some(&format!("{}.{}{}", file.name(), method.name, method.descriptor))
    };
    let method = vm[class].methods().find(is_named)?;
    let listing = snapshot::listing(&file.code(&vm[method].declaration)?, &file.constant_pool, bci);
    Some(Listing { title: method_title(vm, method), ..listing })
}
