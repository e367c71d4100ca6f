//! `sun.management.VMManagementImpl`, which holds the counts behind most beans.

use siphon_core::{Natives, Ref, Vm};

use crate::Environment;
use crate::environment::{os, resources};

const VM_MANAGEMENT: &str = "sun/management/VMManagementImpl";

pub(super) fn register(natives: &mut Natives) {
    natives
        .class(VM_MANAGEMENT)
        .native("getVersion0", |vm: &mut Vm| vm.new_string("4.0"))
        .native("initOptionalSupportFields", declare_support)
        .native("isThreadContentionMonitoringEnabled", |_: &mut Vm, _: Ref| false)
        .native("isThreadAllocatedMemoryEnabled", |_: &mut Vm, _: Ref| false)
        .native("getTotalClassCount", |vm: &mut Vm, _: Ref| vm.loaded_class_count() as i64)
        // Classes are never unloaded.
        .native("getUnloadedClassCount", |_: &mut Vm, _: Ref| 0i64)
        .native("getVerboseClass", |vm: &mut Vm, _: Ref| resources(vm).statistics.verbose_class.get())
        .native("getVerboseGC", |vm: &mut Vm, _: Ref| resources(vm).statistics.verbose_gc.get())
        .native("getProcessId", |vm: &mut Vm, _: Ref| os(vm).facts().process_id as i32)
        .native("getVmArguments0", vm_arguments)
        .native("getStartupTime", |vm: &mut Vm, _: Ref| vm.extension::<Environment>().started.millis())
        .native("getUptime0", |vm: &mut Vm, _: Ref| (vm.uptime() / 1_000_000) as i64)
        .native("getAvailableProcessors", |vm: &mut Vm, _: Ref| {
            vm.extension::<Environment>().processors() as i32
        });
    natives
        .class("sun/management/ClassLoadingImpl")
        .native("setVerboseClass", |vm: &mut Vm, on: bool| resources(vm).statistics.verbose_class.set(on));
}

fn declare_support(vm: &mut Vm) {
    let class = vm.library_class(VM_MANAGEMENT);
    vm.set_static(class, "objectMonitorUsageSupport", true);
    vm.set_static(class, "synchronizerUsageSupport", true);
    for support in ["currentThreadCpuTimeSupport", "otherThreadCpuTimeSupport"] {
        vm.set_static(class, support, os(vm).processor_time().is_some());
    }
}

fn vm_arguments(vm: &mut Vm, _this: Ref) -> Ref {
    let arguments = vm.extension::<Environment>().command.vm_arguments.clone();
    vm.new_string_array(arguments)
}
