//! The log's descriptions of frames, as OSR and deoptimization find and leave them.

use siphon_classfile::descriptor;
use siphon_core::compiler::{FrameState, LiveFrame, Location, VirtualObject};
use siphon_core::layout::array;
use siphon_core::{ClassId, RebuiltObject, Thaw, Value, Vm};
use siphon_log::record::{self, Frame, Frames};

use super::{about, line_number};

pub(super) fn thaw(vm: &Vm, thaw: &Thaw) -> Frames {
    let frames = thaw.site.frames.iter().zip(&thaw.frames);
    let objects = thaw.site.objects.iter().zip(&thaw.objects);
    Frames {
        deopt: thaw.deoptimization,
        size: thaw.site.frame_size,
        frames: frames.map(|(state, thawed)| thawed_frame(vm, state, thawed)).collect(),
        objects: objects.map(|(described, rebuilt)| rebuilt_object(vm, described, rebuilt)).collect(),
    }
}

fn thawed_frame(vm: &Vm, state: &FrameState, thawed: &LiveFrame) -> Frame {
    let mut record = frame(vm, thawed);
    for (value, &(_, location)) in record.values.iter_mut().zip(&state.values) {
        locate(value, location);
    }
    record
}

fn rebuilt_object(vm: &Vm, described: &VirtualObject, rebuilt: &RebuiltObject) -> record::Value {
    let mut fields = Vec::new();
    for (&(offset, basic_type, location), &held) in described.fields.iter().zip(&rebuilt.fields) {
        let name = field_name(vm, described.class, offset, basic_type.size());
        let mut field = record::Value { name, ..value(vm, held) };
        locate(&mut field, location);
        fields.push(field);
    }
    record::Value { fields: Some(fields), ..value(vm, rebuilt.object.into()) }
}

fn locate(value: &mut record::Value, location: Location) {
    match location {
        Location::Frame { offset, .. } => value.offset = Some(offset),
        Location::Object(number) => value.object = Some(number.into()),
        Location::Constant { .. } | Location::Root(_) => value.constant = true,
    }
}

/// With all the values that it has.
pub(super) fn frame(vm: &Vm, frame: &LiveFrame) -> Frame {
    Frame {
        about: about(vm, frame.method),
        bci: frame.bci,
        line: line_number(vm, frame.method, frame.bci),
        values: frame.values.iter().map(|&(number, held)| slot(vm, frame, number, held)).collect(),
    }
}

/// Those that the method may still read.
pub(super) fn live_values(vm: &Vm, frame: &LiveFrame) -> Vec<record::Value> {
    let (locals, _) = frame.slots(vm);
    let is_dead = |number: u16| {
        number < frame.body(vm).code.max_locals
            && !locals.iter().any(|local| local.0 == number && local.1.is_some())
    };
    let live = frame.values.iter().filter(|&&(number, _)| !is_dead(number));
    live.map(|&(number, held)| slot(vm, frame, number, held)).collect()
}

fn slot(vm: &Vm, frame: &LiveFrame, number: u16, held: Value) -> record::Value {
    let body = frame.body(vm);
    let name =
        match (number.checked_sub(body.code.max_locals), body.code.local_variable_name(number, frame.bci)) {
            (Some(depth), _) => format!("operand {depth}"),
            (None, Some(name)) => body.class_file.constant_pool.utf8(name).to_owned(),
            (None, None) => format!("local {number}"),
        };
    record::Value { name, slot: Some(number), ..value(vm, held) }
}

fn field_name(vm: &Vm, class: ClassId, offset: u32, size: u32) -> String {
    let mut fields = vm.superclasses(class).flat_map(|class| vm[class].fields()).map(|field| &vm[field]);
    match fields.find(|field| !field.access_flags.is_static() && field.offset == offset) {
        Some(field) => field.name.to_string(),
        None => format!("[{}]", offset.saturating_sub(array::ELEMENTS) / size),
    }
}

fn value(vm: &Vm, held: Value) -> record::Value {
    let type_name = match held {
        Value::Reference(object) if !object.is_null() => {
            descriptor::java_name(&vm[vm.class_of(object)].descriptor())
        }
        _ => held.kind().map_or("void".into(), |kind| kind.to_string()),
    };
    record::Value { type_name, value: vm.describe_value(held), ..record::Value::default() }
}
