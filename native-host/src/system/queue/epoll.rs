//! Linux's queue of events, which is the one that the library is written for.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use rustix::buffer::spare_capacity;
use rustix::event::epoll::{self, CreateFlags, EventData, EventFlags};
use rustix::event::{EventfdFlags, Timespec};
use siphon_jdk::os::Descriptor;

use super::{ADD, DELETE};

pub fn new() -> io::Result<OwnedFd> {
    Ok(epoll::create(CreateFlags::CLOEXEC)?)
}

pub fn control(queue: &File, change: i32, file: &File, events: u32) -> io::Result<()> {
    let name = EventData::new_u64(file.as_raw_fd() as u64);
    let events = EventFlags::from_bits_retain(events);
    Ok(match change {
        ADD => epoll::add(queue, file, name, events),
        DELETE => epoll::delete(queue, file),
        _ => epoll::modify(queue, file, name, events),
    }?)
}

/// The files that are ready now, with their events.
pub fn take_ready(queue: &File, capacity: usize) -> io::Result<Vec<(Descriptor, u32)>> {
    let mut ready = Vec::with_capacity(capacity);
    epoll::wait(queue, spare_capacity(&mut ready), Some(&Timespec::default()))?;
    Ok(ready.into_iter().map(|event| (Descriptor(event.data.u64() as i32), { event.flags }.bits())).collect())
}

/// A file that can be read once it has been written to.
pub fn event() -> io::Result<OwnedFd> {
    Ok(rustix::event::eventfd(0, EventfdFlags::CLOEXEC)?)
}
