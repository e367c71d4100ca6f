//! Memory that the collector does not manage: Java stacks, lock stacks, and what `Unsafe` allocates.

use std::ops::Range;

use rustc_hash::FxHashMap;
use siphon_layout::{Address, IMAGE_BLOCKS, Memory};

use crate::free_ranges::FreeRanges;

const ALIGNMENT: u32 = 16;

/// An allocator like C's, for one range of linear memory.
pub struct NativeArea {
    memory: Memory,
    range: Range<Address>,
    free: FreeRanges,
    /// The end of each block, by its start.
    blocks: FxHashMap<Address, Address>,
}

impl NativeArea {
    /// With all of the range free.
    pub fn new(memory: Memory, range: Range<Address>) -> NativeArea {
        // Compiled code may read a whole vector at the end of a block.
        NativeArea::with_blocks(memory, range.start..range.end - ALIGNMENT, FxHashMap::default())
    }

    /// The blocks lie before the range.
    fn with_blocks(memory: Memory, range: Range<Address>, blocks: FxHashMap<Address, Address>) -> NativeArea {
        let mut free = FreeRanges::default();
        free.give(range.clone());
        NativeArea { memory, range, free, blocks }
    }

    /// What `malloc` does. The memory is not zeroed.
    pub fn allocate(&mut self, size: u64) -> Option<Address> {
        let size = u32::try_from(size.max(1)).ok()?.checked_next_multiple_of(ALIGNMENT)?;
        let block = self.free.take(size)?;
        self.blocks.insert(block.start, block.end);
        Some(block.start)
    }

    /// Like [`allocate`](Self::allocate), for what the program asks for. That may be mostly garbage, so an
    /// eighth of the area is left for stacks, which cannot wait for a collection.
    pub fn allocate_for_program(&mut self, size: u64) -> Option<Address> {
        let room = self.free.total().checked_sub(self.range.len() as u32 / 8)?;
        if size <= room.into() { self.allocate(size) } else { None }
    }

    /// What `realloc` does.
    pub fn reallocate(&mut self, address: Address, size: u64) -> Option<Address> {
        let old_size = self.size_of(address);
        let moved = self.allocate(size)?;
        self.memory.copy(address, moved, old_size.min(size as u32));
        self.free(address);
        Some(moved)
    }

    /// What `free` does. An address that is no block's is ignored.
    pub fn free(&mut self, address: Address) {
        if let Some(end) = self.blocks.remove(&address)
            && address >= self.range.start
        {
            self.free.give(address..end);
        }
    }

    /// That of the block that starts at the address, or zero if none does.
    pub fn size_of(&self, address: Address) -> u32 {
        self.blocks.get(&address).map_or(0, |end| end - address)
    }

    /// Those in use, in no order.
    pub fn blocks(&self) -> impl Iterator<Item = Range<Address>> {
        self.blocks.iter().map(|(&start, &end)| start..end)
    }

    /// Zeroes the gaps between the blocks of a boot image, and gives the end of the last.
    pub fn clear_gaps(&self) -> Address {
        let mut blocks: Vec<Range<Address>> = self.blocks().collect();
        blocks.sort_unstable_by_key(|block| block.start);
        let mut gap = IMAGE_BLOCKS;
        for block in blocks {
            self.memory.fill(gap, block.start - gap, 0);
            gap = block.end;
        }
        gap
    }

    /// Takes over a boot image's blocks. They can be freed, but their space is not used again.
    pub fn restore(&mut self, blocks: Vec<Range<Address>>) {
        let start = blocks.iter().map(|block| block.end).fold(self.range.start, Address::max);
        let blocks = blocks.into_iter().map(|block| (block.start, block.end)).collect();
        *self = NativeArea::with_blocks(self.memory, start..self.range.end, blocks);
    }
}
