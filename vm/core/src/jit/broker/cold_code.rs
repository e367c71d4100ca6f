//! Making room in a full code cache, by freeing the code that no longer runs.
//!
//! Compiled code counts nothing, so the broker takes a *census*. It makes all code *dormant*: calls go to the
//! interpreter, whose counter runs out at once and wakes the code again. What has not been woken after a while is cold.
//!
//! Invariant: a unit with dormant code has none installed.

use rustc_hash::FxHashSet;
use siphon_jit::Request;

use super::Unit;
use crate::Vm;
use crate::code::Compilation;
use crate::ids::CompilationId;

/// How long the first census lasts, in nanoseconds. One that frees little doubles that for the next, up to the most.
const DURATIONS: [u64; 2] = [100_000_000, 12_800_000_000];

/// A census that finds less than one part in this many of the code cold has freed little.
const WORTHWHILE_SHARE: usize = 8;

pub(super) struct Census {
    /// While one is under way, the uptime at which it ends.
    end: Option<u64>,
    duration: u64,
    /// If it frees little, the next may not begin before this uptime.
    next: u64,
    has_warned: bool,
}

impl Default for Census {
    fn default() -> Census {
        Census { end: None, duration: DURATIONS[0], next: 0, has_warned: false }
    }
}

impl Vm {
    /// Whether more code fits. If none does, each asking moves the census on.
    pub(super) fn has_room_for_code(&mut self) -> bool {
        let has_room = self.code.used() < self.options.code_cache_size;
        if !has_room && self.broker.is_active && !self.code.is_sweep_due(self.options.code_cache_size) {
            let now = self.uptime();
            match self.broker.census.end {
                None if now >= self.broker.census.next => self.begin_census(now),
                Some(end) if now >= end => self.end_census(now),
                _ => {}
            }
        }
        has_room
    }

    /// A method or a loop is running in the interpreter. Says whether it had dormant code, which it now has back.
    pub(super) fn wake_code(&mut self, request: Request) -> bool {
        let dormant = self.broker.units.get_mut(&request).and_then(|unit| unit.dormant.take());
        dormant.inspect(|&id| self.activate(id)).is_some()
    }

    fn begin_census(&mut self, now: u64) {
        self.broker.census.end = Some(now + self.broker.census.duration);
        let installed: Vec<CompilationId> =
            self.broker.units.values().filter_map(|unit| unit.installed).collect();
        for id in installed {
            let Compilation { request, is_from_image, .. } = self.code[id];
            if !is_from_image && !self.broker.is_demanded(request) {
                self.deactivate(request);
                self.interpreter.set_countdown(&self.classes[request.method], request.osr_bci, 0);
                self.broker.unit(request).dormant = Some(id);
            }
        }
    }

    fn end_census(&mut self, now: u64) {
        let in_use: FxHashSet<CompilationId> = self.broker.in_use().collect();
        let warm: FxHashSet<CompilationId> =
            self.broker.units.values().filter_map(|unit| unit.installed).collect();
        let size_of = |module: &[CompilationId], only: Option<&FxHashSet<CompilationId>>| -> usize {
            module
                .iter()
                .filter(|id| only.is_none_or(|only| only.contains(id)))
                .map(|&id| self.code[id].size)
                .sum()
        };
        // Only whole modules can be freed. The few warm methods of one are compiled again.
        let is_cold = |module: &&[CompilationId]| 2 * size_of(module, Some(&warm)) <= size_of(module, None);
        let cold: Vec<CompilationId> =
            self.code.freeable_modules().filter(is_cold).flatten().copied().collect();
        let total: usize = self.code.freeable_modules().map(|module| size_of(module, None)).sum();
        let has_freed_little = size_of(&cold, None) <= total / WORTHWHILE_SHARE;

        for id in cold.into_iter().filter(|id| in_use.contains(id)) {
            self.evict(id);
        }
        self.code.hasten_sweep();
        self.scheduler.request_unwind();

        let census = &mut self.broker.census;
        let [shortest, longest] = DURATIONS;
        census.end = None;
        census.duration = if has_freed_little { longest.min(2 * census.duration) } else { shortest };
        census.next = if has_freed_little { now + census.duration } else { now };
        if has_freed_little
            && !self.broker.is_for_plug_ins
            && !std::mem::replace(&mut census.has_warned, true)
        {
            self.host.report(
                "Siphon warning: the code cache is full of code that is in use, so methods stay in the tier that they \
                 have. -XX:ReservedCodeCacheSize sets its size.\n",
            );
        }
    }

    /// The tier has done nothing wrong, so this is not held against it.
    fn evict(&mut self, id: CompilationId) {
        let request = self.code[id].request;
        let Unit { invalidations, pause, .. } = *self.broker.unit(request);
        self.invalidate(id, "the code cache is full, and this part of it has gone cold".into());
        let unit = self.broker.unit(request);
        unit.invalidations = invalidations;
        unit.pause = pause;
    }
}
