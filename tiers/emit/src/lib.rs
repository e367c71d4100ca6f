//! What every tier needs to emit Wasm for Siphon.
//!
//! An [`Assembler`] takes code as blocks that jump to each other freely, and turns them into Wasm's nested
//! control flow. It also knows the sequences for Java's arithmetic, vectors, objects and locks. A [`FrameProtocol`]
//! adds those that involve the frame: entering, calling, polling and leaving. [`ControlFlow`] orders the
//! blocks of any graph and finds their [`Dominators`], for the assembler and for a tier's own use.
//!
//! This crate does not know where a tier keeps Java's values. It takes [`Operand`]s, and leaves a result on
//! Wasm's stack. Where an operation can fail, it takes the [`Label`] to go to.
#![warn(missing_docs)]

mod arithmetic;
mod assembler;
mod control_flow;
mod dispatch;
mod frame_protocol;
mod graph;
mod locks;
mod objects;
mod origins;
mod vectors;

pub use assembler::{Assembler, Fragment, Local, Operand};
pub use control_flow::{ControlFlow, Dominators};
pub use frame_protocol::FrameProtocol;
pub use graph::{Label, Likelihood, Mark};
pub use vectors::{Lanes, Lanewise};
