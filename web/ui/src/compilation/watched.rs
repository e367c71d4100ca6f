//! The history that the views of compilation and of intrinsics show: the run's, or that of a log.

use std::rc::Rc;
use std::time::Duration;

use siphon_history::{History, MAX_LOG_SIZE, Reader};
use siphon_project::Project;
use siphon_protocol::Report;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, HtmlInputElement};
use yew::platform::spawn_local;
use yew::platform::time::sleep;
use yew::prelude::*;

use super::Navigation;
use crate::run::{self, Run, RunEvent};
use crate::store;

/// In bytes. The page gets a turn after each piece of a log.
const PIECE_SIZE: usize = 256 << 10;

#[derive(Default)]
pub struct Watched {
    pub history: History,
    /// Changes whenever the history is replaced, and with it the meaning of every index.
    pub generation: u32,
    /// The name of the log, if the history is not the run's.
    pub log: Option<String>,
    /// Where the source comes from.
    pub project: Rc<Project>,
    reader: Reader,
    problem: Option<String>,
    /// The log that is being read, and how many hundredths of it have been.
    loading: Option<(String, usize)>,
    /// Changes whenever a log that is being read is no longer wanted.
    ticket: u32,
}

pub(super) fn install() {
    run::listen(|event| match event {
        RunEvent::Begun => {
            let project = store::read::<Run>().project.clone();
            // The table of intrinsics and the list of passes need not blink out until the VM has started.
            let mut history = History::default();
            history.description = store::change(|watched: &mut Watched| watched.history.description.take());
            replace(history, None, project, None);
        }
        RunEvent::Report(Report::Events { lines }) => store::change(|watched: &mut Watched| {
            if watched.log.is_none()
                && let Err(error) = watched.reader.read(lines, &mut watched.history)
            {
                watched.problem = Some(format!("The page did not understand the VM's events. {error}"));
            }
        }),
        _ => {}
    });
}

fn replace(history: History, log: Option<String>, project: Rc<Project>, problem: Option<String>) {
    store::change(|navigation: &mut Navigation| (navigation.trail, navigation.more) = (Vec::new(), 0));
    store::change(|watched: &mut Watched| {
        let generation = watched.generation + 1;
        let ticket = watched.ticket + 1;
        *watched = Watched { history, generation, log, project, problem, ticket, ..Watched::default() };
    });
}

impl Watched {
    pub fn has_begun(&self) -> bool {
        self.generation > 0
    }

    /// `file` is as a class file names it.
    pub fn source(&self, file: &str) -> Option<&str> {
        self.project.file(file)?.text()
    }

    /// `names_log` is false where room is short.
    pub fn notices(&self, names_log: bool) -> Html {
        html! {
            <div class="jit-notices">
                if let Some((name, share)) = &self.loading {
                    <p class="notice" role="status">{format!("Reading {name}: {share}%")}</p>
                }
                if let Some(name) = self.log.as_ref().filter(|_| names_log) {
                    <p id="jit-log" class="notice calm note">
                        {format!("This is the log {name}. Source is shown from the editor's files of the same names.")}
                    </p>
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

#[component]
pub(super) fn OpenLog() -> Html {
    let input = use_node_ref();
    let choose = {
        let input = input.clone();
        move |_| {
            if let Some(input) = input.cast::<HtmlInputElement>() {
                input.click();
            }
        }
    };
    let open = |event: Event| {
        let input = event.target_unchecked_into::<HtmlInputElement>();
        let file = input.files().and_then(|files| files.get(0));
        // Or choosing the same file again would do nothing.
        input.set_value("");
        if let Some(file) = file {
            spawn_local(open_log(file));
        }
    };
    html! {
        <>
            <button class="small quiet push" onclick={choose}>{"Open a log…"}</button>
            <input id="jit-log-file" type="file" hidden=true ref={input} onchange={open} />
        </>
    }
}

/// What is shown stays until the file has turned out to be a log.
async fn open_log(file: File) {
    let ticket = store::change(|watched: &mut Watched| {
        watched.ticket += 1;
        watched.ticket
    });
    let name = file.name();
    let mut history = History::default();
    let outcome = read(&file, &mut history, ticket).await;
    if store::read::<Watched>().ticket != ticket {
        return;
    }
    let problem = match outcome {
        Err(problem) if history.methods.is_empty() && history.description.is_none() => {
            let problem = Some(format!("{name} cannot be opened. {problem}"));
            return store::change(|watched: &mut Watched| {
                (watched.problem, watched.loading) = (problem, None)
            });
        }
        outcome => outcome.err().map(|problem| format!("{problem} The lines before it are shown.")),
    };
    run::stop();
    let project = Rc::new(store::read::<Project>().clone());
    store::change(|navigation: &mut Navigation| navigation.section %= 2);
    replace(history, Some(name), project, problem);
}

async fn read(file: &File, history: &mut History, ticket: u32) -> Result<(), String> {
    if file.size() > MAX_LOG_SIZE as f64 {
        return Err(format!("It is larger than {} MB.", MAX_LOG_SIZE >> 20));
    }
    let text = JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string());
    let text = text.ok_or("The browser cannot read it.")?;
    let mut reader = Reader::default();
    let mut rest = &*text;
    while !rest.is_empty() && store::read::<Watched>().ticket == ticket {
        let end = rest.bytes().skip(PIECE_SIZE).position(|byte| byte == b'\n');
        let piece;
        (piece, rest) = rest.split_at(end.map_or(rest.len(), |end| PIECE_SIZE + end + 1));
        reader.read(piece, history).map_err(|error| error.to_string())?;
        let share = 100 - rest.len().div_ceil(text.len().div_ceil(100));
        store::change(|watched: &mut Watched| watched.loading = Some((file.name(), share)));
        sleep(Duration::ZERO).await;
    }
    reader.finish().map_err(|error| error.to_string())
}
