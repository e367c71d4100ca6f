//! Threads in a boot image.
//!
//! A future cannot be saved. But a thread that the library has started has just one, which waits for `run` to
//! return, and that is easily made again. The main thread is not saved: each run gives it a new task.

use serde::{Deserialize, Serialize};

use super::{Blocker, Thread, ThreadCounts, ThreadId};
use crate::{Cx, Result, Value, Vm};

/// The threads by their numbers, each with the nanoseconds that it has yet to wait.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedThreads(Vec<(usize, Thread, Option<u64>)>);

impl Cx {
    /// Halts a rehearsal when the library's own threads have nothing left to do. Only the main thread may call it.
    pub async fn end_rehearsal(&mut self) -> Result<()> {
        self.link_hot_methods().await?;
        // What one round of cleaning lets go of may need cleaning too.
        for _ in 0..3 {
            self.collect_garbage();
            while !self.scheduler.ready.is_empty() {
                self.yield_thread();
                self.suspend().await?;
            }
        }
        self.halt(0);
        self.suspend().await.map(drop)
    }
}

impl Vm {
    /// Its `java.lang.Thread` stays in the root of the current thread, where the next main thread finds it.
    pub(crate) fn drop_main_thread(&mut self) {
        self.remove_current_thread();
    }

    pub(crate) fn save_threads(&mut self) -> Result<SavedThreads, String> {
        for id in self.threads() {
            let thread = &self.scheduler[id];
            if !thread.is_daemon
                || thread.tasks.count() != 1
                || matches!(thread.blocker, None | Some(Blocker::Io | Blocker::Initialization(_)))
            {
                return Err(format!("the thread \"{}\" is still at work", self.thread_name(id)));
            }
        }
        let (now, threads) = (self.host.nanos(), std::mem::take(&mut self.scheduler.threads));
        let with_patience = |(number, mut thread): (usize, Thread)| {
            let patience = thread.deadline.take().map(|deadline| deadline.saturating_sub(now));
            (number, thread, patience)
        };
        Ok(SavedThreads(threads.into_iter().map(with_patience).collect()))
    }

    pub(crate) fn restore_threads(&mut self, SavedThreads(saved): SavedThreads) {
        let (now, mut blocked) = (self.host.nanos(), Vec::new());
        let revive = |(number, mut thread, patience): (usize, Thread, Option<u64>)| {
            blocked.push((ThreadId(number as u32), thread.blocker.take(), patience.map(|nanos| now + nanos)));
            thread.tasks.resume_with(Box::pin(async {
                let mut cx = Cx::new();
                let outcome = cx.answer().map(drop);
                cx.end_thread(outcome).await.map(Value::from)
            }));
            (number, thread)
        };
        self.scheduler.threads = saved.into_iter().map(revive).collect();
        self.scheduler.counts = ThreadCounts { started: blocked.len() as u64, peak: blocked.len() };
        blocked.into_iter().for_each(|(id, blocker, deadline)| self.set_blocker(id, blocker, deadline));
    }
}
