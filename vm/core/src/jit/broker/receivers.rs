//! Sampling the receivers of calls in compiled code.
//!
//! The interpreter's profile gives up at a third class, and is shared by all callers of a method. So code may *watch*
//! a call, apart for each place where it is inlined: it stores each receiver's class in a cell. Whenever that code is
//! sampled, the VM counts what its cells hold. If the counts come to differ from what the tier was told, the code is
//! compiled again.
//!
//! Invariant: a cell holds zero or the record of a class that is loaded.

use rustc_hash::FxHashMap;
use siphon_jit::{ClassId, MethodId, ReceiverSamples, Request};
use siphon_layout::{Address, Memory, RECEIVER_CELLS};

use super::{CompileCause, Job};
use crate::Vm;
use crate::classes::ClassTable;
use crate::code::Compilation;
use crate::ids::CompilationId;

/// Code is first reviewed after this many times the samples that take it to a higher tier, or when its calls may have
/// enough. Each revision waits twice as long.
const THRESHOLDS_PER_REVIEW: u32 = 16;
const MAX_REVISIONS: u32 = 6;
/// A call with fewer says nothing.
const MIN_SAMPLES: u32 = 32;
const MAX_COUNTED_CLASSES: usize = 16;
const MAX_FREQUENT_CLASSES: usize = 6;
/// In percent of a call's receivers: what a frequent class has, what they all have together, and how many must be other
/// than the tier was told.
const MIN_SHARE: u32 = 4;
const MIN_COVERAGE: u32 = 60;
const MIN_SURPRISE: u32 = 25;

/// The inlined calls that lead to a call, and then the call itself.
type Calls = Vec<(MethodId, u16)>;

#[derive(Default)]
pub(super) struct Watches {
    cells: FxHashMap<Calls, Address>,
    /// By cell.
    tallies: FxHashMap<Address, Tally>,
    free_cells: Vec<Address>,
}

#[derive(Default)]
struct Tally {
    /// In descending order of their counts.
    classes: Vec<(ClassId, u32)>,
    total: u32,
}

impl Tally {
    fn count(&mut self, class: ClassId) {
        let Some(total) = self.total.checked_add(1) else { return };
        self.total = total;
        match self.classes.iter_mut().find(|entry| entry.0 == class) {
            Some(entry) => entry.1 += 1,
            None => {
                self.classes.truncate(MAX_COUNTED_CLASSES - 1);
                self.classes.push((class, 1));
            }
        }
        self.classes.sort_by_key(|entry| std::cmp::Reverse(entry.1));
    }

    /// Each with its percentage. `None` if there are too few samples to tell.
    fn frequent_classes(&self) -> Option<Vec<(ClassId, u32)>> {
        let total = (self.total >= MIN_SAMPLES).then_some(u64::from(self.total))?;
        let shares =
            self.classes.iter().map(|&(class, count)| (class, (100 * u64::from(count) / total) as u32));
        let frequent: Vec<_> =
            shares.take(MAX_FREQUENT_CLASSES).filter(|entry| entry.1 >= MIN_SHARE).collect();
        let coverage: u32 = frequent.iter().map(|entry| entry.1).sum();
        Some(if coverage >= MIN_COVERAGE { frequent } else { Vec::new() })
    }

    fn contradicts(&self, told: &[(ClassId, u32)]) -> bool {
        let expected = |class| told.iter().find(|entry| entry.0 == class).map_or(0, |entry| entry.1);
        let frequent = self.frequent_classes().into_iter().flatten();
        frequent.map(|(class, share)| share.saturating_sub(expected(class))).sum::<u32>() >= MIN_SURPRISE
    }
}

impl Watches {
    /// A call that has just been inlined in a new place starts with what it has seen in its callers' own code.
    fn frequent_classes(&self, calls: &[(MethodId, u16)]) -> Vec<(ClassId, u32)> {
        let mut cells = (0..calls.len()).filter_map(|first| self.cells.get(&calls[first..]));
        cells.find_map(|cell| self.tallies[cell].frequent_classes()).unwrap_or_default()
    }

    /// `None` if all are taken.
    fn cell_for(&mut self, calls: &[(MethodId, u16)]) -> Option<Address> {
        if let Some(&cell) = self.cells.get(calls) {
            return Some(cell);
        }
        let cell = self.free_cells.pop().or(RECEIVER_CELLS.step_by(4).nth(self.cells.len()))?;
        self.cells.insert(calls.to_vec(), cell);
        self.tallies.insert(cell, Tally::default());
        Some(cell)
    }

    /// A sample does not keep a class loaded.
    pub fn forget_unloaded(&mut self, classes: &ClassTable, memory: Memory) {
        for (&cell, tally) in &mut self.tallies {
            memory.write(cell, 0);
            let unloaded = tally.classes.extract_if(.., |entry| !classes.has_class(entry.0));
            tally.total -= unloaded.map(|entry| entry.1).sum::<u32>();
        }
        let is_dead = |calls: &Calls, _: &mut Address| calls.iter().any(|call| classes.is_unloaded(call.0));
        for (_, cell) in self.cells.extract_if(is_dead) {
            self.tallies.remove(&cell);
            self.free_cells.push(cell);
        }
    }
}

impl Vm {
    /// The answer for a tier that is compiling the request.
    pub(in crate::jit) fn sampled_receivers(
        &mut self,
        request: Request,
        calls: &[(MethodId, u16)],
    ) -> ReceiverSamples {
        let broker = &mut self.broker;
        // There is one set of cells, and a boot image keeps none.
        if !self.options.sample_receivers || broker.is_for_plug_ins || self.options.rehearsal.is_some() {
            return ReceiverSamples::default();
        }
        let may_be_revised = broker.unit(request).revisions < MAX_REVISIONS;
        let cell = may_be_revised.then(|| broker.watches.cell_for(calls)).flatten();
        ReceiverSamples { classes: broker.watches.frequent_classes(calls), cell }
    }

    /// This code has used up the ticks.
    pub(crate) fn sample_receivers(&mut self, id: CompilationId) {
        let first_period = (THRESHOLDS_PER_REVIEW * self.sample_threshold()).max(MIN_SAMPLES);
        let Compilation { request, tier, ref watched, ref mut health, .. } = self.code[id];
        if watched.is_empty() || self.broker.installed(request) != Some(id) {
            return;
        }
        let mut is_outdated = false;
        health.samples = health.samples.wrapping_add(1);
        let period = first_period.saturating_mul(1 << self.broker.unit(request).revisions);
        for ReceiverSamples { classes: told, cell } in watched {
            let Some((cell, tally)) =
                cell.and_then(|cell| Some((cell, self.broker.watches.tallies.get_mut(&cell)?)))
            else {
                continue;
            };
            if let record @ 1.. = self.memory.read::<Address>(cell) {
                self.memory.write(cell, 0);
                tally.count(self.classes.class_at(record));
            }
            is_outdated |= health.samples.is_multiple_of(period) && tally.contradicts(told);
        }
        if is_outdated && self.broker.may_replace(request, id, tier) && !self.broker.unit(request).is_pending
        {
            self.broker.unit(request).revisions += 1;
            self.enqueue(Job { request, tier }, CompileCause::Receivers);
        }
    }
}
