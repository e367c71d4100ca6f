//! `jdk.internal.misc.Signal`. Its natives number signals, say what each is to do, and raise one.
//!
//! A signal that the program raises goes straight to its Java handler, and the system never sees it. One from outside
//! comes only if the host receives signals and [delivers](crate::deliver_signal) it. On any other host, a signal's
//! action is only remembered.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use siphon_core::{Cx, Natives, Ref, Result, Vm, arguments};

use crate::environment::{Environment, os, resources};
use crate::launcher::has_booted;
use crate::os::SignalAction;

const SIGNAL: &str = "jdk/internal/misc/Signal";

/// As Linux numbers them, from 1.
const NAMES: [&str; 31] = [
    "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE",
    "ALRM", "TERM", "STKFLT", "CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG", "XCPU", "XFSZ",
    "VTALRM", "PROF", "WINCH", "IO", "PWR", "SYS",
];
/// No program may handle these. The VM needs the first five.
const RESERVED: [&str; 7] = ["QUIT", "ILL", "BUS", "FPE", "SEGV", "KILL", "STOP"];
/// `-Xrs` leaves these to the system.
const ENDING: [&str; 3] = ["HUP", "INT", "TERM"];
const REFUSED: i64 = -1;

/// By signal, on a host that has none of its own.
type Actions = RefCell<FxHashMap<i32, SignalAction>>;

pub(super) fn register(natives: &mut Natives) {
    let actions = Actions::default();
    natives
        .class(SIGNAL)
        .native("findSignal0", |vm: &mut Vm, name: Ref| number(&vm.string(name)))
        .native("handle0", move |vm: &mut Vm, signal: i32, action: i64| handle(vm, &actions, signal, action))
        .task("raise0", raise);
}

fn number(name: &str) -> i32 {
    (1..).zip(NAMES).find(|&(_, known)| known == name).map_or(-1, |(number, _)| number)
}

/// Returns what the signal did before.
fn handle(vm: &mut Vm, actions: &Actions, signal: i32, action: i64) -> i64 {
    let Some(&name) = NAMES.get((signal as usize).wrapping_sub(1)) else { return REFUSED };
    let action = match action {
        _ if RESERVED.contains(&name) => return REFUSED,
        _ if ENDING.contains(&name) && vm.extension::<Environment>().command.reduces_signal_use => {
            return REFUSED;
        }
        0 => SignalAction::Default,
        1 => SignalAction::Ignore,
        _ => SignalAction::Handle,
    };
    if action == SignalAction::Handle && has_booted(vm) {
        resources(vm).expects_signal.set(true);
    }
    if os(vm).receives_signals() {
        return os(vm).set_signal_action(name, signal, action).map_or(REFUSED, |before| before as i64);
    }
    actions.borrow_mut().insert(signal, action).unwrap_or(SignalAction::Default) as i64
}

async fn raise(mut cx: Cx, signal: i32) -> Result<()> {
    cx.call_static(SIGNAL, "dispatch", "(I)V", arguments![signal]).await.map(drop)
}
