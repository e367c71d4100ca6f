//! Where the run stands, and the moves that the user has asked for.

use std::collections::VecDeque;
use std::time::Duration;

use siphon_project::{Place, Project, View};
use siphon_protocol::debugger::{Focus, Snapshot};
use siphon_protocol::moves::{Breakpoint, Move, Standing, Unit};
use siphon_protocol::{Command, Report};
use yew::platform::spawn_local;
use yew::platform::time::sleep;
use yew::prelude::*;

use crate::editor::Marks;
use crate::run::{self, Past, Run, RunEvent, Status};
use crate::store::{self, use_store};

/// How long a view of a running program may be out of date.
const REFRESH: Duration = Duration::from_millis(200);
/// A key that is held down must not leave a long tail of steps.
const MAX_QUEUED: usize = 8;

/// What outlasts a run.
pub struct Settings {
    pub unit: Unit,
    pub enters_library: bool,
    pub steps_per_second: u32,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { unit: Unit::Line, enters_library: false, steps_per_second: 2 }
    }
}

#[derive(Default)]
pub struct Model {
    pub snapshot: Option<Snapshot>,
    pub focus: Focus,
    pub is_playing: bool,
    /// How far a slow move has come, from 0 to 1.
    pub progress: Option<f64>,
    /// The move that is under way.
    moving: Option<Move>,
    queued: VecDeque<Move>,
    /// Where each of the latest steps began, so that Back undoes a step over a call as one.
    trail: Vec<String>,
    is_refresh_planned: bool,
    /// What the VM has been told.
    breakpoints: Vec<Breakpoint>,
    /// Whether the run has paused yet.
    has_paused: bool,
    /// The position that was last put in the project. Any other there has come from a link.
    published: Option<String>,
    /// How the run that is being started begins.
    first_move: Option<Move>,
}

impl Model {
    pub fn paused_at(&self) -> Option<String> {
        match &self.snapshot.as_ref()?.standing {
            Standing::Paused { position, .. } => Some(position.clone()),
            _ => None,
        }
    }

    /// Whether the program goes on by itself, as far as the user can tell.
    pub fn is_running(&self) -> bool {
        self.is_playing || self.moving.is_some() && self.paused_at().is_none()
    }
}

fn is_step(to: &Move) -> bool {
    matches!(to, Move::Into(_) | Move::Over(_) | Move::Out | Move::Back(_))
}

fn goes_back(to: &Move) -> bool {
    matches!(to, Move::Back(_) | Move::LastBreakpoint | Move::LastWrite(_))
}

pub fn install() {
    run::listen(|event| match event {
        RunEvent::Begun => begin(),
        RunEvent::Report(Report::Snapshot(snapshot)) => arrive(snapshot),
        &RunEvent::Report(&Report::Seeking { share }) => store::change(|model: &mut Model| {
            model.progress = Some(share).filter(|_| share < 1.0 && model.moving.is_some());
        }),
        RunEvent::Report(Report::Activity(_)) => plan_refresh(),
        RunEvent::Ended if !store::read::<Run>().can_move() => {
            store::change(|model: &mut Model| {
                model.snapshot = None;
                model.moving = None;
                model.progress = None;
                model.is_playing = false;
            });
            publish();
        }
        _ => {}
    });
}

fn begin() {
    // Only a seed makes the run that has that position.
    let project = store::read::<Run>().project.clone();
    let wanted = project.paused_at.clone().filter(|_| project.seed.is_some());
    let first_move = store::change(|model: &mut Model| {
        let old = std::mem::take(model);
        model.is_playing = old.is_playing && old.first_move.is_some();
        model.focus.class_filter = old.focus.class_filter;
        let linked = wanted.filter(|text| Some(text) != old.published.as_ref());
        old.first_move.or(linked.map(Move::Position))
    });
    publish();
    send_breakpoints();
    if store::read::<Run>().can_move() {
        send(first_move.unwrap_or(Move::Continue));
    }
}

/// Whether [`go_to_event`] works. A run that has been stopped can only be made again if it has a seed.
pub fn can_go_to_events() -> bool {
    let run = store::read::<Run>();
    run.can_move() || run.project.seed.is_some()
}

/// Pauses the run on the page just after the event that has this number in its log. It may have ended or been stopped.
pub fn go_to_event(number: u64) {
    if can_go_to_events() {
        store::change(|model: &mut Model| model.is_playing = false);
        go(Move::Event(number));
    }
}

