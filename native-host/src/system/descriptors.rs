//! Java holds a file by its number alone, as C does. This module lends such a number to Rust, and takes it back.
//!
//! The class library vouches for each number: it closes a file once, and does not use it afterwards.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::mem::ManuallyDrop;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, IntoRawFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};
use rustix::fs::OFlags;
use rustix::io::FdFlags;
use siphon_jdk::os::{Descriptor, Errno, Result};

use super::errno;

/// From now on, closing it is up to Java.
pub fn give(file: impl Into<OwnedFd>) -> Descriptor {
    Descriptor(file.into().into_raw_fd())
}

/// Makes a call on the file, again if a signal interrupts it.
pub fn lend<T>(file: Descriptor, mut call: impl FnMut(&File) -> io::Result<T>) -> io::Result<T> {
    if file.0 < 0 {
        return Err(rustix::io::Errno::BADF.into());
    }
    // SAFETY: the library keeps the file open, and this value never closes it.
    let file = ManuallyDrop::new(unsafe { File::from_raw_fd(file.0) });
    loop {
        match call(&file) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            outcome => return outcome,
        }
    }
}

/// Like [`lend`], with Linux's error numbers.
pub fn with<T>(file: Descriptor, call: impl FnMut(&File) -> io::Result<T>) -> Result<T> {
    lend(file, call).map_err(errno)
}

pub fn has_flag(file: Descriptor, flag: OFlags) -> bool {
    with(file, |file| Ok(rustix::fs::fcntl_getfl(file)?)).is_ok_and(|flags| flags.contains(flag))
}

/// An error means that written data may be lost. The number is free in any case.
pub fn close(file: Descriptor) -> Result<()> {
    // SAFETY: the library owns the file.
    match nix::errno::Errno::result(unsafe { libc::close(file.0) }).map_err(errno) {
        Err(Errno::INTR) => Ok(()),
        outcome => outcome.map(drop),
    }
}

/// Closes the file, and gives its number to a copy of the other.
pub fn redirect(file: Descriptor, other: impl AsFd) -> Result<()> {
    with(file, |_| Ok(()))?;
    // SAFETY: the library owns the file, and this value never closes it.
    let mut target = ManuallyDrop::new(unsafe { OwnedFd::from_raw_fd(file.0) });
    rustix::io::dup2(other, &mut target).map_err(errno)?;
    let flags = if is_standard(file) { FdFlags::empty() } else { FdFlags::CLOEXEC };
    rustix::io::fcntl_setfd(&*target, flags).map_err(errno)
}

pub fn is_standard(file: Descriptor) -> bool {
    (0..=2).contains(&file.0)
}

/// Waits until one of the files is ready for its events, and gives those that have happened to each. A signal cuts the
/// wait short. The bits for events are the same on every Unix.
pub fn poll(files: &[(Descriptor, i16)], timeout: Option<Duration>) -> Vec<i16> {
    let request = |&(file, events): &(Descriptor, i16)| {
        // SAFETY: `poll` only reports on a number, even on one that is not open. Rust reserves the negative ones.
        let file = unsafe { BorrowedFd::borrow_raw(if file.0 < 0 { i32::MAX } else { file.0 }) };
        PollFd::from_borrowed_fd(file, PollFlags::from_bits_retain(events as _))
    };
    let mut requests: Vec<PollFd> = files.iter().map(request).collect();
    let timeout = timeout.and_then(|timeout| timeout.try_into().ok());
    let _ = rustix::event::poll(&mut requests, timeout.as_ref());
    requests.iter().map(|request| request.revents().bits() as i16).collect()
}

/// Those of the events that have happened, with any error or hang-up.
pub fn ready(file: Descriptor, events: i16) -> i16 {
    poll(&[(file, events)], Some(Duration::ZERO))[0]
}
