//! `jdk.internal.misc.VM`, and the small classes that ask what this VM supports.

use siphon_core::{Natives, Ref, Vm};

use crate::environment::{Environment, os};

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("jdk/internal/misc/VM")
        .nothing(&["initialize"])
        .native("latestUserDefinedLoader0", latest_user_defined_loader)
        .native("getNanoTimeAdjustment", nano_time_adjustment)
        .native("getRuntimeArguments", runtime_arguments);
    natives
        .class("jdk/internal/misc/PreviewFeatures")
        .native("isPreviewEnabled", |vm: &mut Vm| vm.extension::<Environment>().command.enable_preview);
    // There is no class data sharing archive, and none is being written.
    natives
        .class("jdk/internal/misc/CDS")
        .nothing(&["initializeFromArchive", "defineArchivedModules", "logLambdaFormInvoker"])
        .native("getCDSConfigStatus", |_: &mut Vm| 0)
        .native("getRandomSeedForDumping", |_: &mut Vm| 0i64)
        .native("needsClassInitBarrier0", |_: &mut Vm, _: Ref| false);
    natives.class("jdk/internal/vm/ForeignLinkerSupport").native("isSupported0", |_: &mut Vm| false);
    // No tier has vector instructions, so the Vector API computes each lane in Java. For that, -1 is the library's word.
    natives
        .class("jdk/internal/vm/vector/VectorSupport")
        .native("registerNatives", |_: &mut Vm| 0)
        .native("getMaxLaneCount", |_: &mut Vm, _: Ref| -1)
        .native("getCPUFeatures", |vm: &mut Vm| vm.intern(""));
}

/// Deserialization loads classes with this loader.
fn latest_user_defined_loader(vm: &mut Vm) -> Ref {
    let mut classes = vm.frames(vm.current_thread()).map(|frame| vm[frame.method].class);
    classes
        .find(|&class| !vm.is_library_class(class))
        .map_or(Ref::NULL, |class| vm.loader_object(vm[class].loader))
}

/// The nanoseconds since a given second, or -1 if that is too far away.
fn nano_time_adjustment(vm: &mut Vm, epoch_second: i64) -> i64 {
    let now = os(vm).now();
    let seconds = now.seconds.saturating_sub(epoch_second);
    if seconds.unsigned_abs() >= 1 << 32 { -1 } else { seconds * 1_000_000_000 + i64::from(now.nanos) }
}

fn runtime_arguments(vm: &mut Vm) -> Ref {
    let mut arguments = vm.extension::<Environment>().command.vm_arguments.clone();
    arguments.extend(crate::api::javac_arguments(vm));
    vm.new_string_array(arguments)
}
