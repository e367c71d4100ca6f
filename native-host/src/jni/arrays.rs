//! Arrays. An array may move while C runs, so C always gets a copy of its elements.

use siphon_classfile::BasicType;
use siphon_core::layout::array;
use siphon_core::{Address, Memory, Ref, Throw, Vm};

use super::foreign::{Buffer, Pointer};
use super::values::{CType, Object, named};
use super::{Env, lock};
use crate::call::{Outcome, describe, wrong};
use crate::raw;

/// The modes of a release.
const COMMIT: i32 = 1;
const ABORT: i32 = 2;

pub struct Loan {
    buffer: Buffer,
    /// For a critical region: what the array held when it was copied.
    original: Option<Vec<u8>>,
}

/// Zeroed memory, which C has until it releases it.
pub fn lend(env: &Env, length: usize, original: Option<Vec<u8>>, is_copy: Pointer) -> Outcome<Pointer> {
    let buffer =
        Buffer::zeroed(length).ok_or_else(|| Throw::new("java/lang/OutOfMemoryError", "C heap space"))?;
    let start = buffer.start;
    lock(&env.runtime.loans).insert(start.address(), Loan { buffer, original });
    is_copy.fill(&[1]);
    Ok(start)
}

pub fn take_back(env: &Env, copy: Pointer) -> Outcome<Loan> {
    let loan = lock(&env.runtime.loans).remove(&copy.address());
    loan.map_or_else(|| wrong("the pointer is not one that JNI gave, or has been released"), Ok)
}

/// An array that is not null.
struct Array {
    object: Ref,
    element_type: BasicType,
    length: u32,
}

impl Array {
    fn any(vm: &Vm, env: &Env, array: Object) -> Outcome<Array> {
        let object = env.non_null(vm, array)?;
        let class = &vm[vm.class_of(object)];
        let Some(component) = class.component() else {
            return wrong(format!("a {} is no array", class.java_name()));
        };
        Ok(Array { object, element_type: vm[component].basic_type(), length: vm.array_length(object) })
    }

    /// `None` stands for any primitive type.
    fn of(vm: &Vm, env: &Env, array: Object, expected: Option<BasicType>) -> Outcome<Array> {
        let array = Array::any(vm, env, array)?;
        match expected
            .map_or(array.element_type != BasicType::Reference, |expected| expected == array.element_type)
        {
            true => Ok(array),
            false => wrong(format!("each element of the array is {}", describe(array.element_type))),
        }
    }

    fn address(&self, index: u32) -> Address {
        self.object.address() + array::ELEMENTS + index * self.element_type.size()
    }

    fn size(&self) -> usize {
        self.length as usize * self.element_type.size() as usize
    }

    /// The address and the size in bytes.
    fn region(&self, start: i32, count: i32) -> Outcome<(Address, usize)> {
        let end = i64::from(start) + i64::from(count);
        let length = self.length;
        if count < 0 {
            Err(out_of_bounds(format!("Length {count} is negative")))?
        } else if start < 0 || end > length.into() {
            Err(out_of_bounds(format!("Array region {start}..{end} out of bounds for length {length}")))?
        }
        Ok((self.address(start as u32), count as usize * self.element_type.size() as usize))
    }

    fn index(&self, index: i32) -> Outcome<u32> {
        let outside =
            || out_of_bounds(format!("Index {index} out of bounds for length {}", self.length)).into();
        u32::try_from(index).ok().filter(|&index| index < self.length).ok_or_else(outside)
    }
}

fn out_of_bounds(message: String) -> Throw {
    Throw::new("java/lang/ArrayIndexOutOfBoundsException", message)
}

pub extern "C" fn get_array_length(env: &Env, array: Object) -> i32 {
    env.with_vm("GetArrayLength", move |vm, env| Ok(Array::any(vm, env, array)?.length as i32))
}

pub extern "C" fn new_object_array(env: &Env, length: i32, component: Object, initial: Object) -> Object {
    env.with_vm("NewObjectArray", move |vm, env| {
        let component = env.class(vm, component)?;
        let initial = env.handle(vm, initial)?;
        if matches!(vm[component].shape, siphon_core::Shape::Primitive(_)) {
            return wrong(format!("{} is a primitive type", vm[component].name));
        }
        let class = vm.array_class(component);
        let array = vm.allocate_array(class, length)?;
        if !initial.get().is_null() {
            (0..length as u32).try_for_each(|index| store(vm, array, index, initial.get()))?;
        }
        Ok(env.new_local(vm, array))
    })
}

pub extern "C" fn get_object_array_element(env: &Env, array: Object, index: i32) -> Object {
    env.with_vm("GetObjectArrayElement", move |vm, env| {
        let array = Array::of(vm, env, array, Some(BasicType::Reference))?;
        Ok(env.new_local(vm, vm.element(array.object, array.index(index)?)))
    })
}

pub extern "C" fn set_object_array_element(env: &Env, array: Object, index: i32, value: Object) {
    env.with_vm("SetObjectArrayElement", move |vm, env| {
        let array = Array::of(vm, env, array, Some(BasicType::Reference))?;
        store(vm, array.object, array.index(index)?, env.object(vm, value)?)
    })
}

