//! What the compiler's VM and a program's have in common: a command line, a launch, and slices of time.

use std::rc::Rc;

use siphon_bridge::JavaBridge;
use siphon_core::{Outcome, Vm};
use siphon_jdk::os::{Descriptor, OperatingSystem};
use siphon_jdk::{CommandLine, Error};
use siphon_protocol::{Report, Stream};

use crate::browser;
use crate::claim::{Denial, claim};
use crate::system::{JAVA_HOME, System, clock};
use crate::wasm::BrowserEngine;

const PROGRAM: Allowance = Allowance { heap: 512, native_area: 192 };
/// No smaller allowance is tried when the browser refuses memory.
const LEAST: Allowance = Allowance { heap: 32, native_area: 12 };
/// A Worker's stack can be as small as 500 KB.
const HOST_STACK_BUDGET: u32 = 64 << 10;
/// In nanoseconds. Messages are only received, and output only sent, between slices.
const SLICE: u64 = 50_000_000;
/// In milliseconds. A browser takes a longer timer for one of no length.
const LONGEST_TIMER: u64 = i32::MAX as u64;

pub struct Machine {
    pub vm: Vm,
    pub system: Rc<System>,
    pub engine: Rc<BrowserEngine>,
}

/// The memory that a VM gets unless its options say otherwise, in megabytes.
#[derive(Clone, Copy, PartialEq)]
pub struct Allowance {
    pub heap: u64,
    /// For stacks and direct buffers.
    pub native_area: u64,
}

impl Allowance {
    fn halved(self) -> Allowance {
        Allowance { heap: self.heap / 2, native_area: LEAST.native_area.max(self.native_area / 2) }
    }
}

/// Why there is no VM.
pub enum Refusal {
    /// What `java` would print before it exits.
    Launcher(Error),
    /// What this host cannot do.
    Host(String),
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Refusal::Launcher(error) => error.fmt(formatter),
            Refusal::Host(message) => message.fmt(formatter),
        }
    }
}

/// Parses a program's command line, with the defaults that suit a browser, and claims the memory for it.
pub fn command_line(system: &System, arguments: &[&str]) -> Result<CommandLine, Refusal> {
    command_line_within(PROGRAM, system, arguments)
}

/// If the browser refuses the memory, the allowance is halved until it does not, and the VM's output says so.
pub fn command_line_within(
    wanted: Allowance,
    system: &System,
    arguments: &[&str],
) -> Result<CommandLine, Refusal> {
    let mut allowance = wanted;
    loop {
        let command = parse(allowance, system, arguments)?;
        match claim(&command.options) {
            Ok(()) if allowance == wanted => return Ok(command),
            Ok(()) => {
                let warning = format!(
                    "Warning: the browser has refused the usual memory. This run has {} MB of heap, \
                     and {} MB for stacks and direct buffers.\n",
                    command.options.heap_size >> 20,
                    allowance.native_area
                );
                system.streams.borrow_mut().write(Stream::Stderr, warning.as_bytes());
                return Ok(command);
            }
            Err(Denial::Refused) if allowance.heap > LEAST.heap => allowance = allowance.halved(),
            Err(denial) => return Err(Refusal::Host(denial.explain(&command.options))),
        }
    }
}

fn parse(allowance: Allowance, system: &System, arguments: &[&str]) -> Result<CommandLine, Refusal> {
    // It comes first, so that the user's own `-Xmx` overrides it.
    let mut words = vec![format!("-Xmx{}m", allowance.heap)];
    words.extend(arguments.iter().map(|&word| word.to_owned()));
    let mut command = CommandLine::parse(&words, system).map_err(Refusal::Launcher)?;
    suit_browser(&mut command);
    command.options.native_area_size = allowance.native_area << 20;
    Ok(command)
}

pub fn suit_browser(command: &mut CommandLine) {
    command.options.native_area_size = PROGRAM.native_area << 20;
    command.options.host_stack_budget = HOST_STACK_BUDGET;
    command.options.yield_interval = Some(SLICE);
}

impl Machine {
    pub fn launch(system: &Rc<System>, command: CommandLine) -> Result<Machine, Refusal> {
        let engine = Rc::new(BrowserEngine::new(&command.options).map_err(Refusal::Host)?);
        let plug_ins = crate::plug_ins::chosen(&command.properties).bridge(JavaBridge::default());
        let is_sitting = siphon_kit::is_sitting(&command.properties);
        let image = crate::images::open().map_err(Refusal::Host)?;
        let vm = siphon_jdk::launch_from(
            image.as_ref(),
            command,
            JAVA_HOME,
            system.clone(),
            engine.clone(),
            plug_ins,
        );
        let mut vm = vm.map_err(Refusal::Launcher)?;
        crate::plug_ins::reuse_names(&mut vm, is_sitting);
        if is_sitting {
            siphon_kit::invigilate(&mut vm, |vm, report| {
                siphon_jdk::operating_system(vm).print_line(Descriptor::STDOUT, &report.text);
            });
        }
        if is_sitting && !clock::is_recorded() {
            siphon_kit::follow_steps(|number, activity| {
                browser::report(&Report::Step { number, activity: activity.into() });
            });
        }
        Ok(Machine { vm, system: system.clone(), engine })
    }

    pub fn add_input(&mut self, bytes: &[u8]) {
        self.system.streams.borrow_mut().add_input(bytes);
        self.vm.scheduler_mut().wake_io_waiters();
    }

    pub fn end_input(&mut self) {
        self.system.streams.borrow_mut().end_input();
        self.vm.scheduler_mut().wake_io_waiters();
    }

    /// In how many milliseconds the VM has more to do by itself. It is rounded down, since a timer is never early.
    pub fn delay_after(&self, outcome: Outcome) -> Option<u32> {
        let nanos = match outcome {
            Outcome::Yielded => 0,
            Outcome::Waiting { until, .. } => until?.saturating_sub(self.system.scheduling_nanos()),
            Outcome::Exited(_) => return None,
        };
        Some((nanos / 1_000_000).min(LONGEST_TIMER) as u32)
    }
}
