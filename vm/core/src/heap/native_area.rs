//! Memory that the collector does not manage: Java stacks, lock stacks, and what `Unsafe` allocates.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::free_ranges::FreeRanges;
use crate::layout::IMAGE_BLOCKS;
use crate::{Address, Vm};

const ALIGNMENT: u32 = 16;

pub(crate) struct NativeArea {
    range: Range<Address>,
    free: FreeRanges,
    /// The end of each block, by its start.
    blocks: FxHashMap<Address, Address>,
}

impl NativeArea {
    pub fn new(range: Range<Address>) -> NativeArea {
        // Compiled code may read a whole vector at the end of a block.
        NativeArea::with_blocks(range.start..range.end - ALIGNMENT, FxHashMap::default())
    }

    /// The blocks lie before the range.
    fn with_blocks(range: Range<Address>, blocks: FxHashMap<Address, Address>) -> NativeArea {
        let mut free = FreeRanges::default();
        free.give(range.clone());
        NativeArea { range, free, blocks }
    }

    pub fn blocks(&self) -> impl Iterator<Item = Range<Address>> {
        self.blocks.iter().map(|(&start, &end)| start..end)
    }

    pub fn save(&self) -> FxHashMap<Address, Address> {
        self.blocks.clone()
    }

    /// A boot image's blocks can be freed, but their space is not used again.
    pub fn restore(&mut self, blocks: FxHashMap<Address, Address>) {
        let start = blocks.values().copied().fold(self.range.start, Address::max);
        *self = NativeArea::with_blocks(start..self.range.end, blocks);
    }
}

impl Vm {
    /// What `malloc` does. The memory is not zeroed.
    pub fn allocate_native(&mut self, size: u64) -> Option<Address> {
        let size = u32::try_from(size.max(1)).ok()?.checked_next_multiple_of(ALIGNMENT)?;
        let block = self.native_area.free.take(size)?;
        self.native_area.blocks.insert(block.start, block.end);
        Some(block.start)
    }

    /// Like [`allocate_native`](Vm::allocate_native), for what the program asks for. That may be mostly garbage, so an
    /// eighth of the area is left for stacks, which cannot wait for a collection.
    pub fn allocate_off_heap(&mut self, size: u64) -> Option<Address> {
        let area = &self.native_area;
        let room = area.free.total().checked_sub(area.range.len() as u32 / 8)?;
        if size <= room.into() { self.allocate_native(size) } else { None }
    }

    /// That of the block that starts at the address, or zero if none does.
    pub fn native_size(&self, address: Address) -> u32 {
        self.native_area.blocks.get(&address).map_or(0, |end| end - address)
    }

    /// Zeroes the gaps between a rehearsal's blocks, and gives the end of the last.
    pub(crate) fn clear_free_blocks(&self) -> Address {
        let mut blocks: Vec<_> = self.native_area.blocks.iter().collect();
        blocks.sort_unstable();
        blocks.into_iter().fold(IMAGE_BLOCKS, |gap, (&start, &end)| {
            self.memory.fill(gap, start - gap, 0);
            end
        })
    }

    /// What `realloc` does.
    pub(crate) fn reallocate_native(&mut self, address: Address, size: u64) -> Option<Address> {
        let old_size = self.native_size(address);
        let moved = self.allocate_native(size)?;
        self.memory.copy(address, moved, old_size.min(size as u32));
        self.free_native(address);
        Some(moved)
    }

    /// What `free` does. An address that is no block's is ignored.
    pub fn free_native(&mut self, address: Address) {
        if let Some(end) = self.native_area.blocks.remove(&address)
            && address >= self.native_area.range.start
        {
            self.native_area.free.give(address..end);
        }
    }
}
