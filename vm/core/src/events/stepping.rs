//! What a debugger needs of the VM in order to step through a [repeatable](Vm::make_repeatable) run.
//!
//! A *step* is an interpreted bytecode, an OSR entry, or a site that compiled code reaches. Counting steps is slow,
//! so a run is cut into *beats*, which cost nothing: one begins at each event, each tick and each return to the
//! host. For each beat the [`Stepper`] says whether it wants to see the steps.
//!
//! Invariant: counting steps changes nothing that Java or a tier can see. Neither does a pause, unless it has to
//! drop host frames of compiled code. Then the VM is *spoiled*: it can be read, but must not run on.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use siphon_layout as layout;
use siphon_layout::{Address, global};

use super::Event;
use crate::Vm;
use crate::threads::Link;

/// A debugger, as the VM sees it.
pub trait Stepper {
    /// A beat begins, perhaps because of an event. Says whether to count its steps.
    fn begin_beat(&self, vm: &Vm, event: Option<&Event>) -> bool;

    /// Says whether to pause before the step, at which the current thread's top frame stands.
    fn pauses_before(&self, vm: &Vm, step: Step) -> bool;
}

/// One step.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The same for all steps at one place in the code, at least until something is compiled.
    pub place: u32,
    /// Whether it is at a site of compiled code.
    pub is_site: bool,
    /// How many Java calls the top frame stands for.
    pub calls: usize,
    /// Whether a line may be entered here, although this is not its first bytecode.
    pub may_enter_line: bool,
    /// Whether pausing here spoils the VM.
    pub has_host_frames: bool,
    /// The tier whose code is being given the top frame, by OSR. The frame is still laid out for the interpreter.
    pub entered_tier: Option<&'static str>,
}

#[derive(Default)]
pub(crate) struct Stepping {
    stepper: Option<Rc<dyn Stepper>>,
    /// Whether steps are being counted. They have been since the beat began.
    pub is_counting: bool,
    /// The step before which the VM has paused.
    pub pause: Option<Step>,
}

impl Vm {
    /// Gives the VM a virtual clock and a scheduler whose choices come from the seed. Call this before it first runs.
    ///
    /// The host's clock must read `clock`, which the VM advances as it works. The host advances it while every thread
    /// waits.
    pub fn make_repeatable(&mut self, seed: u32, clock: Rc<Cell<u64>>, stepper: Rc<dyn Stepper>) {
        self.options.background_compilation = false;
        self.scheduler.make_repeatable(seed, clock);
        self.stepping.stepper = Some(stepper);
    }

    /// Whether [`Vm::run`] has returned because the stepper said to pause.
    pub fn is_paused(&self) -> bool {
        self.stepping.pause.is_some()
    }

    /// Starts or stops the counting of steps, for the rest of the beat.
    pub fn count_steps(&mut self, is_counting: bool) {
        self.stepping.is_counting = is_counting;
        self.memory.write(global::STEPPING, u32::from(is_counting));
    }

    pub(crate) fn begin_beat(&mut self, event: Option<&Event>) {
        if let Some(stepper) = &self.stepping.stepper {
            self.count_steps(stepper.begin_beat(self, event));
        }
    }

    /// Counts the step at which the top frame stands, or pauses before it. Says whether it has paused.
    pub(crate) fn take_step(&mut self, has_host_frames: bool, entered_tier: Option<&'static str>) -> bool {
        let link = Link::below(self.memory, self.scheduler.thread().stack.top_address());
        // Compiled code has no step at the start of most lines, and deoptimization may land in the middle of one.
        let (calls, may_enter_line) = match link {
            Link::Site(site) => (self.code[site].frames.len(), true),
            Link::Before(pc) => (1, self.interpreter.routine_at(pc).is_stub_starting_at(pc)),
            _ => (0, false),
        };
        let is_site = matches!(link, Link::Site(_));
        let step = Step { place: link.word(), is_site, calls, may_enter_line, has_host_frames, entered_tier };
        let pauses = self.stepping.stepper.as_ref().is_some_and(|stepper| stepper.pauses_before(self, step));
        if pauses {
            self.stepping.pause = Some(step);
            self.scheduler.request_unwind();
        }
        pauses
    }

    /// The parts of the memory map that a copy of the VM needs. All else is either garbage or zero.
    pub fn used_memory(&self) -> Vec<Range<Address>> {
        let mut ranges = vec![layout::START..layout::CARDS, layout::METADATA..self.metadata_top()];
        ranges.extend(self.heap.used_memory());
        ranges.extend(self.native_area.blocks());
        ranges
    }
}
