//! `java.lang.management`: the beans for the runtime, memory and threads.
//!
//! The library asks which optional measurements the VM has, and refuses the others by itself.

mod memory;
mod runtime;
mod threads;

use std::cell::Cell;

use siphon_core::{Event, Natives};

/// What the beans report and the core does not keep. It is gathered from the event stream.
#[derive(Default)]
pub(crate) struct Statistics {
    pub verbose_class: Cell<bool>,
    pub verbose_gc: Cell<bool>,
    /// Young ones, then full ones.
    collections: [Cell<i64>; 2],
    /// The most that the heap has held just before a collection.
    peak_heap: Cell<u64>,
    heap_after_collection: Cell<u64>,
}

impl Statistics {
    pub fn record(&self, event: &Event) {
        if let Event::Collection { is_full, before, after, .. } = *event {
            self.collections[usize::from(is_full)].update(|count| count + 1);
            self.peak_heap.update(|peak| peak.max(before));
            self.heap_after_collection.set(after);
        }
    }
}

pub(crate) fn register(natives: &mut Natives) {
    memory::register(natives);
    runtime::register(natives);
    threads::register(natives);
}
