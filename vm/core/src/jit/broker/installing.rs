//! Sending calls to compiled code, and taking them away from it again.
//!
//! A call reads the callee's record, so either is a store or two. Frames that are running the old code go on, unless
//! an assumption of theirs has been broken.

use rustc_hash::FxHashSet;
use siphon_jit::{ClassId, Request};
use siphon_layout::method;

use super::{Broker, Pause};
use crate::Vm;
use crate::code::Compilation;
use crate::events::Event;
use crate::ids::CompilationId;
use crate::interpreter::Op;
use crate::threads::Link;

/// A tier that has been wrong this often must wait before it is asked again, twice as long each time.
const INVALIDATIONS_BEFORE_PAUSE: u32 = 24;

/// A pause is counted in samples and laps, and ends at a power of two.
const LONGEST_PAUSE_POWER: u32 = 8;

impl Vm {
    /// The engine has put a compilation's function into the table.
    pub(super) fn install(&mut self, id: CompilationId) {
        let Compilation { request, tier, tier_name, size, is_from_image, .. } = self.code[id];
        // An assumption may have been broken, or the class redefined, while the job waited or the engine was at work.
        let is_too_late = self.code[id].health.is_invalid || self.is_never_entered(request);
        let unit = self.broker.unit(request);
        unit.is_pending = false;
        unit.samples = 0;
        unit.highest_tier = unit.highest_tier.max(Some(tier));
        if is_too_late {
            return;
        }
        match unit.installed.or(unit.dormant.take()) {
            Some(old) if self.code[old].tier < tier => unit.fallback = Some(old),
            Some(old) => self.retire(old),
            None => {}
        }
        self.activate(id);
        self.emit_about(id, Event::Compile { request, tier: tier_name, size, is_from_image });
    }

    /// Makes the method's calls, or the loop's next iteration, reach this code.
    pub(super) fn activate(&mut self, id: CompilationId) {
        let request = self.code[id].request;
        // Whoever is testing a tier wants its code to run, even where interpreting is faster.
        let is_on_trial =
            self.options.check_tiers && !self.broker.is_for_plug_ins || self.broker.is_demanded(request);
        self.code[id].is_faster_interpreted = !is_on_trial
            && self.engine.calls_are_costly()
            && self.interpreter.is_trivial(&self[request.method]);
        self.broker.unit(request).installed = Some(id);
        if self.broker.is_active {
            self.connect(id);
        }
    }

    pub(super) fn connect(&mut self, id: CompilationId) {
        let Compilation { request, table_index, entry_point, is_faster_interpreted, .. } = self.code[id];
        // This is for compiled callers. The rest is for the interpreter.
        self.memory.write(entry_point.record + method::ENTRY, table_index);
        let method = &mut self.classes[request.method];
        if request.osr_bci.is_some() {
            return self.interpreter.set_countdown(method, request.osr_bci, 0);
        }
        method.compiled = Some(entry_point);
        if !is_faster_interpreted {
            self.interpreter.entry(method).set_op(Op::EnterCompiled);
        }
    }

    /// Stops calls through the method's record from reaching a compilation. The interpreter has the method for a while, and so sees what has
    /// changed.
    pub(in crate::jit) fn invalidate(&mut self, id: CompilationId, reason: String) {
        if self.code[id].is_for_plug_ins != self.broker.is_for_plug_ins {
            return self.in_other_world(|vm| vm.invalidate(id, reason));
        }
        if std::mem::replace(&mut self.code[id].health.is_invalid, true) {
            return;
        }
        let Compilation { request, tier, tier_name, .. } = self.code[id];
        let unit = self.broker.unit(request);
        unit.invalidations = unit.invalidations.saturating_add(1);
        if let Some(excess) = unit.invalidations.checked_sub(INVALIDATIONS_BEFORE_PAUSE) {
            unit.pause = Some(Pause { tier, left: 1 << excess.min(LONGEST_PAUSE_POWER) });
        }
        unit.fallback.take_if(|fallback| *fallback == id);
        unit.dormant.take_if(|dormant| *dormant == id);
        if unit.installed == Some(id) {
            self.deactivate(request);
        }
        self.retire(id);
        self.emit_about(id, Event::Invalidate { request, tier: tier_name, reason });
    }

    /// Invalidates the code in use that has some of the program's own in it.
    pub(crate) fn invalidate_program(&mut self, reason: &str) {
        let in_use = self.code_in_use().chain(self.errands.drafts());
        let doomed: Vec<CompilationId> = in_use.filter(|id| self.stepping.of_program.contains(id)).collect();
        for id in doomed {
            self.invalidate(id, reason.into());
        }
    }

