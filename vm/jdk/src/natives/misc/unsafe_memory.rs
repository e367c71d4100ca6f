//! The part of `Unsafe` that reads and writes memory.
//!
//! A place is an object and a byte offset, or null and an address. Threads are green and a native runs without
//! interruption, so every access to the heap is atomic and volatile as it is. Off the heap, the host sees to that.

use siphon_core::layout::global::OPERANDS;
use siphon_core::{Address, FieldType, JavaAddress, Natives, OffHeapAccess, Ref, Result, Throw, Vm};

use crate::raw;

/// Outside linear memory, bytes pass through a buffer of this size.
const PIECE: i64 = 64 << 10;

pub(super) fn register(natives: &mut Natives) {
    let class = natives.class("jdk/internal/misc/Unsafe");
    macro_rules! accessors {
        ($($name:literal $type:ty),*) => {$(
            for suffix in ["", "Volatile"] {
                class.native(&format!("get{}{suffix}", $name), get::<$type>);
                class.native(&format!("put{}{suffix}", $name), put::<$type>);
            }
        )*};
    }
    accessors!("Boolean" bool, "Byte" i8, "Char" u16, "Short" i16, "Int" i32, "Long" i64, "Float" f32, "Double" f64, "Reference" Ref);
    class
        .native("compareAndSetInt", compare_and_set::<i32>)
        .native("compareAndSetLong", compare_and_set::<i64>)
        .native("compareAndSetReference", compare_and_set::<Ref>)
        .native("compareAndExchangeInt", compare_and_exchange::<i32>)
        .native("compareAndExchangeLong", compare_and_exchange::<i64>)
        .native("compareAndExchangeReference", compare_and_exchange::<Ref>)
        .nothing(&["fullFence"])
        .native("setMemory0", fill)
        .native("copyMemory0", copy)
        .native("copySwapMemory0", copy_swapped);
}

/// Where in linear memory to make an access with these values.
#[inline]
fn place<T: FieldType>(
    vm: &Vm,
    base: Ref,
    offset: i64,
    access: OffHeapAccess,
    values: &[T],
) -> Result<Address> {
    if offset >> 32 == 0 || !base.is_null() {
        return Ok(base.address().wrapping_add(offset as Address));
    }
    for (value, operand) in values.iter().zip(OPERANDS) {
        value.store(raw::memory(vm), operand);
    }
    let place = raw::anywhere(vm).access(offset, T::TYPE.size(), access);
    vm.check_off_heap().map(|()| place)
}

fn get<T: FieldType>(vm: &mut Vm, _: Ref, base: Ref, offset: i64) -> Result<T> {
    Ok(T::load(raw::memory(vm), place::<T>(vm, base, offset, OffHeapAccess::Load, &[])?))
}

fn put<T: FieldType>(vm: &mut Vm, _: Ref, base: Ref, offset: i64, value: T) -> Result<()> {
    value.store(raw::memory(vm), place(vm, base, offset, OffHeapAccess::Store, &[value])?);
    Ok(())
}

fn compare_and_exchange<T: FieldType + Eq>(
    vm: &mut Vm,
    _: Ref,
    base: Ref,
    offset: i64,
    expected: T,
    value: T,
) -> Result<T> {
    let place = place(vm, base, offset, OffHeapAccess::CompareAndExchange, &[expected, value])?;
    let found = T::load(raw::memory(vm), place);
    if found == expected {
        value.store(raw::memory(vm), place);
    }
    Ok(found)
}

fn compare_and_set<T: FieldType + Eq>(
    vm: &mut Vm,
    this: Ref,
    base: Ref,
    offset: i64,
    expected: T,
    value: T,
) -> Result<bool> {
    Ok(compare_and_exchange(vm, this, base, offset, expected, value)? == expected)
}

/// The start of a range. One that starts in linear memory must end there.
fn range(vm: &Vm, base: Ref, offset: i64, length: i64) -> Result<JavaAddress> {
    let start = offset.saturating_add(base.address().into());
    let room = vm.linear_address(start).map_or(i64::MAX, |address| (Address::MAX - address).into());
    if start < 0 || !(0..=room).contains(&length) { Err(Throw::memory_fault()) } else { Ok(start) }
}

fn fill(vm: &mut Vm, _: Ref, base: Ref, offset: i64, length: i64, byte: i8) -> Result<()> {
    let start = range(vm, base, offset, length)?;
    if let Some(address) = vm.linear_address(start) {
        raw::memory(vm).fill(address, length as u32, byte as u8);
    } else {
        let bytes = vec![byte as u8; length.min(PIECE) as usize];
        for done in (0..length).step_by(PIECE as usize) {
            raw::anywhere(vm).write(start + done, &bytes[..(length - done).min(PIECE) as usize]);
        }
    }
    vm.check_off_heap()
}

/// The library allows only primitive arrays as bases, so no barrier is needed.
fn copy(
    vm: &mut Vm,
    this: Ref,
    source: Ref,
    from: i64,
    destination: Ref,
    to: i64,
    length: i64,
) -> Result<()> {
    copy_swapped(vm, this, source, from, destination, to, length, 1)
}

#[expect(clippy::too_many_arguments, reason = "the library declares them")]
fn copy_swapped(
    vm: &mut Vm,
    _: Ref,
    source: Ref,
    from: i64,
    destination: Ref,
    to: i64,
    length: i64,
    element_size: i64,
) -> Result<()> {
    let from = range(vm, source, from, length)?;
    let to = range(vm, destination, to, length)?;
    copy_bytes(vm, from, to, length, element_size as usize);
    vm.check_off_heap()
}

/// Reverses the bytes of each element. The ranges may overlap.
pub(super) fn copy_bytes(vm: &Vm, from: JavaAddress, to: JavaAddress, length: i64, element_size: usize) {
    if let (Some(from), Some(to), 1) = (vm.linear_address(from), vm.linear_address(to), element_size) {
        return raw::memory(vm).copy(from, to, length as u32);
    }
    let mut buffer = vec![0; length.min(PIECE) as usize];
    for done in (0..length).step_by(PIECE as usize) {
        let size = (length - done).min(PIECE);
        let offset = if to > from { length - done - size } else { done };
        let piece = &mut buffer[..size as usize];
        raw::anywhere(vm).read(from + offset, piece);
        if element_size > 1 {
            piece.chunks_exact_mut(element_size).for_each(<[u8]>::reverse);
        }
        raw::anywhere(vm).write(to + offset, piece);
    }
}
