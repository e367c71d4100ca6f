//! The free parts of an address range, given out by best fit. Taking and giving back cost O(log n), however
//! fragmented the range is, so a program can have very many stacks.
//!
//! Invariant: both indices list the same ranges, and no two of those touch.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use siphon_layout::Address;

/// At first nothing is free.
#[derive(Default)]
pub struct FreeRanges {
    /// The end of each, by its start.
    by_address: BTreeMap<Address, Address>,
    /// The size and the start of each.
    by_size: BTreeSet<(u32, Address)>,
    total: u32,
}

impl FreeRanges {
    /// In bytes.
    pub fn total(&self) -> u32 {
        self.total
    }

    /// The start of the smallest free range that is large enough.
    pub fn take(&mut self, size: u32) -> Option<Range<Address>> {
        let &(_, start) = self.by_size.range((size, 0)..).next()?;
        let end = self.remove(start)?;
        self.insert(start + size..end);
        Some(start..start + size)
    }

    /// No part of the range may be free already.
    pub fn give(&mut self, mut range: Range<Address>) {
        if let Some((&start, &end)) = self.by_address.range(..range.start).next_back()
            && end == range.start
        {
            self.remove(start);
            range.start = start;
        }
        range.end = self.remove(range.end).unwrap_or(range.end);
        self.insert(range);
    }

    fn insert(&mut self, range: Range<Address>) {
        if !range.is_empty() {
            self.total += range.end - range.start;
            self.by_address.insert(range.start, range.end);
            self.by_size.insert((range.end - range.start, range.start));
        }
    }

    /// Gives the end of the range that started there, if one did.
    fn remove(&mut self, start: Address) -> Option<Address> {
        let end = self.by_address.remove(&start)?;
        self.total -= end - start;
        self.by_size.remove(&(end - start, start));
        Some(end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_smallest_gap_is_used_and_neighbours_merge() {
        let mut free = FreeRanges::default();
        free.give(100..200);
        let blocks = [30, 10, 20, 10, 30].map(|size| free.take(size).unwrap());
        assert_eq!(free.take(1), None);
        free.give(blocks[0].clone());
        free.give(blocks[2].clone());
        assert_eq!(free.take(31), None);
        assert_eq!(free.take(20), Some(blocks[2].clone()));
        for index in [4, 2, 1, 3] {
            free.give(blocks[index].clone());
        }
        assert_eq!(free.take(100), Some(100..200));
    }
}
