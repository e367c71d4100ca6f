//! The part of `Unsafe` that allocates and frees memory, for direct buffers and arenas.
//!
//! Compiled code reaches linear memory directly, so a block comes from there if it can. That part is small, and may be
//! full of buffers that are garbage, long before the library's own limit makes it collect. What does not fit even
//! after a collection comes from the host, which is slower to use.

use siphon_core::{Cx, Handle, JavaAddress, Natives, Ref, Vm};

use crate::environment::{os, resources};
use crate::raw;

/// With less taken since the last collection, what fills linear memory is most likely still alive.
const WORTH_COLLECTING: u64 = 64 << 20;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("jdk/internal/misc/Unsafe")
        // The library turns zero into an `OutOfMemoryError`.
        .task_with_shortcut(
            "allocateMemory0",
            |mut cx: Cx, _: Handle, size: i64| async move { allocate(&mut cx, size as u64).await.unwrap_or(0) },
            |vm: &mut Vm, _: Ref, size: i64| allocate_in_linear_memory(vm, size as u64),
        )
        .task("reallocateMemory0", reallocate)
        .native("freeMemory0", |vm: &mut Vm, _: Ref, block: JavaAddress| free(vm, block));
}

fn allocate_in_linear_memory(vm: &mut Vm, size: u64) -> Option<JavaAddress> {
    let block = raw::native_area(vm).allocate_for_program(size)?;
    resources(vm).taken_off_heap.update(|taken| taken + size);
    Some(vm.java_address(block))
}

/// What `malloc` does.
pub async fn allocate(cx: &mut Cx, size: u64) -> Option<JavaAddress> {
    if let Some(block) = allocate_in_linear_memory(cx, size) {
        return Some(block);
    }
    if resources(cx).taken_off_heap.get() < WORTH_COLLECTING
        && let Some(block) = os(cx).reallocate(0, size)
    {
        return Some(block);
    }
    resources(cx).taken_off_heap.set(0);
    cx.collect_and_clean().await;
    allocate_in_linear_memory(cx, size).or_else(|| os(cx).reallocate(0, size))
}

async fn reallocate(mut cx: Cx, _: Handle, block: JavaAddress, size: i64) -> JavaAddress {
    let Some(old) = cx.linear_address(block) else {
        return os(&cx).reallocate(block, size as u64).unwrap_or(0);
    };
    let Some(new) = allocate(&mut cx, size as u64).await else { return 0 };
    let length = size.min(raw::native_area(&mut cx).size_of(old).into());
    super::unsafe_memory::copy_bytes(&cx, block, new, length, 1);
    raw::native_area(&mut cx).free(old);
    new
}

/// What `free` does.
pub fn free(vm: &mut Vm, block: JavaAddress) {
    match vm.linear_address(block) {
        Some(address) => raw::native_area(vm).free(address),
        None => os(vm).free(block),
    }
}
