//! Describes loaded classes: the list of them, and one with its facts and its tables.

use siphon_classfile::{Constant, ConstantPool, VerifyError};
use siphon_core::{ClassId, Field, MethodId, Value, Vm};
use siphon_inspect::fields;
use siphon_protocol::debugger::{Class, ClassEntry, Classes, Focus, Listing, Part, Table};

use super::unloaded::Unloaded;
use super::values::{class_title, method_title, short_type};
use super::{dispatch, history, literals, members, snapshot, text};

// How many are shown at first.
const ENTRIES: usize = 200;
const ROWS: usize = 500;
/// A constant may repeat a long text, which is whole in its `Utf8` row.
const MAX_REPEATED_TEXT: usize = 400;

fn entry(vm: &Vm, class: ClassId) -> ClassEntry {
    let report = vm.class_report(class);
    let state = if report.verify_error.is_some() { "refused" } else { report.state };
    ClassEntry { id: vm[class].number as u32, name: vm[class].java_name(), state: state.into() }
}

pub fn refused(vm: &Vm, own: &[ClassId]) -> Vec<ClassEntry> {
    let classes = own.iter().copied().filter(|&class| vm.class_report(class).verify_error.is_some());
    classes.take(ENTRIES).map(|class| entry(vm, class)).collect()
}

pub fn classes(vm: &Vm, focus: &Focus, own: &[ClassId], unloaded: &Unloaded) -> Classes {
    let filter = focus.class_filter.trim().to_lowercase();
    let with_files = || vm.loaded_classes().filter(|&class| vm[class].file.is_some());
    let is_found = |&class: &ClassId| vm[class].java_name().to_lowercase().contains(&filter);
    let listed = if filter.is_empty() { own.to_vec() } else { with_files().filter(is_found).collect() };
    let is_chosen = |id: u32| Some(id) == focus.class;
    let chosen = with_files().find(|&class| is_chosen(vm[class].number as u32));
    let first_refused = listed.iter().find(|&&class| vm.class_report(class).verify_error.is_some());
    let chosen = chosen.or(first_refused.or(listed.first()).copied());

    let gone = unloaded.matching(&filter);
    let chosen_gone = gone.iter().find(|class| is_chosen(class.entry.id) || chosen.is_none()).cloned();
    let entries =
        listed.iter().map(|&class| entry(vm, class)).chain(gone.iter().map(|class| class.entry.clone()));
    let limit = focus.limit(Part::Classes, ENTRIES);
    Classes {
        entries: entries.take(limit).collect(),
        left_out: (listed.len() + gone.len()).saturating_sub(limit) as u32,
        chosen: chosen_gone.or_else(|| chosen.map(|class| describe(vm, focus, class))),
    }
}

fn describe(vm: &Vm, focus: &Focus, id: ClassId) -> Class {
    let class = &vm[id];
    let report = vm.class_report(id);
    let pool = &class.class_file().constant_pool;
    let instance = (!class.access_flags.is_abstract()).then(|| format!("{} bytes", report.instance_size));
    let facts = [
        ("Failure", history::failure(vm, id)),
        ("Loader", Some(loader(vm, id))),
        ("Module", Some(vm.module_name(class.module).map_or("unnamed".into(), |name| name.to_string()))),
        ("Extends", class.superclass.map(|parent| vm[parent].java_name())),
        ("Implements", interfaces(vm, id)),
        ("Loading", Some(history::loading(vm, id))),
        ("Initialization", Some(history::initialization(vm, id))),
        ("Unloading", Some(history::lifetime(vm, id).into())),
        ("An instance", instance),
    ];
    let statics = class.fields().map(|field| &vm[field]).filter(|field| field.access_flags.is_static());
    let fields = members::by_offset(vm, id).into_iter().chain(statics).map(|field| field_row(vm, field));
    let constants = pool.iter().filter_map(|(index, constant)| {
        let (kind, mut text) = constant_row(pool, index, constant)?;
        if kind != "Utf8" && text.len() > MAX_REPEATED_TEXT {
            text.replace_range(text.floor_char_boundary(MAX_REPEATED_TEXT).., "…");
        }
        Some([format!("#{index}"), kind.into(), text])
    });
    Class {
        entry: entry(vm, id),
        facts: facts.into_iter().filter_map(|(name, text)| Some((name.into(), text?))).collect(),
        fields: table(focus, fields),
        dispatch_table: table(focus, dispatch::rows(vm, id).into_iter()),
        constant_pool: table(focus, constants),
        verify_error: report
            .verify_error
            .map(|error| (error.to_string(), faulty_method(vm, focus, id, error))),
    }
}

fn table(focus: &Focus, mut all: impl Iterator<Item = [String; 3]>) -> Table {
    let rows = all.by_ref().take(focus.limit(Part::Tables, ROWS)).collect();
    Table { rows, left_out: all.count() as u32 }
}

fn loader(vm: &Vm, class: ClassId) -> String {
    let Some(loader) = vm.loader_object(vm[class].loader).to_option() else {
        return "the boot loader".into();
    };
    let name = fields::reference(vm, loader, "name").map(|name| text::brief(vm, name).text + ", ");
    format!("{}{}", name.unwrap_or_default(), vm[vm.class_of(loader)].java_name())
}

/// Its own, and then those that it inherits.
fn interfaces(vm: &Vm, id: ClassId) -> Option<String> {
    let own = &vm[id].interfaces;
    let mut names: Vec<String> = own.iter().map(|&interface| vm[interface].java_name()).collect();
    for &interface in vm.class_report(id).interfaces.iter().filter(|interface| !own.contains(interface)) {
        let through = vm[id].superclass.iter().chain(own).find(|&&parent| vm.is_subtype(parent, interface));
        let name = vm[interface].java_name();
        names.extend(through.map(|&parent| format!("{name} (through {})", class_title(vm, parent))));
    }
    (!names.is_empty()).then(|| names.join(", "))
}

fn field_row(vm: &Vm, field: &Field) -> [String; 3] {
    let declaration = format!("{} {}", short_type(&field.descriptor), field.name);
    let holder = class_title(vm, field.class);
    if !field.access_flags.is_static() {
        return [format!("+{}", field.offset), declaration, holder];
    }
    let value = match vm.load_value(field.offset, field.basic_type) {
        Value::Reference(object) if !object.is_null() => text::brief(vm, object).text,
        value => literals::primitive(value, Some(field.basic_type)),
    };
    ["static".into(), format!("{declaration} = {value}"), holder]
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

fn faulty_method(vm: &Vm, focus: &Focus, class: ClassId, error: &VerifyError) -> Option<Listing> {
    let (name, bci) = error.location();
    let file = vm[class].class_file();
    let is_named = |&method: &MethodId| {
        let method = &vm[method];
        name == Some(&format!("{}.{}{}", file.name(), method.name, method.descriptor))
    };
    let method = vm[class].methods().find(is_named)?;
    let listing = snapshot::listing(focus, &file.code(&vm[method].declaration)?, &file.constant_pool, bci);
    Some(Listing { title: method_title(vm, method), ..listing })
}
