//! The lines that the user has typed, and where they belong among the output.
//!
//! The VM takes its input a line at a time, when the program waits for one. A line is echoed at that point, so lines
//! that were pasted or typed ahead appear after the prompts that they answer.

use std::collections::VecDeque;

use crate::run::Past;

#[derive(Default)]
pub struct Typed {
    echoed: Vec<Line>,
    /// The program has not asked for these yet.
    waiting: VecDeque<Line>,
    /// Whether the program waits, and no line does.
    is_awaited: bool,
    /// The bytes of all input so far, with the project's own.
    length: u64,
    /// How many of them the program is known to have read, at the furthest that it has come.
    read: u64,
}

pub struct Line {
    /// Empty for a line of the project's own input, which is not shown.
    pub text: String,
    /// The position in the output at which it is echoed.
    pub printed: u64,
    /// Where it ends in the input.
    end: u64,
}

impl Typed {
    pub fn after(own_input: &str) -> Typed {
        let mut typed = Typed::default();
        for line in own_input.split_inclusive('\n') {
            typed.queue(line.len(), String::new());
        }
        typed
    }

    pub fn add(&mut self, text: &str, printed: u64) {
        for line in text.split_inclusive('\n') {
            self.queue(line.len(), line.to_owned());
        }
        if self.is_awaited {
            self.echo_next(printed);
        }
    }

    pub fn note_activity(&mut self, awaits_input: bool, printed: u64) {
        self.is_awaited = false;
        if awaits_input {
            self.read = self.read.max(self.echoed.last().map_or(0, |line| line.end));
            self.echo_next(printed);
        }
    }

    /// A program that polls, or has other threads to run, may take a line without being seen to wait.
    pub fn note_read(&mut self, past: Past) {
        self.read = self.read.max(past.input_given);
        while self.waiting.front().is_some_and(|line| line.end <= self.read) {
            self.echo_next(past.printed);
        }
    }

    /// The last few that are echoed from a position on, of those that the program had been given.
    pub fn echoes(&self, position: u64, past: Option<Past>, most: usize) -> &[Line] {
        let given = past.map_or(u64::MAX, |past| past.input_given);
        let lines = &self.echoed[..self.echoed.partition_point(|line| line.end <= given)];
        let first = lines.partition_point(|line| line.printed < position);
        &lines[first.max(lines.len().saturating_sub(most))..]
    }

    /// The lines that the program has never read, and that are not among the [`echoes`](Typed::echoes).
    pub fn ahead(&self, past: Option<Past>) -> impl Iterator<Item = &str> {
        let read = if past.is_some() { self.read } else { u64::MAX };
        let unread = &self.echoed[self.echoed.partition_point(|line| line.end <= read)..];
        unread.iter().chain(&self.waiting).map(|line| line.text.as_str()).filter(|text| !text.is_empty())
    }

    fn queue(&mut self, length: usize, text: String) {
        self.length += length as u64;
        self.waiting.push_back(Line { text, printed: 0, end: self.length });
    }

    fn echo_next(&mut self, printed: u64) {
        let next = self.waiting.pop_front();
        self.is_awaited = next.is_none();
        let printed = printed.max(self.echoed.last().map_or(0, |line| line.printed));
        self.echoed.extend(next.map(|line| Line { printed, ..line }));
    }
}
