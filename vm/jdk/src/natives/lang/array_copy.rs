//! `System.arraycopy`.
//!
//! Nearly every call copies within bounds between arrays of one class, and needs only the class record.

use siphon_classfile::BasicType;
use siphon_core::layout::{array, class, object};
use siphon_core::{Address, ClassId, Natives, Ref, Result, Throw, Vm};

use crate::raw;

pub(super) fn register(natives: &mut Natives) {
    natives.class("java/lang/System").native("arraycopy", array_copy);
}

/// One end of a copy.
#[derive(Clone, Copy)]
struct Place {
    array: Ref,
    index: i32,
}

impl Place {
    #[inline]
    fn record(self, vm: &Vm) -> Address {
        vm.read(self.array.address() + object::CLASS)
    }

    #[inline]
    fn has_room(self, vm: &Vm, length: i32) -> bool {
        (self.index | length) >= 0 && self.index as u32 + length as u32 <= vm.array_length(self.array)
    }

    #[inline]
    fn address(self, element_size: u32) -> Address {
        self.array.address() + array::ELEMENTS + self.index as u32 * element_size
    }
}

fn array_copy(vm: &mut Vm, source: Ref, from: i32, destination: Ref, to: i32, length: i32) -> Result<()> {
    let source = Place { array: source.non_null()?, index: from };
    let destination = Place { array: destination.non_null()?, index: to };
    let record = source.record(vm);
    let is_alike = record == destination.record(vm) && vm.read::<u32>(record + class::ELEMENT_SIZE) != 0;
    if is_alike && source.has_room(vm, length) && destination.has_room(vm, length) {
        copy_unchecked(vm, source, destination, length as u32);
        return Ok(());
    }
    copy_checked(vm, source, destination, length)
}

#[inline]
fn copy_unchecked(vm: &Vm, source: Place, destination: Place, length: u32) {
    let record = source.record(vm);
    let size: u32 = vm.read(record + class::ELEMENT_SIZE);
    raw::memory(vm).copy(source.address(size), destination.address(size), length * size);
    if vm.read::<Address>(record + class::COMPONENT) != 0 {
        raw::memory(vm).mark_cards(destination.address(size), length * size);
    }
}

#[inline(never)]
fn copy_checked(vm: &Vm, source: Place, destination: Place, length: i32) -> Result<()> {
    let from = component(vm, source, "source")?;
    let to = component(vm, destination, "destination")?;
    if vm[from].basic_type() != vm[to].basic_type() {
        return Err(type_mismatch(element_name(vm, from), element_name(vm, to)));
    }
    if !source.has_room(vm, length) || !destination.has_room(vm, length) {
        return Err(out_of_bounds(vm, [source, destination], length, element_name(vm, from)));
    }
    if vm.is_subtype(from, to) {
        copy_unchecked(vm, source, destination, length as u32);
        return Ok(());
    }
    // The arrays differ, so they cannot overlap. Elements before a bad one stay copied.
    for offset in 0..length as u32 {
        let element: Ref = vm.element(source.array, source.index as u32 + offset);
        if !element.is_null() && !vm.is_instance(element, to) {
            return Err(element_mismatch(vm, from, to));
        }
        vm.set_element(destination.array, destination.index as u32 + offset, element);
    }
    Ok(())
}

fn component(vm: &Vm, place: Place, role: &str) -> Result<ClassId> {
    let class = &vm[vm.class_of(place.array)];
    class.component().ok_or_else(|| array_store(format!("{role} type {} is not an array", class.java_name())))
}

fn element_name(vm: &Vm, component: ClassId) -> &'static str {
    match vm[component].basic_type() {
        BasicType::Reference => "object array",
        primitive => primitive.name(),
    }
}

fn out_of_bounds(vm: &Vm, [source, destination]: [Place; 2], length: i32, element: &str) -> Throw {
    let outside = |role: &str, place: Place, index: i64| {
        format!("{role} index {index} out of bounds for {element}[{}]", vm.array_length(place.array))
    };
    let end = |place: Place| i64::from(place.index) + i64::from(length);
    let problem = if source.index < 0 {
        outside("source", source, source.index.into())
    } else if destination.index < 0 {
        outside("destination", destination, destination.index.into())
    } else if length < 0 {
        format!("length {length} is negative")
    } else if !source.has_room(vm, length) {
        outside("last source", source, end(source))
    } else {
        outside("last destination", destination, end(destination))
    };
    Throw::new("java/lang/ArrayIndexOutOfBoundsException", format!("arraycopy: {problem}"))
}

fn element_mismatch(vm: &Vm, from: ClassId, to: ClassId) -> Throw {
    let source = vm[from].java_name();
    let destination = vm[to].java_name();
    if !vm.is_subtype(to, from) {
        return type_mismatch(&source, &destination);
    }
    array_store(format!(
        "element type mismatch: can not cast one of the elements of {source}[] \
         to the type of the destination array, {destination}"
    ))
}

fn type_mismatch(source: &str, destination: &str) -> Throw {
    array_store(format!("type mismatch: can not copy {source}[] into {destination}[]"))
}

fn array_store(problem: String) -> Throw {
    Throw::new("java/lang/ArrayStoreException", format!("arraycopy: {problem}"))
}
