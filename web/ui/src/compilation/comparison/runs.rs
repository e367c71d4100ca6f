//! What is kept of the latest runs.

use std::collections::VecDeque;
use std::rc::Rc;

use siphon_history::Counts;
use siphon_project::Project;
use siphon_protocol::Report;

use crate::compilation::watched::Watched;
use crate::run::{self, Run, RunEvent, Status};
use crate::store;

const RUNS_KEPT: usize = 3;

/// Oldest first.
#[derive(Default)]
pub struct Runs(pub VecDeque<Summary>);

#[derive(Default)]
pub struct Summary {
    pub number: u32,
    /// With what was typed as a part of its input.
    pub project: Rc<Project>,
    /// By the page's clock, since the VM's may be a virtual one.
    started: f64,
    pub micros: u64,
    pub was_paused: bool,
    /// `None` while it runs.
    pub ending: Option<Status>,
    pub counts: Counts,
}

/// Call this after `watched::install`, so that the counts are up to date when a report gets here.
pub fn install() {
    run::listen(|event| store::change(|runs: &mut Runs| runs.hear(&store::read::<Run>(), event)));
}

impl Runs {
    fn hear(&mut self, run: &Run, event: &RunEvent) {
        let Runs(runs) = self;
        let now = js_sys::Date::now();
        if let RunEvent::Report(Report::Started) = event {
            runs.retain(|summary| summary.number != run.number);
            runs.push_back(Summary {
                number: run.number,
                project: run.project.clone(),
                started: now,
                ..Summary::default()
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
            if summary.ending.is_some() {
                summary.project = Rc::new(run.replay());
            }
        }
    }
}
