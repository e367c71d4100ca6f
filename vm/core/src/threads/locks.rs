//! Lock stacks: who has which monitor (JLS 17.1).
//!
//! An object's header only says *that* it is locked. *Who* has it is on that thread's lock stack, so locking what
//! nobody else wants is a few stores. A thread that finds the object locked sets `CONTENDED`, and is woken to try
//! again. One that keeps losing is handed the lock. Taking a lock may need memory, so that is in `monitors`.
//!
//! Invariant: an object is `LOCKED` exactly if a thread that is not in `wait` lists it, or has been handed it. A
//! continuation that yields takes its part of the list along.

use serde::{Deserialize, Serialize};
use siphon_heap::NativeArea;
use siphon_jit::well_known;
use siphon_layout::object::{CONTENDED, HASH_SHIFT, LOCKED, MARK};
use siphon_layout::{Address, Memory, global};

use super::queues::Waiter;
use super::{Blocker, Scheduler};
use crate::ids::ThreadId;
use crate::values::{Ref, Result, Throw};

/// Marks an entry for an object that an earlier entry has locked already.
pub(crate) const RECURSIVE: u32 = 1;

const FIRST_SIZE: u32 = 64;

const LOSSES_BEFORE_HANDOFF: u32 = 2;

/// Its first word is zero, and no entry, so that the latest entry can always be read.
#[derive(Serialize, Deserialize)]
pub(crate) struct LockStack {
    pub base: Address,
    /// For the current thread, `LOCK_TOP` has this.
    top: Address,
    limit: Address,
}

/// A thread's interest in a monitor that it does not have.
#[derive(Serialize, Deserialize)]
pub(crate) struct Claim {
    /// The root that has the object. Unlike a handle, it costs a scavenge nothing once the object is old.
    pub object: Address,
    /// It is in `wait`. Its lock stack still lists the object, which it must get back before it goes on.
    pub is_waiting: bool,
    pub losses: u32,
    pub is_granted: bool,
}

impl Claim {
    pub fn new(object: Address, is_waiting: bool) -> Claim {
        Claim { object, is_waiting, losses: 0, is_granted: false }
    }
}

pub(crate) fn not_owner() -> Throw {
    Throw::new(well_known::ILLEGAL_MONITOR_STATE_EXCEPTION, "current thread is not owner")
}

impl LockStack {
    pub fn new(memory: Memory, native_area: &mut NativeArea) -> Option<LockStack> {
        let base = native_area.allocate(FIRST_SIZE.into())?;
        memory.write(base, 0);
        Some(LockStack { base, top: base + 4, limit: base + FIRST_SIZE })
    }
}

impl Scheduler {
    /// Whether the current thread has locked the object.
    pub fn holds_lock(&self, object: Ref) -> bool {
        self.mark(object) & LOCKED != 0 && self.latest_entry(self.current_thread(), object).is_some()
    }

    /// The object that the thread waits to lock, or waits on.
    pub fn awaited_monitor(&self, thread: ThreadId) -> Option<Ref> {
        self[thread].claim.as_ref().map(|claim| self.claimed(claim))
    }

    /// What `monitorexit` does.
    pub fn unlock(&mut self, object: Ref) -> Result<()> {
        let entry = self.latest_entry(self.current_thread(), object).ok_or_else(not_owner)?;
        let (word, top): (u32, Address) = (self.memory.read(entry), self.memory.read(global::LOCK_TOP));
        self.memory.copy(entry + 4, entry, top - entry - 4);
        self.memory.write(global::LOCK_TOP, top - 4);
        if word & RECURSIVE == 0 {
            self.release(object);
        }
        Ok(())
    }

    /// Undoes [`lock_unstructured`](crate::Cx::lock_unstructured).
    pub fn unlock_unstructured(&mut self, object: Ref) -> Result<()> {
        self.reorder_locks(|locks| {
            if let Some(earliest) = locks.iter().position(|&lock| lock == object) {
                locks[earliest..].rotate_left(1);
            }
        });
        self.unlock(object)
    }

    pub(crate) fn reorder_locks(&mut self, reorder: impl FnOnce(&mut [Ref])) {
        let mut locks = self.latest_locks(usize::MAX);
        reorder(&mut locks);
        let mut seen = rustc_hash::FxHashSet::default();
        for (entry, lock) in self.lock_entries(self.current_thread()).zip(locks) {
            self.memory.write(entry, lock.address() | if seen.insert(lock) { 0 } else { RECURSIVE });
        }
    }

    /// Of the current thread, oldest first. An object that is locked twice comes twice.
    pub(crate) fn latest_locks(&self, count: usize) -> Vec<Ref> {
        let entries = self.lock_entries(self.current_thread());
        let earlier = entries.len().saturating_sub(count);
        entries.skip(earlier).map(|entry| Ref::at(self.memory.read::<u32>(entry) & !RECURSIVE)).collect()
    }

