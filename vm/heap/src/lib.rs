//! The Java heap: a nursery that is copied, and an old space that is compacted.
//!
//! Objects are born in eden. One that survives a *scavenge* moves to a survivor space, and by default one that
//! survives two is *promoted* to the old space. When that has doubled, it is *compacted*.
//!
//! This crate knows no VM. It asks [`Roots`] what refers into the heap. An object's shape is in the class record
//! that its header points to, where compiled code reads it too.
//!
//! Invariant: a slot in the old space or the root table that refers to a young object has a dirty card.
#![warn(missing_docs)]

mod allocation;
mod census;
mod collection;
mod compact;
mod eden_use;
mod following;
mod free_ranges;
mod groups;
mod native_area;
mod nursery;
mod objects;
mod references;
mod root_table;
mod saved;
mod scavenge;
mod verification;

use std::ops::Range;

pub use collection::{Remedy, Roots, Scope, Tally};
pub use following::Following;
pub use free_ranges::FreeRanges;
pub use groups::Group;
pub use native_area::NativeArea;
pub use nursery::{MAX_AGE, Space, Tuning};
pub use objects::size_of;
pub use references::{ReferenceFields, Strength};
pub use root_table::RootTable;
pub use saved::SavedHeap;
use siphon_layout::{self as layout, Address, Memory, MemoryMap, global};
pub use verification::{ClassRecords, Flaw, Holder};

use crate::eden_use::EdenUse;
use crate::nursery::{Nursery, Survivors};

const MIB: u32 = 1 << 20;

/// The old space is not compacted for being too full while it holds less.
const LEAST_COMPACTION_THRESHOLD: u32 = 64 * MIB;

/// Eden is zeroed a chunk at a time, just before use, so that new objects are in the cache.
const CHUNK_SIZE: u32 = 64 << 10;

const CARD_SIZE: u32 = 1 << layout::CARD_SHIFT;

/// The spaces, and all that the collectors remember between collections.
pub struct Heap {
    memory: Memory,
    /// `-Xmx`
    capacity: u32,
    /// How far the old space may go beyond that.
    reserve: u32,
    /// The references that are always at one address.
    pub roots: RootTable,
    nursery: Nursery,
    eden_use: EdenUse,
    survivors: Survivors,
    /// The old space belongs to the boot image up to here.
    image_end: Address,
    old_top: Address,
    /// The old space has never been used from here on, so it is still zero.
    old_high_water: Address,
    /// For each card of the old space, the object that covers its first byte.
    card_objects: Vec<Address>,
    /// How full the old space may get before it is compacted.
    compaction_threshold: u32,
    is_collection_due: bool,
    /// Eden is not lent in chunks, and the next allocation that may collect must ask whether the heap is full.
    is_overdrawn: bool,
    testing: Testing,
    collections: u64,
    freed_bytes: u64,
    hash_state: u32,
    following: Option<Following>,
    followed: Option<Address>,
}

/// Ways to make a mistake show sooner.
#[derive(Clone, Copy, Debug, Default)]
pub struct Testing {
    /// Eden is tiny, and every 64th collection is a full one.
    pub collects_often: bool,
    /// Eden is overwritten once its objects have left, so that a stale reference does not work by luck.
    pub poisons_eden: bool,
}

/// In bytes.
#[derive(Clone, Copy, Debug)]
pub struct HeapUsage {
    /// By objects, dead or alive.
    pub used: u64,
    /// What may be used before the heap has to grow.
    pub committed: u64,
    /// The limit.
    pub max: u64,
}

/// The bytes that objects take in each space, dead or alive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Occupancy {
    /// Those that no collection has met.
    pub eden: u32,
    /// Those in the survivor space that is in use.
    pub survivors: u32,
    /// With those of the boot image.
    pub old: u32,
}

impl Heap {
    /// An empty heap. The memory must be zeroed.
    pub fn new(memory: Memory, map: &MemoryMap, tuning: Tuning, testing: Testing) -> Heap {
        let nursery = Nursery::new(map, tuning, testing);
        let heap = Heap {
            memory,
            capacity: map.heap_size,
            reserve: map.old_space_reserve,
            roots: RootTable::new(memory),
            nursery,
            eden_use: EdenUse::new(nursery.eden_size(), !tuning.fills_nursery),
            survivors: Survivors::empty(nursery.survivor_spaces()[0]),
            image_end: layout::OLD_SPACE,
            old_top: layout::OLD_SPACE,
            old_high_water: layout::OLD_SPACE,
            card_objects: Vec::new(),
            compaction_threshold: map.heap_size.min(LEAST_COMPACTION_THRESHOLD),
            is_collection_due: false,
            is_overdrawn: false,
            testing,
            collections: 0,
            freed_bytes: 0,
            hash_state: 0x2545_f491,
            following: None,
            followed: None,
        };
        heap.empty_eden();
        heap
    }

    /// Turns [`Testing::poisons_eden`] on.
    pub fn poison_eden(&mut self) {
        self.testing.poisons_eden = true;
    }

    /// What the management beans report.
    pub fn usage(&self) -> HeapUsage {
        let used = self.used();
        let max = u64::from(self.capacity);
        let committed = u64::from(self.compaction_threshold) + u64::from(self.nursery.eden_size());
        HeapUsage { used: used.min(max), committed: committed.max(used).min(max), max }
    }

    /// The bytes that objects take, dead or alive.
    pub fn used(&self) -> u64 {
        self.occupied_spaces().iter().map(|space| space.len() as u64).sum()
    }

    /// The same by space.
    pub fn occupancy(&self) -> Occupancy {
        let [eden, survivors, old] = self.occupied_spaces().map(|space| space.end - space.start);
        Occupancy { eden, survivors, old }
    }

    /// The bytes of all objects that there have ever been. What is not in use has been freed, so allocating need not count.
    #[inline]
    pub fn allocated_bytes(&self) -> u64 {
        self.used() + self.freed_bytes
    }

    /// How many collections there have been, of either kind.
    pub fn collection_count(&self) -> u64 {
        self.collections
    }

    /// The roots, the objects and their cards. The old space counts as far as it has ever been used.
    pub fn used_memory(&self) -> [Range<Address>; 5] {
        [
            layout::CARDS..layout::CARDS + (self.old_high_water >> layout::CARD_SHIFT) + 1,
            layout::ROOTS..self.roots.end(),
            self.nursery.start..self.memory.read(global::ALLOCATION_LIMIT),
            self.survivors.range.clone(),
            layout::OLD_SPACE..self.old_high_water,
        ]
    }

    fn empty_eden(&self) {
        self.memory.write(global::ALLOCATION_TOP, self.nursery.start);
        self.memory.write(global::ALLOCATION_LIMIT, self.nursery.start);
    }

    fn old_size(&self) -> u32 {
        self.old_top - layout::OLD_SPACE
    }

    fn occupied_eden(&self) -> Range<Address> {
        self.nursery.start..self.memory.read(global::ALLOCATION_TOP)
    }

    fn occupied_spaces(&self) -> [Range<Address>; 3] {
        [self.occupied_eden(), self.survivors.range.clone(), layout::OLD_SPACE..self.old_top]
    }
}
