//! What is kept of the latest runs.

use std::collections::VecDeque;
use std::rc::Rc;

use siphon_history::Counts;
use siphon_project::Project;
use siphon_protocol::Report;

use super::warm_up::Warmth;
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
    pub is_warm_up: bool,
    /// `None` while it runs.
    pub ending: Option<Status>,
    pub counts: Counts,
}

pub fn install() {
    run::listen(|event| store::change(|runs: &mut Runs| runs.hear(&store::read::<Run>(), event)));
}

impl Summary {
    /// Whether the program has run from its start to its end without waiting for the user.
    pub fn is_undisturbed(&self) -> bool {
        matches!(self.ending, Some(Status::Exited(_))) && !self.was_paused
    }

    /// Whether its time is the program's own.
    pub fn is_well_timed(&self) -> bool {
        self.is_undisturbed() && !self.is_warm_up
    }
}

impl Runs {
    fn hear(&mut self, run: &Run, event: &RunEvent) {
        let Runs(runs) = self;
        let now = js_sys::Date::now();
        if matches!(event, RunEvent::Begun) && run.project.files.is_empty() {
            // Another program has been opened.
            store::change(|warmth: &mut Warmth| *warmth = Warmth::default());
        } else if let RunEvent::Report(Report::Started) = event {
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
            if let Some(Status::Exited(_)) = summary.ending {
                let history = &store::read::<Watched>().history;
                summary.is_warm_up =
                    store::change(|warmth: &mut Warmth| warmth.add_run(history, summary.micros));
            }
            if summary.ending.is_some() {
                summary.project = Rc::new(run.replay());
            }
        }
    }
}
