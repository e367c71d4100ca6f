//! Looking into a VM from outside: its events in words, the event [`log`], the [`debugger`] with its
//! [`condition`]s, and the library's objects by their [`fields`].
//!
//! This crate only listens to the core and reads it. Nothing in the core needs it.
#![warn(missing_docs)]

pub mod calendar;
mod causes;
pub mod collections;
pub mod condition;
pub mod debugger;
mod description;
pub mod fields;
pub mod log;
mod printer;

pub use description::describe;
pub use printer::Printer;
