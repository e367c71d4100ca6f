//! The few POSIX calls for which neither the standard library nor rustix has a safe form on every Unix.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::fs::File;
use std::os::fd::AsRawFd;
use std::{io, mem};

use rustix::process::Resource;
use rustix::termios::{LocalModes, OptionalActions};
use siphon_jdk::os::Lock;

fn check(status: c_int) -> io::Result<()> {
    if status == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// An option of a socket that is an `int`, by its level and number.
pub fn get_option(socket: &impl AsRawFd, (level, name): (c_int, c_int)) -> io::Result<c_int> {
    let mut value: c_int = 0;
    let mut size = size_of::<c_int>() as libc::socklen_t;
    // SAFETY: the pointer and the size describe `value`.
    check(unsafe { libc::getsockopt(socket.as_raw_fd(), level, name, (&raw mut value).cast(), &mut size) })?;
    Ok(value)
}

pub fn set_option<T: ?Sized>(
    socket: &impl AsRawFd,
    (level, name): (c_int, c_int),
    value: &T,
) -> io::Result<()> {
    let size = size_of_val(value) as libc::socklen_t;
    // SAFETY: the pointer and the size describe `value`, which is only read.
    check(unsafe { libc::setsockopt(socket.as_raw_fd(), level, name, (&raw const *value).cast(), size) })
}

/// Locks or releases a range, without waiting.
pub fn lock(file: &File, lock: Lock, start: u64, length: u64) -> io::Result<()> {
    // SAFETY: the structure holds only integers.
    let mut request: libc::flock = unsafe { mem::zeroed() };
    request.l_type = match lock {
        Lock::Shared => libc::F_RDLCK,
        Lock::Exclusive => libc::F_WRLCK,
        Lock::Release => libc::F_UNLCK,
    } as _;
    request.l_whence = libc::SEEK_SET as _;
    request.l_start = start as _;
    request.l_len = length as _;
    // SAFETY: `F_SETLK` takes a pointer to one `flock`.
    check(unsafe { libc::fcntl(file.as_raw_fd(), libc::F_SETLK, &request) })
}

pub fn set_echo(terminal: &File, on: bool) -> io::Result<bool> {
    let mut settings = rustix::termios::tcgetattr(terminal)?;
    let was_on = settings.local_modes.contains(LocalModes::ECHO);
    settings.local_modes.set(LocalModes::ECHO, on);
    rustix::termios::tcsetattr(terminal, OptionalActions::Now, &settings)?;
    Ok(was_on)
}

/// Off the first thread, glibc grows its heap a page at a time, with a system call for each. Pages that are
/// reserved and not used cost nothing.
pub fn grow_heap_in_large_steps() {
    // SAFETY: the call takes only numbers.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_TOP_PAD, 64 << 20);
    }
}

/// As OpenJDK does, since a server may have more connections than the usual limit allows.
pub fn allow_many_open_files() {
    let mut limit = rustix::process::getrlimit(Resource::Nofile);
    limit.current = if cfg!(target_os = "macos") { limit.current.max(Some(10240)) } else { limit.maximum };
    // If the system refuses, the limit stays.
    let _ = rustix::process::setrlimit(Resource::Nofile, limit);
}

/// The nanoseconds that the kernel has worked for this thread. Only Linux tells them apart.
pub fn system_time_of_thread() -> u64 {
    #[cfg(target_os = "linux")]
    if let Ok(usage) = nix::sys::resource::getrusage(nix::sys::resource::UsageWho::RUSAGE_THREAD) {
        return nix::sys::time::TimeValLike::num_nanoseconds(&usage.system_time()) as u64;
    }
    0
}

/// The mean number of threads that were ready to run, over the last 1, 5 and 15 minutes.
pub fn load_averages() -> Option<[f64; 3]> {
    let mut averages = [0.0; 3];
    // SAFETY: the pointer and the length describe `averages`.
    (unsafe { libc::getloadavg(averages.as_mut_ptr(), 3) } == 3).then_some(averages)
}
