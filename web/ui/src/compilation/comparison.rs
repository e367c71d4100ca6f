//! Switches for the tiers, passes and intrinsics, and the latest runs side by side.
//!
//! A switch is nothing but a VM option of the project, so it is saved and linked with it.

use std::collections::VecDeque;
use std::rc::Rc;

use siphon_history::Counts;
use siphon_history::record::Description;
use siphon_history::switches::Switches;
use siphon_project::Project;
use siphon_protocol::Report;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::parts::{duration, number};
use super::watched::Watched;
use crate::run::{self, Run, RunEvent, Status};
use crate::store::{self, use_store};
use crate::widgets;

const RUNS_KEPT: usize = 3;

#[derive(Default)]
struct Runs(VecDeque<Summary>);

struct Summary {
    number: u32,
    project: Rc<Project>,
    /// By the page's clock, since the VM's may be a virtual one.
    started: f64,
    micros: u64,
    was_paused: bool,
    /// `None` while it runs.
    ending: Option<Status>,
    counts: Counts,
}

type Measure = fn(&Summary) -> u64;

const MEASURES: [(&str, Measure); 12] = [
    ("Time", |run| run.micros),
    ("Compilations", |run| run.counts.compilations),
    ("Bytes of Wasm", |run| run.counts.wasm_bytes),
    ("From the boot image", |run| run.counts.ahead_of_time),
    ("Declined", |run| run.counts.declined),
    ("Calls inlined", |run| run.counts.inlined),
    ("Intrinsics used", |run| run.counts.intrinsics),
    ("OSR entries", |run| run.counts.osr_entries),
    ("Deoptimizations", |run| run.counts.deoptimizations),
    ("Invalidations", |run| run.counts.invalidations),
    ("Collections", |run| run.counts.collections),
    ("Classes loaded", |run| run.counts.class_loads),
];

/// Call this after `watched::install`, so that the counts are up to date when a report gets here.
pub(super) fn install() {
    run::listen(|event| {
        let run = store::read::<Run>();
        let now = js_sys::Date::now();
        store::change(|Runs(runs): &mut Runs| {
            if let RunEvent::Report(Report::Started) = event {
                runs.retain(|summary| summary.number != run.number);
                let number = run.number;
                let project = run.project.clone();
                let counts = Counts::default();
                runs.push_back(Summary {
                    number,
                    project,
                    started: now,
                    micros: 0,
                    was_paused: false,
                    ending: None,
                    counts,
                });
                runs.drain(..runs.len().saturating_sub(RUNS_KEPT));
            } else if let Some(summary) =
                runs.back_mut().filter(|last| last.number == run.number && last.ending.is_none())
            {
                summary.micros = ((now - summary.started) * 1000.0) as u64;
                summary.counts = store::read::<Watched>().history.counts;
                summary.was_paused |= run.is_paused || run.status == Status::AwaitingInput;
                summary.ending = match *event {
                    RunEvent::Report(&Report::Exited { code }) => Some(Status::Exited(code)),
                    RunEvent::Ended => Some(run.status),
                    _ => None,
                };
            }
        });
    });
}

/// Does nothing if the options have an open quotation mark, which Run reports.
pub fn change_options(change: impl FnOnce(&mut Switches)) {
    store::change(|project: &mut Project| {
        if let Ok(mut switches) = shell_words::split(&project.options).map(Switches) {
            change(&mut switches);
            // `shell_words` would put each `=` in quotation marks.
            let quote = |word: &String| match word
                .contains(|letter: char| letter.is_whitespace() || "'\"\\#".contains(letter))
            {
                true => shell_words::quote(word).into_owned(),
                false => word.clone(),
            };
            project.options = switches.0.iter().map(quote).collect::<Vec<_>>().join(" ");
        }
    });
}

pub fn switches(project: &Project) -> Switches {
    Switches(shell_words::split(&project.options).unwrap_or_default())
}

#[component]
pub(super) fn Comparison() -> Html {
    let runs = use_store::<Runs>();
    let watched = use_store::<Watched>();
    let project = use_store::<Project>();
    let Some(description) = watched.history.description.as_ref().filter(|_| !runs.0.is_empty()) else {
        return widgets::empty(
            "There is no run to compare with",
            "Run the program. Then switch a tier, a pass or an intrinsic off here, and run it again.",
        );
    };
    html! {
        <div class="scrolls">
            {controls(description, &switches(&project))}
            {table(&runs.0)}
            <p class="jit-more note">
                {"The time is from the start of the program to its end, and varies from run to run. \
                  The counts include the library, except that of inlined calls."}
            </p>
        </div>
    }
}

