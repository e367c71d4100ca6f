//! The whole page, and the state of the present run.

use std::rc::Rc;
use std::time::Duration;

use siphon_protocol::{Activity, CallStack, Report, Stream};
use yew::platform::time::sleep;
use yew::prelude::*;

use crate::call_stack;
use crate::compilations::{Compilations, JitLog};
use crate::console::Console;
use crate::editor::Editor;
use crate::session::{self, Session};
use crate::status::Status;
use crate::transcript::{Transcript, Voice};

const FIRST_PROGRAM: &str = include_str!("Main.java");

/// Reports can come much faster than anyone reads, so they are drawn together.
const REDRAW_DELAY: Duration = Duration::from_millis(60);

pub enum Message {
    Edit(String),
    Run,
    Stop,
    Input(String),
    EndInput,
    Report(Report),
    WarmUpReport(Report),
    Redraw,
}

pub struct App {
    source: AttrValue,
    status: Status,
    run: Run,
    has_run: bool,
    redraw_is_due: bool,
}

/// All that the next run starts afresh.
#[derive(Default)]
struct Run {
    session: Option<Session>,
    input_is_open: bool,
    transcript: Rc<Transcript>,
    failure: Option<AttrValue>,
    stack: Option<CallStack>,
    jit_log: Rc<JitLog>,
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> App {
        session::warm_up(FIRST_PROGRAM, context.link().callback(Message::WarmUpReport));
        let source = AttrValue::Static(FIRST_PROGRAM);
        App { source, status: Status::Preparing, run: Run::default(), has_run: false, redraw_is_due: false }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let is_report = matches!(message, Message::Report(_) | Message::WarmUpReport(_));
        match message {
            Message::Edit(source) => self.source = source.into(),
            Message::Run => {
                let session = Session::start(&self.source, context.link().callback(Message::Report));
                self.run = Run { session: Some(session), input_is_open: true, ..Run::default() };
                self.status = Status::Compiling;
                self.has_run = true;
            }
            Message::Stop => self.finish(Status::Stopped),
            Message::Input(text) => {
                self.run.session.iter().for_each(|session| session.write(&text));
                self.print(Voice::Input, &text);
            }
            Message::EndInput => {
                self.run.session.iter().for_each(Session::end_input);
                self.run.input_is_open = false;
            }
            // It was on its way when the run ended.
            Message::Report(_) if self.run.session.is_none() => {}
            Message::Report(report) => self.hear(report),
            Message::WarmUpReport(_) if self.has_run => {}
            Message::WarmUpReport(Report::Compiling) => self.status = Status::Preparing,
            Message::WarmUpReport(Report::Compiled { .. }) => self.status = Status::Ready,
            Message::WarmUpReport(report) => self.hear(report),
            Message::Redraw => self.redraw_is_due = false,
        }
        if is_report && !self.redraw_is_due {
            self.redraw_is_due = true;
            context.link().send_future(async {
                sleep(REDRAW_DELAY).await;
                Message::Redraw
            });
        }
        !is_report
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let link = context.link();
        let is_running = self.run.session.is_some();
        html! {
            <>
                <header class="masthead">
                    <img src="icon.svg" alt="" width="28" height="28" />
                    <h1>{"Siphon"}</h1>
                    <p>{"A JVM that you can see through"}</p>
                    {self.status.view()}
                    <button id="run" class="primary" onclick={link.callback(|_| Message::Run)}>{"Run"}</button>
                    <button id="stop" disabled={!is_running} onclick={link.callback(|_| Message::Stop)}>{"Stop"}</button>
                </header>
                <main>
                    <Editor
                        source={&self.source}
                        on_change={link.callback(Message::Edit)}
                        on_run={link.callback(|()| Message::Run)}
                    />
                    <Console
                        transcript={&self.run.transcript}
                        failure={&self.run.failure}
                        accepts_input={self.run.input_is_open}
                        awaits_input={self.status == Status::AwaitingInput}
                        on_line={link.callback(Message::Input)}
                        on_end_input={link.callback(|()| Message::EndInput)}
                    />
                    {call_stack::view(self.run.stack.as_ref(), is_running)}
                    <Compilations log={&self.run.jit_log} />
                </main>
                <footer>
                    {"Your program is compiled and run in this page, on the class library of OpenJDK 25. "}
                    <a href="licenses.html" target="_blank">{"Licences"}</a>
                </footer>
            </>
        }
    }
}

impl App {
    fn hear(&mut self, report: Report) {
        match report {
            Report::Downloading { loaded, total } => self.status = Status::Downloading { loaded, total },
            Report::Compiling => self.status = Status::Compiling,
            Report::Compiled { succeeded, diagnostics, .. } => {
                self.print(Voice::Stderr, &diagnostics);
                if !succeeded {
                    self.finish(Status::CompileErrors);
                }
            }
            Report::Started => self.status = Status::Running,
            Report::Output { pieces } => {
                for piece in pieces {
                    self.print(
                        if piece.stream == Stream::Stdout { Voice::Stdout } else { Voice::Stderr },
                        &piece.text,
                    );
                }
            }
            Report::Activity(activity) => self.observe(activity),
            Report::Exited { code } => self.finish(Status::Exited(code)),
            Report::Failed { message } => {
                self.run.failure = Some(message.into());
                self.finish(Status::Failed);
            }
        }
    }

    fn observe(&mut self, activity: Activity) {
        self.status = if activity.awaits_input { Status::AwaitingInput } else { Status::Running };
        if activity.stack.is_some() {
            self.run.stack = activity.stack;
        }
        for event in activity.events {
            Rc::make_mut(&mut self.run.jit_log).push(event);
        }
    }

    fn print(&mut self, voice: Voice, text: &str) {
        Rc::make_mut(&mut self.run.transcript).push(voice, text);
    }

    fn finish(&mut self, status: Status) {
        self.run.session = None;
        self.run.input_is_open = false;
        self.status = status;
    }
}
