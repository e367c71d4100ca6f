//! Judging each step against the goal.

use rustc_hash::FxHashMap;
use siphon_core::{Event, MethodId, Step, Strand, Vm};

use super::breakpoints::Armed;
use super::places::{Opening, Place};
use super::writes::Writes;
use super::{Goal, Moment, Pause, Search, Spot, Test, Verdict};

/// A detour that has no end is over once so many steps in a row are the library's.
const LONGEST_ABSENCE: u32 = 400_000;
/// One that takes more steps than this for each beat that it stands for is lost.
const MAX_STEPS_PER_BEAT: u64 = 30_000_000;

/// What is known of the way to the current goal.
#[derive(Default)]
pub(super) struct Pursuit {
    /// The event that the goal asks for, once it has come.
    pub found_event: Option<Event>,
    pub previous: Option<Moment>,
    pub latest_match: Option<Moment>,
    pub breakpoints: Armed,
    pub writes: Option<Writes>,
    /// The instructions that have been judged and may not be over, each with its depth. One that needs linking is
    /// begun twice.
    begun: FxHashMap<Strand, Vec<(u32, MethodId, u16)>>,
    has_had_gap: bool,
    /// That of the previous step in view.
    opening: Opening,
    steps: u64,
    absence: u32,
}

impl Pursuit {
    pub fn of(goal: &Goal) -> Pursuit {
        let mut pursuit = Pursuit {
            breakpoints: Armed::new(&goal.breakpoints),
            writes: goal.variable.clone().map(Writes::new),
            ..Pursuit::default()
        };
        if let Some(origin) = goal.origin {
            pursuit.has_had_gap = origin.is_compiled;
            pursuit.open(goal.test, origin.opening);
            if !origin.is_compiled || goal.after.is_some() {
                pursuit.begun.insert(origin.thread, vec![(origin.depth, origin.method, origin.bci)]);
            }
        }
        pursuit
    }

    pub fn has_gap(&self) -> bool {
        self.has_had_gap || self.opening != Opening::None
    }

    fn open(&mut self, test: Test, opening: Opening) {
        let is_passed_over = opening == Opening::Call && matches!(test, Test::OverLine | Test::Out);
        self.opening = if is_passed_over { Opening::None } else { opening };
    }
}

impl Search {
    pub(super) fn pause_before(&mut self, vm: &Vm, step: Step) -> Option<Pause> {
        if self.now < self.goal.from {
            return None;
        }
        let place = self.places.of(vm, &self.goal, step);
        let is_at_end = place.is_some_and(|place| self.is_at_end(vm, place));
        let verdict = self.verdict(vm, step, place, is_at_end);
        if place.is_some() && verdict.is_none() {
            self.pursuit.previous = Some(self.now);
        }
        Some(Pause {
            verdict: verdict?,
            is_spoiled: step.has_host_frames,
            is_at_end,
            spot: self.spot(vm, place),
            entered_tier: step.entered_tier,
        })
    }

    fn is_at_end(&self, vm: &Vm, place: Place) -> bool {
        self.goal.after.is_none()
            && self.goal.end.as_ref().is_some_and(|end| end.is_here(vm, place.method, place.bci))
    }

    fn verdict(&mut self, vm: &Vm, step: Step, place: Option<Place>, is_at_end: bool) -> Option<Verdict> {
        if let Some(event) = self.pursuit.found_event.take() {
            return Some(Verdict::After(event));
        } else if self.goal.test == Test::AnyStep {
            return Some(Verdict::Passed);
        }
        let is_at_limit = is_at_end || self.goal.until.is_some_and(|until| self.now >= until);
        let is_judged = !is_at_limit || is_at_end && self.goal.includes_end;
        if self.pursuit.writes.is_some() {
            match is_judged {
                true => self.look_for_write(vm, step, place),
                false => self.look_for_change(vm),
            }
        }
        if let Some(verdict) = self.end_of_detour(vm, place.is_some(), is_at_end) {
            return Some(verdict);
        }
        let Some(place) = place else { return is_at_limit.then_some(Verdict::Limit) };
        if let Some(after) = &self.goal.after {
            if after.is_here(vm, place.method, place.bci) {
                self.goal.after = None;
            }
            return None;
        }

        let is_inside_call = self.is_passed_over(vm, place);
        if !is_inside_call {
            self.close_opening(step, place);
        }
        match is_judged.then(|| self.judge(vm, step, place)).flatten() {
            Some(_) if self.goal.looks_back => {
                self.pursuit.latest_match = Some(self.now);
                self.pursuit.has_had_gap = place.is_compiled || step.resumes;
            }
            None => {}
            verdict => return verdict,
        }
        if is_at_limit || self.is_past_interim() {
            return Some(Verdict::Limit);
        }
        if !is_inside_call {
            self.pursuit.open(self.goal.test, self.opening(vm, place));
        }
        None
    }

    fn is_past_interim(&self) -> bool {
        self.goal.interim.is_some_and(|interim| {
            self.now.beat >= interim.beat || interim.segment.is_some_and(|segment| segment != self.segment)
        })
    }

