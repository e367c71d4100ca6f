//! Goals: at which step to pause.

use serde::{Deserialize, Serialize};
use siphon_classfile::Instruction;
use siphon_core::{Event, MethodId, Step, ThreadId, Vm};

use super::{Moment, Search};

/// What the VM is to run up to. With the default it never pauses.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Goal {
    /// The VM pauses before the first step that passes this.
    pub test: Test,
    /// Earlier steps are passed over.
    pub from: Moment,
    /// If set, the goal looks back: the VM pauses only here, and remembers the latest step that passed.
    pub until: Option<Moment>,
    /// Where the user stood when asking. Looking back, steps at this spot are passed over.
    pub origin: Option<Spot>,
    /// Each is the name of a source file, with its package's folders or with none, and a line.
    /// They pass whatever the test is.
    pub breakpoints: Vec<(String, u16)>,
    /// Whether the library's steps and events count too.
    pub enters_library: bool,
}

/// Which steps pass: a debugger's "continue", "step into", "step over" and so on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Test {
    /// No step, so only a breakpoint or `until` stops the run.
    #[default]
    Never,
    /// Even a step of the library.
    AnyStep,
    /// Any step that is in view, which leaves out the library unless the goal enters it.
    Bytecode,
    /// A step on another line, in another call or thread, or in compiled code.
    Line,
    /// The first step of a line.
    LineStart,
    /// Like `Bytecode`, but in the origin's call or one of its callers.
    OverBytecode,
    /// Like `Line`, but in the origin's call or one of its callers.
    OverLine,
    /// A step in one of the callers of the origin's call.
    Out,
    /// The first step after the event with this number.
    Event(u64),
    /// Likewise after the next event of a kind.
    Next(Happening),
}

/// A kind of event to run up to. Those of the library's methods count only if the goal enters it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Happening {
    /// Compiled code is installed.
    Compilation,
    /// A loop enters compiled code. Only its first entry into that code counts.
    Osr,
    /// Compiled code leaves for the interpreter. Only the first time at each instruction of that code counts.
    Deoptimization,
    /// Garbage is collected, in the nursery or in the whole heap.
    Collection,
}

/// Where a thread stands, leaving out the library unless the goal enters it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Spot {
    /// The one whose turn it is.
    pub thread: ThreadId,
    /// The number of calls up to this one.
    pub depth: u32,
    /// That of the innermost call that is in view.
    pub method: MethodId,
    /// The instruction that it is about to run, or the call that it is in.
    pub bci: u16,
    /// Whether that call runs in compiled code, and not in the interpreter.
    pub is_compiled: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    method: MethodId,
    bci: u16,
    /// How many methods of the library are inlined above it.
    covered_by: u32,
    /// Whether two steps in a row here are two executions, and not two attempts at one.
    may_repeat: bool,
    starts_line: bool,
    is_breakpoint: bool,
}

impl Goal {
    pub(super) fn looks_at_steps(&self) -> bool {
        !matches!(self.test, Test::Never | Test::Event(_) | Test::Next(_))
            || !self.breakpoints.is_empty()
            || self.until.is_some()
    }
}

impl Search {
    /// Whether to pause at this step, and whether that is for a breakpoint.
    pub(super) fn judge(&mut self, vm: &Vm, step: Step) -> (bool, bool) {
        let Goal { test, origin, until, .. } = self.goal;
        if test == Test::AnyStep || self.found_event.is_some() {
            return (true, false);
        }
        let Some(place) = self.place(vm, step) else { return (false, false) };
        let is_stepping = !matches!(test, Test::Never | Test::Event(_) | Test::Next(_));
        if !is_stepping && !place.is_breakpoint && self.has_left_origin {
            return (false, false);
        }
        let is_plain_pass = is_stepping && (test != Test::LineStart || place.starts_line);
        let thread = vm.current_thread();
        let Some(origin) = origin.filter(|origin| origin.thread == thread) else {
            let stays_in_thread = matches!(test, Test::OverBytecode | Test::OverLine | Test::Out)
                && origin.is_some_and(|origin| vm.scheduler().is_alive(origin.thread));
            return (place.is_breakpoint || is_plain_pass && !stays_in_thread, place.is_breakpoint);
        };

        // The stack may be far deeper than the origin's.
        let calls = vm.frames(thread).take((origin.depth + place.covered_by + 1) as usize).count();
        let depth = calls as u32 - place.covered_by;
        let is_same_call = depth == origin.depth && place.method == origin.method;
        let is_retry = is_same_call && place.bci == origin.bci && !place.may_repeat;
        if is_retry && (until.is_some() || !self.has_left_origin) {
            return (false, false);
        }
        self.has_left_origin |= depth <= origin.depth;
        let line = |bci| vm.line_number(place.method, bci).unwrap_or(bci);
        // Sites are so few that each is worth a stop.
        let is_other_line = || step.is_site || !is_same_call || line(place.bci) != line(origin.bci);
        let passes = match test {
            Test::Line => is_other_line(),
            Test::OverBytecode => depth <= origin.depth,
            Test::OverLine => depth <= origin.depth && is_other_line(),
            Test::Out => depth < origin.depth,
            _ => is_plain_pass,
        };
        (passes || place.is_breakpoint, place.is_breakpoint)
    }