fn store(vm: &Vm, array: Ref, index: u32, value: Ref) -> Outcome<()> {
    let component = vm[vm.class_of(array)].component().expect("it is an array");
    if !value.is_null() && !vm.is_instance(value, component) {
        let value = vm[vm.class_of(value)].java_name();
        let component = vm[component].java_name();
        let message = format!("type mismatch: can not store {value} to {component}[{index}]");
        return Err(Throw::new("java/lang/ArrayStoreException", message).into());
    }
    vm.set_element(array, index, value);
    Ok(())
}

pub extern "C" fn new_array<T: CType>(env: &Env, length: i32) -> Object {
    env.with_vm(named("New*Array", Some(T::TYPE)), move |vm, env| {
        let class = vm.array_class(vm.class_for(T::TYPE));
        let array = vm.allocate_array(class, length)?;
        Ok(env.new_local(vm, array))
    })
}

pub extern "C" fn get_region<T: CType>(env: &Env, array: Object, start: i32, count: i32, buffer: Pointer) {
    env.with_vm(named("Get*ArrayRegion", Some(T::TYPE)), move |vm, env| {
        let (address, size) = Array::of(vm, env, array, Some(T::TYPE))?.region(start, count)?;
        buffer.copy_from(raw::memory(vm), address, size)
    })
}

pub extern "C" fn set_region<T: CType>(env: &Env, array: Object, start: i32, count: i32, buffer: Pointer) {
    env.with_vm(named("Set*ArrayRegion", Some(T::TYPE)), move |vm, env| {
        let (address, size) = Array::of(vm, env, array, Some(T::TYPE))?.region(start, count)?;
        buffer.copy_to(raw::memory(vm), address, size)
    })
}

pub extern "C" fn get_elements<T: CType>(env: &Env, array: Object, is_copy: Pointer) -> Pointer {
    env.with_vm(named("Get*ArrayElements", Some(T::TYPE)), move |vm, env| {
        let array = Array::of(vm, env, array, Some(T::TYPE))?;
        let copy = lend(env, array.size(), None, is_copy)?;
        copy.copy_from(raw::memory(vm), array.address(0), array.size())?;
        Ok(copy)
    })
}

pub extern "C" fn release_elements<T: CType>(env: &Env, array: Object, copy: Pointer, mode: i32) {
    let function = named("Release*ArrayElements", Some(T::TYPE));
    match mode {
        ABORT => env.settle(function, take_back(env, copy).map(drop)),
        _ => env.with_vm(function, move |vm, env| release(vm, env, array, Some(T::TYPE), copy, mode)),
    }
}

pub extern "C" fn get_critical(env: &Env, array: Object, is_copy: Pointer) -> Pointer {
    env.with_vm("GetPrimitiveArrayCritical", move |vm, env| {
        let array = Array::of(vm, env, array, None)?;
        let original = vm.read_bytes(array.address(0), array.size() as u32);
        let copy = lend(env, array.size(), Some(original), is_copy)?;
        copy.copy_from(raw::memory(vm), array.address(0), array.size())?;
        Ok(copy)
    })
}

/// HotSpot gives C the array itself. So libraries count on their stores whatever the mode, and on other threads'
/// stores to the rest of the array. Writing back only what C has changed keeps both.
pub extern "C" fn release_critical(env: &Env, array: Object, copy: Pointer, mode: i32) {
    env.with_vm("ReleasePrimitiveArrayCritical", move |vm, env| release(vm, env, array, None, copy, mode))
}

fn release(
    vm: &Vm,
    env: &Env,
    array: Object,
    expected: Option<BasicType>,
    copy: Pointer,
    mode: i32,
) -> Outcome<()> {
    let array = Array::of(vm, env, array, expected)?;
    let mut loan = take_back(env, copy)?;
    if loan.buffer.length != array.size() {
        return wrong("the elements are those of another array");
    }
    match &mut loan.original {
        Some(original) => {
            write_changes(raw::memory(vm), array.address(0), original, &copy.read(array.size())?)
        }
        None => copy.copy_to(raw::memory(vm), array.address(0), array.size())?,
    }
    if mode == COMMIT {
        lock(&env.runtime.loans).insert(copy.address(), loan);
    }
    Ok(())
}

/// Stores each byte in which `new` differs from `old`, both in linear memory and in `old`.
pub fn write_changes(memory: Memory, start: Address, old: &mut [u8], new: &[u8]) {
    const BLOCK: usize = 256;
    let blocks = (start..).step_by(BLOCK).zip(old.chunks_mut(BLOCK).zip(new.chunks(BLOCK)));
    for (address, (old, new)) in blocks.filter(|(_, (old, new))| old != new) {
        let current = &mut [0; BLOCK][..new.len()];
        memory.read_into(address, current);
        for ((byte, old), &new) in current.iter_mut().zip(old).zip(new) {
            *byte = if std::mem::replace(old, new) == new { *byte } else { new };
        }
        memory.write_bytes(address, current);
    }
}
