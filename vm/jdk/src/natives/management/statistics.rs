//! What the beans report and the core does not keep. Most of it is gathered from the event stream.

use std::cell::{Cell, RefCell};

use siphon_core::{CollectionCause, Event, HeapUsage, Vm};

use super::collectors::Collector;
use super::notifications::Notifier;
use super::pools::{Pool, Usages};
use super::threads::Directory;
use super::waiting::OwnerHints;

#[derive(Default)]
pub(crate) struct Statistics {
    pub verbose_class: Cell<bool>,
    pub verbose_gc: Cell<bool>,
    /// By collector.
    pub(super) latest_collections: [Cell<Option<Collection>>; 2],
    /// By pool, as are the next two.
    pub(super) latest_usages: [Cell<Option<HeapUsage>>; Pool::ALL.len()],
    pub(super) peak_usages: [Cell<Option<HeapUsage>>; Pool::ALL.len()],
    pub(super) collected_usages: [Cell<Option<HeapUsage>>; Pool::ALL.len()],
    pub(super) notifier: RefCell<Notifier>,
    pub(super) directory: RefCell<Directory>,
    pub(super) owner_hints: RefCell<OwnerHints>,
}

/// One run of a collector. Times are in nanoseconds, from the start of the VM.
#[derive(Clone, Copy)]
pub(super) struct Collection {
    pub collector: Collector,
    /// Among that collector's runs, from 1.
    pub number: u64,
    pub was_requested: bool,
    pub start: u64,
    pub end: u64,
    /// Of this run and the earlier ones.
    pub total_time: u64,
    pub before: Usages,
    pub after: Usages,
}

impl Statistics {
    pub fn record(&self, vm: &Vm, event: &Event) {
        match *event {
            Event::Collection { is_full, nanos, .. } => self.record_collection(
                vm,
                if is_full { Collector::Compact } else { Collector::Scavenge },
                nanos,
            ),
            Event::ClassLoad { .. } => self.note_usage(Pool::Metadata, vm.metadata_usage()),
            Event::Compile { .. } => self.note_usage(Pool::Code, vm.code_usage()),
            _ => {}
        }
    }

    /// Keeps the peak, and tests the pool's threshold.
    pub(super) fn note_usage(&self, pool: Pool, usage: HeapUsage) {
        self.latest_usages[pool as usize].set(Some(usage));
        self.peak_usages[pool as usize].update(|peak| {
            let HeapUsage { used, committed, .. } = peak.unwrap_or(usage);
            Some(HeapUsage { used: used.max(usage.used), committed: committed.max(usage.committed), ..usage })
        });
        self.notifier.borrow_mut().hear_usage(pool, usage);
    }

    fn record_collection(&self, vm: &Vm, collector: Collector, nanos: u64) {
        let Some(report) = vm.heard_collection() else { return };
        let after = Pool::usages(vm);
        let before = Pool::ALL.map(|pool| {
            let latest = self.latest_usages[pool as usize].get().unwrap_or_else(|| pool.initial_usage(vm));
            let used = match pool {
                Pool::Eden => report.tally.before.eden.into(),
                Pool::Survivors => report.tally.before.survivors.into(),
                Pool::Old => report.tally.before.old.into(),
                Pool::Metadata | Pool::Code => latest.used.max(after[pool as usize].used),
            };
            HeapUsage { used, committed: latest.committed.max(used), ..latest }
        });
        for pool in Pool::ALL {
            self.note_usage(pool, before[pool as usize]);
            self.note_usage(pool, after[pool as usize]);
        }
        for &pool in collector.pools() {
            self.collected_usages[pool as usize].set(Some(after[pool as usize]));
        }

        let latest = &self.latest_collections[collector as usize];
        let end = vm.uptime();
        let collection = Collection {
            collector,
            number: latest.get().map_or(0, |earlier| earlier.number) + 1,
            was_requested: report.cause == CollectionCause::Request,
            start: end - nanos,
            end,
            total_time: latest.get().map_or(0, |earlier| earlier.total_time) + nanos,
            before,
            after,
        };
        latest.set(Some(collection));
        self.notifier.borrow_mut().hear_collection(collection);
    }
}
