//! What can be worked out about one method's code without loading any class.
//!
//! The analyses keep state only at the starts of [`blocks`], and replay a block to answer for a bci inside
//! it.

pub(crate) mod blocks;
pub(crate) mod budget;
pub(crate) mod effect;
pub(crate) mod frame;
pub(crate) mod frame_types;
pub(crate) mod liveness;
mod lock_pairing;
pub(crate) mod static_constraints;
pub(crate) mod subroutines;
pub(crate) mod waiting;
