//! What each thread has allocated, and how often and how long it has been held up. The management beans report this.
//!
//! Allocation counts nothing. The heap knows the total, and what that has grown by during a turn goes to the thread
//! whose turn it was.

use super::{Blocker, Scheduler};
use crate::ids::ThreadId;

/// One thread's figures.
#[derive(Clone, Copy, Debug, Default)]
pub struct Account {
    /// On the host's clock.
    pub started_at: u64,
    /// With the objects that have died since.
    pub allocated_bytes: u64,
    /// For a monitor that another thread had.
    pub blocked: Delays,
    /// In `wait`, `sleep` or `park`.
    pub waited: Delays,
    /// Whether `notify` has ended its latest wait.
    was_notified: bool,
}

/// The times that a thread has been held up in one way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Delays {
    /// With the present one.
    pub count: u64,
    /// Only while delays are [timed](Scheduler::time_delays).
    pub nanos: u64,
    /// When the present one began, if it is timed.
    since: Option<u64>,
}

#[derive(Default)]
pub(super) struct Ledger {
    times_delays: bool,
    /// The heap's total, when a thread was last charged.
    allocated_bytes: u64,
}

impl Account {
    pub(super) fn opened_at(now: u64) -> Account {
        Account { started_at: now, ..Account::default() }
    }
}

impl Delays {
    fn end(&mut self, now: u64) {
        self.nanos += self.since.take().map_or(0, |since| now - since);
    }
}

impl Scheduler {
    /// Up to this moment, at which the heap's total is `allocated_bytes`.
    pub(crate) fn account(&self, thread: ThreadId, allocated_bytes: u64) -> Account {
        let mut account = self[thread].account;
        if self.current == Some(thread) {
            account.allocated_bytes += allocated_bytes - self.ledger.allocated_bytes;
        }
        let now = self.host.nanos();
        account.blocked.end(now);
        account.waited.end(now);
        account
    }

    /// Whether delays are timed, and not only counted.
    pub fn times_delays(&self) -> bool {
        self.ledger.times_delays
    }

    /// Timing costs two looks at the clock for each delay, so it is off until somebody asks. It starts from zero.
    pub fn time_delays(&mut self, is_on: bool) {
        self.ledger.times_delays = is_on;
        for (_, thread) in &mut self.threads {
            for delays in [&mut thread.account.blocked, &mut thread.account.waited] {
                *delays = Delays { count: delays.count, ..Delays::default() };
            }
        }
    }

    /// Charges the thread that ran last. `allocated_bytes` is the heap's total.
    pub(crate) fn settle_allocation(&mut self, allocated_bytes: u64) {
        let earlier = std::mem::replace(&mut self.ledger.allocated_bytes, allocated_bytes);
        if let Some(current) = self.current {
            self[current].account.allocated_bytes += allocated_bytes - earlier;
        }
    }

    /// The thread's blocker is about to become this one.
    pub(super) fn note_delay(&mut self, id: ThreadId, blocker: Option<Blocker>) {
        let now = self.ledger.times_delays.then(|| self.host.nanos());
        let thread = &mut self[id];
        let account = &mut thread.account;
        if let Some(now) = now {
            account.blocked.end(now);
            account.waited.end(now);
        }
        match (blocker, &thread.claim) {
            (Some(Blocker::Monitor(_)), Some(claim)) => {
                // One that is woken and loses the lock again is still in the same delay.
                account.was_notified |= claim.losses == 0;
                let first = u32::from(!(claim.is_waiting && account.was_notified));
                account.blocked.count += u64::from(claim.losses == first);
                account.blocked.since = now;
            }
            (Some(Blocker::Notification(_) | Blocker::Sleep | Blocker::Park), _) => {
                account.was_notified = false;
                account.waited.count += 1;
                account.waited.since = now;
            }
            _ => {}
        }
    }
}
