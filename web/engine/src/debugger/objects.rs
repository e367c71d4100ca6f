//! The objects nearest to the frames and the static fields, breadth first, and never more than a screen can hold.

use std::collections::{HashSet, VecDeque};

use siphon_classfile::BasicType;
use siphon_core::layout::{NURSERY, OLD_SPACE, array, object};
use siphon_core::{ClassId, EliminatedObject, Field, FrameValues, Ref, Value, Vm};
use siphon_protocol::debugger::{Focus, Heap, Object, ObjectId, Variable};

use super::collections;
use super::values::{self, class_title, held_variable, variable};

const MAX_OBJECTS: usize = 48;
const ROWS_PER_PAGE: u32 = 10;
const MAX_ROOTS: usize = 24;

/// `roots` are the frames' variables, and `frames` all that may have eliminated objects.
pub fn heap(
    vm: &Vm,
    focus: &Focus,
    own_classes: &[ClassId],
    mut roots: Vec<(String, Vec<Variable>)>,
    frames: &[FrameValues],
) -> Heap {
    roots.truncate(MAX_ROOTS);
    let statics = own_classes.iter().map(|&class| {
        let fields =
            vm[class].fields().map(|field| &vm[field]).filter(|field| field.access_flags.is_static());
        // javac's own, such as $VALUES, are left out.
        let fields = fields.filter(|field| !field.name.starts_with('$')).take(2 * ROWS_PER_PAGE as usize);
        (
            format!("static fields of {}", class_title(vm, class)),
            fields.map(|field| read(vm, 0, field)).collect(),
        )
    });
    roots.extend(statics.filter(|(_, fields): &(_, Vec<_>)| !fields.is_empty()).take(MAX_ROOTS));

    // The page's numbers may be from before a collection, so only those that are found again are followed.
    let mut firsts: Vec<ObjectId> =
        roots.iter().flat_map(|root| &root.1).filter_map(|row| row.object).collect();
    if let Some(index) = firsts.iter().skip(MAX_OBJECTS / 2).position(|&id| Some(id) == focus.object) {
        firsts.swap(0, index + MAX_OBJECTS / 2);
    }
    let mut pending: VecDeque<(ObjectId, u32)> = firsts.into_iter().map(|id| (id, 1)).collect();
    let mut objects = Vec::new();
    let mut seen = HashSet::new();
    while let Some((id, distance)) = pending.pop_front().filter(|_| objects.len() < MAX_OBJECTS) {
        if !seen.insert(id) {
            continue;
        }
        let mut object = match u32::try_from(id) {
            Ok(address) => allocated(vm, focus, Ref::at(address)),
            Err(_) => {
                let frame = frames.iter().find(|frame| values::eliminated_id(frame, id as u16) == id);
                let Some(frame) = frame else { continue };
                eliminated(vm, frame, &frame.eliminated[usize::from(id as u16)])
            }
        };
        object.id = id;
        object.distance = distance;
        pending.extend(object.rows.iter().filter_map(|row| Some((row.object?, distance + 1))));
        objects.push(object);
    }
    Heap { roots, objects, ..Heap::default() }
}

fn read(vm: &Vm, base: u32, field: &Field) -> Variable {
    let value = vm.load_value(base + field.offset, field.basic_type);
    variable(vm, field.name.to_string(), Some(&field.descriptor), value)
}

/// In the order of their offsets.
pub fn instance_fields(vm: &Vm, class: ClassId) -> Vec<&Field> {
    let fields = vm.superclasses(class).flat_map(|class| vm[class].fields()).map(|field| &vm[field]);
    let mut fields: Vec<&Field> = fields.filter(|field| !field.access_flags.is_static()).collect();
    fields.sort_by_key(|field| field.offset);
    fields
}

fn allocated(vm: &Vm, focus: &Focus, object: Ref) -> Object {
    let id = ObjectId::from(object.address());
    let class = vm.class_of(object);
    let is_raw = focus.raw_objects.contains(&id);
    let (note, row_count, rows) = if is_raw { layout(vm, object) } else { readable(vm, object) };
    let first_row = focus.first_rows.iter().find(|page| page.0 == id).map_or(0, |page| page.1);
    let first_row = first_row.min(row_count.saturating_sub(1));
    let mut rows = rows(first_row, ROWS_PER_PAGE.min(row_count - first_row));
    // A string or a box inside another object reads best where it stands.
    for row in rows.iter_mut().filter(|_| !is_raw) {
        row.object.take_if(|id| values::atom(vm, Ref::at(*id as u32)).is_some());
    }
    Object { class: class_title(vm, class), note, rows, first_row, row_count, ..Object::default() }
}

/// A note, the number of rows, and what gives so many rows from a first one.
type Rows<'a> = (String, u32, Box<dyn FnOnce(u32, u32) -> Vec<Variable> + 'a>);