fn controls(description: &Description, switches: &Switches) -> Html {
    let checkbox = |kind: &str, name: &str, is_on: bool, set: Callback<bool>| {
        let onchange = set.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked());
        html! { <label><input id={format!("{kind}-{name}")} type="checkbox" checked={is_on} {onchange} />{name}</label> }
    };
    let all: Rc<[String]> = description.tiers.iter().map(|tier| tier.name.clone()).collect();
    let tier = |name: &String| {
        let all = all.clone();
        let own = name.clone();
        let set = move |is_on| {
            change_options(|switches| {
                switches.set_tier(&all.iter().map(|name| &**name).collect::<Vec<_>>(), &own, is_on)
            });
        };
        checkbox("tier", name, switches.has_tier(name), set.into())
    };
    let mut passes: Vec<&String> = description.tiers.iter().flat_map(|tier| &tier.passes).collect();
    passes.sort_unstable();
    passes.dedup();
    let pass = |name: &String| {
        let own = name.clone();
        let set =
            move |is_on: bool| change_options(|switches| switches.set_listed("DisablePass", &own, !is_on));
        checkbox("pass", name, !switches.names("DisablePass").contains(&&**name), set.into())
    };
    let setter = |flag: &'static str| {
        move |event: Event| {
            let value = event.target_unchecked_into::<HtmlInputElement>().value().replace(' ', "");
            change_options(|switches| switches.set(flag, Some(&*value).filter(|value| !value.is_empty())));
        }
    };
    html! {
        <div class="section">
            <dl class="facts jit-switches">
                <dt>{"Tiers"}</dt>
                <dd>{for all.iter().map(tier)}</dd>
                <dt>{"Passes"}</dt>
                <dd>{for passes.into_iter().map(pass)}</dd>
                <dt><label for="intrinsics-off">{"Intrinsics off"}</label></dt>
                <dd><input id="intrinsics-off" placeholder="such as Math::sqrt, Integer" spellcheck="false"
                    value={switches.names("DisableIntrinsic").join(",")} onchange={setter("DisableIntrinsic")} /></dd>
                <dt><label for="threshold">{"Threshold"}</label></dt>
                <dd>
                    <input id="threshold" type="number" min="0" placeholder="default"
                        value={switches.value("CompileThreshold").unwrap_or_default().to_owned()} onchange={setter("CompileThreshold")} />
                    <span class="note">{"calls"}</span>
                    <button id="run-again" class="primary small push" onclick={|_| run::start()}>{"Run again"}</button>
                </dd>
            </dl>
        </div>
    }
}

fn table(runs: &VecDeque<Summary>) -> Html {
    let pair = runs.len().checked_sub(2).map(|index| (&runs[index], &runs[index + 1]));
    let heading = |(index, run): (usize, &Summary)| {
        let remarks = [
            run.ending.is_none().then_some("running"),
            run.ending.is_some_and(|status| !matches!(status, Status::Exited(_))).then_some("did not finish"),
            run.was_paused.then_some("waited for you"),
            (index > 0 && runs[index - 1].project.files != run.project.files).then_some("other source"),
        ];
        let remarks: Vec<&str> = remarks.into_iter().flatten().collect();
        html! { <th class="number">{format!("Run {}", run.number)}<div class="note">{remarks.join(", ")}</div></th> }
    };
    let row = |(index, &(name, measure)): (usize, &(&str, Measure))| {
        let change = pair.filter(|pair| pair.1.ending.is_some()).map(|pair| {
            match (measure(pair.0), measure(pair.1)) {
                (before, after) if before == after => "same".into(),
                (before, after) if index == 0 && before > 0 => {
                    format!("× {:.2}", after as f64 / before as f64)
                }
                (before, after) => {
                    format!("{}{}", if after > before { "+" } else { "−" }, number(after.abs_diff(before)))
                }
            }
        });
        html! {
            <tr data-measure={name.to_owned()}>
                <th>{name}</th>
                for run in runs {
                    <td class="number">{if index == 0 { duration(measure(run)) } else { number(measure(run)) }}</td>
                }
                {pair.map(|_| html! { <td class="number note">{change}</td> })}
            </tr>
        }
    };
    html! {
        <table id="runs" class="table jit-runs">
            <thead><tr>
                <th />
                {for runs.iter().enumerate().map(heading)}
                {pair.map(|_| html! { <th class="number">{"Change"}</th> })}
            </tr></thead>
            <tbody>
                <tr data-measure="Options">
                    <th>{"Options"}</th>
                    for run in runs {
                        <td class="note">{if run.project.options.trim().is_empty() { "none" } else { &run.project.options }}</td>
                    }
                    {pair.map(|_| html! { <td /> })}
                </tr>
                {for MEASURES.iter().enumerate().map(row)}
            </tbody>
        </table>
    }
}
