//! When to collect, and how much.
//!
//! The heap never starts a collection, since only the VM knows when every root can be found. It says which
//! collection is due, or which would make room, and the VM calls [`Heap::collect`].

use siphon_layout::Address;

use crate::{Following, Group, Heap, LEAST_COMPACTION_THRESHOLD, MIB, Occupancy, ReferenceFields};

const POISON: u8 = 0xab;

/// The part of the reserve that is for what Rust allocates between two collections.
const SLACK: u32 = 8 * MIB;

// ANCHOR: roots
/// What refers into the heap, apart from the root table.
pub trait Roots {
    /// Replaces each reference, null or not, with what `moved` makes of it. No slot may come twice.
    fn update(&mut self, moved: impl FnMut(Address) -> Address);
}
// ANCHOR_END: roots

/// What a collection may free.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Only young objects.
    Young,
    /// Whatever is not even softly reachable.
    Full,
    /// The last resort before `OutOfMemoryError`.
    FullWithSoftReferences,
}

/// What to do next for an allocation that has found no room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// Collect, and ask again.
    Collect(Scope),
    /// There is room for [`Heap::allocate`].
    Allocate,
    /// The heap is full.
    GiveUp,
}

/// What one collection has done.
#[derive(Clone, Copy, Debug)]
pub struct Tally {
    /// When it began.
    pub before: Occupancy,
    /// When it ended.
    pub after: Occupancy,
    /// The bytes that it has moved from the nursery to the old space.
    pub promoted: u32,
    /// The cards of the old space that it has searched for references to young objects.
    pub dirty_cards: u32,
}

impl Heap {
    /// Each remedy is stronger than the collection that was `tried` last for this allocation.
    pub fn remedy(&self, size: u64, tried: Option<Scope>) -> Remedy {
        let exceeds = |limit: u32| u64::from(self.old_size()) + size > limit.into();
        match tried {
            _ if size > self.capacity.into() => Remedy::GiveUp,
            None if !self.is_large(size as u32) => Remedy::Collect(Scope::Young),
            None | Some(Scope::Young) if exceeds(self.compaction_threshold) => Remedy::Collect(Scope::Full),
            Some(Scope::Full) if exceeds(self.capacity) => Remedy::Collect(Scope::FullWithSoftReferences),
            Some(Scope::FullWithSoftReferences) if exceeds(self.capacity) => Remedy::GiveUp,
            _ => Remedy::Allocate,
        }
    }

    /// The collection that is owed for what has been [allocated without one](Heap::allocate_without_collecting).
    #[inline]
    pub fn due_collection(&self) -> Option<Scope> {
        let is_full = || self.old_size() > self.compaction_threshold;
        self.is_collection_due.then(|| if is_full() { Scope::Full } else { Scope::Young })
    }

    /// The scope to collect with, which is wider now and then if the heap [collects often](crate::Testing).
    pub fn widen(&self, scope: Scope) -> Scope {
        let is_turn = self.testing.collects_often && self.collections % 64 == 63;
        if scope == Scope::Young && is_turn { Scope::Full } else { scope }
    }

    /// Frees what is unreachable, and moves what is not.
    pub fn collect(
        &mut self,
        scope: Scope,
        roots: &mut impl Roots,
        groups: &[Group],
        fields: ReferenceFields,
    ) -> Tally {
        let is_full = scope != Scope::Young;
        let eden = self.occupied_eden();
        let spaces = self.occupied_spaces();
        let before = self.occupancy();
        let allocated_bytes = self.allocated_bytes();
        let (dirty_cards, work) = self.scavenge(roots, fields, is_full);
        let promoted = self.old_size() - before.old;
        self.eden_use.adapt(work);
        self.followed = match self.following {
            Some(Following::Backwards(address)) => Some(address),
            _ => self.followed.and_then(|object| self.after_scavenge(object)),
        };
        if is_full {
            self.compact(roots, groups, fields, scope == Scope::FullWithSoftReferences);
            self.compaction_threshold =
                self.old_size().saturating_mul(2).max(LEAST_COMPACTION_THRESHOLD).min(self.capacity);
        }
        if let Some(Following::Backwards(_)) = self.following {
            self.followed = self.followed.and_then(|copy| self.before_scavenge(copy, spaces));
        }
        if self.testing.poisons_eden {
            self.memory.fill(eden.start, eden.len() as u32, POISON);
        }
        self.is_collection_due = false;
        // A program that has caught `OutOfMemoryError` gets another eden, for as long as the reserve can take one.
        let after = self.occupancy();
        let next_eden = self.nursery.eden_size().max(self.reserve / 3);
        self.is_overdrawn = after.old + after.survivors > self.capacity + self.reserve - next_eden - SLACK;
        self.collections += 1;
        self.freed_bytes = allocated_bytes - self.used();
        Tally { before, after, promoted, dirty_cards }
    }
}
