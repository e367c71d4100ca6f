//! The page that lists the exercises, with how far the student has come in each.

use std::collections::BTreeMap;

use siphon_project::Work;
use siphon_syllabus::{Pack, Paper};
use web_sys::HtmlInputElement;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::exercise::{chapter_link, path_badge};
use super::{hand_in, link_to, load_pack, tally};
use crate::store::use_store;
use crate::workspace::{Library, versions};
use crate::{browser, disk, widgets};

type AllWork = BTreeMap<String, Work>;

#[component]
pub fn ProgressPage() -> Html {
    let entries = use_store::<Library>().entries.clone();
    let loaded = use_state(|| None);
    let setter = loaded.setter();
    use_effect_with(entries, |_| spawn_local(async move { setter.set(Some(load().await)) }));
    use_effect_with((), |()| browser::focus("#progress"));
    html! {
        <div id="progress" class="panel" role="main" tabindex="-1">
            <div class="column">
                <h2>{"Exercises"}</h2>
                {match &*loaded {
                    None => html! { <progress aria-label="Loading" /> },
                    Some(Err(message)) => html! { <p class="notice bad" role="alert">{message}</p> },
                    Some(Ok((pack, all))) => contents(pack, all),
                }}
            </div>
        </div>
    }
}

async fn load() -> Result<(&'static Pack, AllWork), String> {
    Ok((load_pack().await?, versions::read_all().await?))
}

/// A tone, which is `good` if it is done, and some words.
fn state(paper: &Paper, all: &AllWork) -> Option<(&'static str, String)> {
    let Work { project, attempt, .. } = all.get(&paper.exercise.name)?;
    let attempt = attempt.as_ref()?;
    Some(match attempt.passed_by(project).map(|passed| tally(paper, passed)) {
        Some((count, has_all)) => (if has_all { "good" } else { "busy" }, count),
        None if attempt.marks.is_some() => ("calm", "changed since its check".into()),
        None => ("calm", "started".into()),
    })
}

fn contents(pack: &Pack, all: &AllWork) -> Html {
    let is_done = |paper: &&Paper| matches!(state(paper, all), Some(("good", _)));
    let core = || pack.papers.iter().filter(|paper| !paper.exercise.optional);
    let next = core().chain(&pack.papers).find(|paper| !is_done(paper));
    let strays: Vec<&str> =
        all.keys().map(String::as_str).filter(|name| pack.paper(name).is_none()).collect();
    let open = |event: Event| {
        let chooser = event.target_unchecked_into::<HtmlInputElement>();
        let chosen = chooser.files().as_ref().map(disk::picked).unwrap_or_default();
        // Or choosing the same file again would do nothing.
        chooser.set_value("");
        spawn_local(async move { _ = hand_in::open_if_one(&chosen).await });
    };
    html! {
        <>
            <p id="summary">
                {format!("You have passed {} of the {} on the core path. ", core().filter(is_done).count(), core().count())}
                if let Some(next) = next {
                    <a id="next-exercise" href={link_to(next)}>{format!("Next: {}", next.exercise.title)}</a>
                }
            </p>
            <div class="row">
                <button id="hand-in" class="primary" disabled={all.is_empty()} onclick={|_| spawn_local(hand_in::download())}>
                    {"Download my work to hand in"}
                </button>
                <button onclick={|_| browser::click("#work-chooser")}>{"Open downloaded work…"}</button>
                <input id="work-chooser" type="file" accept=".zip" hidden=true onchange={open} />
                <span class="note">{"Your work is only in this browser. The file also takes it to another machine."}</span>
            </div>
            <hand_in::Outcome />
            <table class="table">
                <thead><tr>
                    for title in ["Exercise", "Path", "Length", "Chapter", "Your work"] { <th>{title}</th> }
                </tr></thead>
                <tbody>
                    for paper in &pack.papers { {row(paper, all, next.is_some_and(|next| std::ptr::eq(next, paper)))} }
                </tbody>
            </table>
            if !strays.is_empty() {
                <p class="note">
                    {format!("The download also has your work on {}, which this site no longer has.", strays.join(", "))}
                </p>
            }
        </>
    }
}

fn row(paper: &Paper, all: &AllWork, is_next: bool) -> Html {
    let exercise = &paper.exercise;
    html! {
        <tr class={classes!(is_next.then_some("is-chosen"))} data-exercise={exercise.name.clone()}>
            <td><a href={link_to(paper)}>{&exercise.title}</a>{" "}<code class="note">{&exercise.name}</code></td>
            <td>{path_badge(exercise)}</td>
            <td>{&exercise.length}</td>
            <td>{chapter_link(exercise, "Read")}</td>
            <td class="state">{state(paper, all).map(|(tone, words)| widgets::badge(tone, &words))}</td>
        </tr>
    }
}
