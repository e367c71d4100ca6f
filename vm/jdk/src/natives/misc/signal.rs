//! `jdk.internal.misc.Signal`. A handler gets the signals that the program raises; the host passes on none.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use siphon_core::{Cx, Natives, Ref, Result, Vm, arguments};

const SIGNAL: &str = "jdk/internal/misc/Signal";

/// As Linux numbers them, from 1.
const NAMES: [&str; 31] = [
    "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE",
    "ALRM", "TERM", "STKFLT", "CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG", "XCPU", "XFSZ",
    "VTALRM", "PROF", "WINCH", "IO", "PWR", "SYS",
];
/// OpenJDK lets no program handle these.
const RESERVED: [&str; 6] = ["QUIT", "ILL", "FPE", "KILL", "SEGV", "STOP"];
const DEFAULT_HANDLER: i64 = 0;

pub(super) fn register(natives: &mut Natives) {
    let handlers = RefCell::new(FxHashMap::default());
    let handle = move |_: &mut Vm, signal: i32, handler: i64| match RESERVED.map(number).contains(&signal) {
        true => -1,
        false => handlers.borrow_mut().insert(signal, handler).unwrap_or(DEFAULT_HANDLER),
    };
    natives
        .class(SIGNAL)
        .native("findSignal0", |vm: &mut Vm, name: Ref| number(&vm.string(name)))
        .native("handle0", handle)
        .task("raise0", raise);
}

fn number(name: &str) -> i32 {
    (1..).zip(NAMES).find(|&(_, known)| known == name).map_or(-1, |(number, _)| number)
}

async fn raise(mut cx: Cx, signal: i32) -> Result<()> {
    cx.call_static(SIGNAL, "dispatch", "(I)V", arguments![signal]).await.map(drop)
}
