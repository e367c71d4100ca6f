//! The buttons and keys that move a run, and the bar that says how.

use siphon_project::Project;
use siphon_protocol::moves::{Happening, Move, Standing, Unit};
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::model::{self, Model, Settings};
use crate::browser;
use crate::run::Run;
use crate::store::{self, use_store};
use crate::widgets::Tabs;

const HAPPENINGS: [(Happening, &str); 4] = [
    (Happening::Compilation, "compilation"),
    (Happening::Osr, "OSR"),
    (Happening::Deoptimization, "deoptimization"),
    (Happening::Collection, "collection"),
];
const UNITS: [(Unit, &str); 2] = [(Unit::Line, "Line"), (Unit::Bytecode, "Bytecode")];
const LAST_BREAKPOINT: &str = "last-breakpoint";
const PACES: [u32; 5] = [1, 2, 5, 10, 30];

pub fn install() {
    browser::listen("keydown", |event: KeyboardEvent| {
        let action: fn() = match (event.key().as_str(), event.shift_key()) {
            _ if event.ctrl_key() || event.alt_key() || event.meta_key() => return,
            ("F7", false) => || step(Move::Into),
            ("F7", true) => || step(Move::Back),
            ("F10", false) => || step(Move::Over),
            ("F11", true) => || step(|_| Move::Out),
            ("F4", true) => || step(|_| Move::LastBreakpoint),
            ("F4", false) => continue_or_pause,
            _ => return,
        };
        event.prevent_default();
        action();
    });
}

fn step(to: fn(Unit) -> Move) {
    let unit = store::read::<Settings>().unit;
    store::change(|model: &mut Model| model.is_playing = false);
    model::show_state();
    model::go(to(unit));
}

fn continue_or_pause() {
    let is_running = store::read::<Model>().is_running();
    let was_playing = store::change(|model: &mut Model| std::mem::take(&mut model.is_playing));
    if !was_playing || store::read::<Model>().paused_at().is_none() {
        model::go(if is_running { Move::Pause } else { Move::Continue });
    }
}

/// Stands in the toolbar, after Run and Stop.
#[component]
pub fn Controls() -> Html {
    let model = use_store::<Model>();
    let run = use_store::<Run>();
    let project = use_store::<Project>();
    use_effect_with((project.breakpoints.clone(), project.conditions.clone()), |_| model::send_breakpoints());
    let is_paused = model.paused_at().is_some() && !model.is_playing;
    let button = |id, label, title, to: fn(Unit) -> Move, is_enabled: bool| {
        html! { <button {id} {title} disabled={!is_enabled} onclick={move |_| step(to)}>{label}</button> }
    };
    let run_to = |event: Event| {
        let menu = event.target_unchecked_into::<HtmlSelectElement>();
        let chosen = HAPPENINGS.into_iter().find(|(_, name)| *name == menu.value());
        let goes_back = menu.value() == LAST_BREAKPOINT;
        menu.set_value("");
        store::change(|model: &mut Model| model.is_playing = false);
        if let Some((happening, _)) = chosen {
            model::go(Move::Next(happening));
        } else if goes_back {
            step(|_| Move::LastBreakpoint);
        }
    };
    html! {
        <>
            <div class="group" role="group" aria-label="Stepping">
                {button("step-back", "Back", "Go back one step (Shift+F7)", Move::Back, run.can_move())}
                {button("step-into", "Step", "Take one step, into any call (F7)", Move::Into, true)}
                {button("step-over", "Over", "Take one step, over any call (F10)", Move::Over, true)}
                {button("step-out", "Out", "Run until this call returns (Shift+F11)", |_| Move::Out, run.can_move())}
                <button id="continue" title="F4" disabled={!is_paused && !model.is_running()}
                    onclick={|_| continue_or_pause()}>{if is_paused { "Continue" } else { "Pause" }}</button>
            </div>
            <select id="run-to" aria-label="Run to the next event of a kind, or back to the last breakpoint" onchange={run_to}>
                <option value="" selected=true>{"Run to…"}</option>
                for (_, name) in HAPPENINGS {
                    <option value={name}>{"the next "}{name}</option>
                }
                <option value={LAST_BREAKPOINT} disabled={!run.can_move() || project.breakpoints.is_empty()}>
                    {"back to the last breakpoint"}
                </option>
            </select>
        </>
    }
}

/// What the user must know of the run, whichever view is shown.
#[component]
pub fn RunNotices() -> Html {
    let model = use_store::<Model>();
    let run = use_store::<Run>();
    let project = use_store::<Project>();
    let is_stale = model.paused_at().is_some() && project.files != run.project.files;
    // The editor marks the current line only in a file that has not changed.
    use_effect_with(is_stale.then(|| project.files.clone()), |_| model::publish());
    html! {
        <>
            if is_stale {
                <p id="older-source" class="notice" role="status">
                    {"This run is of the source as it was before your edit. Run starts again with the new one."}
                </p>
            }
            if let Some(share) = model.progress {
                <p id="seeking" class="notice calm row" role="status">
                    {"Replaying the run"}
                    <progress aria-label="Position of the replay in the run" value={share.to_string()} />
                    <button id="cancel-move" class="small" onclick={|_| model::go(Move::Cancel)}>{"Cancel"}</button>
                </p>
            }
        </>
    }
}

/// Heads the views of stacks and objects.
#[component]
pub fn SteppingBar() -> Html {
    let settings = use_store::<Settings>();
    let model = use_store::<Model>();
    let play = |_| {
        let is_playing = store::change(|model: &mut Model| {
            model.is_playing ^= true;
            model.is_playing
        });
        if is_playing {
            model::step();
        }
    };
    let set_pace = store::on(|settings: &mut Settings, event: Event| {
        settings.steps_per_second =
            event.target_unchecked_into::<HtmlSelectElement>().value().parse().unwrap_or(1);
    });
    let enter_library =
        |event: Event| show_library(event.target_unchecked_into::<HtmlInputElement>().checked());
    let (cause, is_detour) = match model.snapshot.as_ref().map(|snapshot| &snapshot.standing) {
        Some(Standing::Paused { cause, is_detour, .. }) => (cause.clone(), *is_detour),
        _ => (None, false),
    };
    html! {
        <>
            <div class="bar">
                <span class="note">{"Step by"}</span>
                <Tabs id="unit" class="segmented" label="Step by" titles={UNITS.map(|(_, name)| AttrValue::from(name)).to_vec()}
                    chosen={UNITS.iter().position(|(unit, _)| *unit == settings.unit).unwrap_or_default()}
                    on_choose={|index: usize| model::set_unit(UNITS[index].0)} />
                <div class="group">
                    <button id="play" class="small" aria-pressed={model.is_playing.to_string()} onclick={play}>{"Play"}</button>
                    <select id="pace" class="small" aria-label="Steps per second" onchange={set_pace}>
                        for pace in PACES {
                            <option value={pace.to_string()} selected={pace == settings.steps_per_second}>{pace}{" per second"}</option>
                        }
                    </select>
                </div>
                <label class="note push">
                    <input id="library" type="checkbox" checked={settings.enters_library} onchange={enter_library} />
                    {"Library frames"}
                </label>
            </div>
            if let Some(cause) = cause {
                <p id="cause" class="notice" role="status">{cause}</p>
            }
            if is_detour {
                <p id="detour" class="notice calm note">
                    {"Compiled code ran this part, and does not stop on every line. You see it replayed in the interpreter."}
                </p>
            }
        </>
    }
}

pub fn show_library(is_shown: bool) {
    store::change(|settings: &mut Settings| settings.enters_library = is_shown);
    model::refresh();
}
