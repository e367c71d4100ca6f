//! Check: runs the open exercise's tests on the student's code, several at once.
//!
//! A check is of the code as it was when the check began, whatever has been typed since.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::{Array, Promise};
use siphon_project::{Marks, Project, View};
use siphon_syllabus::{Paper, Test, Verdict};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use yew::platform::spawn_local;

use super::examiner::Examination;
use crate::browser::AbortController;
use crate::run::{self, Run, Status};
use crate::store;
use crate::workspace::{Workspace, versions};

#[derive(Default)]
pub struct Check {
    /// Tells the check that is wanted from one that has been stopped.
    pub(super) number: u32,
    pub(super) project: Rc<Project>,
    pub(super) stage: Stage,
    /// For each test of the exercise, once it has one.
    pub(super) verdicts: Vec<Option<Verdict>>,
    stopper: Option<AbortController>,
}

#[derive(Clone, Default, PartialEq)]
pub(super) enum Stage {
    #[default]
    Idle,
    Compiling,
    Testing,
    Done,
    Stopped,
    CompileErrors,
    /// Through no fault of the student's code.
    Failed(String),
}

impl Check {
    pub fn is_running(&self) -> bool {
        matches!(self.stage, Stage::Compiling | Stage::Testing)
    }

    pub(super) fn verdict(&self, paper: &Paper, test: &str) -> Option<&Verdict> {
        self.verdicts.get(paper.exercise.tests.iter().position(|other| other.name == test)?)?.as_ref()
    }

    pub(super) fn passed(&self, paper: &Paper) -> Vec<String> {
        let names = paper.exercise.tests.iter().map(|test| test.name.clone());
        names.filter(|name| self.verdict(paper, name).is_some_and(Verdict::has_passed)).collect()
    }

    pub(super) fn forfeit(&self, paper: &Paper, test: &Test) -> Option<Verdict> {
        let has_failed = |name: &str| self.verdict(paper, name).is_some_and(|verdict| !verdict.has_passed());
        test.forfeit(has_failed)
    }

    /// A test may end before the one that it needs.
    fn record(&mut self, paper: &Paper, index: usize, verdict: Verdict) {
        self.verdicts[index] = Some(verdict);
        for (later, test) in paper.exercise.tests.iter().enumerate().skip(index) {
            if let Some(forfeit) = self.forfeit(paper, test) {
                self.verdicts[later] = Some(forfeit);
            }
        }
    }
}

pub fn start() {
    let Some(paper) = store::read::<Workspace>().paper else { return };
    stop();
    run::stop();
    if store::read::<Run>().status == Status::CompileErrors {
        run::clear();
    }
    store::change(|project: &mut Project| project.view = View::Exercise);
    let project = Rc::new(store::read::<Project>().clone());
    let stopper = AbortController::new();
    let signal = stopper.signal();
    let number = store::read::<Check>().number + 1;
    let verdicts = vec![None; paper.exercise.tests.len()];
    store::change(|check: &mut Check| {
        *check = Check {
            number,
            project: project.clone(),
            stage: Stage::Compiling,
            verdicts,
            stopper: Some(stopper),
        };
    });
    spawn_local(async move {
        let stage = examine(paper, &project, number, signal).await.unwrap_or_else(Stage::Failed);
        if is_wanted(number) {
            finish(paper, stage);
        }
    });
}

pub fn stop() {
    if store::read::<Check>().is_running() {
        end(Stage::Stopped);
    }
}

/// For another program.
pub(super) fn forget() {
    end(Stage::Idle);
    store::change(|check: &mut Check| check.number += 1);
}

fn end(stage: Stage) {
    let stopper = store::change(|check: &mut Check| {
        check.stage = stage;
        check.stopper.take()
    });
    stopper.iter().for_each(AbortController::abort);
}

fn is_wanted(number: u32) -> bool {
    let check = store::read::<Check>();
    check.number == number && check.is_running()
}

async fn examine(
    paper: &'static Paper,
    project: &Project,
    number: u32,
    signal: JsValue,
) -> Result<Stage, String> {
    let examination = Rc::new(Examination::begin(paper, project, signal).await?);
    let next = Rc::new(Cell::new(0));
    // The first VMs boot while javac works.
    let lane = |_| future_to_promise(run_tests(paper, examination.clone(), next.clone(), number));
    let lanes: Array = (0..examination.lanes()).map(lane).collect();
    let errors = examination.compile_errors().await?;
    match errors {
        _ if !is_wanted(number) => return Ok(Stage::Stopped),
        Some(diagnostics) => {
            run::show_compile_errors(project.clone(), diagnostics);
            return Ok(Stage::CompileErrors);
        }
        None => store::change(|check: &mut Check| check.stage = Stage::Testing),
    }
    let _ = JsFuture::from(Promise::all(&lanes)).await;
    Ok(Stage::Done)
}

/// Takes one test after another, until none is left.
async fn run_tests(
    paper: &'static Paper,
    examination: Rc<Examination>,
    next: Rc<Cell<usize>>,
    number: u32,
) -> Result<JsValue, JsValue> {
    while let Some(test) = paper.exercise.tests.get(next.get()).filter(|_| is_wanted(number)) {
        let index = next.replace(next.get() + 1);
        if test.native_only || store::read::<Check>().verdicts[index].is_some() {
            continue;
        }
        let Some(verdict) = examination.sit(paper, test).await.filter(|_| is_wanted(number)) else { break };
        store::change(|check: &mut Check| check.record(paper, index, verdict));
    }
    Ok(JsValue::UNDEFINED)
}

fn finish(paper: &Paper, stage: Stage) {
    end(stage.clone());
    if stage == Stage::Done {
        let check = store::read::<Check>();
        let marks = Marks::new(check.passed(paper), &check.project);
        drop(check);
        versions::note(|attempt| attempt.marks = Some(marks));
    }
}