/// Starts a run if the move needs one.
pub fn go(to: Move) {
    let can_move = store::read::<Run>().can_move();
    let is_live = store::read::<Run>().is_live();
    let moving = store::read::<Model>().moving.clone();
    let is_paused = store::read::<Model>().paused_at().is_some();
    let is_in_same_run = goes_back(&to) || matches!(to, Move::Event(_));
    match moving {
        _ if !can_move && matches!(to, Move::Event(_)) => {
            let project = store::read::<Run>().replay();
            start(project, to);
        }
        _ if !can_move && (goes_back(&to) || matches!(to, Move::Pause | Move::Cancel)) => {}
        _ if !can_move || !(is_live || is_paused || is_in_same_run || moving.is_some()) => {
            let project = store::read::<Project>().clone();
            let last = store::read::<Run>().project.clone();
            match last.case.as_ref().filter(|_| last.files == project.files) {
                // A step past the end of a test leads to its case again, and not into the student's own `main`.
                Some(case) => start((*last).clone(), if case.stop.is_some() { Move::Continue } else { to }),
                None => start(project, to),
            }
        }
        Some(Move::Continue | Move::Next(_)) if is_step(&to) && !goes_back(&to) => send(Move::Pause),
        // A step that has come to a prompt may never end.
        Some(moving) if is_step(&to) && !(goes_back(&to) && is_under_way(&moving)) => {
            store::change(|model: &mut Model| {
                model.queued.extend((model.queued.len() < MAX_QUEUED).then_some(to));
            })
        }
        _ => send(to),
    }
}

/// Whether the program runs on, and the move is not just about to end.
fn is_under_way(moving: &Move) -> bool {
    let awaits_input = store::read::<Run>().status == Status::AwaitingInput;
    matches!(moving, Move::Continue | Move::Next(_))
        || awaits_input
            && is_step(moving)
            && !goes_back(moving)
            && store::read::<Model>().paused_at().is_none()
}

fn start(project: Project, first_move: Move) {
    let is_playing = store::read::<Model>().is_playing;
    run::stop();
    store::change(|model: &mut Model| (model.first_move, model.is_playing) = (Some(first_move), is_playing));
    run::start_project(project);
}

fn send(asked: Move) {
    let to = store::change(|model: &mut Model| {
        let to = match asked {
            Move::Back(_) => model.trail.pop().map_or(asked.clone(), Move::Position),
            _ => asked.clone(),
        };
        match asked {
            Move::Back(_) => {}
            _ if is_step(&asked) => model.trail.extend(model.paused_at()),
            _ => (model.trail, model.queued) = Default::default(),
        }
        model.moving = Some(asked);
        model.progress = None;
        model.focus.frame = None;
        model.focus.move_number += 1;
        // A step is over too soon to be worth showing as a run.
        if let Some(snapshot) =
            model.snapshot.as_mut().filter(|_| matches!(to, Move::Continue | Move::Next(_)))
        {
            snapshot.standing = Standing::Running;
        }
        to
    });
    publish();
    run::send(&Command::Move { to, focus: focus() });
}

/// Steps of one size cannot undo those of another.
pub fn set_unit(unit: Unit) {
    store::change(|settings: &mut Settings| settings.unit = unit);
    store::change(|model: &mut Model| model.trail.clear());
}

fn focus() -> Focus {
    let view = store::read::<Project>().view;
    Focus {
        shows_objects: view == View::Objects,
        shows_classes: view == View::Classes,
        enters_library: store::read::<Settings>().enters_library,
        ..store::read::<Model>().focus.clone()
    }
}

pub fn refresh() {
    run::send(&Command::Inspect { focus: focus() });
}

/// A handler that changes what is looked at.
pub fn refocus<E>(change: impl Fn(&mut Focus, E) + 'static) -> Callback<E> {
    Callback::from(move |event| {
        store::change(|model: &mut Model| change(&mut model.focus, event));
        refresh();
    })
}

/// The model, for a view that needs a snapshot of its own kind.
#[hook]
pub fn use_model() -> std::cell::Ref<'static, Model> {
    use_effect_with((), |()| refresh());
    use_store::<Model>()
}

fn plan_refresh() {
    let is_shown = shows_state(store::read::<Project>().view);
    if !is_shown || store::read::<Model>().is_refresh_planned {
        return;
    }
    store::change(|model: &mut Model| model.is_refresh_planned = true);
    spawn_local(async {
        sleep(REFRESH).await;
        store::change(|model: &mut Model| model.is_refresh_planned = false);
        if store::read::<Model>().moving.is_some() || !store::read::<Run>().can_move() {
            refresh();
        }
    });
}

