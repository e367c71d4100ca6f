//! The VM that runs a user's program, and the reports that it sends.

use std::cell::Cell;
use std::rc::Rc;

use siphon_core::Outcome;
use siphon_jdk::{Action, Error, LateProgram};
use siphon_protocol::debugger::Focus;
use siphon_protocol::moves::Standing;
use siphon_protocol::{File, Launch, Piece, Report, Stream};

use crate::browser::{self, TextDecoder};
use crate::debugger::{self, Debugger};
use crate::machine::{self, Machine, Refusal};
use crate::observer::Observer;
use crate::system::clock::{self, Tape};
use crate::system::{CLASSES, System};
use crate::{last_words, main_class, standby};

/// Ends the command line, in place of the main class that is not known yet.
const NO_CLASS_YET: &str = "?";

/// With this many reports of output on their way, the VM waits, as if a pipe were full.
const MAX_UNHEARD: u32 = 2;

pub struct Program {
    pub machine: Machine,
    output: Output,
    pub observer: Option<Observer>,
    pub debugger: Debugger,
}

impl Program {
    /// Starts to boot. If the VM cannot start, the page is told why.
    pub fn stand_by(
        system: &Rc<System>,
        options: &[String],
        jars: &[String],
        tape: Option<Tape>,
    ) -> Option<Program> {
        let output = Output::new(system);
        let mut debugger = Debugger::default();
        let machine = launch(system, options, jars, tape, &mut debugger);
        Some(Program {
            machine: machine.map_err(|refusal| output.refuse(refusal)).ok()?,
            output,
            observer: None,
            debugger,
        })
    }

    pub fn run(&mut self, launch: Launch) {
        let observe = launch.observe;
        match self.install(launch) {
            Ok(program) => standby::deliver(program),
            Err(refusal) => return self.output.refuse(refusal),
        }
        clock::end_standby();
        self.machine.vm.scheduler_mut().wake_io_waiters();
        self.observer = observe.then(|| Observer::attach(&mut self.machine.vm));
        if let Some(observer) = &self.observer {
            last_words::watch(&self.machine.system, observer.unsent());
            self.debugger.attach(&mut self.machine.vm);
        }
        browser::report(&Report::Started);
    }

    pub fn inspect(&self, focus: &Focus) {
        self.debugger.inspect(&self.machine.vm, focus, Standing::Running);
    }

    pub fn note_output_heard(&mut self) {
        self.output.unheard.update(|count| count.saturating_sub(1));
    }

    pub fn advance(&mut self) -> Option<u32> {
        if self.output.unheard.get() >= MAX_UNHEARD {
            return None;
        }
        let outcome = self.machine.vm.run();
        let delay = self.machine.delay_after(outcome);
        self.debugger.sample_heap(&self.machine.vm);
        if let Some(observer) = &mut self.observer {
            observer.report(&self.machine.vm, delay);
        }
        match outcome {
            Outcome::Exited(code) => self.output.exit(code),
            _ => self.output.send(false),
        }
        delay
    }

    fn install(&self, launch: Launch) -> Result<LateProgram, Refusal> {
        let is_new = |file: &&File| launch.compiled.iter().all(|compiled| compiled.path != file.path);
        for File { path, bytes } in launch.compiled.iter().chain(launch.classes.iter().filter(is_new)) {
            let stored = self.machine.system.add_file(&format!("{CLASSES}/{path}"), bytes);
            stored.map_err(|errno| Refusal::Host(format!("{path} cannot be stored: {errno}")))?;
        }
        for File { path, bytes } in &launch.files {
            let stored = self.machine.system.add_given_file(path, bytes);
            stored.map_err(|errno| Refusal::Host(format!("{path} cannot be stored: {errno}")))?;
        }
        let main_class =
            launch.main_class.map_or_else(|| main_class::infer(&launch.compiled, &launch.classes), Ok);
        let main_class =
            main_class.map_err(|reason| Refusal::Launcher(Error::new(format!("Error: {reason}"))))?;
        Ok(LateProgram { main_class, arguments: launch.args })
    }
}

