//! The compiler interface: all that a tier knows of the VM.
//!
//! A [`Tier`] turns one method into the body of one Wasm function. The VM puts it in a module, has the host
//! install that, and sends calls to it. Meanwhile the tier asks [`Questions`], and records its sites through
//! [`Output`]. This crate only declares those, so a tier can depend on nothing else of the VM.
//!
//! # The frame protocol
//!
//! A compiled method has the type `(frame: i32, method_record: i32, arguments...) -> result`. `frame` is the
//! address of its frame on the Java stack, which it lays out as it likes.
//!
//! * **Entry.** If `frame + frame_size` is above `STACK_LIMIT`, or counting `TICKS` down makes it negative, or
//!   the method's lock is taken, it hands the whole call to
//!   [`interpreter_entry`](Output::interpreter_entry).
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
#![warn(missing_docs)]

mod assumptions;
mod guard;
mod helpers;
mod ids;
mod interface;
mod linkage;
pub mod math;
mod options;
mod policy;
mod profile;
mod reports;
mod signature;
mod site;
mod speculation;
mod symbols;
mod tier;
pub mod well_known;

pub use assumptions::{Assumed, Assumption};
pub use guard::{Check, ClassTest, Guard};
pub use helpers::{Helper, ImplicitException, OffHeapAccess};
pub use ids::{ClassId, FieldId, MethodId};
pub use interface::{CompilerInterface, Output, Questions};
pub use linkage::{Body, CallSite, ClassInfo, Constant, Dispatch, FieldSite, MemberOffsets, MethodInfo};
pub use options::{
    AssemblyTarget, CompileCommands, DeferredClass, Directive, Flag, FlagError, FlagValue, Options,
    Rehearsal, names_intrinsic, parse_size,
};
pub use policy::{Candidate, Policy, Tiered};
pub use profile::{Profile, ReceiverSamples, Receivers};
pub use reports::{Fate, InlinedCall, IntrinsicSummary, NodeOrigin, Remark, SourceMark, Topic};
pub use signature::Signature;
pub use site::{BoxCache, FrameState, Location, Reason, Resume, Site, VirtualObject};
pub use speculation::{Advice, Speculation};
pub use symbols::Symbol;
pub use tier::{Compiled, Declined, Request, Tier};
