//! `java.io.Console`.

use siphon_core::{Natives, Result, Vm};

use crate::environment::os;
use crate::os::Descriptor;

pub(super) fn register(natives: &mut Natives) {
    // Builds of JDK 25 differ in which of the two they declare.
    natives.class("java/io/Console").native("ttyStatus", tty_status).native("istty", is_tty);
    natives.class("jdk/internal/io/JdkConsoleImpl").native("echo", echo);
}

/// A bit for each standard stream that is a terminal.
fn tty_status(vm: &mut Vm) -> i32 {
    (0..3).filter(|&stream| os(vm).is_terminal(Descriptor(stream))).map(|stream| 1 << stream).sum()
}

fn is_tty(vm: &mut Vm) -> bool {
    os(vm).is_terminal(Descriptor::STDIN) && os(vm).is_terminal(Descriptor::STDOUT)
}

fn echo(vm: &mut Vm, on: bool) -> Result<bool> {
    Ok(os(vm).set_echo(Descriptor::STDIN, on)?)
}
