//! Chooses the objects to draw: those nearest to the frames and the static fields, breadth first, and those that the
//! user has opened.
//!
//! Invariant: an address from the page may be from before a collection, so it counts only if it is found again here.

use std::collections::{HashSet, VecDeque};

use siphon_core::{ClassId, Field, FrameValues, Ref, Vm};
use siphon_protocol::debugger::{Focus, Heap, Object, ObjectId, Part, Root, Variable};

use super::values::{self, class_title, stored_variable};
use super::{rows, text};

// How many are shown at first.
const OBJECTS: usize = 48;
const ROOTS: usize = 24;
const STATIC_FIELDS: usize = 20;
const CHARACTERS: usize = 4000;

/// `roots` are the frames' variables, and `frames` all that may have eliminated objects.
pub fn heap(
    vm: &Vm,
    focus: &Focus,
    own_classes: &[ClassId],
    roots: Vec<Root>,
    frames: &[FrameValues],
) -> Heap {
    let mut heap = Heap::default();
    let limit = focus.limit(Part::Roots, ROOTS);
    let has_chosen =
        |root: &Root| root.rows.iter().any(|row| row.object.is_some() && row.object == focus.object);
    let first_with_chosen = roots.iter().position(has_chosen);
    for (index, root) in roots.into_iter().enumerate() {
        if index < limit || Some(index) == first_with_chosen {
            heap.roots.push(root);
        } else {
            heap.roots_left_out += 1;
        }
    }
    let mut classes = own_classes.iter().filter(|&&class| static_fields(vm, class).next().is_some());
    heap.roots.extend(classes.by_ref().take(limit).map(|&class| class_root(vm, focus, class)));
    heap.roots_left_out += classes.count() as u32;
    add_objects(vm, focus, frames, &mut heap);
    let chosen = heap.objects.iter().find(|object| Some(object.id) == focus.object && !object.is_eliminated);
    let room = focus.limit(Part::Text, CHARACTERS);
    heap.chosen = chosen.map(|object| text::at_length(vm, Ref::at(object.id as u32), room));
    heap
}

/// Before a class is initialized its fields mean nothing. javac's own, such as `$VALUES`, are left out too.
fn static_fields(vm: &Vm, class: ClassId) -> impl Iterator<Item = &Field> {
    let report = vm.class_report(class);
    let has_values = vm[class].is_initialized() || report.is_being_initialized || report.failure.is_some();
    let fields = vm[class].fields().map(|field| &vm[field]);
    fields.filter(move |field| {
        has_values && field.access_flags.is_static() && !field.access_flags.is_synthetic()
    })
}

fn class_root(vm: &Vm, focus: &Focus, class: ClassId) -> Root {
    let row = |field: &Field| {
        stored_variable(vm, field.name.to_string(), &field.descriptor, Ref::NULL, field.offset)
    };
    let mut fields = static_fields(vm, class);
    let rows = fields.by_ref().take(focus.limit(Part::Variables, STATIC_FIELDS)).map(row).collect();
    Root {
        title: format!("static fields of {}", class_title(vm, class)),
        rows,
        left_out: fields.count() as u32,
    }
}

fn add_objects(vm: &Vm, focus: &Focus, frames: &[FrameValues], heap: &mut Heap) {
    let is_opened = |id| focus.opened_objects.contains(&id);
    let target = |row: &Variable| row.object.filter(|&id| !row.is_folded || is_opened(id));
    let firsts = heap.roots.iter().flat_map(|root| &root.rows).filter_map(target);
    let mut pending: VecDeque<(ObjectId, u32)> = firsts.map(|id| (id, 1)).collect();
    let mut seen = HashSet::new();
    let mut room = focus.limit(Part::Objects, OBJECTS);
    while let Some((id, distance)) = pending.pop_front() {
        if !seen.insert(id) {
            continue;
        }
        if room == 0 && !is_opened(id) {
            heap.has_more_objects = true;
            continue;
        }
        let Some(object) = describe(vm, focus, frames, id) else { continue };
        // Opening one object must not push out another.
        room -= usize::from(room > 0 && !is_opened(id));
        pending.extend(object.rows.iter().filter_map(target).map(|id| (id, distance + 1)));
        heap.objects.push(Object { id, distance, ..object });
    }
}

fn describe(vm: &Vm, focus: &Focus, frames: &[FrameValues], id: ObjectId) -> Option<Object> {
    let first_row = focus.first_rows.iter().find(|page| page.0 == id).map_or(0, |page| page.1);
    Some(match u32::try_from(id) {
        Ok(address) if focus.raw_objects.contains(&id) => rows::layout(vm, Ref::at(address), first_row),
        Ok(address) => rows::readable(vm, Ref::at(address), first_row),
        Err(_) => {
            let number = id as u16;
            let frame = frames.iter().find(|frame| values::eliminated_id(frame, number) == id)?;
            rows::eliminated(vm, frame, frame.eliminated.get(usize::from(number))?, first_row)
        }
    })
}
