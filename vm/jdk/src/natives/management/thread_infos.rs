//! `ThreadInfo`: a thread's state, stack, locks and delays.
//!
//! Invariant: all threads of one answer are seen at the same moment. So no constructor runs until all is gathered.

use rustc_hash::{FxHashMap, FxHashSet};
use siphon_core::{
    Account, Cx, Delays, Handle, Hindrance, Locked, Natives, Ref, Result, Rooted, StackOf, ThreadId, Throw,
    Value, Vm, arguments,
};

use super::millis;
use super::threads::{THREAD_BEAN, find_threads, holder, platform_threads};
use super::waiting::{Wait, Waits, owned_synchronizers};
use crate::natives::stack_traces::{ELEMENT, fill_trace};

const THREAD_INFO: &str = "java/lang/management/ThreadInfo";
const CONSTRUCTOR: &str = "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ\
                           [Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V";
/// The bit of a thread's state that `isInNative` tests.
const IN_NATIVE: i32 = 0x40_0000;
/// The status of a thread that waits indefinitely.
const CARRYING: i32 = 0x91;

pub(super) fn register(natives: &mut Natives) {
    natives.class(THREAD_BEAN).task("getThreadInfo1", fill_in_infos).task("dumpThreads0", dump);
}

/// How much to tell of a thread.
#[derive(Clone, Copy)]
struct Detail {
    depth: usize,
    monitors: bool,
    synchronizers: bool,
}

/// A negative depth is the whole stack.
async fn fill_in_infos(mut cx: Cx, numbers: Handle, depth: i32, infos: Handle) -> Result<()> {
    let detail = Detail { depth: depth as usize, monitors: false, synchronizers: false };
    let threads = find_threads(&cx, &cx.elements(numbers.get()));
    describe(&mut cx, threads, detail, &infos).await
}

/// Null for the numbers means all threads.
async fn dump(mut cx: Cx, numbers: Handle, monitors: bool, synchronizers: bool, depth: i32) -> Result<Ref> {
    let threads = match numbers.get().to_option().map(|numbers| cx.elements::<i64>(numbers)) {
        Some(numbers) if numbers.iter().any(|&number| number <= 0) => {
            return Err(Throw::illegal_argument("Invalid thread ID entry"));
        }
        Some(numbers) => find_threads(&cx, &numbers),
        None => platform_threads(&cx).into_iter().map(Some).collect(),
    };
    let infos = allocate_array_of(&mut cx, THREAD_INFO, threads.len())?;
    let infos = cx.handle(infos);
    describe(&mut cx, threads, Detail { depth: depth as usize, monitors, synchronizers }, &infos).await?;
    Ok(infos.get())
}

/// A thread that has ended keeps its null.
async fn describe(cx: &mut Cx, threads: Vec<Option<ThreadId>>, detail: Detail, infos: &Handle) -> Result<()> {
    let (indices, threads): (Vec<u32>, Vec<ThreadId>) =
        (0..).zip(threads).filter_map(|(index, thread)| Some((index, thread?))).unzip();
    for (index, arguments) in indices.into_iter().zip(gather(cx, &threads, detail)?) {
        let info = cx.construct(THREAD_INFO, CONSTRUCTOR, arguments.iter().map(Value::from)).await?;
        cx.set_element(infos.get(), index, info.get());
    }
    Ok(())
}

/// For each thread, the arguments of the constructor. May collect.
fn gather(vm: &mut Vm, threads: &[ThreadId], detail: Detail) -> Result<Vec<Vec<Rooted>>> {
    // These are found by address, so they come before anything that may collect.
    let mut waits = Waits::new(vm);
    let waits: Vec<Wait> = threads.iter().map(|&thread| waits.of(thread)).collect();
    let owned = if detail.synchronizers { owned_synchronizers(vm) } else { FxHashMap::default() };
    let mut gathered = Vec::new();
    for (&thread, wait) in threads.iter().zip(waits) {
        let synchronizers = owned.get(&vm.scheduler().thread_object(thread)).into_iter().flatten();
        let synchronizers: Vec<Handle> = synchronizers.map(|&lock| vm.handle(lock)).collect();
        let state = state(vm, thread, wait).map(|value| vm.root(value));
        gathered.push((thread, state, synchronizers));
    }
    let complete = |(thread, state, synchronizers): (ThreadId, [Rooted; 8], Vec<Handle>)| {
        let [trace, monitors, depths] = stack(vm, thread, detail)?;
        let synchronizers = vm.new_array_from(&synchronizers.iter().map(Handle::get).collect::<Vec<_>>());
        let rest = [trace, monitors, depths, synchronizers].map(|array| vm.root(array.into()));
        Ok(state.into_iter().chain(rest).collect())
    };
    gathered.into_iter().map(complete).collect()
}

/// As on HotSpot, a carrier is said to wait for its virtual thread.
fn state(vm: &Vm, thread: ThreadId, Wait { mut lock, mut owner }: Wait) -> [Value; 8] {
    let mut status: i32 = vm.get(holder(vm, thread), "threadStatus");
    if let Some(carried) = vm.scheduler().carried_thread(thread) {
        status = CARRYING;
        lock = carried;
        owner = carried;
    } else if vm.hindrance(thread) == Some(Hindrance::Io) {
        status |= IN_NATIVE;
    }
    let time = |delays: Delays| if vm.scheduler().times_delays() { millis(delays.nanos) } else { -1 };
    let Account { blocked, waited, .. } = vm.account(thread);
    let object = vm.scheduler().thread_object(thread);
    arguments![
        object,
        status,
        lock,
        owner,
        blocked.count as i64,
        time(blocked),
        waited.count as i64,
        time(waited)
    ]
}

/// The stack trace, which has hidden frames as on HotSpot, and the monitors with their depths in it. May collect.
fn stack(vm: &mut Vm, thread: ThreadId, detail: Detail) -> Result<[Ref; 3]> {
    let frames: Vec<_> = vm.frames(StackOf::Carrier(thread)).take(detail.depth).collect();
    let trace = allocate_array_of(vm, ELEMENT, frames.len())?;
    fill_trace(vm, trace, &frames);

    let awaited = vm.awaited_monitor(StackOf::Carrier(thread));
    let mut monitors = Vec::new();
    let mut depths = Vec::new();
    let mut undated = FxHashSet::default();
    for held in if detail.monitors { vm.held_locks(StackOf::Carrier(thread)) } else { Vec::new() } {
        let is_in_trace = held.depth.is_some_and(|depth| depth < frames.len());
        let monitor = match held.object {
            Locked::Object(object) if awaited == Some(object) => continue,
            Locked::Object(object) if is_in_trace => object,
            // Of those below the part of the stack that was asked for, HotSpot lists the ones that are waited for.
            Locked::Object(object)
                if (held.depth.is_none() || vm.is_contended(object)) && undated.insert(object) =>
            {
                object
            }
            // The bean shows only a class and an identity hash, and nobody has seen the hash of such an object.
            Locked::Eliminated(class) if is_in_trace => match vm[class].component() {
                Some(_) => vm.new_array(class, 0),
                None => vm.new_instance(class),
            },
            _ => continue,
        };
        monitors.push(monitor);
        depths.push(held.depth.filter(|_| is_in_trace).map_or(-1, |depth| depth as i32));
    }
    Ok([trace, vm.new_array_from(&monitors), vm.new_array_from(&depths)])
}

/// An array of nulls. May collect.
fn allocate_array_of(vm: &mut Vm, component: &str, length: usize) -> Result<Ref> {
    let component = vm.library_class(component);
    let class = vm.array_class(component);
    vm.allocate_array(class, length as i32)
}
