//! `sun.management.ThreadImpl`: what each thread is doing, and who waits for whom.
//!
//! A thread waits either for a monitor, which the core knows of, or for a lock of `java.util.concurrent`, which
//! is its `parkBlocker` and names its owner in a field.

use siphon_core::{Cx, Handle, Natives, Ref, Result, ThreadId, Vm, arguments};

use crate::natives::stack_traces::new_stack_trace;

const THREAD_INFO: &str = "java/lang/management/ThreadInfo";
/// The bit of `Thread.holder.threadStatus` for `BLOCKED`.
const BLOCKED: i32 = 0x400;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("sun/management/ThreadImpl")
        .native("getThreads", |vm: &mut Vm| new_thread_array(vm, &platform_threads(vm)))
        .native("resetPeakThreadCount0", |vm: &mut Vm| vm.scheduler_mut().reset_peak_thread_count())
        .task("getThreadInfo1", fill_in_infos)
        .task("dumpThreads0", dump)
        .native("findMonitorDeadlockedThreads0", |vm: &mut Vm| deadlocked(vm, false))
        .native("findDeadlockedThreads0", |vm: &mut Vm| deadlocked(vm, true));
    natives
        .class("sun/management/VMManagementImpl")
        .native("getTotalThreadCount", |vm: &mut Vm, _: Ref| vm.scheduler().thread_counts().started as i64)
        .native("getPeakThreadCount", |vm: &mut Vm, _: Ref| vm.scheduler().thread_counts().peak as i32)
        .native("getLiveThreadCount", |vm: &mut Vm, _: Ref| platform_threads(vm).len() as i32)
        .native("getDaemonThreadCount", daemon_count);
}

/// The beans leave out virtual threads.
pub(super) fn platform_threads(vm: &Vm) -> Vec<ThreadId> {
    let is_shown = |object: Ref| !object.is_null() && !is_a(vm, object, "java/lang/BaseVirtualThread");
    vm.scheduler().threads().filter(|&thread| is_shown(vm.scheduler().thread_object(thread))).collect()
}

fn is_a(vm: &Vm, object: Ref, name: &str) -> bool {
    vm.superclasses(vm.class_of(object)).any(|class| vm[class].name == name)
}

fn holder(vm: &Vm, thread: ThreadId) -> Ref {
    vm.get(vm.scheduler().thread_object(thread), "holder")
}

fn daemon_count(vm: &mut Vm, _this: Ref) -> i32 {
    platform_threads(vm).into_iter().filter(|&thread| vm.get(holder(vm, thread), "daemon")).count() as i32
}

fn new_thread_array(vm: &mut Vm, threads: &[ThreadId]) -> Ref {
    let objects: Vec<Ref> = threads.iter().map(|&thread| vm.scheduler().thread_object(thread)).collect();
    let class = vm.library_class("java/lang/Thread");
    vm.new_array_of(class, &objects)
}

/// What a thread waits for, and the `Thread` that holds it. Either may be null.
struct Wait {
    lock: Ref,
    owner: Ref,
    is_monitor: bool,
}

impl Wait {
    fn of(vm: &Vm, thread: ThreadId) -> Wait {
        if let Some(lock) = vm.scheduler().awaited_monitor(thread) {
            let owner = vm
                .scheduler()
                .monitor_owner(lock)
                .map_or(Ref::NULL, |owner| vm.scheduler().thread_object(owner));
            return Wait { lock, owner, is_monitor: true };
        }
        let lock: Ref = vm.get(vm.scheduler().thread_object(thread), "parkBlocker");
        let has_owner =
            !lock.is_null() && is_a(vm, lock, "java/util/concurrent/locks/AbstractOwnableSynchronizer");
        let owner = if has_owner { vm.get(lock, "exclusiveOwnerThread") } else { Ref::NULL };
        Wait { lock, owner, is_monitor: false }
    }
}

