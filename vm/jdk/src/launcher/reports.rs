//! `-XX:+PrintFlagsFinal` and `-XX:EventLog`.

use siphon_core::{Event, Vm};
use siphon_inspect::log::{self, CounterLog};

use crate::command_line::{CommandLine, Error, FlagRow};
use crate::environment;
use crate::os::{Descriptor, OpenOptions};

pub(super) fn flags(command: &CommandLine) -> String {
    let line = |FlagRow { name, value, meaning }| format!("{name:<26} = {:<20} {meaning}", value.to_string());
    command.flag_rows().into_iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Each line is written at once, so the log is whole even after a crash.
pub(super) fn log_events(vm: &mut Vm, path: &str) -> Result<(), Error> {
    let os = environment::os(vm);
    let complaint = format!("cannot write the event log {path}");
    let refusal = |errno| Error::new(format!("Error: {complaint}: {errno}"));
    let options = OpenOptions { write: true, truncate: true, create: Some(0o666), ..OpenOptions::default() };
    let file = os.open(path.as_bytes(), options).map_err(refusal)?;
    os.write_all(file, log::opening(vm).as_bytes()).map_err(refusal)?;
    vm.keep_details();
    let mut counter_log = CounterLog::new(vm);
    let mut has_failed = false;
    vm.add_listener(move |vm, event| {
        let mut lines = if let Event::Exit { .. } = event { counter_log.lines(vm) } else { String::new() };
        lines.extend(log::line(vm, event));
        if !has_failed && let Err(errno) = os.write_all(file, lines.as_bytes()) {
            os.print_line(Descriptor::STDERR, &format!("Siphon warning: {complaint}: {errno}"));
            has_failed = true;
        }
    });
    Ok(())
}
