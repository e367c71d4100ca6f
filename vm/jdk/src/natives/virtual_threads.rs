//! The natives of `VirtualThread`, and the watch over its carriers.
//!
//! A virtual thread keeps its carrier until it blocks, and the library makes one carrier for each processor. With one
//! processor, a thread that spins or is pinned would stop all the others. So would two that keep waking each other,
//! since a carrier serves its own queue first. But carriers are green threads, which the VM pre-empts, so more of them
//! cost next to nothing.
//!
//! The library's unblocker thread therefore keeps watch, and has the pool *compensate*, as that does for a carrier that
//! blocks in a read. If nothing has been mounted or unmounted between two looks, it does so for each carrier that is
//! held. If something has, it does so once, should a queue not have been served.
//!
//! Invariant: the watch sets no timer while all is quiet, so a deadlock is still noticed.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use siphon_core::{Cx, Natives, Ref, Result, ThreadId, Vm, arguments};

use crate::Environment;
use crate::environment::Resources;

/// The nanoseconds between two looks.
const PATIENCE: u64 = 25_000_000;

#[derive(Default)]
pub(crate) struct CarrierWatch {
    /// At the latest look.
    mount_changes: Cell<u64>,
    /// As an uptime. `None` if the next change of a mount is awaited.
    next_look: Cell<Option<u64>>,
    /// The pool's queues that had tasks, each by its index and with the number of its first task.
    heads: RefCell<Vec<(usize, i32)>>,
    compensations: RefCell<Vec<Compensation>>,
}

struct Compensation {
    cause: Cause,
    /// What the pool wants back at the end.
    receipt: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    /// A carrier, with the number of its mount.
    Held(ThreadId, u64),
    NeglectedQueue,
}

pub(super) fn register(natives: &mut Natives) {
    natives.add_continuations();
    natives.class("jdk/internal/vm/ContinuationSupport").native("isSupported0", |_: &mut Vm| true);
    natives
        .class("java/lang/VirtualThread")
        .nothing(&["registerNatives"])
        // These are for JVM TI and the flight recorder.
        .nothing(&["notifyJvmtiStart", "notifyJvmtiEnd", "notifyJvmtiMount", "notifyJvmtiUnmount"])
        .nothing(&["notifyJvmtiDisableSuspend", "postPinnedEvent"])
        .task("takeVirtualThreadListToUnblock", take_threads_to_unblock);
}

async fn take_threads_to_unblock(mut cx: Cx) -> Ref {
    loop {
        if is_look_due(&cx) {
            // If there is no memory for another carrier, the virtual threads make do with those that they have.
            let _ = look_at_carriers(&mut cx).await;
        }
        if let Some(first) = cx.scheduler_mut().take_threads_to_unblock().to_option() {
            return first;
        }
        if !is_look_due(&cx) {
            let next_look = resources(&cx).carrier_watch.next_look.get();
            let timeout = next_look.map(|time| time.saturating_sub(cx.uptime()));
            cx.scheduler_mut().await_virtual_threads(timeout);
            cx.await_turn().await;
        }
    }
}

fn resources(vm: &Vm) -> &Rc<Resources> {
    &vm.extension::<Environment>().resources
}

fn is_look_due(vm: &Vm) -> bool {
    let watch = &resources(vm).carrier_watch;
    match watch.next_look.get() {
        Some(time) => time <= vm.uptime(),
        None => watch.mount_changes.get() != vm.scheduler().mount_changes(),
    }
}

async fn look_at_carriers(cx: &mut Cx) -> Result<()> {
    let changes = cx.scheduler().mount_changes();
    let is_stalled = resources(cx).carrier_watch.mount_changes.replace(changes) == changes;
    resources(cx).carrier_watch.next_look.set((!is_stalled).then(|| cx.uptime() + PATIENCE));

    let is_neglecting = !is_stalled && has_neglected_queue(cx);
    for receipt in end_compensations(cx, is_neglecting) {
        let pool = pool(cx);
        cx.call_virtual("endCompensatedBlock", "(J)V", arguments![pool, receipt]).await?;
    }
    let mut causes = if is_stalled { held_carriers(cx) } else { Vec::new() };
    causes.extend(is_neglecting.then_some(Cause::NeglectedQueue));
    if causes.is_empty() || has_chosen_parallelism(cx).await? {
        return Ok(());
    }
    for cause in causes {
        let pool = pool(cx);
        let receipt = cx.call_virtual("beginCompensatedBlock", "()J", arguments![pool]).await?.bits();
        resources(cx).carrier_watch.compensations.borrow_mut().push(Compensation { cause, receipt });
    }
    Ok(())
}

/// The `ForkJoinPool` of the carriers.
fn pool(vm: &mut Vm) -> Ref {
    let class = vm.library_class("java/lang/VirtualThread");
    vm.get_static(class, "DEFAULT_SCHEDULER")
}

/// Whether some queue has had the same first task since the latest look.
fn has_neglected_queue(vm: &mut Vm) -> bool {
    let pool = pool(vm);
    let head = |(index, queue): (usize, Ref)| {
        let first: i32 = vm.get(queue.to_option()?, "base");
        (first != vm.get::<i32>(queue, "top")).then_some((index, first))
    };
    let queues: Vec<Ref> = vm.elements(vm.get(pool, "queues"));
    let heads = &resources(vm).carrier_watch.heads;
    let earlier = heads.replace(queues.into_iter().enumerate().filter_map(head).collect());
    heads.borrow().iter().any(|head| earlier.contains(head))
}

/// Those of the library's carriers that have a virtual thread, and have not been compensated for.
fn held_carriers(vm: &Vm) -> Vec<Cause> {
    let is_librarys = |&(thread, _): &(ThreadId, u64)| {
        vm[vm.class_of(vm.scheduler().thread_object(thread))].name == "jdk/internal/misc/CarrierThread"
    };
    let compensations = resources(vm).carrier_watch.compensations.borrow();
    let held =
        vm.scheduler().busy_carriers().filter(is_librarys).map(|(thread, mount)| Cause::Held(thread, mount));
    held.filter(|&cause| compensations.iter().all(|compensation| compensation.cause != cause)).collect()
}

/// Forgets the compensations whose cause is gone, and gives their receipts.
fn end_compensations(vm: &Vm, is_neglecting: bool) -> Vec<i64> {
    let scheduler = vm.scheduler();
    let is_over = |compensation: &mut Compensation| match compensation.cause {
        Cause::Held(carrier, mount) => {
            !scheduler.is_alive(carrier) || scheduler.mount_number(carrier) != Some(mount)
        }
        Cause::NeglectedQueue => !is_neglecting,
    };
    let mut compensations = resources(vm).carrier_watch.compensations.borrow_mut();
    compensations.extract_if(.., is_over).map(|compensation| compensation.receipt).collect()
}

/// A user who asks for so many carriers gets no more, as on HotSpot.
async fn has_chosen_parallelism(cx: &mut Cx) -> Result<bool> {
    let name = cx.new_string("jdk.virtualThreadScheduler.parallelism");
    let descriptor = "(Ljava/lang/String;)Ljava/lang/String;";
    let value = cx.call_static("java/lang/System", "getProperty", descriptor, arguments![name]).await?;
    Ok(!value.reference().is_null())
}
