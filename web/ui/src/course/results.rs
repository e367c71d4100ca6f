//! What Check has found: the count, a line for each test, and the reasons of those that failed.

use siphon_project::Project;
use siphon_syllabus::{Paper, Test, Verdict};
use web_sys::Element;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::check::{Check, Stage};
use super::{case, link_to, pack, sources_of, tally};
use crate::store::use_store;
use crate::workspace::{PROGRESS, Workspace};
use crate::{console, widgets};

#[component]
pub fn Results() -> Html {
    let workspace = use_store::<Workspace>();
    let project = use_store::<Project>();
    let check = use_store::<Check>();
    let node = use_node_ref();
    // They are at the top of a view that may have been scrolled.
    use_effect_with((node.clone(), check.number), |(node, _)| {
        node.cast::<Element>()
            .and_then(|node| node.parent_element())
            .iter()
            .for_each(|view| view.set_scroll_top(0));
    });
    let (Some(paper), Some(attempt)) = (workspace.paper, &workspace.attempt) else { return html! {} };
    let is_stale = check.stage != Stage::Idle && sources_of(&project) != sources_of(&check.project);
    let saved = attempt.passed_by(&project);
    let counted = match check.stage {
        Stage::Idle => saved.map(|passed| tally(paper, passed)),
        Stage::Done => Some(tally(paper, &check.passed(paper))),
        _ => None,
    };
    let is_complete = matches!(counted, Some((_, true))) && !is_stale;
    let (tone, headline) = match (&check.stage, counted) {
        (_, Some((count, has_all))) => (if has_all { "good" } else { "bad" }, count),
        (Stage::Compiling, _) => ("busy", "Compiling".into()),
        (Stage::Testing, _) => ("busy", "Testing".into()),
        (Stage::Stopped, _) => ("calm", "Check was stopped".into()),
        (Stage::CompileErrors, _) => ("bad", "Your code did not compile".into()),
        (Stage::Failed(_), _) => ("bad", "The tests could not be run".into()),
        _ => ("calm", "Press Check to run the tests".into()),
    };
    let remark = match &check.stage {
        Stage::Failed(message) => message,
        _ if is_stale => "That was before your latest edit.",
        Stage::CompileErrors => "The errors are in the editor and the console.",
        Stage::Idle if saved.is_some() && !is_complete => "Check again to see why.",
        _ => "",
    };
    let lists_tests = matches!(check.stage, Stage::Compiling | Stage::Testing | Stage::Done | Stage::Stopped);
    let first_failure =
        check.verdicts.iter().position(|verdict| matches!(verdict, Some(Verdict::Failed { .. })));
    html! {
        <section id="results" class={classes!("card", "toned", if is_stale { "calm" } else { tone })} ref={node}
            aria-label="Tests" data-check={check.number.to_string()}>
            <div class="row" role="status">
                <b id="verdict">{headline}</b>
                <span id="remark" class="note">{remark}</span>
                if check.is_running() {
                    <progress aria-label="Checking" />
                }
                if is_complete {
                    <a href={format!("#{PROGRESS}")}>{"Hand in"}</a>
                }
                if let Some(next) = next_after(paper).filter(|_| is_complete) {
                    <a id="next-exercise" class="push" href={link_to(next)}>{format!("Next: {}", next.exercise.title)}</a>
                }
            </div>
            if lists_tests {
                <ul key={check.number}>
                    for (index, test) in paper.exercise.tests.iter().enumerate() {
                        <li data-test={test.name.clone()}>{line(paper, test, &check, first_failure == Some(index))}</li>
                    }
                </ul>
            }
        </section>
    }
}

/// On the core path, if that goes on.
fn next_after(paper: &Paper) -> Option<&'static Paper> {
    let mut later = pack()?.papers.iter().skip_while(|other| !std::ptr::eq(*other, paper)).skip(1);
    later.clone().find(|other| !other.exercise.optional).or(later.next())
}

fn line(paper: &'static Paper, test: &'static Test, check: &Check, is_explained: bool) -> Html {
    let verdict = check.verdict(paper, &test.name);
    let (tone, word) = match verdict {
        Some(Verdict::Passed { .. }) => ("good", "passed"),
        Some(Verdict::Failed { .. }) => ("bad", "failed"),
        None if check.is_running() && !test.native_only => ("calm", "waiting"),
        None => ("calm", "not run"),
    };
    let note = match verdict {
        _ if test.native_only => "It cannot run in a browser, and is not counted here.".into(),
        Some(Verdict::Passed { score: Some(score) }) => format!("Score {score}, where less is better"),
        _ => String::new(),
    };
    let heading =
        html! { <>{widgets::badge(tone, word)}<code>{&test.name}</code><span class="note">{note}</span></> };
    let Some(Verdict::Failed { reason, step }) = verdict.cloned() else {
        return html! { <div class="row">{heading}</div> };
    };
    let is_forfeit = check.forfeit(paper, test).is_some();
    let explanation = console::with_links(&reason, &check.project);
    let debug = move |_| spawn_local(case::open(paper, test, reason.clone(), step));
    html! {
        <details open={is_explained}>
            <summary class="row">{heading}<span class="why">{"Why?"}</span></summary>
            <pre class="reason" tabindex="0">{explanation}</pre>
            if !is_forfeit {
                <button class="small debug" disabled={check.is_running()} onclick={debug}>
                    {if step.is_some() { "Debug this case" } else { "Debug this test" }}
                </button>
            }
        </details>
    }
}
