//! Checks the plug-ins against the interpreter. `static/bisect.js` does the work, in VMs of its own.
//!
//! A finding is about the project as it was when the check began, and says so once that has been edited.

use std::rc::Rc;

use js_sys::Object;
use serde::Deserialize;
use siphon_project::Project;
use wasm_bindgen::prelude::*;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::browser::{self, AbortController};
use crate::run::{self, Run, RunEvent};
use crate::store::{self, use_store};
use crate::{compilation, console, icons, session};

#[wasm_bindgen(raw_module = "./plug-ins.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    async fn check(request: &Object, on_progress: JsValue, signal: JsValue) -> Result<JsValue, JsValue>;
}

#[derive(Default)]
struct Check {
    /// Tells the check that is wanted from one that has been stopped.
    number: u32,
    project: Rc<Project>,
    state: State,
}

#[derive(Default)]
enum State {
    #[default]
    Idle,
    Running {
        activity: String,
        stopper: AbortController,
    },
    Done(Finding),
}

/// `bisect.js` says what these mean.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Finding {
    verdict: String,
    headline: String,
    remarks: Vec<String>,
    excerpt: Option<String>,
    culprit: Option<Culprit>,
}

#[derive(Deserialize)]
struct Culprit {
    method: String,
    descriptor: String,
    log: String,
}

pub fn install() {
    run::listen(|event| {
        if matches!(event, RunEvent::Begun) && store::read::<Run>().project.files.is_empty() {
            stop();
        }
    });
    // Without a plug-in, the line may be gone, and with it the button that stops.
    store::watch::<Project>(|| {
        let is_running = matches!(store::read::<Check>().state, State::Running { .. });
        if is_running && !super::loads_any(&store::read::<Project>()) {
            stop();
        }
    });
}

fn start() {
    stop();
    let project = store::read::<Project>().clone();
    let run = store::read::<Run>();
    // Nobody can type into these runs, so they get what was typed into the latest.
    let typed = if run.project.input == project.input { &run.typed } else { "" };
    let request = session::request(&Project { input: project.input.clone() + typed, ..project.clone() });
    let stopper = AbortController::new();
    let signal = stopper.signal();
    let number = store::change(|check: &mut Check| {
        check.project = Rc::new(project);
        check.state = State::Running { activity: "Compiling".into(), stopper };
        check.number
    });
    spawn_local(async move {
        let finding = find(request, number, signal).await.unwrap_or_else(|reason| Finding {
            headline: "The check has failed.".into(),
            remarks: vec![reason],
            ..Finding::default()
        });
        if store::read::<Check>().number == number {
            store::change(|check: &mut Check| check.state = State::Done(finding));
        }
    });
}

async fn find(request: Result<Object, String>, number: u32, signal: JsValue) -> Result<Finding, String> {
    let on_progress = Closure::<dyn Fn(String)>::new(move |latest| {
        store::change(|check: &mut Check| match &mut check.state {
            State::Running { activity, .. } if check.number == number => *activity = latest,
            _ => {}
        });
    });
    let finding = check(&request?, on_progress.into_js_value(), signal).await;
    let finding = finding.map_err(browser::message_of)?;
    serde_wasm_bindgen::from_value(finding).map_err(|error| error.to_string())
}

/// Also dismisses a finding.
fn stop() {
    let state = store::change(|check: &mut Check| {
        check.number += 1;
        std::mem::take(&mut check.state)
    });
    if let State::Running { stopper, .. } = state {
        stopper.abort();
    }
}

fn open_culprit() {
    let check = store::read::<Check>();
    if let State::Done(Finding { culprit: Some(Culprit { method, descriptor, log }), .. }) = &check.state {
        compilation::show_log("of the check", log, &check.project, (method, descriptor));
    }
}

#[component]
pub fn Button() -> Html {
    let check = use_store::<Check>();
    let is_running = matches!(check.state, State::Running { .. });
    let is_possible = super::loads_any(&use_store::<Project>());
    let title = match is_possible {
        true => {
            "Runs the program interpreted and compiled, and finds the first method that makes them differ"
        }
        false => "Switch a plug-in on first",
    };
    html! {
        <button id="check" class="small" disabled={!is_possible} {title}
            onclick={move |_| if is_running { stop() } else { start() }}>
            {if is_running { "Stop the check" } else { "Check against the interpreter" }}
        </button>
    }
}

#[component]
pub fn Outcome() -> Html {
    let check = use_store::<Check>();
    let is_stale = !use_store::<Project>().is_same_program(&check.project);
    html! {
        <div role="status">
            if let State::Running { activity, .. } = &check.state {
                <p id="checking" class="notice calm row"><progress aria-label="Checking" />{activity}</p>
            } else if let State::Done(finding) = &check.state {
                {report(finding, &check.project, is_stale)}
            }
        </div>
    }
}

fn report(finding: &Finding, project: &Project, is_stale: bool) -> Html {
    let tone = match &*finding.verdict {
        "same" => "good",
        "different" => "bad",
        _ => "busy",
    };
    html! {
        <div id="finding" class={classes!("notice", if is_stale { "calm" } else { tone })}>
            <div>
                if is_stale {
                    {"Before your latest change: "}
                }
                <b>{&finding.headline}</b>{" "}{finding.remarks.join(" ")}{" "}
                if finding.culprit.is_some() {
                    <button id="open-culprit" class="small" onclick={|_| open_culprit()}>{"Open its compilation"}</button>
                }
                if let Some(excerpt) = finding.excerpt.as_ref().filter(|excerpt| !excerpt.is_empty()) {
                    <pre tabindex="0">{console::with_links(excerpt, project)}</pre>
                }
            </div>
            {icons::button("dismiss-finding", icons::CROSS, "Dismiss", Callback::from(|_| stop()))}
        </div>
    }
}
