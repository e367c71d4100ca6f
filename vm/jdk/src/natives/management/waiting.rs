//! Who has which lock, and who waits for whom.
//!
//! A lock is either a monitor, which is on its owner's lock stack, or a *synchronizer* of `java.util.concurrent`. That
//! is a plain object, which names its owner in a field, and is the `parkBlocker` of those who wait for it.

use std::mem::replace;

use rustc_hash::FxHashMap;
use siphon_core::{Address, Hindrance, LoaderId, Ref, StackOf, ThreadId, Vm};

use super::threads::{is_a, platform_threads};
use crate::environment::resources;

const SYNCHRONIZER: &str = "java/util/concurrent/locks/AbstractOwnableSynchronizer";

/// What a thread waits for, and the `Thread` that has it. Either may be null.
#[derive(Clone, Copy)]
pub(super) struct Wait {
    pub lock: Ref,
    pub owner: Ref,
}

/// By the address of each monitor, the thread on whose lock stack it was last found. Tools ask about each thread in
/// turn, and must not cause a search each time. An entry is only a hint, so it may be stale.
pub(super) type OwnerHints = FxHashMap<Address, ThreadId>;

/// Answers for many threads, and searches the lock stacks at most once. It is good until the next collection.
pub(super) struct Waits<'a> {
    vm: &'a Vm,
    has_searched: bool,
    /// Virtual threads that are not mounted have to be found in the heap.
    all_owners: Option<FxHashMap<Ref, Ref>>,
}

impl Waits<'_> {
    pub fn new(vm: &Vm) -> Waits<'_> {
        Waits { vm, has_searched: false, all_owners: None }
    }

    pub fn of(&mut self, thread: ThreadId) -> Wait {
        let vm = self.vm;
        match vm.hindrance(thread) {
            Some(Hindrance::Entry(lock) | Hindrance::Reentry(lock) | Hindrance::Notification(lock)) => {
                Wait { lock, owner: self.monitor_owner(lock) }
            }
            Some(Hindrance::Park) => {
                let lock = park_blocker(vm, thread);
                let has_owner = !lock.is_null() && is_a(vm, lock, SYNCHRONIZER);
                Wait { lock, owner: if has_owner { vm.get(lock, "exclusiveOwnerThread") } else { Ref::NULL } }
            }
            _ => Wait { lock: Ref::NULL, owner: Ref::NULL },
        }
    }

    fn monitor_owner(&mut self, monitor: Ref) -> Ref {
        let vm = self.vm;
        if !vm.is_locked(monitor) {
            return Ref::NULL;
        }
        let resources = resources(vm);
        let mut hints = resources.statistics.owner_hints.borrow_mut();
        let hinted_owner = |hints: &OwnerHints| {
            let thread = hints.get(&monitor.address()).filter(|&&thread| vm.scheduler().is_alive(thread))?;
            monitors_on(vm, *thread).find(|&(locked, _)| locked == monitor).map(|(_, owner)| owner)
        };
        if hinted_owner(&hints).is_none() && !replace(&mut self.has_searched, true) {
            let hints_of =
                |thread| monitors_on(vm, thread).map(move |(locked, _)| (locked.address(), thread));
            *hints = vm.scheduler().threads().flat_map(hints_of).collect();
        }
        hinted_owner(&hints).unwrap_or_else(|| {
            let owners = self.all_owners.get_or_insert_with(|| vm.monitor_owners().collect());
            owners.get(&monitor).copied().unwrap_or(Ref::NULL)
        })
    }
}

/// Those on a thread's lock stack, each with the `Thread` that has it. That may be a virtual one.
fn monitors_on(vm: &Vm, thread: ThreadId) -> impl Iterator<Item = (Ref, Ref)> {
    let own = (StackOf::Carrier(thread), vm.scheduler().thread_object(thread));
    let carried = vm.scheduler().carried_thread(thread).map(|object| (StackOf::Thread(thread), object));
    let owned = |(whose, owner)| vm.locked_objects(whose).into_iter().map(move |monitor| (monitor, owner));
    carried.into_iter().chain([own]).flat_map(owned)
}

pub(super) fn park_blocker(vm: &Vm, thread: ThreadId) -> Ref {
    vm.get(vm.scheduler().running_thread_object(thread), "parkBlocker")
}

/// By the `Thread` that has them. Nothing lists them, so this searches the heap, as HotSpot does.
pub(super) fn owned_synchronizers(vm: &mut Vm) -> FxHashMap<Ref, Vec<Ref>> {
    let mut owned = FxHashMap::<Ref, Vec<Ref>>::default();
    let Some(class) = vm.loaded_class(LoaderId::BOOT, SYNCHRONIZER) else { return owned };
    for (lock, _) in vm.objects().filter(|&(object, _)| vm.is_instance(object, class)) {
        if let Some(owner) = vm.get::<Ref>(lock, "exclusiveOwnerThread").to_option() {
            owned.entry(owner).or_default().push(lock);
        }
    }
    owned
}

/// Chains of threads that each wait for the next, and whose last waits for an earlier one. As on HotSpot, a chain
/// starts with the oldest thread that leads to its cycle. One through a virtual thread is not found.
pub(super) fn deadlocks(vm: &Vm, with_synchronizers: bool) -> Vec<Vec<ThreadId>> {
    let mut waits = Waits::new(vm);
    let mut awaited_thread = |thread: ThreadId| {
        let counts = match vm.hindrance(thread)? {
            Hindrance::Entry(_) | Hindrance::Reentry(_) => true,
            Hindrance::Park => with_synchronizers,
            _ => false,
        };
        let owner = waits.of(thread).owner.to_option().filter(|_| counts)?;
        vm.scheduler().thread_of(owner).filter(|&owner| owner != thread)
    };
    // A thread waits for at most one other, so none need be visited twice.
    let mut reached_from = FxHashMap::default();
    let mut chains = Vec::new();
    for start in platform_threads(vm) {
        let mut chain = Vec::new();
        let mut next = Some(start);
        while let Some(thread) = next.filter(|thread| !reached_from.contains_key(thread)) {
            reached_from.insert(thread, start);
            chain.push(thread);
            next = awaited_thread(thread);
        }
        if next.is_some_and(|thread| reached_from[&thread] == start) {
            chains.push(chain);
        }
    }
    chains
}
