//! The thread bean's processor times.

use siphon_core::{Natives, ProcessorTime, Ref, Vm};

use super::threads::{number, platform_threads};
use crate::environment::os;

type Part = fn(ProcessorTime) -> u64;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("sun/management/VMManagementImpl")
        .native("isThreadCpuTimeEnabled", |vm: &mut Vm, _: Ref| os(vm).processor_time().is_some());
    // The time is always measured. While that is switched off, the library itself answers -1.
    let class = natives.class("sun/management/ThreadImpl").nothing(&["setThreadCpuTimeEnabled0"]);
    let parts: [(_, Part); 2] = [("Total", |time| time.total), ("User", |time| time.total - time.system)];
    for (name, part) in parts {
        class.native(&format!("getThread{name}CpuTime0"), move |vm: &mut Vm, thread: i64| {
            time(vm, thread, part)
        });
        class.native(&format!("getThread{name}CpuTime1"), move |vm: &mut Vm, threads: Ref, results: Ref| {
            for (index, thread) in (0..).zip(vm.elements(threads)) {
                let time = time(vm, thread, part);
                vm.set_element(results, index, time);
            }
        });
    }
}

/// Zero means the current thread. The time of one that is not alive is -1.
fn time(vm: &mut Vm, wanted: i64, part: Part) -> i64 {
    let thread = match wanted {
        0 => Some(vm.current_thread()),
        _ => platform_threads(vm).into_iter().find(|&thread| number(vm, thread) == wanted),
    };
    thread.and_then(|thread| vm.scheduler_mut().processor_time(thread)).map_or(-1, |time| part(time) as i64)
}
