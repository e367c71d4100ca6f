//! The heap in a boot image: the start of the old space, which no collection moves or frees.

use serde::{Deserialize, Serialize};
use siphon_layout::{Address, OLD_SPACE};

use crate::Heap;

/// What a heap needs beside the bytes of its root table and its old space.
#[derive(Serialize, Deserialize)]
pub struct SavedHeap {
    end: Address,
    card_objects: Vec<Address>,
    roots_end: Address,
    free_roots: Vec<Address>,
    hash_state: u32,
}

impl Heap {
    /// Makes all old objects part of the image. Call it right after a full collection.
    pub fn pin(&mut self) {
        self.image_end = self.old_top;
    }

    /// Whether the object belongs to the boot image, and so never moves.
    pub fn is_pinned(&self, object: Address) -> bool {
        (OLD_SPACE..self.image_end).contains(&object)
    }

    /// The address after the last pinned object.
    pub fn image_end(&self) -> Address {
        self.image_end
    }

    /// Every object must be pinned.
    pub fn save(&self) -> SavedHeap {
        SavedHeap {
            end: self.image_end,
            card_objects: self.card_objects.clone(),
            roots_end: self.roots.end,
            free_roots: self.roots.free.clone(),
            hash_state: self.hash_state,
        }
    }

    /// For a new heap, whose memory has been given the image's bytes.
    pub fn restore(&mut self, saved: SavedHeap) {
        self.image_end = saved.end;
        self.old_top = saved.end;
        self.old_high_water = saved.end;
        self.card_objects = saved.card_objects;
        self.roots.end = saved.roots_end;
        self.roots.free = saved.free_roots;
        self.hash_state = saved.hash_state;
    }
}
