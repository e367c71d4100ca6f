//! What each thread has used: processor time, and memory for objects.
//!
//! Both are always measured. While a measurement is switched off, the library itself answers -1.

use siphon_core::{Natives, Ref, ThreadId, Vm};

use super::threads::{THREAD_BEAN, find_threads};
use crate::environment::os;

type Meter = fn(&mut Vm, ThreadId) -> Option<u64>;

const METERS: [(&str, Meter); 3] = [
    ("TotalCpuTime", |vm, thread| Some(vm.scheduler_mut().processor_time(thread)?.total)),
    ("UserCpuTime", |vm, thread| {
        vm.scheduler_mut().processor_time(thread).map(|time| time.total - time.system)
    }),
    ("AllocatedMemory", |vm, thread| Some(vm.account(thread).allocated_bytes)),
];

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("sun/management/VMManagementImpl")
        .native("isThreadCpuTimeEnabled", |vm: &mut Vm, _: Ref| os(vm).processor_time().is_some())
        .native("isThreadAllocatedMemoryEnabled", |_: &mut Vm, _: Ref| true)
        .native("isThreadContentionMonitoringEnabled", |vm: &mut Vm, _: Ref| vm.scheduler().times_delays());
    let class = natives
        .class(THREAD_BEAN)
        .nothing(&["setThreadCpuTimeEnabled0", "setThreadAllocatedMemoryEnabled0"])
        .native("getTotalThreadAllocatedMemory", |vm: &mut Vm| vm.heap().allocated_bytes() as i64)
        // Switching it on resets the times.
        .nothing(&["resetContentionTimes0"])
        .native("setThreadContentionMonitoringEnabled0", |vm: &mut Vm, is_on: bool| {
            vm.scheduler_mut().time_delays(is_on)
        });
    for (name, meter) in METERS {
        class.native(&format!("getThread{name}0"), move |vm: &mut Vm, number: i64| {
            read(vm, &[number], meter)[0]
        });
        class.native(&format!("getThread{name}1"), move |vm: &mut Vm, numbers: Ref, results: Ref| {
            for (index, reading) in (0..).zip(read(vm, &vm.elements(numbers), meter)) {
                vm.set_element(results, index, reading);
            }
        });
    }
}

/// The reading of a thread that is not alive is -1.
fn read(vm: &mut Vm, numbers: &[i64], meter: Meter) -> Vec<i64> {
    let threads = find_threads(vm, numbers);
    threads.into_iter().map(|thread| thread.and_then(|it| meter(vm, it)).map_or(-1, |it| it as i64)).collect()
}
