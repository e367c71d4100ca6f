//! The operating system's bean, on a machine of which nothing is known. A host that knows more replaces these natives.

use siphon_core::{Natives, Ref, Vm};

use crate::Environment;

/// The bean's word for "this platform cannot tell".
const UNKNOWN: i8 = -1;

pub(super) fn register(natives: &mut Natives) {
    let bean = natives.class("com/sun/management/internal/OperatingSystemImpl").nothing(&["initialize0"]);
    for name in [
        "getCommittedVirtualMemorySize0",
        "getFreeMemorySize0",
        "getFreeSwapSpaceSize0",
        "getMaxFileDescriptorCount0",
        "getOpenFileDescriptorCount0",
        "getProcessCpuTime0",
        "getTotalMemorySize0",
        "getTotalSwapSpaceSize0",
    ] {
        bean.native(name, |_: &mut Vm, _: Ref| i64::from(UNKNOWN));
    }
    for name in ["getProcessCpuLoad0", "getCpuLoad0"] {
        bean.native(name, |_: &mut Vm, _: Ref| f64::from(UNKNOWN));
    }
    natives
        .class("jdk/internal/misc/Unsafe")
        .native("getLoadAverage0", |_: &mut Vm, _: Ref, _: Ref, _: i32| i32::from(UNKNOWN));
    // The library then looks for the files that describe a container.
    natives.class("jdk/internal/platform/CgroupMetrics").native("isUseContainerSupport", |vm: &mut Vm| {
        vm.extension::<Environment>().command.flags.use_container_support
    });
}
