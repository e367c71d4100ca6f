//! Groups of roots that count only while some object is alive. A class's static fields and constants are such roots,
//! or no class could ever be unloaded.
//!
//! Only a full collection heeds groups. To a scavenge every root is strong.
//!
//! Invariant: after a full collection, a root of a group is null or refers to a live object.

use rustc_hash::{FxHashMap, FxHashSet};
use siphon_layout::{Address, Memory};

/// Roots that keep their objects alive only if something else keeps one object alive.
#[derive(Clone, Copy, Debug)]
pub struct Group<'a> {
    /// The root of that object. With `None` the roots keep nothing alive.
    pub keeper: Option<Address>,
    /// Their addresses in the root table.
    pub roots: &'a [Address],
}

/// The groups whose keeper the marker has not reached yet.
pub(crate) struct Waiting<'a> {
    by_keeper: FxHashMap<Address, &'a [Address]>,
    /// The class records of the keepers, hashed. It spares nearly every object a look into the map.
    may_keep: [bool; 1024],
}

impl<'a> Waiting<'a> {
    pub fn new(memory: Memory, groups: &[Group<'a>]) -> Waiting<'a> {
        let mut waiting = Waiting { by_keeper: FxHashMap::default(), may_keep: [false; _] };
        for group in groups {
            if let Some(keeper @ 1..) = group.keeper.map(|root| memory.read::<Address>(root)) {
                waiting.may_keep[slot_of(memory, keeper)] = true;
                waiting.by_keeper.insert(keeper, group.roots);
            }
        }
        waiting
    }

    /// The roots that count now that an object has been reached.
    #[inline(always)]
    pub fn kept_by(&self, memory: Memory, object: Address) -> &'a [Address] {
        if self.may_keep[slot_of(memory, object)] {
            self.by_keeper.get(&object).map_or(&[], |roots| roots)
        } else {
            &[]
        }
    }
}

#[inline(always)]
fn slot_of(memory: Memory, object: Address) -> usize {
    memory.read::<Address>(object + siphon_layout::object::CLASS) as usize / 16 % 1024
}

pub(crate) fn all_roots(groups: &[Group]) -> FxHashSet<Address> {
    groups.iter().flat_map(|group| group.roots).copied().collect()
}
