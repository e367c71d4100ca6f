//! Allocation. In eden it only moves a pointer, which is in linear memory so that compiled code can do the same.
//!
//! Invariant: the memory that is given out is zeroed.

use siphon_layout::{Address, global};

use crate::{CARD_SIZE, CHUNK_SIZE, Heap};

impl Heap {
    /// Room for an object, if there is some without a collection. If not, ask for a [`remedy`](Heap::remedy).
    #[inline]
    pub fn try_allocate(&mut self, size: u32) -> Option<Address> {
        let is_used_up = self.occupied_eden().len() >= self.eden_use.size as usize;
        if self.is_overdrawn || is_used_up { None } else { self.allocate_young(size) }
    }

    /// Room for an object, once the [`remedy`](Heap::remedy) is to allocate.
    pub fn allocate(&mut self, size: u32) -> Address {
        self.allocate_young(size).unwrap_or_else(|| self.allocate_old(size))
    }

    /// Room for a small object. If eden is full, it comes out of a reserve, and a collection becomes due.
    #[inline]
    pub fn allocate_without_collecting(&mut self, size: u32) -> Address {
        self.allocate_young(size).unwrap_or_else(|| {
            self.is_collection_due = true;
            self.memory.write(global::TICKS, 0);
            self.allocate_old(size)
        })
    }

    /// Whether eden can take so many bytes more, in small objects.
    #[inline]
    pub fn has_young_room(&self, size: u32) -> bool {
        !self.is_overdrawn
            && size <= self.nursery.eden_end - self.memory.read::<Address>(global::ALLOCATION_TOP)
    }

    /// Room in eden, if there is some.
    #[inline]
    pub fn allocate_young(&mut self, size: u32) -> Option<Address> {
        let top: Address = self.memory.read(global::ALLOCATION_TOP);
        let limit: Address = self.memory.read(global::ALLOCATION_LIMIT);
        if size > limit - top {
            let eden_end = self.nursery.eden_end;
            if size > eden_end - top || self.is_large(size) {
                return None;
            }
            let new_limit = eden_end.min(top + size + if self.is_overdrawn { 0 } else { CHUNK_SIZE });
            self.memory.fill(limit, new_limit - limit, 0);
            self.memory.write(global::ALLOCATION_LIMIT, new_limit);
        }
        self.memory.write(global::ALLOCATION_TOP, top + size);
        Some(top)
    }

    /// An allocation has failed, and will be tried again in order to throw. The empty eden must not save it.
    pub fn expect_retry(&mut self) {
        if self.old_size() + CHUNK_SIZE > self.capacity {
            self.is_overdrawn = true;
            self.memory.write(global::ALLOCATION_LIMIT, self.memory.read::<Address>(global::ALLOCATION_TOP));
        }
    }

    pub(crate) fn is_large(&self, size: u32) -> bool {
        size > self.nursery.largest_object
    }

    fn allocate_old(&mut self, size: u32) -> Address {
        let used_before = self.old_high_water - self.old_top;
        let address = self.extend_old(size);
        self.memory.fill(address, size.min(used_before), 0);
        address
    }

    #[inline]
    pub(crate) fn extend_old(&mut self, size: u32) -> Address {
        let address = self.old_top;
        assert!(size <= self.capacity + self.reserve - self.old_size(), "the heap's reserve is spent");
        self.old_top += size;
        self.old_high_water = self.old_high_water.max(self.old_top);
        while (self.card_objects.len() as u32) * CARD_SIZE < self.old_size() {
            self.card_objects.push(address);
        }
        address
    }
}
