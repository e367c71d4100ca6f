//! Goals: at which step to pause.

use serde::{Deserialize, Serialize};
use siphon_core::{MethodId, Strand, Vm};

use super::places::Opening;
use super::{Breakpoint, Change, Landmark, Moment, Variable};

/// What the VM is to run up to. With the default it never pauses.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Goal {
    /// The VM pauses before the first step that passes this.
    pub test: Test,
    /// They pass whatever the test is.
    pub breakpoints: Vec<Breakpoint>,
    /// If so, the VM does not pause at a step that passes, but remembers the latest.
    pub looks_back: bool,
    /// The variable whose latest write is to be remembered.
    pub variable: Option<Variable>,
    /// Where the user stood when asking.
    pub origin: Option<Spot>,
    /// Whether the library's steps and events count too.
    pub enters_library: bool,
    /// Whether the steps of plug-ins in Java can pass. Their breakpoints stop the run either way.
    pub enters_plug_ins: bool,

    /// Earlier steps are passed over.
    pub from: Moment,
    /// So are the steps up to this one, and this one.
    pub after: Option<Landmark>,
    /// The VM pauses here at the latest.
    pub until: Option<Moment>,
    /// Or here.
    pub end: Option<Landmark>,
    /// Whether the step at the end is judged too.
    pub includes_end: bool,
    /// Or at the first step in view that is not within this.
    pub interim: Option<Interim>,

    /// All that the run has had and will have, oldest first.
    pub changes: Vec<Change>,
    /// The beat at which to leave the real run.
    pub detour: Option<u64>,
    /// How many beats of the real run the detour stands for.
    pub span: u64,
}

/// A stretch of one thread's work that is short enough for a detour.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Interim {
    /// It ends before this beat.
    pub beat: u64,
    /// If set, it also ends with this [segment](super::Findings::segment).
    pub segment: Option<u64>,
}

/// Which steps pass: a debugger's "continue", "step into", "step over" and so on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Test {
    /// No step, so only a breakpoint or a limit stops the run.
    #[default]
    Never,
    /// Even a step of the library.
    AnyStep,
    /// Any step that is in view, which leaves out the library unless the goal enters it.
    Bytecode,
    /// A step on another line, in another call or thread, or in compiled code.
    Line,
    /// The first step of a line.
    LineStart,
    /// Like `Bytecode`, but in the origin's call or one of its callers.
    OverBytecode,
    /// Like `Line`, but in the origin's call or one of its callers.
    OverLine,
    /// A step in one of the callers of the origin's call.
    Out,
    /// The first step after the event with this number.
    Event(u64),
    /// Likewise after the next event of a kind.
    Next(Happening),
}

/// A kind of event to run up to. Those of the library's methods count only if the goal enters it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Happening {
    /// Compiled code is installed.
    Compilation,
    /// A loop enters compiled code. Only its first entry into that code counts.
    Osr,
    /// Compiled code leaves for the interpreter. Only the first time at each instruction of that code counts.
    Deoptimization,
    /// Garbage is collected, in the nursery or in the whole heap.
    Collection,
}

/// Where a thread stands, leaving out the library unless the goal enters it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Spot {
    /// The one whose turn it is.
    pub thread: Strand,
    /// The number of calls up to this one.
    pub depth: u32,
    /// That of the innermost call that is in view.
    pub method: MethodId,
    /// The instruction that it is about to run, or the call that it is in.
    pub bci: u16,
    /// Whether that call runs in compiled code, and not in the interpreter.
    pub is_compiled: bool,
    /// Whether that instruction is the first of a line.
    pub starts_line: bool,
    /// Whether the thread runs on behalf of a plug-in in Java.
    pub is_in_plug_in: bool,
    pub(super) opening: Opening,
}

impl Goal {
    pub(super) fn looks_at_steps(&self) -> bool {
        let has_limit = self.until.is_some() || self.interim.is_some() || self.detour.is_some();
        self.is_stepping() || !self.breakpoints.is_empty() || has_limit
    }

    pub(super) fn is_stepping(&self) -> bool {
        !matches!(self.test, Test::Never | Test::Event(_) | Test::Next(_))
    }

    pub(super) fn is_in_view(&self, vm: &Vm, method: MethodId) -> bool {
        !vm.is_library_method(method) || self.enters_library && !vm.is_hidden_method(method)
    }
}
