//! Shares linear memory out between the VM's memory map and Rust's allocator.
//!
//! The map has fixed addresses, and Wasm's memory only grows at its end. So the map is claimed in one piece, before
//! Rust has allocated much. The browser provides the pages only as they are touched.
//!
//! Invariant: Rust's allocator owns what lies below `layout::START` and above the memory map, and nothing between.

use std::arch::wasm32::{memory_grow, memory_size};
use std::cell::Cell;
use std::hint::black_box;

use siphon_core::{Options, layout};

const PAGE_SIZE: usize = 65536;

/// What must stay free above the memory map, for classes, files and all else that Rust keeps.
const ROOM_FOR_RUST: u64 = 512 << 20;

/// Growing the memory costs time for every module that shares it, so Rust's allocator gets this much at once.
const ALLOCATOR_STOCK: usize = 32 << 20;

// The size of the map, once it has been claimed.
thread_local!(static CLAIMED: Cell<u64> = const { Cell::new(0) });

pub enum Denial {
    /// No browser could grant it.
    TooLarge,
    /// This one has not. A smaller map may be asked for.
    Refused,
}

impl Denial {
    pub fn explain(&self, options: &Options) -> String {
        let heap = options.heap_size >> 20;
        match self {
            Denial::TooLarge => format!("A heap of {heap} MB does not fit in a browser. Use a smaller -Xmx."),
            Denial::Refused => format!(
                "The browser has refused the {} MB of memory that a VM with a heap of {heap} MB needs. \
                 Close other tabs, or use a smaller -Xmx.",
                options.memory_map().size >> 20
            ),
        }
    }
}

/// Asking again for the map that has been granted does nothing.
pub fn claim(options: &Options) -> Result<(), Denial> {
    let size = options.memory_map().size;
    if size == CLAIMED.get() {
        return Ok(());
    }
    if size + ROOM_FOR_RUST > 1 << 32 {
        return Err(Denial::TooLarge);
    }
    let room_below = (layout::START as usize).checked_sub(memory_size::<0>() * PAGE_SIZE);
    let room_below = room_below.expect("Rust has already allocated in the memory map");
    // The allocator needs a little for itself.
    let below = stock(room_below.saturating_sub(4 * PAGE_SIZE));
    let pages = memory_size::<0>();
    if memory_grow::<0>(size as usize / PAGE_SIZE - pages) == usize::MAX {
        return Err(Denial::Refused);
    }
    drop(stock(ALLOCATOR_STOCK));
    drop(below);
    crate::crash::note_claim((pages * PAGE_SIZE) as u32, size as u32);
    CLAIMED.set(size);
    Ok(())
}

/// A block that the allocator keeps for itself once it is dropped. It is empty if the browser refuses.
fn stock(size: usize) -> Vec<u8> {
    let mut block = Vec::new();
    block.try_reserve_exact(size).ok();
    black_box(block)
}