fn listed<'a>(note: String, rows: Vec<Variable>) -> Rows<'a> {
    let count = rows.len() as u32;
    (
        note,
        count,
        Box::new(|first, count| rows.into_iter().skip(first as usize).take(count as usize).collect()),
    )
}

fn plain(name: String, text: String) -> Variable {
    Variable { name, text: Some(text), ..Variable::default() }
}

fn readable(vm: &Vm, object: Ref) -> Rows<'_> {
    if let Some(text) = values::atom(vm, object) {
        return listed(String::new(), vec![plain(String::new(), text)]);
    }
    let Some(contents) = collections::contents(vm, object) else {
        // The fields that the library declares are its own business. A lambda's are what it has captured.
        let fields = instance_fields(vm, vm.class_of(object)).into_iter();
        let fields = fields.filter(|field| !vm.is_library_class(field.class) || is_plain_holder(vm, field));
        return listed(String::new(), fields.map(|field| read(vm, object.address(), field)).collect());
    };
    let declared = (contents.element_type != BasicType::Reference)
        .then(|| contents.element_type.descriptor().to_string());
    let row = move |(index, (key, value)): (usize, (Option<Ref>, Value))| {
        let name = key.map_or(index.to_string(), |key| values::label(vm, key.into(), None));
        variable(vm, name, declared.as_deref(), value)
    };
    let page = move |first, count| {
        contents.items.enumerate().skip(first as usize).take(count as usize).map(row).collect()
    };
    (format!("size {}", contents.size), contents.size, Box::new(page))
}

/// Such as the value of an `AtomicInteger` or an `Optional`, or the message of an exception.
fn is_plain_holder(vm: &Vm, field: &Field) -> bool {
    matches!(&*field.name, "value" | "key" | "detailMessage") && vm[field.class].name.starts_with("java/")
}

fn layout(vm: &Vm, object: Ref) -> Rows<'_> {
    let address = object.address();
    let class = vm.class_of(object);
    let word = |offset| vm.read::<u32>(address + offset);
    let mark = word(object::MARK);
    let mark = match (mark & object::LOCKED != 0, mark >> object::HASH_SHIFT) {
        (false, 0) => "unlocked".into(),
        (true, 0) => "locked".into(),
        (false, hash) => format!("hash {hash:x}"),
        (true, hash) => format!("locked, hash {hash:x}"),
    };
    let mut rows = vec![
        plain(format!("+{} class", object::CLASS), format!("{:#x}", word(object::CLASS))),
        plain(format!("+{} mark", object::MARK), mark),
    ];
    let space = if (NURSERY..OLD_SPACE).contains(&address) { "young" } else { "old" };
    let Some(component) = vm[class].component() else {
        let at_offset = |field: &Field| Variable {
            name: format!("+{} {}", field.offset, field.name),
            ..read(vm, address, field)
        };
        rows.extend(instance_fields(vm, class).into_iter().map(at_offset));
        return listed(format!("{} bytes, {space}", vm.class_report(class).instance_size), rows);
    };
    let length = vm.array_length(object);
    let element = vm[component].basic_type();
    let declared = vm[component].descriptor();
    rows.push(plain(format!("+{} length", array::LENGTH), length.to_string()));
    let header = rows.len() as u32;
    let size = (array::ELEMENTS + length * element.size()).next_multiple_of(object::ALIGNMENT);
    let row = move |number: u32| match number.checked_sub(header) {
        None => rows[number as usize].clone(),
        Some(index) => {
            let offset = array::ELEMENTS + index * element.size();
            variable(
                vm,
                format!("+{offset} [{index}]"),
                Some(&declared),
                vm.load_value(address + offset, element),
            )
        }
    };
    (
        format!("{size} bytes, {space}"),
        header + length,
        Box::new(|first, count| (first..first + count).map(row).collect()),
    )
}

fn eliminated(vm: &Vm, frame: &FrameValues, object: &EliminatedObject) -> Object {
    let fields = instance_fields(vm, object.class);
    let row = |&(offset, basic_type, held): &(u32, BasicType, _)| match fields
        .iter()
        .find(|field| field.offset == offset)
    {
        Some(field) => held_variable(vm, frame, field.name.to_string(), Some(&field.descriptor), held),
        None => {
            let index = offset.saturating_sub(array::ELEMENTS) / basic_type.size();
            held_variable(vm, frame, index.to_string(), None, held)
        }
    };
    let rows: Vec<Variable> = object.fields.iter().map(row).collect();
    let class = class_title(vm, object.class);
    let note = "never allocated".into();
    let row_count = rows.len() as u32;
    Object { class, note, is_eliminated: true, rows, row_count, ..Object::default() }
}
