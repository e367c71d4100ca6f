//! Breakpoints, with their conditions and hit counts.
//!
//! Compiled code leaves for the interpreter before a line that has one. So the lines are an input of the run, like
//! what the user types: each [`Change`] has its beat, at which every replay makes it again.

use serde::Deserialize;
use siphon_core::{MethodId, Vm};

use super::Verdict;
use crate::condition::Condition;

/// A line at which to pause.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Breakpoint {
    /// The name of a source file, with its package's folders or with none.
    pub file: String,
    /// The first is 1.
    pub line: u16,
    /// In Java. Unless it is empty, the line is only hit when it is true.
    pub condition: String,
    /// One hit in so many pauses. Zero is like one.
    pub hit_count: u32,
    /// Since it last paused.
    pub hits: u32,
}

/// From this beat on, these lines have breakpoints.
#[derive(Clone, Debug, Deserialize)]
pub struct Change {
    /// It must be one that no pass through the run has begun without this change.
    pub beat: u64,
    /// Each with its file, as in a [`Breakpoint`].
    pub lines: Vec<(String, u16)>,
}

impl Breakpoint {
    pub(super) fn is_at(&self, vm: &Vm, method: MethodId, bci: u16) -> bool {
        starts_line(vm, method, bci, &self.file, self.line)
    }
}

impl Change {
    pub(super) fn stops_at(&self, vm: &Vm, method: MethodId, bci: u16) -> bool {
        self.lines.iter().any(|(file, line)| starts_line(vm, method, bci, file, *line))
    }
}

fn starts_line(vm: &Vm, method: MethodId, bci: u16, name: &str, line: u16) -> bool {
    let Some(body) = vm.body_of(method).filter(|_| !vm.is_library_method(method)) else { return false };
    let file = &body.class_file;
    body.code.line_numbers.iter().any(|row| (row.start, row.line) == (bci, line))
        && (Some(name) == file.source_file() || Some(name) == file.source_path().as_deref())
}

/// Those of a goal, while it is pursued.
#[derive(Default)]
pub(super) struct Armed(Vec<Trap>);

struct Trap {
    condition: Option<Result<Condition, String>>,
    hit_count: u32,
    hits: u32,
}

impl Armed {
    pub fn new(breakpoints: &[Breakpoint]) -> Armed {
        let arm = |breakpoint: &Breakpoint| Trap {
            condition: Some(breakpoint.condition.trim())
                .filter(|text| !text.is_empty())
                .map(Condition::parse),
            hit_count: breakpoint.hit_count,
            hits: breakpoint.hits,
        };
        Armed(breakpoints.iter().map(arm).collect())
    }

    pub fn hits(&self) -> Vec<u32> {
        self.0.iter().map(|trap| trap.hits).collect()
    }

    /// The top frame is about to run the line of the breakpoint with this index.
    pub fn hit(&mut self, vm: &Vm, index: usize) -> Option<Verdict> {
        let trap = &mut self.0[index];
        let holds = match &trap.condition {
            None => Ok(true),
            Some(Ok(condition)) => condition.holds(vm, 0),
            Some(Err(fault)) => Err(fault.clone()),
        };
        match holds {
            Ok(false) => None,
            Ok(true) if trap.hits + 1 < trap.hit_count => {
                trap.hits += 1;
                None
            }
            _ => {
                trap.hits = 0;
                Some(Verdict::Breakpoint(holds.err()))
            }
        }
    }
}
