//! What compiled code costs, and how dead code is freed.
//!
//! An engine can free only whole modules. So a module owns the compilations, table entries, sites and roots that
//! were made for it, and a *sweep* frees them together. It runs when enough code has been *retired*, that is,
//! replaced or invalidated.
//!
//! Invariant: a module is freed only if no call, loop or frame leads to any of its functions.

use rustc_hash::FxHashSet;
use siphon_heap::RootTable;

use super::CodeCache;
use crate::ids::{CompilationId, SiteId};

/// What an engine spends on a module, whatever is in it.
const BYTES_PER_MODULE: usize = 16 << 10;

/// Machine code is larger than Wasm, and an engine may keep both.
const BYTES_PER_WASM_BYTE: usize = 3;

/// A sweep visits every module and frame, so it waits until this share of the cache may be garbage.
const GARBAGE_SHARE: usize = 8;

/// An ordinary program never retires this much, and so never sweeps.
const LEAST_GARBAGE: usize = 4 << 20;

/// Code that is not listed here is never freed.
#[derive(Default)]
pub(super) struct Modules {
    /// The module that is being written, or that the engine has.
    pub open: Module,
    closed: Vec<Module>,
    /// An estimate in bytes, as is the next.
    used: usize,
    retired: usize,
}

#[derive(Default)]
pub(crate) struct Module {
    pub(super) compilations: Vec<CompilationId>,
    pub(super) sites: Vec<SiteId>,
    pub(super) cost: usize,
    /// All code of a signature shares its adapters, so they stay for good.
    has_adapters: bool,
}

fn cost_of_wasm(size: usize) -> usize {
    BYTES_PER_MODULE + BYTES_PER_WASM_BYTE * size
}

impl CodeCache {
    /// About how many bytes all installed code takes.
    pub fn used(&self) -> u64 {
        self.modules.used as u64
    }

    /// Those of the open module, in its order.
    pub fn open_compilations(&self) -> &[CompilationId] {
        &self.modules.open.compilations
    }

    /// Puts the open module aside, and goes on with another.
    pub fn swap_open_module(&mut self, other: &mut Module) {
        std::mem::swap(&mut self.modules.open, other);
    }

    /// The open module has been encoded in `size` bytes, with its functions' bodies at these offsets.
    pub fn note_encoding(&mut self, size: usize, offsets: Vec<u32>) {
        self.modules.open.cost += cost_of_wasm(size);
        for (&id, offset) in self.modules.open.compilations.iter().zip(offsets) {
            self.compilations[id].map.module_offset = offset;
        }
    }

    /// The open module has been installed.
    pub fn close_module(&mut self, has_adapters: bool) {
        let modules = &mut self.modules;
        modules.used += modules.open.cost;
        modules.closed.push(Module { has_adapters, ..std::mem::take(&mut modules.open) });
    }

    /// The open module has come to nothing, but may own sites all the same.
    pub fn abandon_module(&mut self) {
        self.modules.open.cost += size_of::<Module>();
        self.modules.retired += self.modules.open.cost;
        self.close_module(false);
    }

    /// The compilations of each module that a sweep could free.
    pub fn freeable_modules(&self) -> impl Iterator<Item = &[CompilationId]> {
        self.modules
            .closed
            .iter()
            .filter(|module| !module.has_adapters)
            .map(|module| &module.compilations[..])
    }

    /// Has the next sweep come without waiting for more garbage.
    pub fn hasten_sweep(&mut self) {
        self.modules.retired = self.modules.retired.max(self.modules.used).max(LEAST_GARBAGE + 1);
    }

    /// Notes that no new call will reach a compilation.
    pub fn retire(&mut self, compilation: CompilationId) {
        self.modules.retired += cost_of_wasm(self[compilation].size);
    }

    /// `capacity` is `-XX:ReservedCodeCacheSize`.
    pub fn is_sweep_due(&self, capacity: u64) -> bool {
        let least = (capacity / GARBAGE_SHARE as u64).min(LEAST_GARBAGE as u64);
        self.modules.retired > (self.modules.used / GARBAGE_SHARE).max(least as usize)
    }

    /// Frees each module that has none of the live compilations. Gives the table entries that they had.
    pub fn sweep(&mut self, live: &FxHashSet<CompilationId>, roots: &mut RootTable) -> Vec<u32> {
        self.modules.retired = 0;
        let is_dead = |module: &mut Module| {
            !module.has_adapters && !module.compilations.iter().any(|id| live.contains(id))
        };
        let dead: Vec<Module> = self.modules.closed.extract_if(.., is_dead).collect();
        let mut freed = FxHashSet::default();
        let mut entries = Vec::new();
        for module in dead {
            self.modules.used -= module.cost;
            for site in module.sites {
                self.free_site(site);
            }
            for id in module.compilations {
                for root in std::mem::take(&mut self[id].holdings).roots {
                    roots.remove(root);
                }
                freed.insert(id);
                entries.push(self[id].table_index);
                self.table.free_entry(self[id].table_index);
                self.free_compilations.push(id);
            }
        }
        self.forget_assumptions_of(&freed);
        entries
    }
}