/// Tells the VM, if they have changed.
pub fn send_breakpoints() {
    let project = store::read::<Project>().clone();
    let in_class_file = |place: &Place| {
        let condition = project.conditions.get(place).cloned().unwrap_or_default();
        Some(Breakpoint {
            file: project.shortest_name(&place.file).to_owned(),
            line: place.line.try_into().ok()?,
            condition: condition.expression,
            hit_count: condition.hit_count,
        })
    };
    let case = store::read::<Run>().project.case.as_ref().and_then(|case| case.stop.clone());
    let awaits_case = case.is_some() && !store::read::<Model>().has_paused;
    let current = project.breakpoints.iter().filter(|place| !awaits_case && !has_been_edited(&place.file));
    let mut breakpoints: Vec<Breakpoint> = current.chain(&case).filter_map(in_class_file).collect();
    breakpoints
        .extend(store::read::<Model>().breakpoints.iter().filter(|old| has_been_edited(&old.file)).cloned());
    if breakpoints != store::read::<Model>().breakpoints {
        run::send(&Command::SetBreakpoints { breakpoints: breakpoints.clone() });
        store::change(|model: &mut Model| model.breakpoints = breakpoints);
    }
}

fn arrive(snapshot: &Snapshot) {
    let is_running = snapshot.standing == Standing::Running;
    let moving = store::read::<Model>().moving.clone();
    let move_number = store::read::<Model>().focus.move_number;
    // On its way back the VM passes through states that the user has not asked for.
    let is_replay = is_running
        && moving.as_ref().is_some_and(|to| {
            goes_back(to) || matches!(to, Move::Event(_) | Move::Position(_) | Move::Cancel)
        });
    if snapshot.move_number != move_number || is_replay {
        return;
    }
    let next = store::change(|model: &mut Model| {
        model.snapshot = Some(snapshot.clone());
        if is_running {
            return None;
        }
        model.moving = None;
        model.progress = None;
        model.has_paused = true;
        if !matches!(snapshot.standing, Standing::Paused { cause: None, .. }) {
            model.is_playing = false;
        }
        if snapshot.standing == Standing::Ended {
            model.queued.clear();
        }
        model.queued.pop_front()
    });
    publish();
    if !is_running && store::read::<Run>().project.case.is_some() {
        send_breakpoints();
    }
    if moving.as_ref() == Some(&Move::Continue) && matches!(snapshot.standing, Standing::Paused { .. }) {
        show_state();
    }
    if let Some(next) = next {
        send(next);
    } else if moving.is_some() && !is_running && store::read::<Model>().is_playing {
        spawn_local(play_on(move_number));
    }
}

/// Turns to Stacks, unless the view shows where the run stands already.
pub fn show_state() {
    if !shows_state(store::read::<Project>().view) {
        store::change(|project: &mut Project| project.view = View::Stacks);
    }
}

fn shows_state(view: View) -> bool {
    matches!(view, View::Stacks | View::Objects | View::Classes)
}

async fn play_on(move_number: u32) {
    let run = store::read::<Run>().number;
    let pace = store::read::<Settings>().steps_per_second;
    sleep(Duration::from_secs(1) / pace).await;
    let is_current =
        store::read::<Run>().number == run && store::read::<Model>().focus.move_number == move_number;
    if is_current && store::read::<Model>().is_playing {
        step();
    }
}

pub fn step() {
    let unit = store::read::<Settings>().unit;
    go(Move::Into(unit));
}

/// Tells the rest of the page where the run stands.
pub fn publish() {
    let model = store::read::<Model>();
    let text = model.paused_at();
    let snapshot = model.snapshot.as_ref().filter(|_| model.paused_at().is_some());
    let past = snapshot.map(|snapshot| Past { printed: snapshot.printed, input_given: snapshot.input_given });
    let current = snapshot.and_then(current_line);
    drop(model);
    store::change(|run: &mut Run| (run.is_paused, run.past) = (text.is_some(), past));
    if store::read::<Marks>().current != current {
        store::change(|marks: &mut Marks| marks.current = current);
    }
    if text.is_some() {
        store::change(|model: &mut Model| model.published.clone_from(&text));
    }
    if store::read::<Project>().paused_at != text {
        store::change(|project: &mut Project| project.paused_at = text);
    }
}

/// That of the listed frame or, if that is the library's, of the program's nearest caller.
fn current_line(snapshot: &Snapshot) -> Option<Place> {
    let (thread, index) = snapshot.listing.as_ref()?.frame?;
    let frames = &snapshot.threads.iter().find(|other| other.id == thread)?.frames;
    let frame = frames.iter().find(|frame| frame.index >= index && !frame.is_library)?;
    let file = store::read::<Project>().file(frame.file.as_ref()?)?.name.clone();
    (!has_been_edited(&file)).then_some(Place { file, line: frame.line? })
}

/// Whether a file is not what the run was compiled from, so that its lines mean nothing to the run.
pub fn has_been_edited(name: &str) -> bool {
    store::read::<Project>().file(name) != store::read::<Run>().project.file(name)
}
