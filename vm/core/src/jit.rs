//! The VM's side of compiling: what to compile, the answers to a tier's questions, and the way back out of its code.
//!
//! A hot method goes through these steps. The first and the last two start in `execution`.
//!
//! | What happens | Where |
//! |---|---|
//! | Its counter runs out | `execution/counting.rs`: `finish_lap` |
//! | The policy chooses a tier | `broker/tiering.rs`: `consider` |
//! | The request waits in a queue, the tier compiles it, and the engine gets the module | `broker/compiling.rs` |
//! | Meanwhile the tier asks questions, and records sites | `answers.rs` |
//! | The engine has finished, and calls are sent to the code | `broker/installing.rs`: `install` |
//! | The interpreter calls the code | `execution/calls.rs`: `call_compiled` |
//! | A guard fails, and the code calls a helper | `execution/helpers.rs`: `leave_compiled_code` |
//! | The lost bet is noted, and the code is invalidated | `deopt/exits.rs`: `note_exit` |
//! | The driver finds the compiled frame, and replaces it by interpreted ones | `deopt.rs`: `deoptimize_top_frame` |

mod answers;
mod broker;
mod deopt;
mod whereabouts;

pub(crate) use broker::{Broker, HOT, SavedCode};
pub use broker::{MethodHeat, Precompiler};
pub use deopt::FrameModifier;
pub(crate) use deopt::Modifiers;
pub(crate) use whereabouts::Marks;
pub use whereabouts::{trapped_instruction, whereabouts};
