//! The thread bean's lists and counts, and how a thread is found by its `threadId`. The bean leaves out virtual threads.

use rustc_hash::FxHashMap;
use siphon_core::{Natives, Ref, ThreadId, Vm};

use super::waiting::deadlocks;
use crate::environment::resources;

pub(super) const THREAD_BEAN: &str = "sun/management/ThreadImpl";

pub(super) fn register(natives: &mut Natives) {
    natives
        .class(THREAD_BEAN)
        .native("getThreads", |vm: &mut Vm| new_thread_array(vm, &platform_threads(vm)))
        .native("resetPeakThreadCount0", |vm: &mut Vm| vm.scheduler_mut().reset_peak_thread_count())
        .native("findMonitorDeadlockedThreads0", |vm: &mut Vm| deadlocked(vm, false))
        .native("findDeadlockedThreads0", |vm: &mut Vm| deadlocked(vm, true));
    natives
        .class("sun/management/VMManagementImpl")
        .native("getTotalThreadCount", |vm: &mut Vm, _: Ref| vm.scheduler().thread_counts().started as i64)
        .native("getPeakThreadCount", |vm: &mut Vm, _: Ref| vm.scheduler().thread_counts().peak as i32)
        .native("getLiveThreadCount", |vm: &mut Vm, _: Ref| platform_threads(vm).len() as i32)
        .native("getDaemonThreadCount", daemon_count);
}

/// The oldest first.
pub(super) fn platform_threads(vm: &Vm) -> Vec<ThreadId> {
    let mut threads: Vec<ThreadId> =
        vm.scheduler().threads().filter(|&thread| is_shown(vm, thread)).collect();
    threads.sort_by_cached_key(|&thread| number(vm, thread));
    threads
}

/// One whose `Thread` is still being made has no holder.
fn is_shown(vm: &Vm, thread: ThreadId) -> bool {
    let object = vm.scheduler().thread_object(thread);
    !object.is_null() && !holder(vm, thread).is_null()
}

pub(super) fn is_a(vm: &Vm, object: Ref, name: &str) -> bool {
    vm.superclasses(vm.class_of(object)).any(|class| vm[class].name == name)
}

/// What has a platform thread's status, priority and group.
pub(super) fn holder(vm: &Vm, thread: ThreadId) -> Ref {
    vm.get(vm.scheduler().thread_object(thread), "holder")
}

/// What `Thread.threadId` gives.
pub(super) fn number(vm: &Vm, thread: ThreadId) -> i64 {
    vm.get(vm.scheduler().thread_object(thread), "tid")
}

/// The threads by [`number`], as they were when one was last missed. Tools ask about each thread in turn.
pub(super) type Directory = FxHashMap<i64, ThreadId>;

/// `None` for each number that no living platform thread has. Zero means the current thread.
pub(super) fn find_threads(vm: &Vm, numbers: &[i64]) -> Vec<Option<ThreadId>> {
    let resources = resources(vm);
    let mut directory = resources.statistics.directory.borrow_mut();
    let find = |directory: &Directory, wanted: i64| match wanted {
        0 => Some(vm.current_thread()),
        _ => directory.get(&wanted).copied().filter(|&thread| {
            vm.scheduler().is_alive(thread) && is_shown(vm, thread) && number(vm, thread) == wanted
        }),
    };
    if numbers.iter().any(|&wanted| find(&directory, wanted).is_none()) {
        *directory = platform_threads(vm).into_iter().map(|thread| (number(vm, thread), thread)).collect();
    }
    numbers.iter().map(|&wanted| find(&directory, wanted)).collect()
}

fn daemon_count(vm: &mut Vm, _this: Ref) -> i32 {
    platform_threads(vm).into_iter().filter(|&thread| vm.get(holder(vm, thread), "daemon")).count() as i32
}

fn new_thread_array(vm: &mut Vm, threads: &[ThreadId]) -> Ref {
    let objects: Vec<Ref> = threads.iter().map(|&thread| vm.scheduler().thread_object(thread)).collect();
    let class = vm.library_class("java/lang/Thread");
    vm.new_array_of(class, &objects)
}

fn deadlocked(vm: &mut Vm, with_synchronizers: bool) -> Ref {
    let threads = deadlocks(vm, with_synchronizers).concat();
    new_thread_array(vm, &threads)
}
