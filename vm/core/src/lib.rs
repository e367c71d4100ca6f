//! The portable core of the JVM: memory, classes, the interpreter, threads, and the interface for compilers.
//!
//! One rule shapes all of it: Java's state lives on the Java stack, in linear memory, so the host's stack can be
//! dropped at any call. `execution.rs` has the loop that follows from that, and is a good place to start.
//!
//! This crate names no tier, browser or operating system. It asks a [`Host`] and an [`Engine`].

mod boot_image;
mod boxes;
mod classes;
pub mod compiler;
#[doc(hidden)]
pub mod debugger;
mod events;
mod execution;
mod heap;
mod host;
mod interpreter;
mod known;
pub mod layout;
mod lending;
pub mod math;
mod memory;
mod natives;
mod objects;
mod off_heap;
mod options;
mod plug_ins;
mod stack;
mod strings;
mod symbols;
mod task;
mod threads;
mod throw;
mod value;
mod vm;
pub mod well_known;

pub use boot_image::{BootImage, DeferredClass, ImageSource, Lazy, Precompiler, Rehearsal};
pub use classes::{
    Body, Class, ClassId, Definition, Field, FieldId, LoaderId, Method, MethodId, ModuleId, Shape,
};
pub use compiler::Engine;
pub use events::{CounterLog, Event, Thaw};
pub use heap::HeapUsage;
pub use host::Host;
pub use lending::Cx;
pub use memory::{Address, Memory};
pub use natives::{ClassNatives, Natives, Parameter, Returned};
pub use objects::FieldType;
pub use off_heap::{HostMemory, JavaAddress, OffHeapAccess};
pub use options::{AssemblyTarget, CompileCommands, Flag, FlagError, FlagValue, Options, parse_size};
pub use plug_ins::PlugIns;
pub use stack::StackFrame;
pub use symbols::Symbol;
pub use task::Pending;
pub use threads::{Outcome, ProcessorTime, ThreadCounts, ThreadId};
pub use throw::{Result, Throw};
pub use value::{Handle, Ref, Rooted, Value};
pub use vm::Vm;
