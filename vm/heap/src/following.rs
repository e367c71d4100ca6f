//! Following one object back through a collection, for a debugger that looks for the last write to it.
//!
//! The collectors do nothing for this as they work. Afterwards, what they have left behind says what went where.

use std::ops::Range;

use siphon_layout::{Address, object};

use crate::scavenge::FORWARDED;
use crate::{Heap, is_young};

#[derive(Clone, Copy)]
pub(crate) struct Followed {
    pub address: Address,
    /// Where the object that the latest collection has left there was before.
    pub origin: Option<Address>,
}

impl Heap {
    /// Has each collection note the [`origin`](Heap::origin) of the object that it leaves at an address.
    pub fn follow(&mut self, address: Option<Address>) {
        self.followed = address.map(|address| Followed { address, origin: Some(address) });
    }

    /// `None` if the latest collection has left no object at the address that is followed.
    pub fn origin(&self) -> Option<Address> {
        self.followed?.origin
    }

    /// Where an object was before the latest scavenge, given the spaces that were occupied then.
    pub(crate) fn before_scavenge(
        &self,
        copy: Address,
        [eden, survivors, old]: [Range<Address>; 3],
    ) -> Option<Address> {
        if !is_young(copy) && copy < old.end {
            return Some(copy);
        }
        let mut young =
            [eden, survivors].into_iter().flat_map(|space| space.step_by(object::ALIGNMENT as usize));
        young.find(|&object| self.memory.read::<Address>(object + object::CLASS) == copy + FORWARDED)
    }
}
