//! `sun.management.VMManagementImpl`, which holds the counts behind most beans.

use siphon_core::{Natives, Ref, Vm};

use super::millis;
use crate::Environment;
use crate::environment::{os, resources};

const VM_MANAGEMENT: &str = "sun/management/VMManagementImpl";

pub(super) fn register(natives: &mut Natives) {
    natives
        .class(VM_MANAGEMENT)
        .native("getVersion0", |vm: &mut Vm| vm.new_string("4.0"))
        .native("initOptionalSupportFields", declare_support)
        .native("getTotalClassCount", |vm: &mut Vm, _: Ref| vm.loaded_class_count() as i64)
        .native("getUnloadedClassCount", |vm: &mut Vm, _: Ref| vm.unloaded_class_count() as i64)
        .native("getVerboseClass", |vm: &mut Vm, _: Ref| resources(vm).statistics.verbose_class.get())
        .native("getVerboseGC", |vm: &mut Vm, _: Ref| resources(vm).statistics.verbose_gc.get())
        .native("getTotalCompileTime", |vm: &mut Vm, _: Ref| millis(vm.compile_time()))
        .native("getProcessId", |vm: &mut Vm, _: Ref| os(vm).facts().process_id as i32)
        .native("getVmArguments0", vm_arguments)
        .native("getStartupTime", |vm: &mut Vm, _: Ref| vm.extension::<Environment>().started.millis())
        .native("getUptime0", |vm: &mut Vm, _: Ref| millis(vm.uptime()))
        .native("getAvailableProcessors", |vm: &mut Vm, _: Ref| {
            vm.extension::<Environment>().processors() as i32
        });
    natives
        .class("sun/management/ClassLoadingImpl")
        .native("setVerboseClass", |vm: &mut Vm, on: bool| resources(vm).statistics.verbose_class.set(on));
}

fn declare_support(vm: &mut Vm) {
    let class = vm.library_class(VM_MANAGEMENT);
    for support in [
        "compTimeMonitoringSupport",
        "gcNotificationSupport",
        "objectMonitorUsageSupport",
        "remoteDiagnosticCommandsSupport",
        "synchronizerUsageSupport",
        "threadAllocatedMemorySupport",
        "threadContentionMonitoringSupport",
    ] {
        vm.set_static(class, support, true);
    }
    for support in ["currentThreadCpuTimeSupport", "otherThreadCpuTimeSupport"] {
        vm.set_static(class, support, os(vm).processor_time().is_some());
    }
}

fn vm_arguments(vm: &mut Vm, _this: Ref) -> Ref {
    let arguments = vm.extension::<Environment>().command.vm_arguments.clone();
    vm.new_string_array(arguments)
}
