//! Each thread's processor time. The threads take turns on one host thread, so its time is shared out at each switch.
//!
//! Asking the host costs a system call, which is more than a switch does. So a very short turn is charged its time on
//! the clock, since the host thread has hardly been off its processor then.

use super::Scheduler;
use crate::host::ProcessorTime;
use crate::ids::ThreadId;

/// In nanoseconds.
const SHORT_TURN: u64 = 100_000;

#[derive(Default)]
pub(super) struct Meter {
    /// On the clock.
    read_at: u64,
    shared_out: ProcessorTime,
}

impl Scheduler {
    /// What a living thread has used, if the host can tell.
    pub fn processor_time(&mut self, thread: ThreadId) -> Option<ProcessorTime> {
        let used = self.read_meter()?;
        self.charge_processor_time(used, self.host.nanos());
        Some(self[thread].processor_time)
    }

    /// The current thread's turn is over.
    pub(super) fn settle_processor_time(&mut self, now: u64) {
        let used = match now - self.meter.read_at {
            total @ ..SHORT_TURN => Some(ProcessorTime { total, system: 0 }),
            _ => self.read_meter(),
        };
        self.charge_processor_time(used.unwrap_or_default(), now);
    }

    /// What the host thread has used, and no thread has been charged.
    fn read_meter(&self) -> Option<ProcessorTime> {
        let used = self.host.processor_time()?;
        let shared_out = self.meter.shared_out;
        let total = used.total.saturating_sub(shared_out.total);
        Some(ProcessorTime { total, system: used.system.saturating_sub(shared_out.system).min(total) })
    }

    fn charge_processor_time(&mut self, used: ProcessorTime, now: u64) {
        self.meter.read_at = now;
        self.meter.shared_out.add(used);
        if let Some(current) = self.current {
            self[current].processor_time.add(used);
        }
    }
}

impl ProcessorTime {
    fn add(&mut self, more: ProcessorTime) {
        self.total += more.total;
        self.system += more.system;
    }
}