/// The threads that are on a cycle of waiting, or null if there are none.
fn deadlocked(vm: &mut Vm, with_locks: bool) -> Ref {
    let threads = platform_threads(vm);
    let awaited_thread = |&thread: &ThreadId| {
        let wait = Wait::of(vm, thread);
        let is_blocked = vm.get::<i32>(holder(vm, thread), "threadStatus") & BLOCKED != 0;
        let counts = if wait.is_monitor { is_blocked } else { with_locks };
        threads.iter().position(|&owner| counts && vm.scheduler().thread_object(owner) == wait.owner)
    };
    let waits_for: Vec<Option<usize>> = threads.iter().map(awaited_thread).collect();
    let is_on_cycle = |start: usize| {
        std::iter::successors(waits_for[start], |&next| waits_for[next])
            .take(threads.len())
            .any(|next| next == start)
    };
    let stuck: Vec<ThreadId> =
        (0..threads.len()).filter(|&index| is_on_cycle(index)).map(|index| threads[index]).collect();
    if stuck.is_empty() { Ref::NULL } else { new_thread_array(vm, &stuck) }
}

/// How much to tell of a thread. A negative depth is the whole stack.
#[derive(Clone, Copy)]
struct Detail {
    depth: i32,
    monitors: bool,
    locks: bool,
}

async fn fill_in_infos(mut cx: Cx, numbers: Handle, depth: i32, infos: Handle) -> Result<()> {
    let numbers = cx.elements(numbers.get());
    describe_all(&mut cx, numbers, Detail { depth, monitors: false, locks: false }, &infos).await
}

/// Null for the numbers means all threads.
async fn dump(mut cx: Cx, numbers: Handle, monitors: bool, locks: bool, depth: i32) -> Result<Ref> {
    let numbers: Vec<i64> = match numbers.get().to_option() {
        Some(numbers) => cx.elements(numbers),
        None => platform_threads(&cx).into_iter().map(|thread| number(&cx, thread)).collect(),
    };
    let class = cx.library_class(THREAD_INFO);
    let infos = cx.new_array_of(class, &vec![Ref::NULL; numbers.len()]);
    let infos = cx.handle(infos);
    describe_all(&mut cx, numbers, Detail { depth, monitors, locks }, &infos).await?;
    Ok(infos.get())
}

/// What `Thread.threadId` gives, or 0 for a thread that has no `Thread` at the moment.
pub(super) fn number(vm: &Vm, thread: ThreadId) -> i64 {
    vm.scheduler().thread_object(thread).to_option().map_or(0, |object| vm.get(object, "tid"))
}

/// A thread that has ended keeps its null.
async fn describe_all(cx: &mut Cx, numbers: Vec<i64>, detail: Detail, infos: &Handle) -> Result<()> {
    const CONSTRUCTOR: &str = "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ\
                               [Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V";
    for (index, wanted) in (0..).zip(numbers) {
        let Some(thread) = platform_threads(cx).into_iter().find(|&thread| number(cx, thread) == wanted)
        else {
            continue;
        };
        let arguments = info_arguments(cx, thread, detail);
        let info = cx.construct(THREAD_INFO, CONSTRUCTOR, arguments).await?;
        cx.set_element(infos.get(), index, info.get());
    }
    Ok(())
}

fn info_arguments(vm: &mut Vm, thread: ThreadId, detail: Detail) -> [siphon_core::Value; 12] {
    // How often and how long a thread has waited, and which frame took a monitor, are not recorded.
    const UNKNOWN: i64 = -1;
    let object = vm.scheduler().thread_object(thread);
    let Wait { lock, owner, .. } = Wait::of(vm, thread);
    let status: i32 = vm.get(holder(vm, thread), "threadStatus");

    let trace = new_stack_trace(vm, thread);
    let mut frames: Vec<Ref> = vm.elements(trace);
    frames.truncate(usize::try_from(detail.depth).unwrap_or(usize::MAX));
    let frame_class = vm.library_class("java/lang/StackTraceElement");
    let frames = vm.new_array_of(frame_class, &frames);

    let monitors = if detail.monitors { vm.locked_objects(thread) } else { Vec::new() };
    let depths = vm.new_array_from(&vec![UNKNOWN as i32; monitors.len()]);
    let monitors = vm.new_array_from(&monitors);

    // Only a lock that some thread waits for can be found without searching the heap.
    let mut locks = Vec::new();
    for wait in platform_threads(vm).into_iter().filter(|_| detail.locks).map(|other| Wait::of(vm, other)) {
        if !wait.is_monitor && wait.owner == object && !locks.contains(&wait.lock) {
            locks.push(wait.lock);
        }
    }
    let locks = vm.new_array_from(&locks);
    arguments![
        object, status, lock, owner, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, frames, monitors, depths, locks
    ]
}
