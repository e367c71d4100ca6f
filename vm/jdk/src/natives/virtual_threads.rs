//! The natives of `VirtualThread`, and the watch over its carriers.
//!
//! A virtual thread keeps its carrier until it blocks, and the library makes one carrier for each processor. With one
//! processor, a thread that spins or is pinned would stop all the others. But carriers are green threads, which the VM
//! pre-empts, so more of them cost next to nothing. The library's unblocker thread therefore keeps watch. When no
//! virtual thread has been mounted for a while, it has the pool *compensate* for each carrier that is held, as the pool
//! does for one that blocks in a read.
//!
//! Invariant: the watch sets no timer while all is quiet, so a deadlock is still noticed.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use siphon_core::{Cx, Handle, Natives, Ref, Result, ThreadId, Vm, arguments};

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
    compensations: RefCell<Vec<Compensation>>,
}

struct Compensation {
    carrier: ThreadId,
    mount_number: u64,
    pool: Handle,
    /// What the pool wants back at the end.
    receipt: i64,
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

    let held = if is_stalled { held_carriers(cx) } else { Vec::new() };
    for Compensation { pool, receipt, .. } in take_needless_compensations(cx) {
        cx.call_virtual("endCompensatedBlock", "(J)V", arguments![&pool, receipt]).await?;
    }
    if held.is_empty() || has_chosen_parallelism(cx).await? {
        return Ok(());
    }
    for (carrier, mount_number, pool) in held {
        let receipt = cx.call_virtual("beginCompensatedBlock", "()J", arguments![&pool]).await?.bits();
        let compensation = Compensation { carrier, mount_number, pool, receipt };
        resources(cx).carrier_watch.compensations.borrow_mut().push(compensation);
    }
    Ok(())
}

/// Those of the library's carriers that have a virtual thread, and have not been compensated for. Each comes with the
/// number of its mount, and its pool.
fn held_carriers(vm: &mut Vm) -> Vec<(ThreadId, u64, Handle)> {
    let resources = resources(vm).clone();
    let compensations = resources.carrier_watch.compensations.borrow();
    let mut held = Vec::new();
    for (thread, number) in Vec::from_iter(vm.scheduler().busy_carriers()) {
        let object = vm.scheduler().thread_object(thread);
        let is_librarys = vm[vm.class_of(object)].name == "jdk/internal/misc/CarrierThread";
        if is_librarys && compensations.iter().all(|compensation| compensation.mount_number != number) {
            held.push((thread, number, vm.handle(vm.get(object, "pool"))));
        }
    }
    held
}

fn take_needless_compensations(vm: &Vm) -> Vec<Compensation> {
    let scheduler = vm.scheduler();
    let has_let_go = |&mut Compensation { carrier, mount_number, .. }: &mut Compensation| {
        !scheduler.is_alive(carrier) || scheduler.mount_number(carrier) != Some(mount_number)
    };
    resources(vm).carrier_watch.compensations.borrow_mut().extract_if(.., has_let_go).collect()
}

/// A user who asks for so many carriers gets no more, as on HotSpot.
async fn has_chosen_parallelism(cx: &mut Cx) -> Result<bool> {
    let name = cx.new_string("jdk.virtualThreadScheduler.parallelism");
    let descriptor = "(Ljava/lang/String;)Ljava/lang/String;";
    let value = cx.call_static("java/lang/System", "getProperty", descriptor, arguments![name]).await?;
    Ok(!value.reference().is_null())
}
