//! Sites: the places where a compiled frame can be read from outside.
//!
//! The collector, stack traces and deoptimization all use this one description, which is plain data.

use std::fmt;

use siphon_classfile::Kind;

use crate::{Address, MethodId};

#[derive(Clone, Debug)]
pub struct Site {
    /// The distance from the frame's start to its top. The site's word is in its last four bytes.
    pub frame_size: u32,
    pub resume: Resume,
    /// The compiled method, and then those inlined into it, each in a call to the next.
    pub frames: Vec<FrameState>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resume {
    /// The instruction has had no effect, and the state is that before it.
    Reexecute(Reason),
    /// The instruction is a call that has begun. The state is that before it, without the arguments.
    AfterCall,
}

/// Why compiled code gives an instruction to the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// It was not linked when the method was compiled. If this is frequent, the method is compiled again.
    Unlinked,
    /// It throws. So the state needs only the operands that decide that, and what its handlers use.
    Exception,
    /// It needs the runtime, for example to wait for a lock or to initialize a class.
    Runtime,
    /// [`Helper::Tick`](super::Helper::Tick) said to yield.
    Yield,
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Reason::Unlinked => "the instruction was not linked when the method was compiled",
            Reason::Exception => "the instruction throws",
            Reason::Runtime => "the instruction needs the runtime",
            Reason::Yield => "the thread yields",
        })
    }
}

/// One method's locals and operands. Its locks need no description: they are on the thread's lock stack.
#[derive(Clone, Debug)]
pub struct FrameState {
    pub method: MethodId,
    pub bci: u16,
    /// By slot: the locals, and from `max_locals` on the operands. A slot that is left out becomes zero.
    pub values: Vec<(u16, Location)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Location {
    /// In the frame, this many bytes from its start.
    Frame { offset: u32, kind: Kind },
    /// These bits. The only such reference is null.
    Constant { bits: i64, kind: Kind },
    /// The reference in a root that never changes.
    Root(Address),
}
