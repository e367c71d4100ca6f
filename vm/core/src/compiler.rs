//! The compiler interface: all that a tier knows of the VM.
//!
//! A [`Tier`] turns one method into the body of one Wasm function. The VM puts it in a module, has the host's
//! [`Engine`] install that, and sends calls to it.
//!
//! # The frame protocol
//!
//! A compiled method has the type `(frame: i32, method_record: i32, arguments...) -> result`. `frame` is the
//! address of its frame on the Java stack, which it lays out as it likes.
//!
//! * **Entry.** If `frame + frame_size` is above `STACK_LIMIT`, or counting `TICKS` down makes it negative, or
//!   the method's lock is taken, it hands the whole call to
//!   [`interpreter_entry`](CompilerInterface::interpreter_entry).
//! * **Sites.** Before a call, or a helper that takes `top`, it stores its live values in the frame, and the
//!   word of a [`Site`] that says where they are at `top - 4`, where `top` is `frame + frame_size`. The callee's
//!   frame is at `top`. References may have moved afterwards, so it loads them again.
//! * **Status.** After a call it tests `STATUS`. On `UNWIND` it returns at once, and its frame stays behind as
//!   data. On `EXCEPTION` it goes to a handler, clearing the status, or releases its method's lock and returns.
//! * **Polls.** Every loop counts `TICKS` down, and asks [`Helper::Tick`] when it is negative. A pass over an
//!   array may count it down by the array's length instead, and leave asking to the next poll.
//! * **Leaving.** Whatever it cannot do, throwing an implicit exception included, the interpreter can:
//!   [`Helper::Deoptimize`] runs the rest of the method, and its result is the function's.
//!
//! An OSR function has no arguments. It finds the interpreter's frame at `frame`, slot `n` (locals, then
//! operands) at `frame + 4 * n`, and takes its place. The VM has checked the stack, and a synchronized
//! method's lock is held.

mod adapters;
mod ahead_of_time;
mod assembly;
mod assumptions;
mod broker;
mod checks;
mod code_cache;
mod code_map;
mod constants;
mod deoptimization;
mod engine;
mod frame_modifier;
mod helpers;
mod interface;
mod intrinsics;
mod live_frame;
mod materialization;
mod module;
mod on_demand;
mod policy;
mod probe;
mod questions;
mod reports;
mod resolving;
mod signature;
mod site;
mod speculation;
mod standing;
mod tier;
mod tiering;
mod whereabouts;

pub use crate::classes::linkage::{CallSite, Constant, Dispatch, FieldSite};
pub use crate::execution::ImplicitException;
pub use crate::interpreter::{Profile, Receivers};
pub use crate::options::FlagValue;
pub(crate) use ahead_of_time::SavedCompiler;
pub use assembly::{Assembly, AssemblyLine, MachineCode, MachineInstruction};
pub use assumptions::{Assumed, Assumption};
pub(crate) use broker::{Compiler, Target};
pub use code_map::trapped_instruction;
pub use engine::Engine;
pub use frame_modifier::FrameModifier;
pub use helpers::Helper;
pub use interface::{ClassInfo, CompilerInterface, MemberOffsets, MethodInfo};
pub use live_frame::LiveFrame;
pub(crate) use policy::Tiered;
pub use policy::{Candidate, Policy};
pub use probe::Probe;
pub use reports::{CodeReport, IntrinsicSummary, NodeOrigin, SourceMark};
pub use signature::Signature;
pub use site::{BoxCache, FrameState, Location, Reason, Resume, Site, VirtualObject};
pub use speculation::{Advice, Speculation};
pub use tier::{Compiled, Declined, Request, Tier};
pub use whereabouts::whereabouts;
