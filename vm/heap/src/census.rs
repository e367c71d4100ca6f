//! What is in each space, for those who report on the heap.

use std::iter::successors;
use std::ops::Range;

use siphon_layout::{Address, OLD_SPACE};

use crate::{Heap, HeapUsage, LEAST_COMPACTION_THRESHOLD, Occupancy, size_of};

impl Heap {
    /// Every object, dead or alive. A space has no gaps, so each starts where the last has ended.
    pub fn objects(&self) -> impl Iterator<Item = Address> {
        self.occupied_spaces().into_iter().filter(|space| !space.is_empty()).flat_map(move |space| {
            successors(Some(space.start), move |&object| {
                Some(object + size_of(self.memory, object)).filter(|&next| next < space.end)
            })
        })
    }

    /// Eden, the survivor space that is in use, and the old space, each with the addresses that it may take.
    pub fn space_bounds(&self) -> [Range<Address>; 3] {
        let survivors = self.survivors.range.start;
        [
            self.nursery.start..self.nursery.eden_end,
            survivors..survivors + self.nursery.survivor_size,
            OLD_SPACE..OLD_SPACE + self.capacity,
        ]
    }

    /// The [usage](Heap::usage) of the same three.
    pub fn space_usages(&self) -> [HeapUsage; 3] {
        self.share_out(self.occupancy(), self.compaction_threshold)
    }

    /// What that was for the empty heap.
    pub fn initial_space_usages(&self) -> [HeapUsage; 3] {
        self.share_out(Occupancy::default(), LEAST_COMPACTION_THRESHOLD)
    }

    /// The young spaces never grow, so the rest of what the heap has committed is the old space's.
    fn share_out(&self, occupancy: Occupancy, threshold: u32) -> [HeapUsage; 3] {
        let usage = |used: u32, committed: u32, max: u32| HeapUsage {
            used: used.min(max).into(),
            committed: committed.max(used).min(max).into(),
            max: max.into(),
        };
        let eden = self.nursery.eden_size();
        let survivors = self.nursery.survivor_size;
        let old = threshold.saturating_add(eden).min(self.capacity).saturating_sub(eden + survivors);
        [
            usage(occupancy.eden, eden, eden),
            usage(occupancy.survivors, survivors, survivors),
            usage(occupancy.old, old, self.capacity),
        ]
    }
}
