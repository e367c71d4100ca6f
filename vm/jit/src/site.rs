//! Sites: the places where a compiled frame can be read from outside.
//!
//! The collector, stack traces and deoptimization all use this one description, which is plain data.

use std::fmt;

use serde::{Deserialize, Serialize};
use siphon_classfile::{BasicType, Kind};
use siphon_layout::Address;

use crate::{ClassId, Guard, MethodId, Speculation};

/// One place in compiled code, with all that it takes to go on from there in the interpreter.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Site {
    /// The distance from the frame's start to its top. The site's word is in its last four bytes.
    pub frame_size: u32,
    /// Where the interpreter takes up the innermost method.
    pub resume: Resume,
    /// The compiled method, and then those inlined into it, each in a call to the next.
    pub frames: Vec<FrameState>,
    /// The offsets of references that the code will load again, and that the frames do not mention.
    pub references: Vec<u32>,
    /// The objects that were never allocated. One may refer only to those before it.
    pub objects: Vec<VirtualObject>,
    /// The latest locks, oldest first. Only those on virtual objects need taking, but the others give the order.
    pub locks: Vec<Location>,
    /// The instruction whose bet is lost if the code leaves here.
    pub origin: Option<(MethodId, u16)>,
    /// The guard that leaves here, if the tier says.
    pub guard: Option<Box<Guard>>,
}

impl Site {
    /// A site with no other references, no virtual objects, no locks, no origin and no guard.
    pub fn new(frame_size: u32, resume: Resume, frames: Vec<FrameState>) -> Site {
        Site {
            frame_size,
            resume,
            frames,
            references: Vec::new(),
            objects: Vec::new(),
            locks: Vec::new(),
            origin: None,
            guard: None,
        }
    }

    /// The offsets in the frame that hold references, each once.
    pub fn reference_offsets(&self) -> Vec<u32> {
        let values = self.frames.iter().flat_map(|state| &state.values).map(|value| value.1);
        let fields = self.objects.iter().flat_map(|object| &object.fields).map(|field| field.2);
        let offset = |location: Location| match location {
            Location::Frame { offset, kind: Kind::Reference } => Some(offset),
            _ => None,
        };
        let mut offsets: Vec<u32> =
            values.chain(fields).filter_map(offset).chain(self.references.iter().copied()).collect();
        offsets.sort_unstable();
        offsets.dedup();
        offsets
    }
}

/// An object whose allocation a tier has eliminated. Deoptimization makes it after all.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VirtualObject {
    /// The exact class to allocate.
    pub class: ClassId,
    /// If it is an array.
    pub length: u32,
    /// By offset. The others are zero.
    pub fields: Vec<(u32, BasicType, Location)>,
    /// If it is what `valueOf` gives for its one field.
    pub cache: Option<BoxCache>,
}

/// The library's array of boxes for the values from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BoxCache {
    /// The root that holds the array.
    pub root: Address,
    /// The value of the first box, such as -128.
    pub low: i32,
    /// The value of the last box, such as 127.
    pub high: i32,
}

/// How the interpreter goes on from a site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Resume {
    /// The instruction has had no effect, and the state is that before it.
    Reexecute(Reason),
    /// The instruction is a call that has begun. The state is that before it, without the arguments.
    AfterCall,
}

/// Why compiled code gives an instruction to the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Reason {
    /// It was not linked when the method was compiled. If this is frequent, the method is compiled again.
    Unlinked,
    /// It throws. So the state needs only the operands that decide that, and what its handlers use.
    Exception,
    /// It needs the runtime, for example to wait for a lock or to initialize a class.
    Runtime,
    /// [`Helper::Tick`](crate::Helper::Tick) said to yield.
    Yield,
    /// A guard has lost this bet.
    Speculation(Speculation),
    /// A class has been loaded that breaks an assumption. Only the VM gives this reason, and the next.
    Assumption,
    /// The instruction calls `siphon.Vm.deoptimize`.
    Requested,
    /// The debugger may want to stop there. Nothing is wrong with the code, so there is no event.
    Breakpoint,
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Reason::Unlinked => "the instruction was not linked when the method was compiled",
            Reason::Exception => "the instruction throws",
            Reason::Runtime => "the instruction needs the runtime",
            Reason::Yield => "the thread yields",
            Reason::Assumption => {
                "a new class, or a call site's new target, breaks an assumption of the code"
            }
            Reason::Requested => "the program asked for it",
            Reason::Breakpoint => "the line has a breakpoint",
            Reason::Speculation(speculation) => return speculation.fmt(formatter),
        })
    }
}

/// One method's locals and operands.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FrameState {
    /// The compiled method, or one that is inlined into it.
    pub method: MethodId,
    /// The instruction at which it has stopped. In all but the innermost method, that is a call.
    pub bci: u16,
    /// By slot: the locals, and from `max_locals` on the operands. A slot that is left out becomes zero.
    pub values: Vec<(u16, Location)>,
}

// ANCHOR: location
/// Where a site finds one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Location {
    /// In the frame, where the code has stored it.
    Frame {
        /// In bytes from the frame's start.
        offset: u32,
        /// How to read what is there.
        kind: Kind,
    },
    /// Nowhere, since it never changes. The only such reference is null.
    Constant {
        /// For a float or a double, its raw bits.
        bits: i64,
        /// How to read them.
        kind: Kind,
    },
    /// The reference in a root that never changes.
    Root(Address),
    /// The site's virtual object with this index.
    Object(u16),
}
// ANCHOR_END: location
