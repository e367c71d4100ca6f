//! The event log's formats, as `book/src/event-log.md` describes them: its [`record`]s, and the text of a [`graph`].
//!
//! The VM writes these types and the playground reads them, so the two cannot drift apart. This crate knows no VM,
//! and a page can have it without one.
#![warn(missing_docs)]

pub mod graph;
pub mod record;
