//! The waits that `poll` is spared. It takes time for each file that it is asked about, and a server may have thousands
//! of threads on idle connections. Their files go into a [queue](super::queue), which `poll` sees as one.
//!
//! Invariant: a file leaves the queue when it is ready or about to be closed, and all its threads are then woken.

use std::collections::HashMap;
use std::fs::File;
use std::os::fd::AsRawFd;

use siphon_core::ThreadId;
use siphon_jdk::os::Descriptor;

use super::waiting::Wait;
use super::{descriptors, queue};

/// How many ready files are taken at a time.
const BATCH: usize = 256;

#[derive(Default)]
pub struct IdleWaits {
    /// It is made when it is first needed.
    queue: Option<File>,
    files: HashMap<Descriptor, Waiters>,
}

#[derive(Default)]
struct Waiters {
    events: i16,
    threads: Vec<ThreadId>,
}

impl IdleWaits {
    /// False if the queue cannot take the file.
    pub fn add(&mut self, thread: ThreadId, (file, events): Wait) -> bool {
        if self.queue.is_none() {
            self.queue = queue::new().ok().map(File::from);
        }
        let events = events | self.files.get(&file).map_or(0, |waiters| waiters.events);
        if !self.control(queue::ADD, file, events) && !self.control(queue::MODIFY, file, events) {
            return false;
        }
        let waiters = self.files.entry(file).or_default();
        waiters.events = events;
        if !waiters.threads.contains(&thread) {
            waiters.threads.push(thread);
        }
        true
    }

    /// It can be read when one of the files is ready.
    pub fn descriptor(&self) -> Option<Descriptor> {
        self.queue.as_ref().map(|queue| Descriptor(queue.as_raw_fd()))
    }

    /// The threads whose files are ready.
    pub fn take_ready(&mut self) -> Vec<ThreadId> {
        let ready = self.queue.as_ref().and_then(|queue| queue::take_ready(queue, BATCH).ok());
        ready.into_iter().flatten().flat_map(|(file, _)| self.remove(file)).collect()
    }

    /// Gives the threads that have waited for the file.
    pub fn remove(&mut self, file: Descriptor) -> Vec<ThreadId> {
        let Some(waiters) = self.files.remove(&file) else { return Vec::new() };
        self.control(queue::DELETE, file, 0);
        waiters.threads
    }

    fn control(&self, change: i32, file: Descriptor, events: i16) -> bool {
        self.queue.as_ref().is_some_and(|queue| {
            descriptors::lend(file, |file| queue::control(queue, change, file, events as u32)).is_ok()
        })
    }
}
