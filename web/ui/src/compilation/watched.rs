//! The history that the views of compilation and of intrinsics show: the run's, or that of a log.

use std::rc::Rc;

use siphon_history::{History, Reader};
use siphon_project::Project;
use siphon_protocol::Report;
use yew::prelude::*;

use super::Navigation;
use super::log_source::{self, LogSource};
use crate::run::{self, Run, RunEvent};
use crate::store;

#[derive(Default)]
pub struct Watched {
    pub history: History,
    /// Whether the history is of anything. It is not before a program has started.
    pub has_events: bool,
    /// Changes whenever the history is replaced, and with it the meaning of every index.
    pub generation: u32,
    /// The name of the log, if the history is not the run's.
    pub log: Option<String>,
    /// Its files are the source that is shown.
    pub project: Rc<Project>,
    /// Changes whenever a log gets other source.
    pub(super) source_version: u32,
    pub(super) log_source: LogSource,
    pub(super) reader: Reader,
    pub(super) problem: Option<String>,
    /// The log that is being read, and how many hundredths of it have been.
    pub(super) loading: Option<(String, usize)>,
    /// Changes whenever a log that is being read is no longer wanted.
    pub(super) ticket: u32,
}

pub(super) fn install() {
    run::listen(|event| match event {
        RunEvent::Begun => begin(),
        RunEvent::Report(Report::Events { lines }) => store::change(|watched: &mut Watched| {
            if watched.log.is_some() {
                return;
            }
            watched.has_events = true;
            if let Err(error) = watched.reader.read(lines, &mut watched.history) {
                watched.problem = Some(format!("The page did not understand the VM's events. {error}"));
            }
        }),
        _ => {}
    });
}

fn begin() {
    let project = store::read::<Run>().project.clone();
    let mut history = History::default();
    // When another program is opened, a run of nothing begins.
    if project.files.is_empty() {
        store::change(|navigation: &mut Navigation| navigation.query.clear());
    } else {
        // The table of intrinsics and the list of passes need not blink out until the VM has started.
        history.description = store::change(|watched: &mut Watched| watched.history.description.take());
    }
    replace(Watched { history, project, ..Watched::default() });
}

pub(super) fn replace(new: Watched) {
    store::change(|navigation: &mut Navigation| {
        navigation.trail.clear();
        navigation.more = 0;
    });
    store::change(|watched: &mut Watched| {
        *watched = Watched { generation: watched.generation + 1, ticket: watched.ticket + 1, ..new };
    });
}

impl Watched {
    /// `path` is a file's name, after the folders of its package.
    pub fn source(&self, path: &str) -> Option<&str> {
        self.project.file(path)?.text()
    }

    /// `names_log` is false where room is short.
    pub fn notices(&self, names_log: bool) -> Html {
        html! {
            <div class="jit-notices">
                if let Some((name, share)) = &self.loading {
                    <p class="notice" role="status">{format!("Reading {name}: {share}%")}</p>
                }
                if let Some(name) = self.log.as_ref().filter(|_| names_log) {
                    <p id="jit-log" class="notice calm note">{format!("This is the log {name}. ")}{log_source::account(self)}</p>
                }
                if let Some(problem) = &self.problem {
                    <p id="jit-problem" class="notice bad" role="alert">{problem}</p>
                }
                if self.history.is_full {
                    <p class="notice">{"There are too many events to keep. The later ones are only counted."}</p>
                }
            </div>
        }
    }
}
