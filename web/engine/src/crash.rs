//! Remembers why the engine is about to trap. On wasm32 a panic or a failed allocation is only `unreachable`.
//!
//! The same watch on the allocator tells the debugger how much of the memory Rust uses.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, RefCell};
use std::ops::Range;

use wasm_bindgen::prelude::wasm_bindgen;

thread_local! {
    static PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
    static LAST_ALLOCATION_FAILED: Cell<bool> = const { Cell::new(false) };
    /// The memory that the VM has claimed, and the highest address that Rust has used since.
    static CLAIM: Cell<(u32, u32)> = const { Cell::new((0, 0)) };
    static HIGH_WATER: Cell<u32> = const { Cell::new(0) };
}

pub fn watch() {
    std::panic::set_hook(Box::new(|panic| {
        // Where in Siphon a tier's mistake was noticed says nothing to the tier's author.
        let mistake = panic.payload_as_str().filter(|text| text.starts_with("-XX:+CheckTiers"));
        PANIC.set(Some(mistake.map_or_else(|| panic.to_string(), str::to_owned)));
    }));
}

/// Whether the engine trapped because the memory could not grow. Asking allocates nothing.
#[wasm_bindgen(js_name = ranOutOfMemory)]
pub fn ran_out_of_memory() -> bool {
    LAST_ALLOCATION_FAILED.get()
}

#[wasm_bindgen(js_name = panicMessage)]
pub fn panic_message() -> Option<String> {
    PANIC.take()
}

/// The tier, method and instruction that the crash has to do with, if any.
#[wasm_bindgen]
pub fn whereabouts() -> Option<String> {
    siphon_core::compiler::whereabouts()
}

/// The instruction whose code has trapped. `frame` is the top line of the trap's stack.
#[wasm_bindgen(js_name = trappedInstruction)]
pub fn trapped_instruction(frame: &str, module_offset: u32) -> Option<String> {
    siphon_core::compiler::trapped_instruction(frame, crate::insertion::original_offset(frame, module_offset))
}

pub fn note_claim(start: u32, end: u32) {
    CLAIM.set((start, end));
    HIGH_WATER.set(end);
}

/// Rust's static data and heap, which lie above its stack and on both sides of the VM's claim.
pub fn rust_memory() -> [Range<u32>; 2] {
    /// The allocator keeps a header after the last block.
    const MARGIN: u32 = 256;
    let on_stack = 0u8;
    let stack = std::hint::black_box(&raw const on_stack) as u32;
    let (start, end) = CLAIM.get();
    [stack..start, end..HIGH_WATER.get() + MARGIN]
}

struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

fn note(block: *mut u8, size: usize) -> *mut u8 {
    HIGH_WATER.set(HIGH_WATER.get().max((block as usize + size) as u32));
    LAST_ALLOCATION_FAILED.set(block.is_null());
    block
}

// SAFETY: each call goes to the standard allocator as it is, and the answer comes back as it is.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller has the same duties.
        note(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller has the same duties.
        note(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller has the same duties.
        unsafe { System.dealloc(block, layout) }
    }
}
