//! The queue of events of macOS, made to look like Linux's. It has one filter for reading and one for writing.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::fs::File;
use std::net::{Ipv4Addr, UdpSocket};
use std::os::fd::{AsRawFd, OwnedFd};
use std::time::Duration;
use std::{io, ptr};

use rustix::buffer::spare_capacity;
use rustix::event::kqueue::{self, Event, EventFilter, EventFlags};
use siphon_jdk::os::Descriptor;

use super::{ADD, DELETE};

const READ: u32 = 1;
const WRITE: u32 = 4;
const ONE_SHOT: u32 = 1 << 30;

pub fn new() -> io::Result<OwnedFd> {
    Ok(kqueue::kqueue()?)
}

pub fn control(queue: &File, change: i32, file: &File, events: u32) -> io::Result<()> {
    let file = file.as_raw_fd();
    for (bit, filter) in [(READ, EventFilter::Read(file)), (WRITE, EventFilter::Write(file))] {
        let mut flags =
            if change == DELETE || events & bit == 0 { EventFlags::DELETE } else { EventFlags::ADD };
        if change == ADD && flags == EventFlags::DELETE {
            continue;
        }
        flags.set(EventFlags::ONESHOT, events & ONE_SHOT != 0);
        let changes = [Event::new(filter, flags, ptr::null_mut())];
        // SAFETY: a file that is closed leaves the queue, and an event only names it to Java.
        match unsafe { kqueue::kevent(queue, &changes, &mut [] as &mut [Event; 0], Some(Duration::ZERO)) } {
            Ok(_) | Err(rustix::io::Errno::NOENT) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}

/// The files that are ready now, with their events.
pub fn take_ready(queue: &File, capacity: usize) -> io::Result<Vec<(Descriptor, u32)>> {
    let mut happened: Vec<Event> = Vec::with_capacity(capacity);
    // SAFETY: there are no changes.
    unsafe { kqueue::kevent(queue, &[], spare_capacity(&mut happened), Some(Duration::ZERO)) }?;
    let mut ready = BTreeMap::new();
    for event in happened {
        match event.filter() {
            EventFilter::Read(file) => *ready.entry(file).or_default() |= READ,
            EventFilter::Write(file) => *ready.entry(file).or_default() |= WRITE,
            _ => {}
        }
    }
    Ok(ready.into_iter().map(|(file, events)| (Descriptor(file), events)).collect())
}

/// A file that can be read once it has been written to: a socket that sends to itself.
pub fn event() -> io::Result<OwnedFd> {
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    socket.connect(socket.local_addr()?)?;
    Ok(socket.into())
}
