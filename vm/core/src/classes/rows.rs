//! A table whose rows can be given back, so that their indices are used again.
//!
//! Invariant: a free row still holds a value, so a stale index finds something harmless.

use std::ops::{Deref, DerefMut, Range};

use cranelift_entity::{EntityRef, PrimaryMap};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use siphon_heap::FreeRanges;

pub(crate) struct Rows<K: EntityRef, T> {
    rows: PrimaryMap<K, T>,
    free: FreeRanges,
}

impl<K: EntityRef, T> Rows<K, T> {
    pub fn add(&mut self, row: T) -> K {
        K::new(self.add_run([row]).start)
    }

    /// The rows get indices that follow one another, as the members of a class must.
    pub fn add_run(&mut self, run: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> Range<usize> {
        let run = run.into_iter();
        let length = run.len();
        let start = self.free.take(length as u32).map_or(self.rows.len(), |free| free.start as usize);
        for (index, row) in (start..).zip(run) {
            match self.rows.get_mut(K::new(index)) {
                Some(place) => *place = row,
                None => _ = self.rows.push(row),
            }
        }
        start..start + length
    }

    pub fn free(&mut self, key: K) {
        let index = key.index() as u32;
        self.free.give(index..index + 1);
    }
}

/// Only a table with no free rows is saved.
impl<K: EntityRef, T: Serialize> Serialize for Rows<K, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.rows.as_values_slice().serialize(serializer)
    }
}

impl<'a, K: EntityRef, T: Deserialize<'a>> Deserialize<'a> for Rows<K, T> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(|rows| PrimaryMap::from(rows).into())
    }
}

impl<K: EntityRef, T> Default for Rows<K, T> {
    fn default() -> Self {
        Rows::from(PrimaryMap::new())
    }
}

impl<K: EntityRef, T> From<PrimaryMap<K, T>> for Rows<K, T> {
    fn from(rows: PrimaryMap<K, T>) -> Self {
        Rows { rows, free: FreeRanges::default() }
    }
}

impl<K: EntityRef, T> Deref for Rows<K, T> {
    type Target = PrimaryMap<K, T>;

    #[inline]
    fn deref(&self) -> &PrimaryMap<K, T> {
        &self.rows
    }
}

impl<K: EntityRef, T> DerefMut for Rows<K, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut PrimaryMap<K, T> {
        &mut self.rows
    }
}
