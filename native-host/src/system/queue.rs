//! The kernel's queue of events, which says which of many files are ready without being asked about each.

#[cfg_attr(target_os = "linux", path = "queue/epoll.rs")]
#[cfg_attr(not(target_os = "linux"), path = "queue/kqueue.rs")]
mod kernel;

pub use kernel::{control, event, new, take_ready};

// What `control` is to do, by the numbers of `epoll_ctl`.
pub const ADD: i32 = 1;
pub const DELETE: i32 = 2;
pub const MODIFY: i32 = 3;
