//! Opens the case at which a test has failed, in the debugger and the views of the JIT.
//!
//! It is the test once more, as a run on the page. Tests repeat exactly, so the kit knows the step by its number.

use std::rc::Rc;

use siphon_history::History;
use siphon_project::{Case, Handout, Place, Project, View};
use siphon_syllabus::{FAILING_CASE, MAIN_CLASS, Paper, Test};
use yew::prelude::*;

use super::check::Check;
use super::examiner;
use crate::compilation::watched::Watched;
use crate::compilation::{self, Page};
use crate::run::{self, Run};
use crate::store::{self, use_store};
use crate::{notice, stacks};

#[derive(Default)]
struct Failure {
    /// What the test has said. It names the method that is at fault, if there is one.
    reason: String,
    /// That method's page, as far as the run has come.
    page: Option<Page>,
}

pub fn install() {
    store::watch::<Watched>(|| {
        let watched = store::read::<Watched>();
        let failure = store::read::<Failure>();
        let page = watched.project.case.as_ref().and_then(|_| page_for(&watched.history, &failure.reason));
        if page != failure.page {
            drop(failure);
            store::change(|failure: &mut Failure| failure.page = page);
            page.into_iter().for_each(compilation::select);
        }
    });
}

/// It runs the code in the editor, which is what the student's breakpoints are in.
pub async fn open(paper: &'static Paper, test: &'static Test, reason: String, step: Option<u32>) {
    let number = store::read::<Check>().number;
    let classes = match examiner::test_classes(paper).await {
        Ok(classes) => classes,
        Err(message) => return notice::complain(message),
    };
    if store::read::<Check>().number != number {
        return;
    }
    let open = store::read::<Project>().clone();
    let case = Case { test: test.name.clone(), classes, stop: step.and_then(|_| stop(paper)) };
    store::change(|failure: &mut Failure| *failure = Failure { reason, page: None });
    run::start_project(Project {
        files: open.files,
        handout: open.handout,
        options: shell_words::join(examiner::options(paper, test, step)),
        main_class: MAIN_CLASS.into(),
        input_ends: true,
        case: Some(Rc::new(case)),
        ..Project::default()
    });
    stacks::show_state();
}

/// The one statement of the method that the kit calls before the step.
fn stop(paper: &Paper) -> Option<Place> {
    let (name, _) = FAILING_CASE;
    let index = paper.tests.get(name)?.lines().position(|line| line.trim_start().starts_with("return"))?;
    Some(Place { file: format!("{}{name}", Handout::TESTS), line: index as u32 + 1 })
}

/// The latest code of the method that the reason names first, or else that method.
fn page_for(history: &History, reason: &str) -> Option<Page> {
    let words = reason.split(|letter: char| !letter.is_alphanumeric() && !"_$.:<>".contains(letter));
    let mut names = words.map(|word| word.trim_end_matches(['.', ':'])).filter(|word| word.contains("::"));
    let method = names.find_map(|name| history.methods.iter().position(|method| method.name == name))?;
    let mut compilations = history.methods[method].compilations.iter().copied();
    let latest = compilations.rfind(|&index| history.compilations[index].code.is_some());
    Some(latest.map_or(Page::Method(method), Page::Compilation))
}

/// Stands above every view but the exercise's, while the run is a test.
#[component]
pub fn CaseNotice() -> Html {
    let run = use_store::<Run>();
    let view = use_store::<Project>().view;
    let page = use_store::<Failure>().page;
    let Some(case) = run.project.case.as_ref().filter(|_| view != View::Exercise) else { return html! {} };
    let advice = match case.stop {
        Some(_) => "It pauses just before the step that failed.",
        None => "It failed at no known step. If it does not end, press Pause.",
    };
    let show_code = store::on(move |project: &mut Project, _| {
        page.into_iter().for_each(compilation::select);
        project.view = View::Compilation;
    });
    html! {
        <p id="case" class="notice calm note">
            {"This run is the test "}<code>{&case.test}</code>{". "}{advice}{" "}
            if matches!(page, Some(Page::Compilation(_))) && view != View::Compilation {
                <button id="show-case-code" class="link" onclick={show_code}>{"Show the compiled code"}</button>
            }
        </p>
    }
}
