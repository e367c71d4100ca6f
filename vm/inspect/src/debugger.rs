//! The debugger: runs a repeatable VM up to a [`Goal`], and pauses there.
//!
//! The VM cuts a run into *beats*, and counts the *steps* of a beat only if it is asked to. A [`Moment`] is a beat and
//! a step in it. To get to one, the VM runs at full speed up to its beat.
//!
//! This module serves the playground, and may change with it.

mod goal;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use siphon_core::{Event, MethodId, Step, Stepper, Vm};

use self::goal::Place;
pub use self::goal::{Goal, Happening, Spot, Test};

/// A position in a run. It is the same in every run with that seed and that input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment {
    /// How many beats have begun since the debugger was attached.
    pub beat: u64,
    /// How many steps of that beat have been taken. It stays zero in a beat whose steps are not counted.
    pub step: u32,
}

/// Why and where the VM has paused.
#[derive(Clone, Debug)]
pub struct Pause {
    /// Whether pausing has dropped host frames of compiled code. Then the VM can be read, but must not run on.
    pub is_spoiled: bool,
    /// Whether it has stopped for one of the goal's breakpoints.
    pub is_at_breakpoint: bool,
    /// The event that was sought.
    pub event: Option<Event>,
    /// `None` if the thread has no frame of the kind that the goal looks at.
    pub spot: Option<Spot>,
    /// The tier whose code has just been given the top frame, by OSR. The frame is still laid out for the interpreter.
    pub entered_tier: Option<&'static str>,
}

/// That of one VM.
pub struct Debugger(RefCell<Search>);

/// How far the run has come, and what is known of the way to the goal.
#[derive(Default)]
struct Search {
    now: Moment,
    goal: Goal,
    pause: Option<Pause>,
    /// The event that the goal asks for, once it has come.
    found_event: Option<Event>,
    /// The latest step that has passed the test of a goal that looks back.
    latest_match: Option<Moment>,
    /// Whether the thread has got past the goal's origin. An instruction that needs linking is begun twice.
    has_left_origin: bool,
    /// What the goal needs to know of a step, by its place.
    places: FxHashMap<u32, Option<Place>>,
    /// Where OSR or deoptimization has happened already, by whether it was OSR, and with the compilation.
    transitions: FxHashSet<(bool, Option<u32>, MethodId, u16)>,
}

impl Debugger {
    /// Makes a VM that has not run yet [repeatable](Vm::make_repeatable).
    pub fn attach(vm: &mut Vm, seed: u32, clock: Rc<Cell<u64>>) -> Rc<Debugger> {
        let debugger = Rc::new(Debugger(RefCell::default()));
        vm.make_repeatable(seed, clock, debugger.clone());
        debugger
    }

    /// Where the run stands.
    pub fn moment(&self) -> Moment {
        self.0.borrow().now
    }

    /// Why [`Vm::run`] has returned, if the goal has been reached.
    pub fn pause(&self, vm: &Vm) -> Option<Pause> {
        self.0.borrow().pause.clone().filter(|_| vm.is_paused())
    }

    /// What a goal that looks back has found so far.
    pub fn latest_match(&self) -> Option<Moment> {
        self.0.borrow().latest_match
    }

    /// Replaces the goal, for the next [`Vm::run`].
    pub fn set_goal(&self, vm: &mut Vm, goal: Goal) {
        let mut search = self.0.borrow_mut();
        search.has_left_origin = goal.origin.is_none_or(|origin| origin.is_compiled);
        search.goal = goal;
        search.found_event = None;
        search.latest_match = None;
        search.places.clear();
        vm.count_steps(search.needs_steps());
    }
}

impl Stepper for Debugger {
    fn begin_beat(&self, vm: &Vm, event: Option<&Event>) -> bool {
        let mut search = self.0.borrow_mut();
        if let Some(event) = event {
            search.hear(vm, event);
        }
        search.now = Moment { beat: search.now.beat + 1, step: 0 };
        search.needs_steps()
    }

    fn pauses_before(&self, vm: &Vm, step: Step) -> bool {
        let mut search = self.0.borrow_mut();
        search.pause = search.pause_before(vm, step);
        if search.pause.is_none() {
            search.now.step += 1;
        }
        search.pause.is_some()
    }
}

impl Search {
    fn needs_steps(&self) -> bool {
        self.now.beat >= self.goal.from.beat && (self.found_event.is_some() || self.goal.looks_at_steps())
    }

    fn hear(&mut self, vm: &Vm, event: &Event) {
        if let Event::Compile { .. } = event {
            // The new code may have the places of code that has been freed.
            self.places.clear();
        }
        if self.is_sought(vm, event) && self.now.beat >= self.goal.from.beat {
            self.found_event.get_or_insert_with(|| event.clone());
        }
    }

    fn pause_before(&mut self, vm: &Vm, step: Step) -> Option<Pause> {
        let is_at_breakpoint = match self.goal.until {
            _ if self.now < self.goal.from => return None,
            Some(until) if self.now >= until => false,
            Some(_) => {
                if self.judge(vm, step).0 {
                    self.latest_match = Some(self.now);
                }
                return None;
            }
            None => match self.judge(vm, step) {
                (true, is_at_breakpoint) => is_at_breakpoint,
                (false, _) => return None,
            },
        };
        Some(Pause {
            is_spoiled: step.has_host_frames,
            is_at_breakpoint,
            event: self.found_event.take(),
            spot: self.spot(vm),
            entered_tier: step.entered_tier,
        })
    }
}
