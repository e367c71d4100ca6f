//! The portable core of the JVM: classes, threads, the interpreter, and the VM's side of compiling.
//!
//! One rule shapes all of it: Java's state lives on the Java stack, in linear memory, so the host's stack can be
//! dropped at any call. `execution.rs` has the loop that follows from that, and is a good place to start.
//!
//! The modules are listed below from the bottom up, and each uses only those before it. The book's architecture page
//! names the few exceptions, and `./x test architecture::` holds the source to that.
//!
//! This crate names no tier, browser or operating system. It asks a [`Host`] and an [`Engine`].
#![warn(missing_docs)]

// What the parts are made of.
mod ids;

mod lazy;

mod values;

mod host;

mod image_file;

mod lending;

// The parts. Each owns its data, and has no method of `Vm`.
mod classes;

mod threads;

mod interpreter;

mod code;

// What joins them: the methods of `Vm` and `Cx`.
mod frames;

mod events;

mod objects;

mod stacks;

mod monitors;

mod tasks;

mod natives;

mod continuations;

mod probes;

mod bridge;

mod loading;

mod lifecycle;

mod jit;

mod redefinition;

mod execution;

mod plug_ins;

mod boot_image;

mod vm;

pub use bridge::{Bridge, Signed};
pub use classes::{Class, ClassTable, Field, Method, Shape};
pub use events::{
    Beat, ClassReport, CollectionCause, CollectionReport, Event, Order, RebuiltObject, Step, Stepper, Thaw,
    Trigger,
};
pub use execution::{Outcome, call_helper, visit_site};
pub use frames::{EliminatedObject, FrameValues, Held, HeldLock, Locked, StackFrame, StackOf, Strand};
pub use host::{Engine, Host, HostAddress, HostMemory, JavaAddress, ProcessorTime};
pub use ids::{LoaderId, ModuleId, ThreadId};
pub use image_file::{BootImage, ImageSource};
pub use jit::{CompileCause, MethodHeat, Precompiler};
pub use lazy::Lazy;
pub use lending::{Cx, Pending};
pub use loading::{BootFinder, Definition};
pub use monitors::Hindrance;
pub use natives::{ClassNatives, Natives, Parameter, Returned};
pub use objects::Raw;
pub use plug_ins::PlugIns;
pub use redefinition::Redefinition;
pub use siphon_heap::{Heap, HeapUsage, MAX_AGE, NativeArea, Occupancy, Space, Tally};
pub use siphon_jit::{
    AssemblyTarget, Body, ClassId, CompileCommands, DeferredClass, FieldId, Flag, FlagError, FlagValue,
    MethodId, OffHeapAccess, Options, Rehearsal, Symbol, math, parse_size, well_known,
};
pub use siphon_layout::{self as layout, Address, Memory};
pub use threads::{Account, Delays, Scheduler, ThreadCounts};
pub use values::{FieldType, Handle, Ref, Result, Rooted, Throw, Value};
pub use vm::Vm;

/// All that a plug-in is written against: the compiler interface of `siphon-jit`, whose first page has the frame
/// protocol, and the plug-ins that see the whole VM.
pub mod compiler {
    pub use siphon_jit::*;

    pub use crate::events::{Assembly, AssemblyLine, CodeReport, FailedGuard, Question};
    pub use crate::frames::LiveFrame;
    pub use crate::host::{Engine, MachineCode, MachineInstruction};
    pub use crate::jit::{FrameModifier, trapped_instruction, whereabouts};
    pub use crate::probes::Probe;
}
