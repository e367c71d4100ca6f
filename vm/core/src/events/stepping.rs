//! What a debugger needs of the VM in order to step through a [repeatable](Vm::make_repeatable) run.
//!
//! A *step* is an interpreted bytecode, an OSR entry, or a site that compiled code reaches. Counting steps is slow,
//! so a run is cut into *beats*, which cost nothing: one begins at each event, each tick and each return to the
//! host. For each beat the [`Stepper`] says whether it wants to see the steps.
//!
//! Invariant: counting steps changes nothing that Java or a tier can see. Neither does a pause, unless it has to
//! drop host frames of compiled code. Then the VM is *spoiled*: it can be read, but must not run on. Only an
//! [`Order`] changes the run, and a replay must give it again in the same beat.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use siphon_classfile::Liveness;
use siphon_heap::Following;
use siphon_jit::{MethodId, Reason, Resume};
use siphon_layout as layout;
use siphon_layout::{Address, global};

use super::Event;
use crate::Vm;
use crate::classes::ClassTable;
use crate::ids::{CompilationId, SiteId};
use crate::threads::Link;

/// A debugger, as the VM sees it.
pub trait Stepper {
    /// A beat begins, perhaps because of an event.
    fn begin_beat(&self, vm: &Vm, event: Option<&Event>) -> Beat;

    /// No thread has host frames, so now the VM can do what a beat has announced.
    fn take_order(&self, vm: &Vm) -> Option<Order>;

    /// Objects are about to move.
    fn before_collection(&self, vm: &Vm);

    /// Whether code that is compiled now must keep all the program's variables that are in scope.
    fn keeps_variables(&self) -> bool;

    /// Whether it must leave before this instruction.
    fn has_breakpoint(&self, vm: &Vm, method: MethodId, bci: u16) -> bool;

    /// Says whether to pause before the step, at which the current thread's top frame stands.
    fn pauses_before(&self, vm: &Vm, step: Step) -> bool;
}

/// What the stepper wants of a beat.
pub struct Beat {
    /// Whether it is to see the steps.
    pub counts_steps: bool,
    /// Whether the thread is to unwind, so that an [`Order`] can be taken.
    pub has_order: bool,
}

/// A change to the run.
pub enum Order {
    /// Invalidate all code that has some of the program's own in it.
    Recompile,
    /// From now on interpret everything, and let the current thread run until it blocks.
    Interpret {
        /// An object that collections are to follow from here on.
        follows: Option<Address>,
    },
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
    /// Whether the interpreter takes over from compiled code here, in the middle of a block.
    pub resumes: bool,
    /// Whether that code has left only to throw, and has not kept the frame's values.
    pub is_hollow: bool,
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
    /// Whether it has had [`Order::Interpret`].
    pub only_interprets: bool,
    /// Those that have some of the program's own code in them.
    pub of_program: FxHashSet<CompilationId>,
    /// Those that keep its variables while they are in scope.
    pub keeping_variables: FxHashSet<CompilationId>,
    /// The methods of which a frame has lost its dead locals, each with whether its variables were always kept.
    pub thawed: FxHashMap<MethodId, (Liveness, bool)>,
    /// The instructions whose latest deoptimized frame has lost live ones too.
    pub hollow: FxHashSet<(MethodId, u16)>,
}

impl Stepping {
    /// The index is about to be used again.
    pub fn forget(&mut self, compilation: CompilationId) {
        self.of_program.remove(&compilation);
        self.keeping_variables.remove(&compilation);
    }

    pub fn forget_unloaded(&mut self, classes: &ClassTable) {
        self.thawed.retain(|&method, _| !classes.is_unloaded(method));
        self.hollow.retain(|&(method, _)| !classes.is_unloaded(method));
    }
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
            let beat = stepper.begin_beat(self, event);
            self.count_steps(beat.counts_steps);
            if beat.has_order {
                self.scheduler.request_unwind();
                // Compiled code notices that at its next poll.
                self.scheduler.replace_ticks(0);
            }
        }
    }

    pub(crate) fn stepper(&self) -> Option<&dyn Stepper> {
        self.stepping.stepper.as_deref()
    }

    pub(crate) fn keeps_variables(&self, method: MethodId) -> bool {
        self.stepper().is_some_and(|stepper| stepper.keeps_variables() && !self.is_library_method(method))
    }

    pub(crate) fn has_breakpoint(&self, method: MethodId, bci: u16) -> bool {
        self.stepper().is_some_and(|stepper| stepper.has_breakpoint(self, method, bci))
    }

    /// Whether any of the program's own code has been compiled, so that some of its bytecodes may be no steps.
    pub fn has_compiled_program(&self) -> bool {
        !self.stepping.of_program.is_empty()
    }

    /// A tier reads a method, to compile it or perhaps to inline it.
    pub(crate) fn note_compiled(&mut self, compilation: CompilationId, method: MethodId) {
        if self.stepper().is_some() && !self.is_library_method(method) {
            self.stepping.of_program.insert(compilation);
        }
    }

    /// The frame at a site is about to be deoptimized.
    pub(crate) fn note_lost_values(&mut self, id: SiteId) {
        if !self.watch.keeps_details {
            return;
        }
        let site = &self.code[id];
        let keeps_variables = self.stepping.keeping_variables.contains(&self.code.owner(id));
        for frame in &site.frames {
            let is_kept = keeps_variables && !self.classes.is_library_method(frame.method);
            let is_known =
                self.stepping.thawed.get(&frame.method).is_some_and(|&(_, was_kept)| is_kept || !was_kept);
            if !is_known && let Ok(body) = self.classes.body(frame.method) {
                self.stepping.thawed.insert(frame.method, (body.liveness(is_kept), is_kept));
            }
        }
        let Some(place) = site.frames.last().map(|frame| (frame.method, frame.bci)) else { return };
        match site.resume {
            Resume::Reexecute(Reason::Exception) => self.stepping.hollow.insert(place),
            _ => self.stepping.hollow.remove(&place),
        };
    }

    /// Counts the step at which the top frame stands, or pauses before it. Says whether it has paused.
    pub(crate) fn take_step(&mut self, has_host_frames: bool, entered_tier: Option<&'static str>) -> bool {
        let link = Link::below(self.memory, self.scheduler.thread().stack.top_address());
        let (resumes, is_hollow) = match link {
            Link::Before(pc)
                if let routine = self.interpreter.routine_at(pc)
                    && routine.is_stub_starting_at(pc) =>
            {
                (true, self.stepping.hollow.contains(&(routine.method, routine.position(pc).bci)))
            }
            _ => (false, false),
        };
        let step = Step {
            place: link.word(),
            is_site: matches!(link, Link::Site(_)),
            calls: self.calls_in(link),
            resumes,
            is_hollow,
            has_host_frames,
            entered_tier,
        };
        let pauses = self.stepper().is_some_and(|stepper| stepper.pauses_before(self, step));
        if pauses {
            self.stepping.pause = Some(step);
            self.scheduler.request_unwind();
        }
        pauses
    }

    /// Has each collection note where the object that it leaves at this address has come from.
    pub fn follow_object(&mut self, address: Option<Address>) {
        self.heap.follow(address.map(Following::Backwards));
    }

    /// The parts of the memory map that a copy of the VM needs. All else is either garbage or zero.
    pub fn used_memory(&self) -> Vec<Range<Address>> {
        let mut ranges = vec![layout::START..layout::CARDS, layout::METADATA..self.metadata_top()];
        ranges.extend(self.heap.used_memory());
        ranges.extend(self.native_area.blocks());
        ranges
    }
}
