//! `java.lang.management`: the beans for the runtime, memory and threads.
//!
//! The library asks which optional measurements the VM has, and refuses the others by itself.

mod diagnostics;
mod machine;
mod memory;
mod processor_time;
mod runtime;
mod threads;

use std::cell::Cell;

use siphon_core::{Event, Natives, Vm};

pub(crate) use self::diagnostics::shows_code_details;
use crate::environment::resources;

/// What the beans report and the core does not keep. It is gathered from the event stream.
#[derive(Default)]
pub(crate) struct Statistics {
    pub verbose_class: Cell<bool>,
    pub verbose_gc: Cell<bool>,
    /// Young ones, then full ones.
    collections: [Cell<i64>; 2],
    collection_nanos: [Cell<u64>; 2],
    /// The most that the heap has held just before a collection.
    peak_heap: Cell<u64>,
    heap_after_collection: Cell<u64>,
    /// The uptime at the latest full collection.
    inspected_at: Cell<u64>,
}

impl Statistics {
    pub fn record(&self, vm: &Vm, event: &Event) {
        let Event::Collection { is_full, before, after, nanos } = *event else { return };
        self.collections[usize::from(is_full)].update(|count| count + 1);
        self.collection_nanos[usize::from(is_full)].update(|total| total + nanos);
        self.peak_heap.update(|peak| peak.max(before));
        self.heap_after_collection.set(after);
        if is_full {
            self.inspected_at.set(vm.uptime());
        }
    }
}

pub(crate) fn register(natives: &mut Natives) {
    diagnostics::register(natives);
    machine::register(natives);
    memory::register(natives);
    processor_time::register(natives);
    runtime::register(natives);
    threads::register(natives);
    // RMI collects now and then, unless somebody else has.
    natives.class("sun/rmi/transport/GC").native("maxObjectInspectionAge", |vm: &mut Vm| {
        ((vm.uptime() - resources(vm).statistics.inspected_at.get()) / 1_000_000) as i64
    });
}
