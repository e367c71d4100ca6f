//! `java.lang.management` and `com.sun.management`: the beans, and the dump of the threads that `SIGQUIT` prints.
//!
//! The library asks which optional measurements the VM has, and refuses the others by itself.
//!
//! Invariant: a program that asks nothing pays for nothing but a few counts. The rest is worked out from the stacks
//! and the heap when it is asked for.

mod collectors;
mod commands;
mod diagnostics;
mod heap_dump;
mod machine;
mod notifications;
mod pools;
mod runtime;
mod statistics;
mod thread_dump;
mod thread_infos;
mod thread_meters;
mod thread_snapshots;
mod threads;
mod waiting;

use siphon_core::Natives;

pub(crate) use self::diagnostics::shows_code_details;
pub(crate) use self::statistics::Statistics;
pub(crate) use self::thread_dump::{heap_summary, thread_dump};

pub(crate) fn register(natives: &mut Natives) {
    collectors::register(natives);
    commands::register(natives);
    diagnostics::register(natives);
    machine::register(natives);
    notifications::register(natives);
    pools::register(natives);
    runtime::register(natives);
    thread_infos::register(natives);
    thread_meters::register(natives);
    thread_snapshots::register(natives);
    threads::register(natives);
}

fn millis(nanos: u64) -> i64 {
    (nanos / 1_000_000) as i64
}
