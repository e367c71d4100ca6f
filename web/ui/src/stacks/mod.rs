//! The debugger: its controls, and the views of stacks, objects and classes.
//!
//! The views draw the latest [`Snapshot`](siphon_protocol::debugger::Snapshot) and nothing else. A click asks the VM
//! to move, or for a snapshot with another focus.

mod classes;
mod controls;
mod diagram;
mod frames;
mod listing;
mod model;
mod objects;
mod occupancy;
mod parts;
mod routes;

pub use self::classes::ClassesView;
pub use self::controls::{Controls, RunNotices};
pub use self::frames::StacksView;
pub use self::model::{can_go_to_events, go_to_event, send_breakpoints, show_state};
pub use self::objects::ObjectsView;

pub fn install() {
    model::install();
    controls::install();
}
