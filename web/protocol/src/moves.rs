//! How a page moves a run that it observes, and where the run then stands.

use serde::{Deserialize, Serialize};

/// With a number after it, this gives a run a virtual clock and fixed random numbers.
pub const SEED_OPTION: &str = "-XX:Seed=";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "of", rename_all = "camelCase")]
pub enum Move {
    /// To the next breakpoint, or the end.
    Continue,
    Pause,
    Into(Unit),
    Over(Unit),
    Out,
    Back(Unit),
    LastBreakpoint,
    /// Back to the instruction that last wrote a variable.
    LastWrite(Home),
    Next(Happening),
    /// To just after the event with this number in the run's event log, in either direction.
    Event(u64),
    /// To one that a [`Standing`] has named.
    Position(String),
    /// To where the move that is under way began.
    Cancel,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Unit {
    #[default]
    Line,
    Bytecode,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Happening {
    Compilation,
    Osr,
    Deoptimization,
    Collection,
}

/// Where a variable is kept, in the state that a snapshot shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Home {
    /// By a thread's `id` and a frame's `index`.
    Local { thread: u32, frame: u32, slot: u16 },
    /// A field or an element, in bytes from the address of its object. For a static field that address is zero.
    Memory { object: u32, offset: u32, size: u8 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Breakpoint {
    /// The name of a source file, with its package's folders or with none.
    pub file: String,
    pub line: u16,
    /// A Java expression that must be true, or nothing.
    pub condition: String,
    /// Of the times that the line runs and the condition holds, one in so many stops. Zero is like one.
    pub hit_count: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Standing {
    #[default]
    Running,
    #[serde(rename_all = "camelCase")]
    Paused {
        /// As `position.js` writes it. With a seed, it is the same on every machine.
        position: String,
        /// The breakpoint or the event, in a sentence.
        cause: Option<String>,
        /// Whether this is a replay in the interpreter, of what compiled code has done.
        is_detour: bool,
    },
    Ended,
}
