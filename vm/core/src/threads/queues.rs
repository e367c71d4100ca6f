//! The queue of each [`Blocker`]: who waits for it, in order of arrival.
//!
//! All queues are one ordered map. So to leave one, even from its middle, takes O(log n) however many wait.

use std::collections::BTreeMap;

use super::Blocker;
use crate::ids::ThreadId;

/// Added to the tickets of those that may not go first.
const ORDINARY: u64 = 1 << 63;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Waiter {
    Thread(ThreadId),
    /// The index of an [`Absentee`](super::Absentee).
    Absent(usize),
}

/// A queue, and a ticket for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place(pub Blocker, u64);

#[derive(Default)]
pub(super) struct Queues {
    waiters: BTreeMap<Place, Waiter>,
    tickets: u64,
}

impl Queues {
    pub fn join(&mut self, blocker: Blocker, waiter: Waiter) -> Place {
        self.insert(blocker, waiter, ORDINARY)
    }

    /// Goes before all that have joined in the ordinary way.
    pub fn join_first(&mut self, blocker: Blocker, waiter: Waiter) -> Place {
        self.insert(blocker, waiter, 0)
    }

    pub fn leave(&mut self, place: Place) {
        self.waiters.remove(&place);
    }

    pub fn of(&self, blocker: Blocker) -> impl Iterator<Item = Waiter> {
        self.waiters.range(Place(blocker, 0)..=Place(blocker, u64::MAX)).map(|(_, &waiter)| waiter)
    }

    fn insert(&mut self, blocker: Blocker, waiter: Waiter, rank: u64) -> Place {
        self.tickets += 1;
        let place = Place(blocker, rank + self.tickets);
        self.waiters.insert(place, waiter);
        place
    }
}