fn launch(
    system: &Rc<System>,
    options: &[String],
    jars: &[String],
    tape: Option<Tape>,
    debugger: &mut Debugger,
) -> Result<Machine, Refusal> {
    let (seed, options) = debugger::split_seed(options).map_err(Refusal::Host)?;
    let repetition = tape.map(|tape| clock::record(tape, seed));
    let class_path = jars.iter().fold(CLASSES.to_owned(), |path, jar| format!("{path}:{CLASSES}/{jar}"));
    let options: Vec<String> = options.iter().map(|option| with_place_of_jar(option, jars)).collect();
    let user_options = options.iter().map(String::as_str);
    let arguments: Vec<&str> =
        ["-cp", &class_path].into_iter().chain(user_options).chain([NO_CLASS_YET]).collect();
    let mut command = machine::command_line(system, &arguments)?;
    match &command.action {
        Action::RunClass(name) if name == NO_CLASS_YET && command.arguments.is_empty() => {}
        Action::RunClass(name) | Action::RunJar(name) | Action::RunModule(name) | Action::RunSource(name) => {
            let advice = "Say what to run with mainClass and args";
            return Err(Refusal::Host(format!("\"{name}\" is not an option of the VM. {advice}.")));
        }
        _ => {}
    }
    command.late_program = Some(standby::wait);
    let Some(work) = repetition else { return Machine::launch(system, command) };
    command.options.yield_interval = Some(debugger::TURN);
    let mut machine = Machine::launch(system, command)?;
    let seed = seed.unwrap_or_else(|| (js_sys::Math::random() * f64::from(u32::MAX)) as u32);
    debugger.make_repeatable(&mut machine.vm, seed, work);
    Ok(machine)
}

/// `-javaagent` may name a jar of the class path as if that were in the working directory.
fn with_place_of_jar(option: &str, jars: &[String]) -> String {
    let is_jar = |text: &&str| jars.iter().any(|jar| text.split('=').next() == Some(jar));
    let agent = option.strip_prefix("-javaagent:").filter(is_jar);
    agent.map_or_else(|| option.to_owned(), |text| format!("-javaagent:{CLASSES}/{text}"))
}

/// Sends what the program has written, as text.
struct Output {
    system: Rc<System>,
    stdout: TextDecoder,
    stderr: TextDecoder,
    unheard: Cell<u32>,
}

impl Output {
    fn new(system: &Rc<System>) -> Output {
        Output {
            system: system.clone(),
            stdout: TextDecoder::utf8(),
            stderr: TextDecoder::utf8(),
            unheard: Cell::new(0),
        }
    }

    fn send(&self, is_last: bool) {
        let piece = |stream, bytes: &[u8], is_last| {
            let decoder = if stream == Stream::Stdout { &self.stdout } else { &self.stderr };
            Piece { stream, text: decoder.push(bytes, is_last) }
        };
        let written = std::mem::take(&mut self.system.streams.borrow_mut().output);
        let mut pieces: Vec<Piece> =
            written.iter().map(|(stream, bytes)| piece(*stream, bytes, false)).collect();
        if is_last {
            pieces.extend([Stream::Stdout, Stream::Stderr].map(|stream| piece(stream, &[], true)));
        }
        if !pieces.is_empty() {
            self.unheard.update(|count| count + 1);
            browser::report(&Report::Output { pieces });
        }
    }

    fn exit(&self, code: i32) {
        self.send(true);
        // As on Linux, only the low byte counts.
        browser::report(&Report::Exited { code: code & 0xFF });
    }

    fn refuse(&self, refusal: Refusal) {
        match refusal {
            Refusal::Launcher(error) => self.exit(error.report(&*self.system)),
            Refusal::Host(message) => browser::fail(message),
        }
    }
}
