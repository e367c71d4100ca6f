//! Passes a signal of the operating system on to the library, whose handler runs the shutdown hooks and exits.

use siphon_core::{Ref, Vm, arguments};

/// Runs the Java handler of a signal, such as 2 for Ctrl-C. Call this between runs of the VM.
pub fn deliver_signal(vm: &mut Vm, signal: i32) {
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

/// `None` while the library is booting, and has no handlers yet.
fn system_group(vm: &mut Vm) -> Option<Ref> {
    const SYSTEM_BOOTED: i32 = 4;
    let state = vm.library_class("jdk/internal/misc/VM");
    if vm.get_static::<i32>(state, "initLevel") < SYSTEM_BOOTED {
        return None;
    }
    let field = |object: Ref, name| vm.get::<Ref>(object, name).to_option();
    let group = vm
        .threads()
        .find_map(|thread| field(field(vm.thread_object(thread).to_option()?, "holder")?, "group"));
    std::iter::successors(group, |&group| field(group, "parent")).last()
}
