//! The files that the program has written: a row of them below the editor, and a dialog that shows one.
//!
//! The page keeps a replica of each, so they are still there when the program has been stopped.

use std::collections::BTreeMap;

use siphon_project::{File, zip};
use siphon_protocol::Report;
use siphon_protocol::written::{Patch, WrittenFiles};
use yew::prelude::*;

use super::import;
use super::preview::{describe_size, preview};
use crate::disk;
use crate::run::{self, Run, RunEvent};
use crate::store::{self, use_store};
use crate::widgets::Dialog;

#[derive(Default)]
struct Written {
    /// As far as the run has come.
    latest: State,
    /// Where it was last paused, which may be before that or a little after.
    at_pause: State,
    /// The path of the file in the dialog.
    opened: Option<String>,
}

#[derive(Default)]
struct State {
    changes: u64,
    files: BTreeMap<String, Replica>,
    unlisted: u32,
}

#[derive(Default)]
struct Replica {
    size: usize,
    /// At a pause, these may be only the first.
    bytes: Vec<u8>,
}

impl Written {
    fn shown(&self, is_paused: bool) -> &State {
        let is_earlier = self.at_pause.changes < self.latest.changes;
        let is_later = self.at_pause.changes > self.latest.changes;
        if is_later || is_earlier && is_paused { &self.at_pause } else { &self.latest }
    }
}

impl State {
    fn update(&mut self, report: &WrittenFiles) {
        for path in &report.removed {
            self.files.remove(path);
        }
        for Patch { path, size, offset, bytes } in &report.patches {
            let replica = self.files.entry(path.clone()).or_default();
            replica.size = *size as usize;
            replica.bytes.resize(replica.size, 0);
            replica.bytes[*offset as usize..][..bytes.len()].copy_from_slice(bytes);
        }
        self.changes = report.changes;
        self.unlisted = report.unlisted;
    }

    fn at_pause(report: &WrittenFiles) -> State {
        let replica = |patch: &Patch| Replica { size: patch.size as usize, bytes: patch.bytes.clone() };
        let files = report.patches.iter().map(|patch| (patch.path.clone(), replica(patch))).collect();
        State { changes: report.changes, files, unlisted: report.unlisted }
    }
}

impl Replica {
    fn is_whole(&self) -> bool {
        self.bytes.len() == self.size
    }
}

pub fn install() {
    run::listen(|event| match event {
        RunEvent::Begun => store::change(|written: &mut Written| *written = Written::default()),
        RunEvent::Report(Report::WrittenFiles(report)) => {
            store::change(|written: &mut Written| {
                written.latest.update(report);
                written.at_pause = State::default();
            });
        }
        RunEvent::Report(Report::WrittenFilesAtPause(report)) => {
            store::change(|written: &mut Written| written.at_pause = State::at_pause(report));
        }
        _ => {}
    });
}

fn with_shown<R>(action: impl FnOnce(&State) -> R) -> R {
    action(store::read::<Written>().shown(store::read::<Run>().is_paused))
}

fn download(path: &str) {
    with_shown(|state| state.files.get(path).iter().for_each(|replica| disk::download(path, &replica.bytes)));
}

fn download_all() {
    with_shown(|state| {
        let files =
            state.files.iter().map(|(path, replica)| (path.trim_start_matches('/'), &replica.bytes[..]));
        disk::download_zip("written files", |time| zip::write(files, time));
    });
}

/// So the next run finds it in its working directory.
fn add_to_program(path: &str) {
    let file =
        with_shown(|state| Some(File::import(path.trim_start_matches('/'), &state.files.get(path)?.bytes)));
    let mut refusals = Vec::new();
    match file {
        Some(Ok(file)) => import::put(vec![file], &mut refusals),
        Some(Err(refusal)) => refusals.push(refusal),
        None => {}
    }
    import::complain_of(refusals);
    open(None);
}

fn open(path: Option<&str>) {
    store::change(|written: &mut Written| written.opened = path.map(str::to_owned));
}

#[component]
pub fn WrittenFilesBar() -> Html {
    let is_paused = use_store::<Run>().is_paused;
    html! { <Bar {is_paused} /> }
}

#[derive(Properties, PartialEq)]
struct BarProps {
    is_paused: bool,
}

/// Apart from [`WrittenFilesBar`], so that it is not drawn again with every line of output.
#[component]
fn Bar(BarProps { is_paused }: &BarProps) -> Html {
    let written = use_store::<Written>();
    let state = written.shown(*is_paused);
    if state.files.is_empty() {
        return Html::default();
    }
    html! {
        <div id="written" class="bar" role="group" aria-labelledby="written-label">
            <span id="written-label" class="note">{"Written by the program"}</span>
            if state.files.len() > 1 && state.files.values().all(Replica::is_whole) {
                <button id="download-all-written" class="small" onclick={|_| download_all()}>{"Download all"}</button>
            }
            for (path, replica) in &state.files {
                <button class="small written-file" title={format!("Show {path}")}
                    onclick={let path = path.clone(); move |_| open(Some(&path))}>
                    <span class="clipped">{path}</span>{" "}<span class="note">{describe_size(replica.size)}</span>
                </button>
            }
            if state.unlisted > 0 {
                <span class="note">{format!("and {} more, which the page does not keep", state.unlisted)}</span>
            }
            if let Some((path, replica)) = written.opened.as_ref().and_then(|path| state.files.get_key_value(path)) {
                {dialog(path, replica)}
            }
        </div>
    }
}

fn dialog(path: &str, replica: &Replica) -> Html {
    let act = |action: fn(&str)| {
        let path = path.to_owned();
        move |_| action(&path)
    };
    html! {
        <Dialog name="written" title={path.to_owned()} on_close={|()| open(None)}>
            {preview(&replica.bytes, replica.size)}
            <div class="row">
                <button id="download-written" class="primary" disabled={!replica.is_whole()} onclick={act(download)}>
                    {"Download"}
                </button>
                <button id="add-written" disabled={!replica.is_whole()} onclick={act(add_to_program)}
                    title="Each run starts with the program's own files only">{"Add to the program"}</button>
                <span class="note">
                    {describe_size(replica.size)}
                    if !replica.is_whole() {
                        {". A file this large can be had once the program has run on."}
                    }
                </span>
            </div>
        </Dialog>
    }
}
