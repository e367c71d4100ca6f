//! `jdk.internal.vm.ThreadSnapshot`, from which the library writes the files of `dumpThreads`.

use siphon_core::{Cx, Handle, HeldLock, Hindrance, Locked, Natives, Ref, Result, StackFrame, ThreadId, Vm};

use super::threads::holder;
use super::waiting::park_blocker;
use crate::natives::stack_traces::new_elements;

const SNAPSHOT: &str = "jdk/internal/vm/ThreadSnapshot";
const LOCK: &str = "jdk/internal/vm/ThreadSnapshot$ThreadLock";

// The ordinals of `OwnedLockType`.
const LOCKED: i32 = 0;
const ELIMINATED: i32 = 1;

// Those of `BlockerLockType`.
const PARK_BLOCKER: i32 = 0;
const WAITING_TO_LOCK: i32 = 1;
const WAITING_ON: i32 = 2;

pub(super) fn register(natives: &mut Natives) {
    natives.class(SNAPSHOT).task("create", create);
}

/// Null for a thread that is not alive.
async fn create(mut cx: Cx, object: Handle) -> Result<Ref> {
    let class = cx.library_class(LOCK);
    cx.initialize(class).await?;
    let thread = cx.scheduler().thread_of(object.get());
    Ok(thread.map_or(Ref::NULL, |thread| new_snapshot(&mut cx, thread)))
}

fn new_snapshot(vm: &mut Vm, thread: ThreadId) -> Ref {
    let class = vm.library_class(SNAPSHOT);
    let snapshot = vm.new_instance(class);
    vm.set(snapshot, "name", vm.get::<Ref>(vm.scheduler().thread_object(thread), "name"));
    vm.set(snapshot, "threadStatus", vm.get::<i32>(holder(vm, thread), "threadStatus"));

    let (blocker, kind) = match vm.hindrance(thread) {
        Some(Hindrance::Entry(monitor) | Hindrance::Reentry(monitor)) => (monitor, WAITING_TO_LOCK),
        Some(Hindrance::Notification(monitor)) => (monitor, WAITING_ON),
        _ => (park_blocker(vm, thread), PARK_BLOCKER),
    };
    vm.set(snapshot, "blockerObject", blocker);
    vm.set(snapshot, "blockerTypeOrdinal", kind);

    // The lock of a hidden frame goes to its caller.
    let mut frames: Vec<StackFrame> = Vec::new();
    let mut shown_depths = Vec::new();
    for frame in vm.frames(thread) {
        shown_depths.push(frames.len() as i32);
        frames.extend(Some(frame).filter(|frame| !vm.is_hidden_method(frame.method)));
    }
    let trace = new_elements(vm, &frames);
    vm.set(snapshot, "stackTrace", trace);

    let awaited = vm.scheduler().awaited_monitor(thread).map(Locked::Object);
    let held = vm.held_locks(thread).into_iter().filter(|held| Some(held.object) != awaited);
    let class = vm.library_class(LOCK);
    let new_lock = |HeldLock { depth, object }| {
        let (kind, object) = match object {
            Locked::Object(object) => (LOCKED, object),
            Locked::Eliminated(class) => (ELIMINATED, vm.mirror(class)),
        };
        let depth = depth.map_or(-1, |depth| shown_depths[depth]);
        vm.new_record(class, &[depth.into(), kind.into(), object.into(), Ref::NULL.into()])
    };
    let locks: Vec<Ref> = held.map(new_lock).collect();
    let locks = vm.new_array_of(class, &locks);
    vm.set(snapshot, "locks", locks);
    snapshot
}
