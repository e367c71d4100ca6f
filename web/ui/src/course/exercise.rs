//! The view of the open exercise: what Check has found, the statement, the hints, and any solution.

use siphon_syllabus::{Exercise, Paper};
use yew::prelude::*;

use super::results::Results;
use super::starting::{GoingOn, StartingAgain};
use super::{Course, link_to};
use crate::store::use_store;
use crate::widgets;
use crate::workspace::{Workspace, versions};

#[component]
pub fn ExerciseView() -> Html {
    let workspace = use_store::<Workspace>();
    let works_offline = use_store::<Course>().works_offline;
    let (Some(paper), Some(attempt)) = (workspace.paper, &workspace.attempt) else { return html! {} };
    let exercise = &paper.exercise;
    html! {
        <div id="exercise" class="scrolls" key={exercise.name.clone()} tabindex="0">
            <header class="row">
                <h2>{&exercise.title}</h2>
                {path_badge(exercise)}
                <span class="note">{&exercise.length}</span>
                <span class="push">{chapter_link(exercise, "Read its chapter")}</span>
            </header>
            <GoingOn />
            <Results />
            <div id="statement" class="prose">{markup(without_own_link(paper))}</div>
            {hints(paper, attempt.hints)}
            {solution(paper)}
            <StartingAgain />
            if works_offline {
                <p id="exercises-offline" class="note">{"The exercises are stored in this browser, and work offline."}</p>
            }
        </div>
    }
}

pub(super) fn path_badge(exercise: &Exercise) -> Html {
    if exercise.optional { widgets::badge("calm", "optional") } else { widgets::badge("busy", "core") }
}

pub(super) fn chapter_link(exercise: &Exercise, label: &'static str) -> Html {
    html! {
        if let Some(chapter) = &exercise.chapter {
            <a href={format!("book/{chapter}.html")} target="_blank">{label}</a>
        }
    }
}

/// The pack is the site's own, and its writer has let none of an author's markup through.
fn markup(html: String) -> Html {
    Html::from_html_unchecked(html.into())
}

/// The statement is also in the book, where one sentence of it leads to this page.
fn without_own_link(paper: &Paper) -> String {
    let cut = || {
        let (before, after) = paper.statement.split_once(&format!("{}\">", link_to(paper)))?;
        Some([&before[..before.rfind('<')?], after.split_once("</a>")?.1.trim_start_matches('.')].concat())
    };
    cut().unwrap_or_else(|| paper.statement.clone())
}

fn hints(paper: &Paper, shown: usize) -> Html {
    let count = paper.hints.len();
    let shown = shown.min(count);
    let show_next = move |_| versions::note(|attempt| attempt.hints = count.min(shown + 1));
    html! {
        if count > 0 {
            <section class="column">
                <h3>{"Hints"}</h3>
                <div class="column" aria-live="polite">
                    for hint in &paper.hints[..shown] {
                        <div class="hint card prose">{markup(hint.clone())}</div>
                    }
                </div>
                if shown < count {
                    <button id="hint" class="small" onclick={show_next}>{format!("Show hint {} of {count}", shown + 1)}</button>
                }
            </section>
        }
    }
}

fn solution(paper: &Paper) -> Html {
    html! {
        if let Some(solution) = &paper.solution {
            <section id="solution" class="column">
                <h3>{"The published solution"}</h3>
                for (name, text) in solution {
                    <details class="prose">
                        <summary><code>{name}</code></summary>
                        <pre tabindex="0">{text}</pre>
                    </details>
                }
            </section>
        }
    }
}
