//! Reading, writing and closing, without ever waiting.
//!
//! A file's blocking mode is shared with C and with other processes, so it stays as Java or they have set it. Each
//! [`Kind`] of file has its own way round that.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsFd, OwnedFd};

use rustix::fs::{FileType, OFlags};
use rustix::net::{RecvFlags, SendFlags};
use siphon_jdk::os::{Call, Descriptor, Errno, Result};

use super::descriptors::{self, with};
use super::{System, errno};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// It never waits for another process.
    Regular,
    /// A pipe or a terminal. It is polled before each use.
    Stream,
    /// Each call can be told not to wait.
    Socket,
}

impl Kind {
    pub fn of(file: Descriptor) -> Result<Kind> {
        with(file, |file| Ok(FileType::from_raw_mode(rustix::fs::fstat(file)?.st_mode).into()))
    }

    pub(super) fn read(self, file: Descriptor, buffer: &mut [u8]) -> Result<usize> {
        match self {
            Kind::Socket => {
                with(file, |socket| Ok(rustix::net::recv(socket, &mut *buffer, RecvFlags::DONTWAIT)?.0))
            }
            Kind::Stream if descriptors::ready(file, libc::POLLIN) == 0 => {
                Err(not_ready(file, OFlags::WRONLY))
            }
            _ => with(file, |mut file| file.read(buffer)),
        }
    }

    pub(super) fn write(self, file: Descriptor, bytes: &[u8]) -> Result<usize> {
        match self {
            Kind::Regular => with(file, |mut file| file.write(bytes)),
            Kind::Socket => with(file, |socket| Ok(rustix::net::send(socket, bytes, SendFlags::DONTWAIT)?)),
            Kind::Stream if descriptors::ready(file, libc::POLLOUT) == 0 => {
                Err(not_ready(file, OFlags::RDONLY))
            }
            // A pipe that is ready has room for this much.
            Kind::Stream => with(file, |mut file| file.write(&bytes[..bytes.len().min(libc::PIPE_BUF)])),
        }
    }
}

impl From<FileType> for Kind {
    fn from(file_type: FileType) -> Kind {
        match file_type {
            FileType::RegularFile | FileType::Directory | FileType::BlockDevice => Kind::Regular,
            FileType::Socket => Kind::Socket,
            _ => Kind::Stream,
        }
    }
}

/// The wrong end of a pipe would never be ready.
fn not_ready(file: Descriptor, wrong_mode: OFlags) -> Errno {
    match with(file, |file| Ok(rustix::fs::fcntl_getfl(file)?)) {
        Ok(flags) if flags & OFlags::ACCMODE != wrong_mode => Errno::AGAIN,
        _ => Errno::BADF,
    }
}

impl System {
    /// Hands the file to Java.
    pub fn adopt(&self, file: impl Into<OwnedFd>, kind: Kind) -> Descriptor {
        let file = descriptors::give(file);
        self.kinds.borrow_mut().insert(file, kind);
        file
    }

    pub(super) fn kind(&self, file: Descriptor) -> Result<Kind> {
        self.kinds.borrow().get(&file).map_or_else(|| Kind::of(file), |&kind| Ok(kind))
    }

    pub(super) fn start_closing(&self, file: Descriptor) -> Call<()> {
        self.wake_idle_waiters(file);
        // If its number were free, the next file to be opened would become a standard stream.
        if descriptors::is_standard(file) {
            return match File::options().write(true).open("/dev/null") {
                Ok(nothing) => self.replace(file, nothing),
                Err(error) => Call::Done(Err(errno(error))),
            };
        }
        if self.forget(file) {
            return Call::Slow(Box::new(move || descriptors::close(file)));
        }
        Call::Done(descriptors::close(file))
    }

    /// Closes the file, and gives its number to a copy of the other.
    pub fn replace(&self, file: Descriptor, other: impl AsFd) -> Call<()> {
        self.wake_idle_waiters(file);
        if descriptors::is_standard(file) && !self.owns_process {
            return Call::Done(Ok(()));
        }
        // Only closing the last copy waits.
        let last_copy = self.forget(file).then(|| with(file, File::try_clone));
        match (descriptors::redirect(file, other), last_copy) {
            (Ok(()), Some(Ok(copy))) => Call::Slow(Box::new(|| descriptors::close(descriptors::give(copy)))),
            (outcome, _) => Call::Done(outcome),
        }
    }

    /// Says whether closing the file waits until what was written has been sent.
    fn forget(&self, file: Descriptor) -> bool {
        let kind = self.kinds.borrow_mut().remove(&file);
        let linger = || with(file, |socket| Ok(rustix::net::sockopt::socket_linger(socket)?));
        kind.is_none_or(|kind| kind == Kind::Socket) && matches!(linger(), Ok(Some(time)) if !time.is_zero())
    }
}
