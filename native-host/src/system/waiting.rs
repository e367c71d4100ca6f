//! Who waits for which file. When all Java threads wait, the VM's thread sleeps here, in one `poll`.
//!
//! A thread may be woken for a wait that it has given up, so it must look again at what it waits for.

use std::collections::HashMap;
use std::time::Duration;

use siphon_core::{ThreadId, Vm};
use siphon_jdk::os::{Descriptor, Direction, Errno, Result};

use super::{System, descriptors, signals};

/// A file, and the events of `poll` that end the wait.
pub type Wait = (Descriptor, i16);
pub type Waits = HashMap<ThreadId, Vec<Wait>>;

/// When more threads than this wait, their waits become [idle](super::idle_waits) ones.
const MOST_POLLED: usize = 16;

impl System {
    pub(super) fn wake_on(&self, thread: ThreadId, waits: Vec<Wait>) {
        self.waits.borrow_mut().insert(thread, waits);
    }

    /// `poll` tells those who wait for a file that it has been closed or replaced. A queue would just forget it.
    pub(super) fn wake_idle_waiters(&self, file: Descriptor) {
        for thread in self.idle_waits.borrow_mut().remove(file) {
            self.doorbell.ring(thread);
        }
    }

    /// Blocks the current thread until one of the files is ready. It may wake sooner.
    pub fn pause_until_ready(&self, vm: &mut Vm, waits: Vec<Wait>, timeout: Option<Duration>) {
        self.wake_on(vm.current_thread(), waits);
        vm.scheduler_mut()
            .pause_for_io(timeout.map(|timeout| timeout.as_nanos().try_into().unwrap_or(u64::MAX)));
    }

    /// Sleeps until something that a thread waits for has happened, or a signal has come, or at most for `timeout`.
    /// Then wakes the threads that can go on, and starts the handlers.
    pub fn wait(&self, vm: &mut Vm, timeout: Option<Duration>) {
        let waits = &mut *self.waits.borrow_mut();
        let idle = &mut *self.idle_waits.borrow_mut();
        if waits.len() > MOST_POLLED {
            waits.retain(|&thread, files| !files.iter().all(|&wait| idle.add(thread, wait)));
            waits.shrink_to(2 * MOST_POLLED);
        }
        // Many threads may wait for one file.
        let mut waiters: HashMap<Wait, Vec<ThreadId>> = HashMap::new();
        for (&thread, files) in waits.iter() {
            for &wait in files {
                waiters.entry(wait).or_default().push(thread);
            }
        }
        let mut files = vec![(self.doorbell.pipe(), libc::POLLIN)];
        files.extend(waiters.keys());
        files.extend(idle.descriptor().map(|queue| (queue, libc::POLLIN)));
        let happened = descriptors::poll(&files, timeout);

        let mut ready = self.doorbell.answer(happened[0] != 0);
        for (threads, _) in waiters.values().zip(&happened[1..]).filter(|&(_, &events)| events != 0) {
            ready.extend(threads);
        }
        if happened.get(1 + waiters.len()).is_some_and(|&events| events != 0) {
            ready.extend(idle.take_ready());
        }
        ready.sort_by_key(|thread| thread.as_u32());
        for thread in ready {
            waits.remove(&thread);
            vm.scheduler_mut().wake_io_waiter(thread);
        }
        if self.owns_process {
            for signal in signals::take() {
                siphon_jdk::deliver_signal(vm, signal);
            }
        }
    }
}

pub(super) fn events(direction: Direction) -> i16 {
    match direction {
        Direction::Read => libc::POLLIN,
        Direction::Write => libc::POLLOUT,
    }
}

/// No handler can run meanwhile, so it gives up soon after a signal.
pub(super) fn block_until_ready(file: Descriptor, direction: Direction) -> Result<()> {
    const PATIENCE: Duration = Duration::from_secs(1);
    loop {
        let has_signal = signals::is_urgent();
        match descriptors::poll(&[(file, events(direction))], Some(PATIENCE))[0] {
            0 if has_signal => return Err(Errno::INTR),
            0 => {}
            _ => return Ok(()),
        }
    }
}
