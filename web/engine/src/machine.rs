//! What the compiler's VM and a program's have in common: a command line, a launch, and slices of time.

use std::rc::Rc;

use siphon_core::{Outcome, Vm};
use siphon_jdk::os::OperatingSystem;
use siphon_jdk::{CommandLine, Error};

use crate::system::{JAVA_HOME, System};
use crate::wasm::BrowserEngine;

/// Comes first, so that the user's own `-Xmx` overrides it.
const DEFAULT_HEAP: &str = "-Xmx512m";
const NATIVE_AREA_SIZE: u64 = 192 << 20;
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

/// Parses a command line, with the defaults that suit a browser.
pub fn command_line(system: &System, arguments: &[&str]) -> Result<CommandLine, Refusal> {
    let arguments: Vec<String> =
        [&DEFAULT_HEAP].into_iter().chain(arguments).map(|&text| text.into()).collect();
    let mut command = CommandLine::parse(&arguments, system).map_err(Refusal::Launcher)?;
    suit_browser(&mut command);
    Ok(command)
}

pub fn suit_browser(command: &mut CommandLine) {
    command.options.native_area_size = NATIVE_AREA_SIZE;
    command.options.host_stack_budget = HOST_STACK_BUDGET;
    command.options.yield_interval = Some(SLICE);
}

impl Machine {
    pub fn launch(system: &Rc<System>, command: CommandLine) -> Result<Machine, Refusal> {
        let engine = Rc::new(BrowserEngine::new(&command.options).map_err(Refusal::Host)?);
        let plug_ins = crate::plug_ins::chosen(&command.properties);
        let image = crate::images::open().map_err(Refusal::Host)?;
        let vm = siphon_jdk::launch_from(
            image.as_ref(),
            command,
            JAVA_HOME,
            system.clone(),
            engine.clone(),
            plug_ins,
        );
        Ok(Machine { vm: vm.map_err(Refusal::Launcher)?, system: system.clone(), engine })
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
