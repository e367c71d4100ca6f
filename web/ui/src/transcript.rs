//! What a run has printed and been given, from which the console is drawn for any position in the run.
//!
//! Far more is kept than is drawn, so drawing is quick however much a program prints.
//! Invariant: a position counts the bytes printed since the run began, as the debugger does.

mod typed;

use std::ops::Range;

use siphon_protocol::Stream;

pub use self::typed::Typed;
use crate::run::Past;

/// At least so much of the latest output is kept.
pub const KEPT_MEGABYTES: usize = 16;
const KEPT_BYTES: usize = KEPT_MEGABYTES * 1_000_000;
/// A page is what is drawn at first. A change of stream takes an element, so it counts as a line.
const PAGE_LINES: usize = 2000;
const PAGE_BYTES: usize = 100_000;
/// While output flows the console is drawn many times a second, so a change of stream counts as this many lines.
const FLOWING_CHANGE: usize = 10;
/// How far before the end an uncaught exception is looked for.
const LONGEST_TRACE: usize = 1_000_000;
const UNCAUGHT: &str = "Exception in thread \"";

#[derive(Clone, Copy, PartialEq)]
pub enum Voice {
    Stdout,
    Stderr,
    /// The first line of an uncaught exception.
    Uncaught,
    Compiler,
    /// What the user typed.
    Input,
}

#[derive(Default)]
pub struct Transcript {
    diagnostics: String,
    output: String,
    /// One for each byte of `output`, so that a change of stream costs nothing.
    voices: Vec<Voice>,
    /// The position at which `output` starts.
    dropped: u64,
    is_in_uncaught_line: bool,
    pub typed: Typed,
}

/// The part of a transcript that is drawn.
#[derive(Default)]
pub struct Excerpt<'a> {
    pub passages: Vec<(Voice, &'a str)>,
    pub earlier: Earlier,
    pub uncaught: Option<Uncaught<'a>>,
}

/// What has become of the output before an excerpt.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Earlier {
    #[default]
    Nothing,
    Kept,
    Dropped,
}

/// The latest uncaught exception.
pub enum Uncaught<'a> {
    /// Only its trace follows it. It starts at this position.
    AtTheEnd(u64),
    /// Other output follows it. This is its first line.
    Buried(&'a str),
}

impl Transcript {
    /// `own_input` is the project's, which the program reads first.
    pub fn new(own_input: &str) -> Transcript {
        Transcript { typed: Typed::after(own_input), ..Transcript::default() }
    }

    pub fn printed(&self) -> u64 {
        self.dropped + self.output.len() as u64
    }

    /// Of javac's messages, the first matter most.
    pub fn set_diagnostics(&mut self, text: &str) {
        self.diagnostics = text[..text.floor_char_boundary(PAGE_BYTES)].to_owned();
        if self.diagnostics.len() < text.len() {
            self.diagnostics.push_str("…\n");
        }
    }

    pub fn print(&mut self, stream: Stream, text: &str) {
        if stream == Stream::Stdout {
            self.append(Voice::Stdout, text);
        } else {
            for line in text.split_inclusive('\n') {
                self.print_error_line(line);
            }
        }
        // Dropping moves all that stays, so it is done seldom.
        if self.output.len() > KEPT_BYTES + KEPT_BYTES / 4 {
            let cut = self.output.floor_char_boundary(self.output.len() - KEPT_BYTES);
            self.output.drain(..cut);
            self.voices.drain(..cut);
            self.dropped += cut as u64;
        }
    }

    /// A line may come in several parts.
    fn print_error_line(&mut self, part: &str) {
        let plain = if self.is_in_uncaught_line { 0 } else { part.find(UNCAUGHT).unwrap_or(part.len()) };
        self.append(Voice::Stderr, &part[..plain]);
        self.append(Voice::Uncaught, &part[plain..]);
        self.is_in_uncaught_line = plain < part.len() && !part.ends_with('\n');
    }

    fn append(&mut self, voice: Voice, text: &str) {
        self.output.push_str(text);
        self.voices.resize(self.output.len(), voice);
    }

    /// The last pages of the console, as it was at a position in the past or as it is now.
    pub fn excerpt(&self, past: Option<Past>, pages: usize, is_flowing: bool) -> Excerpt<'_> {
        let printed = past.map_or(u64::MAX, |past| past.printed).min(self.printed());
        let end = self.index_of(printed);
        let mut start = self.start_of_pages(end, pages, if is_flowing { FLOWING_CHANGE } else { 1 });
        let uncaught = self.uncaught_before(end);
        if let Some(Uncaught::AtTheEnd(position)) = uncaught {
            start = start.min(self.index_of(position));
        }
        let earlier = match start {
            0 if self.dropped == 0 || printed == 0 => Earlier::Nothing,
            0 => Earlier::Dropped,
            _ => Earlier::Kept,
        };

        let mut passages = Vec::new();
        let mut first_position = self.dropped + start as u64;
        if earlier == Earlier::Nothing {
            first_position = 0;
            passages.push((Voice::Compiler, self.diagnostics.as_str()));
        }
        for echo in self.typed.echoes(first_position, past, pages * PAGE_LINES) {
            let index = self.index_of(echo.printed).clamp(start, end);
            passages.extend(self.passages(start..index));
            passages.push((Voice::Input, &echo.text));
            start = index;
        }
        passages.extend(self.passages(start..end));
        passages.retain(|(_, text)| !text.is_empty());
        Excerpt { passages, earlier, uncaught }
    }

    fn index_of(&self, position: u64) -> usize {
        self.output.floor_char_boundary(position.saturating_sub(self.dropped) as usize)
    }

    fn start_of_pages(&self, end: usize, pages: usize, lines_per_change: usize) -> usize {
        let earliest = self.output.ceil_char_boundary(end.saturating_sub(pages * PAGE_BYTES));
        let mut lines = 0;
        for index in (earliest + 1..end).rev() {
            if self.voices[index - 1] != self.voices[index] {
                lines += lines_per_change;
            } else if self.output.as_bytes()[index - 1] == b'\n' {
                lines += 1;
            }
            if lines >= pages * PAGE_LINES {
                return index;
            }
        }
        earliest
    }

    fn passages(&self, range: Range<usize>) -> impl Iterator<Item = (Voice, &str)> {
        let mut start = range.start;
        self.voices[range].chunk_by(Voice::eq).map(move |voices| {
            let text = &self.output[start..start + voices.len()];
            start += voices.len();
            (voices[0], text)
        })
    }

    fn uncaught_before(&self, end: usize) -> Option<Uncaught<'_>> {
        let earliest = end.saturating_sub(LONGEST_TRACE);
        let last = (earliest..end).rfind(|&index| self.voices[index] == Voice::Uncaught)?;
        let before = self.voices[..last].iter().rposition(|&voice| voice != Voice::Uncaught);
        let start = before.map_or(0, |index| index + 1);

        // A message may have several lines, but a trace ends with an indented one.
        let rest = &self.output[last + 1..end];
        let ends_as_trace = rest.lines().next_back().is_none_or(|line| line.starts_with('\t'));
        Some(if ends_as_trace && !self.voices[last..end].contains(&Voice::Stdout) {
            Uncaught::AtTheEnd(self.dropped + start as u64)
        } else {
            Uncaught::Buried(self.output[start..=last].lines().next_back()?)
        })
    }
}
