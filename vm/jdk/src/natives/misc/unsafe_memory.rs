//! The part of `Unsafe` that reads, writes and allocates memory.
//!
//! A place is an object and a byte offset, or null and an address. Threads are green and a native runs without
//! interruption, so every access is atomic and volatile as it is.

use siphon_core::{Address, FieldType, Natives, Ref, Result, Throw, Vm};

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
        .native("allocateMemory0", allocate)
        .native("reallocateMemory0", reallocate)
        .native("freeMemory0", |vm: &mut Vm, _: Ref, address: i64| vm.free_native(address as Address))
        .native("setMemory0", fill)
        .native("copyMemory0", copy)
        .native("copySwapMemory0", copy_swapped);
}

fn get<T: FieldType>(vm: &mut Vm, _: Ref, base: Ref, offset: i64) -> T {
    vm.get_at(base, offset as u32)
}

fn put<T: FieldType>(vm: &mut Vm, _: Ref, base: Ref, offset: i64, value: T) {
    vm.set_at(base, offset as u32, value);
}

fn compare_and_exchange<T: FieldType + Eq>(
    vm: &mut Vm,
    _: Ref,
    base: Ref,
    offset: i64,
    expected: T,
    value: T,
) -> T {
    let found = vm.get_at(base, offset as u32);
    if found == expected {
        vm.set_at(base, offset as u32, value);
    }
    found
}

fn compare_and_set<T: FieldType + Eq>(
    vm: &mut Vm,
    this: Ref,
    base: Ref,
    offset: i64,
    expected: T,
    value: T,
) -> bool {
    compare_and_exchange(vm, this, base, offset, expected, value) == expected
}

/// The library turns zero into an `OutOfMemoryError`.
fn allocate(vm: &mut Vm, _: Ref, size: i64) -> i64 {
    vm.allocate_native(size as u64).map_or(0, i64::from)
}

fn reallocate(vm: &mut Vm, _: Ref, address: i64, size: i64) -> i64 {
    vm.reallocate_native(address as Address, size as u64).map_or(0, i64::from)
}

/// The start of a range, if all of it is in linear memory.
fn range(base: Ref, offset: i64, length: i64) -> Result<Address> {
    let start = offset.saturating_add(base.address().into());
    if start < 0 || length < 0 || start.saturating_add(length) > Address::MAX.into() {
        return Err(Throw::new(
            "java/lang/InternalError",
            "a fault occurred in an unsafe memory access operation",
        ));
    }
    Ok(start as Address)
}

fn fill(vm: &mut Vm, _: Ref, base: Ref, offset: i64, length: i64, byte: i8) -> Result<()> {
    vm.memory.fill(range(base, offset, length)?, length as u32, byte as u8);
    Ok(())
}

/// The library allows only primitive arrays as bases, so no barrier is needed.
fn copy(vm: &mut Vm, _: Ref, source: Ref, from: i64, destination: Ref, to: i64, length: i64) -> Result<()> {
    vm.memory.copy(range(source, from, length)?, range(destination, to, length)?, length as u32);
    Ok(())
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
    let mut bytes = vm.memory.read_bytes(range(source, from, length)?, length as u32);
    bytes.chunks_exact_mut(element_size as usize).for_each(<[u8]>::reverse);
    vm.memory.write_bytes(range(destination, to, length)?, &bytes);
    Ok(())
}