    /// A detour cannot go on where the real run has let another thread in, or has done something else.
    fn end_of_detour(&mut self, vm: &Vm, is_in_view: bool, is_at_end: bool) -> Option<Verdict> {
        let start = self.detour?;
        let pursuit = &mut self.pursuit;
        pursuit.steps += 1;
        pursuit.absence = if is_in_view { 0 } else { pursuit.absence + 1 };
        let has_switched = self.segment > start;
        let is_too_long = pursuit.steps > MAX_STEPS_PER_BEAT * self.goal.span.max(1);
        let is_lost = match &self.goal.end {
            Some(end) if is_at_end => {
                pursuit.writes.as_ref().is_some_and(|writes| writes.has_strayed(vm, end))
            }
            Some(_) => has_switched || is_too_long,
            None if self.goal.until.is_some() => false,
            None if has_switched || pursuit.absence > LONGEST_ABSENCE => return Some(Verdict::Limit),
            None => is_too_long,
        };
        is_lost.then_some(Verdict::Lost)
    }

    /// Whether the goal steps over the call that this is in.
    fn is_passed_over(&mut self, vm: &Vm, place: Place) -> bool {
        let Some(origin) = self.goal.origin.filter(|_| matches!(self.goal.test, Test::OverLine | Test::Out))
        else {
            return false;
        };
        origin.thread != vm.current_strand() || self.depth(vm, place) > origin.depth
    }

    /// A call that leads straight to the first instruction of an interpreted method has hidden nothing.
    fn close_opening(&mut self, step: Step, place: Place) {
        let opening = std::mem::take(&mut self.pursuit.opening);
        let is_plain = opening == Opening::None || opening == Opening::Call && place.bci == 0;
        self.pursuit.has_had_gap |= !is_plain || place.is_compiled || step.resumes;
    }

    /// Neither has a return to an interpreted method of the program.
    fn opening(&self, vm: &Vm, place: Place) -> Opening {
        let is_plain = || {
            vm.frames(vm.current_thread())
                .nth(1)
                .is_some_and(|caller| caller.tier.is_none() && !vm.is_library_method(caller.method))
        };
        if place.opening == Opening::Return && is_plain() { Opening::None } else { place.opening }
    }

    fn depth(&mut self, vm: &Vm, place: Place) -> u32 {
        self.depths.current(vm) - place.covered_by
    }

    fn judge(&mut self, vm: &Vm, step: Step, place: Place) -> Option<Verdict> {
        if self.is_retry(vm, place) {
            return None;
        }
        let stop = place.breakpoint.and_then(|index| self.pursuit.breakpoints.hit(vm, index));
        let verdict = stop.or_else(|| self.passes(vm, step, place).then_some(Verdict::Passed));
        if (verdict.is_some() || place.breakpoint.is_some()) && !place.may_repeat {
            let attempt = (self.depth(vm, place), place.method, place.bci);
            self.pursuit.begun.entry(vm.current_strand()).or_default().push(attempt);
        }
        verdict
    }

    fn is_retry(&mut self, vm: &Vm, place: Place) -> bool {
        let Some(begun) = self.pursuit.begun.get_mut(&vm.current_strand()).filter(|begun| !begun.is_empty())
        else {
            return false;
        };
        let attempt = (self.depths.current(vm) - place.covered_by, place.method, place.bci);
        while begun.pop_if(|other| other.0 >= attempt.0 && (*other != attempt || place.may_repeat)).is_some()
        {
        }
        begun.last() == Some(&attempt)
    }

    fn passes(&mut self, vm: &Vm, step: Step, place: Place) -> bool {
        let test = self.goal.test;
        if vm.runs_plug_in() && !self.goal.enters_plug_ins {
            return false;
        }
        if test == Test::LineStart {
            // Compiled code has no step at the start of most lines, so its steps stand in for those.
            let stands_in =
                self.detour.is_none() && (place.is_compiled || step.resumes) && !place.repeats_in_line;
            return place.starts_line || stands_in;
        }
        let Some(origin) = self.goal.origin.filter(|_| self.goal.is_stepping()) else {
            return self.goal.is_stepping();
        };
        if origin.thread != vm.current_strand() {
            let stays_in_thread = matches!(test, Test::OverBytecode | Test::OverLine | Test::Out);
            // The plug-ins' thread lives on when its errand is done.
            let has_ended = stays_in_thread && vm.stack_of_strand(origin.thread).is_none()
                || origin.is_in_plug_in && !vm.runs_plug_in();
            return has_ended || !stays_in_thread;
        }
        let depth = self.depth(vm, place);
        let is_same_call = depth == origin.depth && place.method == origin.method;
        let line = |bci| vm.line_number(place.method, bci).unwrap_or(bci);
        // Other lines may lie between two sites of one.
        let is_other_line =
            || step.is_site && !place.repeats_in_line || !is_same_call || line(place.bci) != line(origin.bci);
        match test {
            Test::Line => is_other_line(),
            Test::OverBytecode => depth <= origin.depth,
            Test::OverLine => depth <= origin.depth && is_other_line(),
            Test::Out => depth < origin.depth,
            _ => true,
        }
    }

    fn spot(&self, vm: &Vm, place: Option<Place>) -> Option<Spot> {
        let thread = vm.current_thread();
        let mut frames = vm.frames(thread).skip_while(|frame| !self.goal.is_in_view(vm, frame.method));
        let frame = frames.next()?;
        Some(Spot {
            thread: vm.current_strand(),
            depth: frames.count() as u32 + 1,
            method: frame.method,
            bci: frame.bci,
            is_compiled: place.map_or(frame.tier.is_some(), |place| place.is_compiled),
            starts_line: place.is_some_and(|place| place.starts_line),
            is_in_plug_in: vm.runs_plug_in(),
            opening: place.map_or(Opening::Return, |place| self.opening(vm, place)),
        })
    }
}