    pub(crate) fn unlock_latest(&mut self) -> Result<()> {
        let latest: u32 = self.memory.read(self.memory.read::<Address>(global::LOCK_TOP) - 4);
        self.unlock(Ref::at(latest & !RECURSIVE))
    }

    /// The address of each entry of a lock stack, oldest first.
    pub(crate) fn lock_entries(&self, thread: ThreadId) -> std::iter::StepBy<std::ops::Range<Address>> {
        let locks = &self[thread].locks;
        let top = if self.current == Some(thread) { self.memory.read(global::LOCK_TOP) } else { locks.top };
        (locks.base + 4..top).step_by(4)
    }

    /// False if the lock stack is full and cannot grow.
    pub(crate) fn push_lock(&mut self, entry: u32, native_area: &mut NativeArea) -> bool {
        let mut top: Address = self.memory.read(global::LOCK_TOP);
        let LockStack { base, limit, .. } = self.thread().locks;
        if top == limit {
            let size = top - base;
            let Some(base) = native_area.reallocate(base, 2 * u64::from(size)) else { return false };
            top = base + size;
            self.thread_mut().locks = LockStack { base, top, limit: top + size };
            self.memory.write(global::LOCK_LIMIT, top + size);
        }
        self.memory.write(top, entry);
        self.memory.write(global::LOCK_TOP, top + 4);
        true
    }

    /// Moves the latest lock, that of a new object, below the `above` that were taken before it.
    pub(crate) fn sink_latest_lock(&mut self, object: Ref, above: u32) {
        let top: Address = self.memory.read(global::LOCK_TOP);
        let entry = top - 4 - 4 * above;
        self.memory.copy(entry, entry + 4, 4 * above);
        self.memory.write(entry, object);
        self.set_mark(object, self.mark(object) | LOCKED);
        for later in (entry + 4..top).step_by(4).filter(|&later| self.memory.read::<Ref>(later) == object) {
            self.memory.write(later, object.address() | RECURSIVE);
        }
    }

    pub(super) fn switch_lock_stack(&mut self, to: ThreadId) {
        if let Some(from) = self.current {
            self[from].locks.top = self.memory.read(global::LOCK_TOP);
        }
        self.memory.write(global::LOCK_TOP, self[to].locks.top);
        self.memory.write(global::LOCK_LIMIT, self[to].locks.limit);
    }

    fn latest_entry(&self, thread: ThreadId, object: Ref) -> Option<Address> {
        self.lock_entries(thread)
            .rfind(|&entry| self.memory.read::<u32>(entry) & !RECURSIVE == object.address())
    }

    pub(crate) fn release(&mut self, object: Ref) {
        let mark = self.mark(object);
        self.set_mark(object, mark & !(LOCKED | CONTENDED));
        if mark & CONTENDED == 0 {
            return;
        }
        // Whoever contended has given the object its hash.
        let blocker = Blocker::Monitor((mark >> HASH_SHIFT) as i32);
        let Some(next) = self.first_claimant(blocker, object) else { return };
        let claim = match next {
            Waiter::Thread(thread) => {
                self.wake(thread);
                self[thread].claim.as_mut().expect("a claimant has a claim")
            }
            Waiter::Absent(index) => {
                self.unblock_absentee(index);
                &mut self.absentees[index].claim
            }
        };
        claim.is_granted = claim.losses >= LOSSES_BEFORE_HANDOFF;
        let locked = if claim.is_granted { LOCKED } else { 0 };
        let contended = if self.first_claimant(blocker, object).is_some() { CONTENDED } else { 0 };
        self.set_mark(object, self.mark(object) | locked | contended);
    }

    /// Has the first that waits on an object with this hash queue for its monitor. False if there is none.
    pub(crate) fn notify_one(&mut self, object: Ref, hash: i32) -> bool {
        match self.first_claimant(Blocker::Notification(hash), object) {
            Some(Waiter::Thread(thread)) => {
                // Having been notified, it returns normally even if it is interrupted too.
                self[thread].interruptible = None;
                self.set_blocker(thread, Some(Blocker::Monitor(hash)), None);
            }
            Some(Waiter::Absent(index)) => self.notify_absentee(index, Blocker::Monitor(hash)),
            None => return false,
        }
        self.set_mark(object, self.mark(object) | CONTENDED);
        true
    }

    /// Other objects may have the same hash.
    fn first_claimant(&self, blocker: Blocker, object: Ref) -> Option<Waiter> {
        self.queues.of(blocker).find(|&waiter| match waiter {
            Waiter::Thread(thread) => self.awaited_monitor(thread) == Some(object),
            Waiter::Absent(index) => self.claimed(&self.absentees[index].claim) == object,
        })
    }

    pub(crate) fn claimed(&self, claim: &Claim) -> Ref {
        self.memory.read(claim.object)
    }

    pub(crate) fn mark(&self, object: Ref) -> u32 {
        self.memory.read(object.address() + MARK)
    }

    pub(crate) fn set_mark(&self, object: Ref, mark: u32) {
        self.memory.write(object.address() + MARK, mark);
    }
}
