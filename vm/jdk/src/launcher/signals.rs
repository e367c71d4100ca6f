//! Passes a signal of the operating system on to the library, whose handler runs the shutdown hooks and exits.
//! `SIGQUIT` is the VM's own: it prints a dump of the threads, and the program goes on.

use siphon_core::{LoaderId, Ref, Vm, arguments};

use crate::environment::{Environment, os, resources};
use crate::natives::management::{heap_summary, thread_dump};
use crate::os::{Descriptor, SignalAction};

const QUIT: i32 = 3;

pub(super) fn catch_quit(vm: &Vm) {
    if os(vm).receives_signals() && !vm.extension::<Environment>().command.reduces_signal_use {
        // If the system refuses, the signal keeps its usual effect.
        let _ = os(vm).set_signal_action("QUIT", QUIT, SignalAction::Handle);
    }
}

/// Runs the Java handler of a signal, such as 2 for Ctrl-C. Call this between runs of the VM.
pub fn deliver_signal(vm: &mut Vm, signal: i32) {
    if signal == QUIT {
        let text = format!("{}Heap\n{}", thread_dump(vm, false), heap_summary(vm));
        return os(vm).print_line(Descriptor::STDOUT, &text);
    }
    let started = system_group(vm).and_then(|group| {
        let dispatch = vm.start_attached(group, "Signal Dispatcher", move |mut cx| async move {
            cx.call_static("jdk/internal/misc/Signal", "dispatch", "(I)V", arguments![signal]).await.map(drop)
        });
        dispatch.ok()
    });
    if started.is_none() {
        vm.halt(128 + signal);
    }
}

/// Whether the program has a handler or a shutdown hook, and so may be doing nothing until a signal comes.
pub(super) fn is_awaited(vm: &mut Vm) -> bool {
    let class = vm.loaded_class(LoaderId::BOOT, "java/lang/ApplicationShutdownHooks");
    let hooks = class.and_then(|class| vm.get_static::<Ref>(class, "hooks").to_option());
    let has_hooks = hooks.is_some_and(|hooks| vm.get::<i32>(hooks, "size") > 0);
    os(vm).receives_signals() && (has_hooks || resources(vm).expects_signal.get())
}

pub(crate) fn has_booted(vm: &mut Vm) -> bool {
    const SYSTEM_BOOTED: i32 = 4;
    let state = vm.library_class("jdk/internal/misc/VM");
    vm.get_static::<i32>(state, "initLevel") >= SYSTEM_BOOTED
}

/// `None` while the library is booting, and cannot run a handler yet.
pub(crate) fn system_group(vm: &mut Vm) -> Option<Ref> {
    if !has_booted(vm) {
        return None;
    }
    let field = |object: Ref, name| vm.get::<Ref>(object, name).to_option();
    let group = vm.scheduler().threads().find_map(|thread| {
        field(field(vm.scheduler().thread_object(thread).to_option()?, "holder")?, "group")
    });
    std::iter::successors(group, |&group| field(group, "parent")).last()
}
