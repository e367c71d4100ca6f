//! Turns lines of text into changes to a [`History`], or says which line is wrong.

use std::fmt;

use serde::de::DeserializeOwned;

use crate::History;
use crate::record::{
    ClassLoad, CounterLine, Envelope, FORMAT, Happening, Header, Kind, ModifiedFrame, Repeats, VERSION,
};

/// In bytes. A page has to hold the text and the history together.
pub const MAX_LOG_SIZE: u64 = 128 << 20;
const MAX_LINE_LENGTH: usize = 16 << 20;

#[derive(Default)]
pub struct Reader {
    line_count: u64,
    has_header: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    /// From 1.
    pub line: u64,
    pub problem: String,
}

impl std::error::Error for ReadError {}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Line {} {}.", self.line, self.problem)
    }
}

impl Reader {
    /// Takes the next whole lines of a log. After an error, the history has the lines before it.
    pub fn read(&mut self, text: &str, history: &mut History) -> Result<(), ReadError> {
        text.lines().try_for_each(|line| {
            self.line_count += 1;
            let line = line.trim_start_matches('\u{feff}').trim();
            let outcome = match line.len() {
                0 => Ok(()),
                length if length > MAX_LINE_LENGTH => {
                    Err(format!("is longer than {} MB", MAX_LINE_LENGTH >> 20))
                }
                _ if self.has_header => read_event(line, history),
                _ => check_header(line).map(|()| self.has_header = true),
            };
            outcome.map_err(|problem| ReadError { line: self.line_count, problem })
        })
    }

    /// Call this at the end of a file.
    pub fn finish(&self) -> Result<(), ReadError> {
        let problem = "should be the header of an event log, but the file is empty".into();
        if self.has_header { Ok(()) } else { Err(ReadError { line: 1, problem }) }
    }
}

fn check_header(line: &str) -> Result<(), String> {
    match serde_json::from_str::<Header>(line) {
        Ok(Header { format, version: VERSION }) if format == FORMAT => Ok(()),
        Ok(Header { format, version }) if format == FORMAT => {
            Err(format!("says that the log has version {version}, and this page reads version {VERSION}"))
        }
        _ => Err("is not the header of an event log. Write one with siphon -XX:EventLog=FILE".into()),
    }
}

fn parse<T: DeserializeOwned>(line: &str, what: &str) -> Result<T, String> {
    serde_json::from_str(line).map_err(|error| {
        let message = error.to_string();
        // The message may quote the line, and ends with a position that takes each line for the first.
        let cause: String =
            message.rsplit_once(" at line ").map_or(&*message, |parts| parts.0).chars().take(200).collect();
        match error.is_eof() {
            true => "is cut short".into(),
            false => format!("is not {what}: {cause}, at column {}", error.column()),
        }
    })
}

fn read_event(line: &str, history: &mut History) -> Result<(), String> {
    let envelope: Envelope = parse(line, "an event")?;
    let what = format!("a valid {} event", serde_json::json!(envelope.kind)).replace('"', "`");
    history.pass_time(envelope.time.unwrap_or(0));
    match envelope.kind {
        Kind::Vm => history.description = Some(parse(line, &what)?),
        Kind::ClassLoad => history.counts.class_loads += 1,
        Kind::Compile
        | Kind::Invalidate
        | Kind::Inline
        | Kind::Intrinsic
        | Kind::Osr
        | Kind::Deopt
        | Kind::Receivers
        | Kind::Graph
        | Kind::Remarks
        | Kind::Assembly => {
            let happening: Happening = parse(line, &what)?;
            if happening.about.method.is_empty() {
                return Err(format!("is not {what}: it names no method"));
            }
            history.add(&envelope, happening);
        }
        Kind::Gc => history.add_collection(&envelope, parse(line, &what)?),
        Kind::Redefine => history.add_redefinition(&envelope, parse::<ClassLoad>(line, &what)?.class),
        Kind::Code => history.add_code(parse(line, &what)?),
        Kind::Frames => history.add_frames(parse(line, &what)?),
        Kind::ModifiedFrame => {
            let ModifiedFrame { deopt, frame } = parse(line, &what)?;
            history.add_modified_frame(deopt, frame);
        }
        Kind::Counters => {
            for counters in parse::<CounterLine>(line, &what)?.methods {
                history.set_counters(counters);
            }
        }
        Kind::Repeats => {
            let Repeats { of, count } = parse(line, &what)?;
            history.add_repeats(of, count);
        }
        _ => {}
    }
    Ok(())
}
