//! Looking into a VM from outside: its events in words, the event [`log`], and the [`debugger`].
//!
//! This crate only listens to the core and reads it. Nothing in the core needs it.
#![warn(missing_docs)]

mod causes;
pub mod debugger;
mod description;
pub mod log;

pub use description::describe;
