//! Threads in a boot image.
//!
//! A future cannot be saved. But a thread that the library has started has just one, which waits for `run` to
//! return, and that is easily made again. The main thread is not saved: each run gives it a new task.

use std::mem::take;

use cranelift_entity::EntityRef;
use serde::{Deserialize, Serialize};

use super::{Blocker, Scheduler, Thread, ThreadCounts};
use crate::ids::ThreadId;
use crate::lending::Pending;
use crate::values::Value;

/// The threads by their numbers, each with the nanoseconds that it has yet to wait.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedThreads(Vec<(usize, Thread, Option<u64>)>);

impl Scheduler {
    /// A thread that could not be made again from an image, if there is one.
    pub(crate) fn thread_at_work(&self) -> Option<ThreadId> {
        self.threads().find(|&id| {
            let thread = &self[id];
            let rests = !matches!(thread.blocker, None | Some(Blocker::Io | Blocker::Initialization(_)));
            !(rests && thread.is_daemon && thread.tasks.waiting.len() == 1)
        })
    }

    pub(crate) fn save(&mut self) -> SavedThreads {
        let now = self.host.nanos();
        let mut saved = Vec::new();
        for (number, mut thread) in take(&mut self.threads) {
            let patience = thread.deadline.take().map(|deadline| deadline.saturating_sub(now));
            saved.push((number, thread, patience));
        }
        SavedThreads(saved)
    }

    /// `task` makes the one that waits for a thread's `run` to return.
    pub(crate) fn restore(
        &mut self,
        SavedThreads(saved): SavedThreads,
        task: fn() -> Pending<'static, Value>,
    ) {
        let now = self.host.nanos();
        let mut threads = Vec::new();
        let mut blocked = Vec::new();
        for (number, mut thread, patience) in saved {
            blocked.push((ThreadId::new(number), thread.blocker.take(), patience.map(|nanos| now + nanos)));
            thread.tasks.waiting.push(task());
            threads.push((number, thread));
        }
        self.threads = threads.into_iter().collect();
        self.counts = ThreadCounts { started: blocked.len() as u64, peak: blocked.len() };
        for (id, blocker, deadline) in blocked {
            self.set_blocker(id, blocker, deadline);
        }
    }
}
