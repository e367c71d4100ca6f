//! The natives of `Thread`, and all others that block or wake one.

use siphon_core::{Natives, Ref, Result, Vm};

use crate::environment::os;
use crate::raw;

const NANOS_PER_MILLI: u64 = 1_000_000;
/// The main thread's `threadId` is 3.
const SECOND_THREAD_ID: i64 = 4;

pub(crate) fn register(natives: &mut Natives) {
    natives
        .class("java/lang/Thread")
        .nothing(&["registerNatives", "ensureMaterializedForStackWalk", "clearInterruptEvent"])
        // The scheduler has no priorities, and the system sees only one thread.
        .nothing(&["setPriority0", "setNativeName"])
        .native("start0", Vm::start_thread)
        .native("yield0", |vm: &mut Vm| vm.scheduler_mut().yield_thread())
        .native("sleepNanos0", |vm: &mut Vm, nanos: i64| vm.scheduler_mut().sleep(nanos.max(0) as u64))
        .native("interrupt0", |vm: &mut Vm, thread: Ref| {
            if let Some(thread) = vm.scheduler().thread_of(thread) {
                vm.scheduler_mut().interrupt(thread);
            }
        })
        .native("holdsLock", |vm: &mut Vm, object: Ref| {
            object.non_null().map(|object| vm.scheduler().holds_lock(object))
        })
        .native("getThreads", all_threads)
        .native("getNextThreadIdOffset", new_thread_id_counter);
    natives
        .class("java/lang/Object")
        .native("notify", |vm: &mut Vm, object: Ref| vm.notify(object, false))
        .native("notifyAll", |vm: &mut Vm, object: Ref| vm.notify(object, true));
    natives.class("jdk/internal/misc/Unsafe").native("park", park).native("unpark", unpark);
}

/// The platform threads.
fn all_threads(vm: &mut Vm) -> Ref {
    let class = vm.library_class("java/lang/Thread");
    let objects =
        vm.scheduler().threads().filter_map(|thread| vm.scheduler().thread_object(thread).to_option());
    let objects: Vec<Ref> = objects.collect();
    vm.new_array_of(class, &objects)
}

/// The library asks once, and counts there with `Unsafe`.
fn new_thread_id_counter(vm: &mut Vm) -> Result<i64> {
    let counter =
        raw::native_area(vm).allocate(8).ok_or_else(|| vm.out_of_memory("no room for the thread counter"))?;
    raw::memory(vm).write(counter, SECOND_THREAD_ID);
    Ok(counter.into())
}

/// An absolute time is in milliseconds since the epoch. A relative one is in nanoseconds, and zero means for ever.
fn park(vm: &mut Vm, _unsafe: Ref, is_absolute: bool, time: i64) {
    let timeout = match (is_absolute, time) {
        (true, _) => {
            Some((time.saturating_sub(os(vm).now().millis()).max(0) as u64).saturating_mul(NANOS_PER_MILLI))
        }
        (false, 0) => None,
        (false, _) => Some(time.max(0) as u64),
    };
    vm.scheduler_mut().park(timeout);
}

fn unpark(vm: &mut Vm, _unsafe: Ref, thread: Ref) {
    if let Some(thread) = thread.to_option().and_then(|thread| vm.scheduler().thread_of(thread)) {
        vm.scheduler_mut().unpark(thread);
    }
}
