//! What the command line wants done when the heap first runs out, before any handler sees the error.

use std::cell::Cell;

use crate::command_line::{CommandLine, Error, Shell};
use crate::os::{Descriptor, OperatingSystem};

const EXITED: i32 = 3;
/// What a shell reports of a process that has aborted.
const ABORTED: i32 = 134;

pub(super) struct Reaction {
    /// They are run once.
    commands: Cell<Vec<String>>,
    shell: Option<Shell>,
    exit_code: Option<i32>,
}

impl Reaction {
    pub fn new(command: &CommandLine) -> Result<Reaction, Error> {
        let flags = &command.flags;
        let commands = flags.on_out_of_memory.iter().flat_map(|line| line.split([';', '\n'])).map(str::trim);
        let commands: Vec<String> = commands.filter(|text| !text.is_empty()).map(str::to_owned).collect();
        if !commands.is_empty() && command.shell.is_none() {
            return Err(Error::new("Error: this host has no shell for -XX:OnOutOfMemoryError"));
        }
        let crash = flags.crash_on_out_of_memory.then_some(ABORTED);
        let exit = flags.exit_on_out_of_memory.then_some(EXITED);
        Ok(Reaction { commands: Cell::new(commands), shell: command.shell, exit_code: crash.or(exit) })
    }

    /// Gives the exit code, if the VM is to stop. Scripts look for these lines on standard output.
    pub fn carry_out(&self, message: &str, os: &dyn OperatingSystem) -> Option<i32> {
        let say = |line: String| os.print_line(Descriptor::STDOUT, &line);
        let commands = self.commands.take();
        if let Some(shell) = self.shell.filter(|_| !commands.is_empty()) {
            say(format!("#\n# java.lang.OutOfMemoryError: {message}"));
            say(format!("# -XX:OnOutOfMemoryError=\"{}\"", commands.join(";")));
            for command in commands {
                let command = with_process_id(&command, os.facts().process_id);
                say(format!("#   Executing /bin/sh -c \"{command}\"..."));
                if let Err(error) = shell(&command) {
                    os.print_line(
                        Descriptor::STDERR,
                        &format!("Siphon warning: cannot run {command}: {error}"),
                    );
                }
            }
        }
        let exit_code = self.exit_code?;
        let verb = if exit_code == ABORTED { "Aborting" } else { "Terminating" };
        say(format!("{verb} due to java.lang.OutOfMemoryError: {message}"));
        Some(exit_code)
    }
}

/// `%p` is the process's number, and `%%` is `%`.
fn with_process_id(command: &str, process_id: u32) -> String {
    let pieces = command.split("%%").map(|piece| piece.replace("%p", &process_id.to_string()));
    pieces.collect::<Vec<_>>().join("%")
}
