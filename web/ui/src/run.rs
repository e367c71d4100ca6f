//! The run that the page shows: starts it, folds its reports into a status and a console, and tells the views.

use std::rc::Rc;

use siphon_project::Project;
use siphon_protocol::{Command, Report};
use yew::Callback;

use crate::session::{self, Session};
pub use crate::status::Status;
use crate::transcript::Transcript;
use crate::{plug_ins, store};

/// All that the next run starts afresh.
#[derive(Default)]
pub struct Run {
    /// 0 before the first run.
    pub number: u32,
    /// What is being run. The editor may have moved on.
    pub project: Rc<Project>,
    pub status: Status,
    /// Set by the debugger. The status then reads "Paused".
    pub is_paused: bool,
    /// Set by the debugger while the run is paused.
    pub past: Option<Past>,
    /// What has been typed into the console, after the project's own input.
    pub typed: String,
    pub input_has_ended: bool,
    pub(crate) transcript: Transcript,
    pub(crate) failure: Option<String>,
    has_started: bool,
    session: Option<Session>,
    /// The session, once the program has exited. The debugger can still go back into it.
    ended_session: Option<Session>,
}

/// How far the program had come at the position that is shown, in bytes.
#[derive(Clone, Copy)]
pub struct Past {
    pub printed: u64,
    /// With the project's own input.
    pub input_given: u64,
}

pub enum RunEvent<'a> {
    /// A new run has taken the place of the last. Commands that are sent now reach the VM before it runs anything.
    Begun,
    Report(&'a Report),
    /// It exited, failed or was stopped, as [`Run::status`] says.
    Ended,
}

#[derive(Default)]
struct Listeners(Vec<fn(&RunEvent)>);

/// `listener` hears of every run from now on. It may use the store and send commands.
pub fn listen(listener: fn(&RunEvent)) {
    store::change(|listeners: &mut Listeners| listeners.0.push(listener));
}

fn announce(event: &RunEvent) {
    let listeners = store::read::<Listeners>().0.clone();
    for listener in &listeners {
        listener(event);
    }
}

/// Runs the project in the editor.
pub fn start() {
    let project = store::read::<Project>().clone();
    start_project(project);
}

/// Runs a variant of it, such as one with other options, or with the input that was typed last time.
pub fn start_project(project: Project) {
    stop();
    let (session, failure) = match Session::start(&project, Callback::from(hear)) {
        Ok(session) => (Some(session), None),
        Err(message) => (None, Some(message)),
    };
    begin(project, session);
    if let Some(message) = failure {
        store::change(|run: &mut Run| run.hear(&Report::Failed { message }));
        announce(&RunEvent::Ended);
    }
}

/// Shows what javac has said of a project elsewhere, as a run that did not compile.
pub(crate) fn show_compile_errors(project: Project, diagnostics: String) {
    stop();
    begin(project, None);
    hear(Report::Compiled { succeeded: false, diagnostics, classes: Vec::new() });
    announce(&RunEvent::Ended);
}

fn begin(project: Project, session: Option<Session>) {
    store::change(|run: &mut Run| {
        *run = Run {
            number: run.number + 1,
            input_has_ended: project.input_ends,
            transcript: Transcript::new(&project.input),
            project: Rc::new(project),
            status: Status::Compiling,
            session,
            ..Run::default()
        };
    });
    announce(&RunEvent::Begun);
}

pub fn stop() {
    if store::read::<Run>().is_live() {
        store::change(|run: &mut Run| run.finish(Status::Stopped));
        announce(&RunEvent::Ended);
    }
}

/// Empties the console and the views, for another program: to them it is a run that ends as it begins.
pub(crate) fn clear() {
    stop();
    if store::read::<Run>().number > 0 {
        store::change(|run: &mut Run| *run = Run { number: run.number + 1, ..Run::default() });
        announce(&RunEvent::Begun);
        announce(&RunEvent::Ended);
    }
}

/// Does nothing unless the run has a VM.
pub fn send(command: &Command) {
    let run = store::read::<Run>();
    for session in run.session.iter().chain(&run.ended_session) {
        session.send(command);
    }
}

pub(crate) fn type_input(text: &str) {
    send(&Command::Input { bytes: text.into() });
    store::change(|run: &mut Run| {
        run.typed.push_str(text);
        run.transcript.typed.add(text, run.transcript.printed());
    });
}

pub(crate) fn end_input() {
    send(&Command::EndInput);
    store::change(|run: &mut Run| run.input_has_ended = true);
}

/// Until the first run, the status tells how far the download and the compiler have come.
pub(crate) fn warm_up() {
    let project = store::read::<Project>().clone();
    let hear = store::on(|run: &mut Run, report| match report {
        _ if run.number > 0 => {}
        Report::Compiling => run.status = Status::Preparing,
        Report::Compiled { .. } => run.status = Status::Ready,
        report => run.hear(&report),
    });
    hear.emit(Report::Compiling);
    session::warm_up(
        &project.clone(),
        hear.reform(move |report| {
            if let Report::Compiled { succeeded: true, classes, .. } = &report
                && store::read::<Run>().number == 0
                && store::read::<Project>().files == project.files
            {
                plug_ins::look_at(&project, classes);
            }
            report
        }),
    );
}

fn hear(report: Report) {
    let has_ended = store::change(|run: &mut Run| {
        let was_live = run.is_live();
        run.hear(&report);
        was_live && !run.is_live() || matches!(report, Report::Failed { .. })
    });
    announce(&RunEvent::Report(&report));
    if has_ended {
        announce(&RunEvent::Ended);
    }
}

impl Run {
    /// Whether there is a VM to send commands to.
    pub fn is_live(&self) -> bool {
        self.session.is_some()
    }

    /// Whether the debugger can move it, even if the program has exited.
    pub fn can_move(&self) -> bool {
        self.is_live() || self.ended_session.is_some()
    }

    /// A project whose run is this one again, with what has been typed.
    pub fn replay(&self) -> Project {
        let input = self.project.input.clone() + &self.typed;
        Project { input, input_ends: self.input_has_ended, ..(*self.project).clone() }
    }

    fn hear(&mut self, report: &Report) {
        match *report {
            Report::Downloading { loaded, total } => self.status = Status::Downloading { loaded, total },
            Report::Compiling => self.status = Status::Compiling,
            Report::Compiled { succeeded, ref diagnostics, .. } => {
                self.transcript.set_diagnostics(diagnostics);
                if !succeeded {
                    self.finish(Status::CompileErrors);
                }
            }
            Report::Started => (self.status, self.has_started) = (Status::Running, true),
            Report::Output { ref pieces } => {
                for piece in pieces {
                    self.transcript.print(piece.stream, &piece.text);
                }
            }
            Report::Activity(ref activity) => {
                self.status = if activity.awaits_input { Status::AwaitingInput } else { Status::Running };
                self.transcript.typed.note_activity(activity.awaits_input, self.transcript.printed());
            }
            Report::Snapshot(ref snapshot) => {
                let past = Past { printed: snapshot.printed, input_given: snapshot.input_given };
                self.transcript.typed.note_read(past);
            }
            Report::Exited { code } => self.finish(Status::Exited(code)),
            Report::Failed { ref message } => {
                self.failure = Some(message.clone());
                self.finish(Status::Failed);
            }
            #[allow(unreachable_patterns, reason = "the other reports are for the views")]
            _ => {}
        }
    }

    fn finish(&mut self, status: Status) {
        let is_kept = self.has_started && matches!(status, Status::Exited(_));
        self.ended_session = self.session.take().filter(|_| is_kept);
        self.is_paused = false;
        self.status = status;
    }
}
