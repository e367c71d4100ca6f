//! Catches the signals for which Java has a handler. The library sets one for each that asks a process to end, so that
//! shutdown hooks can run first.
//!
//! The handler here only counts the signal, and writes to a pipe in case the VM is asleep.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::io::PipeWriter;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU32};
use std::{iter, mem, ptr};

use nix::sys::signal::{self, SaFlags, SigAction, SigHandler, SigSet, Signal};
use siphon_jdk::os::{Errno, Result, SignalAction};

use super::errno;

struct Caught {
    number_on_linux: AtomicI32,
    count: AtomicU32,
}

/// By this system's number.
static CAUGHT: [Caught; 32] =
    [const { Caught { number_on_linux: AtomicI32::new(0), count: AtomicU32::new(0) } }; 32];
static IS_PENDING: AtomicBool = AtomicBool::new(false);
static WAKER: OnceLock<PipeWriter> = OnceLock::new();

/// The pipe gets a byte for each signal.
pub(super) fn prepare(waker: PipeWriter) {
    WAKER.get_or_init(|| waker);
    // A write past `ulimit -f` should fail, and not end the process. Children would inherit `SIG_IGN`.
    let _ = install(Signal::SIGXFSZ, SigHandler::Handler(do_nothing));
}

pub(super) fn set_action(name: &str, number: i32, action: SignalAction) -> Result<SignalAction> {
    let signal: Signal = format!("SIG{name}").parse().map_err(|_| Errno::INVAL)?;
    // What was ignored stays ignored: that is how `nohup` works.
    if matches!(signal, Signal::SIGHUP | Signal::SIGINT | Signal::SIGTERM) && is_ignored(signal) {
        return Ok(SignalAction::Ignore);
    }
    CAUGHT[signal as usize].number_on_linux.store(number, SeqCst);
    let handler = match action {
        SignalAction::Default => SigHandler::SigDfl,
        SignalAction::Ignore => SigHandler::SigIgn,
        SignalAction::Handle => SigHandler::Handler(count),
    };
    Ok(match install(signal, handler)? {
        SigHandler::SigDfl => SignalAction::Default,
        SigHandler::SigIgn => SignalAction::Ignore,
        _ => SignalAction::Handle,
    })
}

fn install(signal: Signal, handler: SigHandler) -> Result<SigHandler> {
    let action = SigAction::new(handler, SaFlags::SA_RESTART, SigSet::empty());
    // SAFETY: this module's handlers use only atomics and `write`. The former handler is never called.
    unsafe { signal::sigaction(signal, &action) }.map(|before| before.handler()).map_err(errno)
}

fn is_ignored(signal: Signal) -> bool {
    // SAFETY: all zeroes is a valid `sigaction`, and with no new action the call only fills it.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal as c_int, ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

extern "C" fn do_nothing(_: c_int) {}

extern "C" fn count(signal: c_int) {
    let interrupted_error = nix::errno::Errno::last_raw();
    CAUGHT[signal as usize].count.fetch_add(1, SeqCst);
    IS_PENDING.store(true, SeqCst);
    if let Some(waker) = WAKER.get() {
        let _ = rustix::io::write(waker, &[0]);
    }
    nix::errno::Errno::set_raw(interrupted_error);
}

pub(super) fn is_pending() -> bool {
    IS_PENDING.load(SeqCst)
}

/// Whether one has come that may be meant to end the process. `SIGQUIT` only asks for a dump of the threads.
pub(super) fn is_urgent() -> bool {
    (0..).zip(&CAUGHT).any(|(signal, caught)| signal != libc::SIGQUIT && caught.count.load(SeqCst) > 0)
}

/// Linux's number of each signal that has come since the last call.
pub(super) fn take() -> Vec<i32> {
    if !IS_PENDING.swap(false, SeqCst) {
        return Vec::new();
    }
    let numbers = |caught: &Caught| {
        iter::repeat_n(caught.number_on_linux.load(SeqCst), caught.count.swap(0, SeqCst) as usize)
    };
    CAUGHT.iter().flat_map(numbers).collect()
}
