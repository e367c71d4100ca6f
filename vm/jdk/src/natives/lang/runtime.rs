//! `java.lang.Runtime`, and `Shutdown`, which carries out its `exit` and `halt`.

use siphon_core::{Natives, Ref, Vm};

use crate::Environment;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("java/lang/Runtime")
        .native("availableProcessors", |vm: &mut Vm, _: Ref| {
            let environment = vm.extension::<Environment>();
            environment.resources.questions_about_processors.update(|count| count.saturating_add(1));
            environment.processors() as i32
        })
        .native("freeMemory", free_memory)
        .native("totalMemory", |vm: &mut Vm, _: Ref| vm.heap().usage().committed as i64)
        .native("maxMemory", |vm: &mut Vm, _: Ref| vm.heap().usage().max as i64)
        .native("gc", collect_garbage);
    natives
        .class("java/lang/Shutdown")
        .nothing(&["beforeHalt"])
        .native("halt0", |vm: &mut Vm, status: i32| vm.halt(status));
}

/// The cleaners get a turn, as they would have a processor of their own on HotSpot.
fn collect_garbage(vm: &mut Vm, _: Ref) {
    if vm.extension::<Environment>().command.flags.disable_explicit_gc {
        return;
    }
    vm.collect_garbage();
    if vm.heap().has_pending_references() {
        vm.scheduler_mut().yield_thread();
    }
}

fn free_memory(vm: &mut Vm, _: Ref) -> i64 {
    let usage = vm.heap().usage();
    (usage.committed - usage.used) as i64
}
