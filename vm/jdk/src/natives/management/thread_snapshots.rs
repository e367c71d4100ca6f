//! `jdk.internal.vm.ThreadSnapshot`, from which the library writes the files of `dumpThreads`.

use siphon_core::{
    Cx, Handle, HeldLock, Hindrance, Locked, Natives, Ref, Result, StackFrame, StackOf, Vm, arguments,
};

use super::threads::is_a;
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

const TERMINATED: i32 = 0x2;
/// A `threadStatus` for each `Thread.State`, by its ordinal.
const STATUSES: [i32; 6] = [0, 0x5, 0x401, 0x91, 0xa1, TERMINATED];

pub(super) fn register(natives: &mut Natives) {
    natives.class(SNAPSHOT).task("create", create);
}

/// Null for a thread that is not alive.
async fn create(mut cx: Cx, object: Handle) -> Result<Ref> {
    let class = cx.library_class(LOCK);
    cx.initialize(class).await?;
    let is_virtual = is_a(&cx, object.get(), "java/lang/VirtualThread");
    let status = match is_virtual {
        true => virtual_status(&mut cx, &object).await?,
        false => cx.get(cx.get(object.get(), "holder"), "threadStatus"),
    };
    let whose = match cx.stack_of(object.get()) {
        Some(whose) => whose,
        // It has yet to get a carrier, and has no frames.
        None if is_virtual && status != TERMINATED => cx.frozen_stack_of(object.get()),
        None => return Ok(Ref::NULL),
    };
    let snapshot = new_snapshot(&mut cx, object.get(), whose, status);
    let snapshot = cx.handle(snapshot);
    // This decides how each element is printed.
    let descriptor = "([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;";
    let trace: Ref = cx.get(snapshot.get(), "stackTrace");
    cx.call_static("java/lang/StackTraceElement", "of", descriptor, arguments![trace]).await?;
    Ok(snapshot.get())
}

/// Only the library knows the state of a virtual thread.
async fn virtual_status(cx: &mut Cx, thread: &Handle) -> Result<i32> {
    let state = cx.call_virtual("threadState", "()Ljava/lang/Thread$State;", arguments![thread]).await?;
    Ok(STATUSES[cx.get::<i32>(state.reference(), "ordinal") as usize])
}

fn new_snapshot(vm: &mut Vm, object: Ref, whose: StackOf, status: i32) -> Ref {
    let class = vm.library_class(SNAPSHOT);
    let snapshot = vm.new_instance(class);
    vm.set(snapshot, "name", vm.get::<Ref>(object, "name"));
    vm.set(snapshot, "threadStatus", status);
    if let StackOf::Thread(carrier) = whose {
        vm.set(snapshot, "carrierThread", vm.scheduler().thread_object(carrier));
    }

    let (blocker, kind) = match vm.hindrance(whose) {
        Some(Hindrance::Entry(monitor) | Hindrance::Reentry(monitor)) => (monitor, WAITING_TO_LOCK),
        Some(Hindrance::Notification(monitor)) => (monitor, WAITING_ON),
        _ => (vm.get(object, "parkBlocker"), PARK_BLOCKER),
    };
    vm.set(snapshot, "blockerObject", blocker);
    vm.set(snapshot, "blockerTypeOrdinal", kind);

    // The lock of a hidden frame goes to its caller.
    let mut frames: Vec<StackFrame> = Vec::new();
    let mut shown_depths = Vec::new();
    for frame in vm.frames(whose) {
        shown_depths.push(frames.len() as i32);
        frames.extend(Some(frame).filter(|frame| !vm.is_hidden_method(frame.method)));
    }
    let trace = new_elements(vm, &frames);
    vm.set(snapshot, "stackTrace", trace);

    // As on HotSpot, an unmounted thread lists even the monitor that it waits on.
    let awaited = vm.awaited_monitor(whose).filter(|_| !matches!(whose, StackOf::Continuation(_)));
    let awaited = awaited.map(Locked::Object);
    let held = vm.held_locks(whose).into_iter().filter(|held| Some(held.object) != awaited);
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
