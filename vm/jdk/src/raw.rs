//! The natives' one way to the VM's unchecked memory.
//!
//! Invariant: an address that a native uses is one that it has checked, or one that the class library has passed to it.
//! The library vouches for those, as it does to HotSpot. A program that gives `Unsafe` a wrong one crashes.
#![allow(unsafe_code)]

use siphon_core::layout::{Address, Plain, array, class, object};
use siphon_core::{Memory, NativeArea, Raw, Ref, Result, Throw, Vm};

#[inline]
pub(crate) fn anywhere(vm: &Vm) -> Raw<'_> {
    // SAFETY: the invariant above. No native keeps the result.
    unsafe { vm.raw() }
}

#[inline]
pub(crate) fn memory(vm: &Vm) -> Memory {
    anywhere(vm).memory()
}

pub(crate) fn native_area(vm: &mut Vm) -> &mut NativeArea {
    // SAFETY: the library frees only what it has allocated.
    unsafe { vm.native_area() }
}

/// Lends `count` elements of an array of numbers that are as large as a `T`. Checks for null, and the bounds.
#[inline]
pub fn slice<T: Plain>(vm: &mut Vm, array: Ref, from: i32, count: i32) -> Result<&mut [T]> {
    vm.class_of(array.non_null()?);
    let record: Address = vm.read(array.address() + object::CLASS);
    let has_numbers = vm.read::<Address>(record + class::COMPONENT) == 0;
    assert!(has_numbers && vm.read::<u32>(record + class::ELEMENT_SIZE) as usize == size_of::<T>());
    if (from | count) < 0 || from as u32 + count as u32 > vm.array_length(array) {
        return Err(Throw::without_message("java/lang/ArrayIndexOutOfBoundsException"));
    }
    let elements = memory(vm).pointer(array.address() + array::ELEMENTS).cast::<T>();
    // SAFETY: the range is inside the array, whose elements are aligned to their size, and any bits are a `T`. While
    // the VM is borrowed, nothing else runs that could move the array or write to it.
    Ok(unsafe { std::slice::from_raw_parts_mut(elements.add(from as usize), count as usize) })
}

/// Copies between arrays of bytes, with the same checks.
pub fn copy_bytes(vm: &mut Vm, source: Ref, from: i32, destination: Ref, to: i32, count: i32) -> Result<()> {
    slice::<u8>(vm, source, from, count)?;
    slice::<u8>(vm, destination, to, count)?;
    let address = |array: Ref, index: i32| array.address() + array::ELEMENTS + index as u32;
    memory(vm).copy(address(source, from), address(destination, to), count as u32);
    Ok(())
}
