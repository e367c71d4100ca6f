//! Opening and describing files.

use std::fs;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::time::SystemTime;

use rustix::fs::{AtFlags, CWD, FileType, Mode, OFlags, Timespec, Timestamps, UTIME_OMIT};
use siphon_jdk::os::{Descriptor, FileKind, Metadata, OpenOptions, Result, Timestamp};

use super::{Kind, descriptors, errno};

/// Makes a call whose relative paths start at the directory, or else at the working directory.
pub fn at<T>(directory: Option<Descriptor>, call: impl Fn(BorrowedFd) -> rustix::io::Result<T>) -> Result<T> {
    match directory {
        Some(directory) => descriptors::with(directory, |directory| Ok(call(directory.as_fd())?)),
        None => rustix::io::retry_on_intr(|| call(CWD)).map_err(errno),
    }
}

pub(super) fn open(path: &[u8], options: OpenOptions) -> Result<OwnedFd> {
    let mut flags = OFlags::CLOEXEC;
    flags |= match (options.read, options.write) {
        (true, true) => OFlags::RDWR,
        (false, true) => OFlags::WRONLY,
        (_, false) => OFlags::RDONLY,
    };
    flags.set(OFlags::APPEND, options.append);
    flags.set(OFlags::TRUNC, options.truncate);
    flags.set(OFlags::CREATE, options.create.is_some());
    flags.set(OFlags::EXCL, options.exclusive);
    flags.set(OFlags::NOFOLLOW, options.no_follow);
    flags.set(OFlags::SYNC, options.synchronous);
    let mode = Mode::from_bits_truncate(options.create.unwrap_or(0) as _);
    at(options.directory, |directory| rustix::fs::openat(directory, path, flags, mode))
}

/// What opening the path will give, or `None` if that may wait: for the other end of a named pipe, or for a line.
pub(super) fn kind_unless_slow(path: &[u8], options: OpenOptions) -> Option<Kind> {
    /// Linux's `/dev/null`, `/dev/zero` and `/dev/urandom`.
    const MEMORY_DEVICES: u32 = 1;
    let status = at(options.directory, |directory| rustix::fs::statat(directory, path, AtFlags::empty()));
    let Ok(status) = status else { return Some(Kind::Regular) };
    match FileType::from_raw_mode(status.st_mode) {
        FileType::CharacterDevice if rustix::fs::major(status.st_rdev as _) == MEMORY_DEVICES => {
            Some(Kind::Regular)
        }
        FileType::CharacterDevice | FileType::Fifo => None,
        other => Some(other.into()),
    }
}

pub fn describe(metadata: fs::Metadata) -> Metadata {
    let time = |seconds, nanos: i64| Timestamp { seconds, nanos: nanos as u32 };
    let age = metadata.created().ok().and_then(|created| created.duration_since(SystemTime::UNIX_EPOCH).ok());
    Metadata {
        kind: match FileType::from_raw_mode(metadata.mode() as _) {
            FileType::Directory => FileKind::Directory,
            FileType::Symlink => FileKind::SymbolicLink,
            FileType::Fifo => FileKind::Pipe,
            FileType::Socket => FileKind::Socket,
            FileType::BlockDevice => FileKind::BlockDevice,
            FileType::CharacterDevice | FileType::Unknown => FileKind::CharacterDevice,
            FileType::RegularFile => FileKind::Regular,
        },
        permissions: metadata.mode() & 0o7777,
        size: metadata.size(),
        device: metadata.dev(),
        inode: metadata.ino(),
        links: metadata.nlink() as u32,
        user: metadata.uid(),
        group: metadata.gid(),
        accessed: time(metadata.atime(), metadata.atime_nsec()),
        modified: time(metadata.mtime(), metadata.mtime_nsec()),
        changed: time(metadata.ctime(), metadata.ctime_nsec()),
        created: age.map(|age| time(age.as_secs() as i64, age.subsec_nanos().into())),
        special_device: metadata.rdev(),
    }
}

/// `None` leaves that time as it is.
pub fn timestamps(accessed: Option<Timestamp>, modified: Option<Timestamp>) -> Timestamps {
    let timespec = |time: Option<Timestamp>| match time {
        Some(time) => Timespec { tv_sec: time.seconds, tv_nsec: time.nanos.into() },
        None => Timespec { tv_sec: 0, tv_nsec: UTIME_OMIT },
    };
    Timestamps { last_access: timespec(accessed), last_modification: timespec(modified) }
}
