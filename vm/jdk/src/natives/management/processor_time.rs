//! Each thread's processor time. Java threads take turns on one host thread, so its time is shared out at every
//! switch. That costs a system call, and so begins only when a program asks for the thread bean.

use rustc_hash::FxHashMap;
use siphon_core::{Natives, Ref, ThreadId, Vm};

use super::threads::{number, platform_threads};
use crate::environment::{os, resources};

pub(super) struct ProcessorTimes {
    /// By `Thread.threadId`.
    spent: FxHashMap<i64, u64>,
    running: i64,
    since: u64,
}

impl ProcessorTimes {
    pub fn switch_to(&mut self, vm: &Vm, thread: ThreadId) {
        let now = os(vm).processor_nanos().unwrap_or(self.since);
        *self.spent.entry(self.running).or_default() += now - self.since;
        (self.running, self.since) = (number(vm, thread), now);
    }
}

pub(super) fn register(natives: &mut Natives) {
    natives.class("sun/management/VMManagementImpl").native("isThreadCpuTimeEnabled", start);
    // Time in the kernel is not told apart.
    natives
        .class("sun/management/ThreadImpl")
        .nothing(&["setThreadCpuTimeEnabled0"])
        .native("getThreadTotalCpuTime0", time)
        .native("getThreadUserCpuTime0", time)
        .native("getThreadTotalCpuTime1", times)
        .native("getThreadUserCpuTime1", times);
}

fn start(vm: &mut Vm, _this: Ref) -> bool {
    let Some(since) = os(vm).processor_nanos() else { return false };
    let times =
        ProcessorTimes { spent: FxHashMap::default(), running: number(vm, vm.current_thread()), since };
    resources(vm).statistics.processor_times.borrow_mut().get_or_insert(times);
    true
}

/// Zero means the current thread. The time of one that is not alive is -1.
fn time(vm: &mut Vm, thread: i64) -> i64 {
    let thread = if thread == 0 { number(vm, vm.current_thread()) } else { thread };
    let is_alive = platform_threads(vm).into_iter().any(|other| number(vm, other) == thread);
    let resources = resources(vm);
    let mut times = resources.statistics.processor_times.borrow_mut();
    times.as_mut().filter(|_| is_alive).map_or(-1, |times| {
        times.switch_to(vm, vm.current_thread());
        times.spent.get(&thread).copied().unwrap_or(0) as i64
    })
}

fn times(vm: &mut Vm, threads: Ref, results: Ref) {
    for (index, thread) in (0..).zip(vm.elements(threads)) {
        let time = time(vm, thread);
        vm.set_element(results, index, time);
    }
}