    pub(super) fn spot(&self, vm: &Vm) -> Option<Spot> {
        let thread = vm.current_thread();
        let mut frames = vm.frames(thread).skip_while(|frame| !self.is_in_view(vm, frame.method));
        let frame = frames.next()?;
        let depth = frames.count() as u32 + 1;
        let is_compiled = frame.tier.is_some();
        Some(Spot { thread, depth, method: frame.method, bci: frame.bci, is_compiled })
    }

    /// A loop enters its code anew after each turn, and an exit may be taken again and again. Only the first counts.
    pub(super) fn is_sought(&mut self, vm: &Vm, event: &Event) -> bool {
        let compilation = vm.heard_compilation();
        let transitions = &mut self.transitions;
        let happening = match *event {
            Event::Compile { request, .. } => Some((Happening::Compilation, Some(request.method))),
            Event::Osr { method, bci, .. } if transitions.insert((true, compilation, method, bci)) => {
                Some((Happening::Osr, Some(method)))
            }
            Event::Deoptimize { method, bci, .. }
                if transitions.insert((false, compilation, method, bci)) =>
            {
                Some((Happening::Deoptimization, Some(method)))
            }
            Event::Collection { .. } => Some((Happening::Collection, None)),
            _ => None,
        };
        match (self.goal.test, happening) {
            (Test::Event(number), _) => vm.event_number() >= number,
            (Test::Next(sought), Some((happening, method))) => {
                sought == happening && method.is_none_or(|method| self.is_in_view(vm, method))
            }
            _ => false,
        }
    }

    fn is_in_view(&self, vm: &Vm, method: MethodId) -> bool {
        !vm.is_library_method(method) || self.goal.enters_library && !vm.is_hidden_method(method)
    }

    /// `None` if the step is out of view.
    fn place(&mut self, vm: &Vm, step: Step) -> Option<Place> {
        if let Some(&place) = self.places.get(&step.place) {
            return place;
        }
        let place = self.find_place(vm, step);
        *self.places.entry(step.place).or_insert(place)
    }

    fn find_place(&self, vm: &Vm, step: Step) -> Option<Place> {
        let mut frames = (0..).zip(vm.frames(vm.current_thread()).take(step.calls));
        let (covered_by, frame) = frames.find(|(_, frame)| self.is_in_view(vm, frame.method))?;
        let method = frame.method;
        let bci = frame.bci;
        let body = vm.body_of(frame.method)?;
        let lines = &body.code.line_numbers;
        let starts_line = step.may_enter_line || lines.is_empty() || lines.iter().any(|row| row.start == bci);
        let file = &body.class_file;
        let line = body.code.line_number(bci);
        let is_in =
            |name: &str| Some(name) == file.source_file() || Some(name) == file.source_path().as_deref();
        let is_breakpoint = starts_line
            && !vm.is_library_method(method)
            && self.goal.breakpoints.iter().any(|wanted| Some(wanted.1) == line && is_in(&wanted.0));
        let may_repeat =
            frame.tier.is_some() || matches!(body.code.instruction_at(bci).0, Instruction::Goto(_));
        Some(Place { method, bci, covered_by, may_repeat, starts_line, is_breakpoint })
    }
}