    // ANCHOR: invalidate_copies
    /// A class is about to be redefined. The thread unwinds, so even the frames that have inlined one of its methods
    /// make their next call of it through its record.
    pub(crate) fn invalidate_copies_of(&mut self, class: ClassId) {
        let with_engine = self.code.open_compilations().iter().copied();
        let written =
            self.code_in_use().chain(with_engine).filter(|&id| self.code[id].copied.contains(&class));
        // A tier in Java has not finished saying what it reads.
        let mut doomed: Vec<CompilationId> = written.chain(self.errands.drafts()).collect();
        doomed.sort_unstable();
        for id in doomed {
            self.code[id].health.is_broken = true;
            self.invalidate(id, format!("{} was redefined", self[class].java_name()));
        }
        self.scheduler.request_unwind();
    }
    // ANCHOR_END: invalidate_copies

    /// No call reaches an obsolete method, though a frame of it may still get to a loop.
    pub(super) fn is_never_entered(&self, request: Request) -> bool {
        request.osr_bci.is_none() && self[request.method].is_obsolete()
    }

    pub(super) fn code_in_use(&self) -> impl Iterator<Item = CompilationId> {
        self.broker.in_use().chain(self.worlds.other_broker().into_iter().flat_map(Broker::in_use))
    }

    /// Sends every call and every loop to the interpreter, and tells nobody.
    pub(crate) fn deactivate_all(&mut self) {
        self.deactivate_units();
        if self.worlds.other_broker().is_some() {
            self.in_other_world(Vm::deactivate_units);
        }
    }

    fn deactivate_units(&mut self) {
        for unit in self.broker.units.values_mut() {
            unit.dormant = None;
        }
        let active = self.broker.units.iter().filter(|(_, unit)| unit.installed.is_some());
        for request in active.map(|(&request, _)| request).collect::<Vec<Request>>() {
            self.deactivate(request);
        }
    }

    /// Undoes [`activate`](Vm::activate).
    pub(super) fn deactivate(&mut self, request: Request) {
        self.broker.unit(request).installed = None;
        if self.broker.is_active {
            let countdown = self.interpreter.first_countdown(request.osr_bci.is_some()).max(1);
            self.interpreter.set_countdown(&self.classes[request.method], request.osr_bci, countdown);
            self.disconnect(request);
        }
    }

    /// A loop needs nothing done, since its header asks the broker.
    pub(super) fn disconnect(&mut self, request: Request) {
        if request.osr_bci.is_none() {
            let method = &mut self.classes[request.method];
            method.compiled = None;
            self.interpreter.entry(method).set_op(Op::Enter);
            self.memory.write(method.record + method::ENTRY, self.code.table.interpreter_entry(method));
        }
    }

    /// Invalidates the code whose assumptions about `supertype` a new class breaks, and has the thread unwind. No
    /// compiled frame then has a host frame left, and each is deoptimized when its turn comes. That happens before
    /// the class can have an instance.
    // ANCHOR: check_assumptions
    pub(crate) fn check_assumptions(&mut self, supertype: ClassId, new: ClassId) {
        for (assumption, id) in
            self.code.take_broken(supertype, |assumption| self.classes.breaks(new, assumption))
        {
            let reason =
                format!("{} was loaded, so {}", self[new].java_name(), self.describe_breach(assumption));
            self.code[id].health.is_broken = true;
            self.invalidate(id, reason);
            self.scheduler.request_unwind();
        }
    }
    // ANCHOR_END: check_assumptions

    /// A sweep needs every frame described, so it waits until the thread has unwound.
    pub(super) fn retire(&mut self, id: CompilationId) {
        self.code.retire(id);
        if self.code.is_sweep_due(self.options.code_cache_size) {
            self.scheduler.request_unwind();
        }
    }

    /// Frees the code that no call, loop or frame leads to.
    pub(crate) fn sweep_code_if_due(&mut self) {
        if !self.code.is_sweep_due(self.options.code_cache_size) {
            return;
        }
        let mut live: FxHashSet<CompilationId> = self.code_in_use().collect();
        for link in self.all_links() {
            if let Link::Site(site) = link {
                live.insert(self.code.owner(site));
            }
        }
        let entries = self.code.sweep(&live, &mut self.heap.roots);
        if !entries.is_empty() {
            self.engine.release(&entries);
        }
        // The index of a site may soon mean another.
        self.reference_maps.clear();
    }
}
