//! Running the threads in turn, until the host wants control or none can run.

use std::mem::take;

use siphon_layout::{global, status};

use super::spinning::Loop;
use crate::Vm;
use crate::events::Event;
use crate::ids::ThreadId;
use crate::lending::Cx;
use crate::threads::{Control, Resumption};
use crate::values::Value;

/// Why [`Vm::run`] has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// There is more to do. The host may have a turn first.
    Yielded,
    /// No thread can run before this time on the host's clock or, if `for_io`, before input or output is possible.
    Waiting {
        /// In nanoseconds. `None` if no thread waits for a time.
        until: Option<u64>,
        /// Whether some thread waits for input or output.
        for_io: bool,
    },
    /// The VM has ended with this exit code, and no more Java will run.
    Exited(i32),
}

impl Vm {
    /// Runs threads for as long as the host allows and one can run.
    pub fn run(&mut self) -> Outcome {
        assert!(
            !std::mem::replace(&mut self.is_running, true),
            "only the host may call `run`, and no native"
        );
        match self.stepping.pause.take() {
            Some(step) => {
                assert!(!step.has_host_frames, "a VM that a pause has spoiled cannot run on");
                self.scheduler.end_unwind();
                self.drive_current_thread(Control::Resume);
            }
            None => self.scheduler.plan_hosts_turn(self.options.yield_interval, self.uptime()),
        }
        let outcome = self.run_threads();
        if !self.is_paused() {
            self.begin_beat(None);
        }
        self.is_running = false;
        outcome
    }

    fn run_threads(&mut self) -> Outcome {
        loop {
            if let Some(code) = self.scheduler.exit_code() {
                return Outcome::Exited(code);
            }
            if self.is_paused() || self.scheduler.is_hosts_turn() {
                return Outcome::Yielded;
            }
            match self.scheduler.take_ready_thread() {
                Some(thread) => self.run_thread(thread),
                None if self.report_deadlock() => self.halt(1),
                None => {
                    let until = self.scheduler.deadlines().next().map(|(deadline, _)| deadline);
                    return Outcome::Waiting { until, for_io: self.scheduler.has_io_waiters() };
                }
            }
        }
    }

    /// No thread has host frames now, so this is also when garbage and dead code can be freed.
    fn run_thread(&mut self, id: ThreadId) {
        self.scheduler.settle_allocation(self.heap.allocated_bytes());
        self.scheduler.trim_stacks_if_due(&mut self.native_area);
        let is_switch = self.scheduler.switch_to(id);
        if is_switch && !self.scheduler.runs_favoured() && self.watch.announced_thread.replace(id) != Some(id)
        {
            self.emit(Event::ThreadSwitch { to: id });
        } else if is_switch {
            // Only a debugger hears of the plug-ins' thread.
            self.begin_beat(None);
        }
        if self.java_plug_ins.are_loaded {
            self.enter_world_of_thread();
        }
        self.spinning.stop_watching();
        self.obey_stepper();
        self.collect_if_due();
        self.sweep_code_if_due();
        if !self.regain_monitor() {
            return;
        }
        let interruption = self.scheduler.take_interruption().or_else(|| self.take_overrun());
        let control = match (take(&mut self.scheduler.thread_mut().resumption), interruption) {
            (_, Some(throw)) => self.raise(throw),
            (Resumption::Resume, _) => Control::Resume,
            (Resumption::Return(value), _) => Control::Return(Value::from(&value)),
            (Resumption::Throw(exception), _) => Control::Throw(exception.get()),
        };
        self.drive_current_thread(control);
    }

    fn drive_current_thread(&mut self, control: Control) {
        let control = self.drive(0, control);
        self.memory.write(global::STATUS, 0);
        self.scheduler.thread_mut().has_faulted |= self.host.memory().take_fault();
        match control {
            Control::Unwound if self.is_paused() => {}
            Control::Unwound => self.scheduler.requeue_current_thread(),
            _ => {
                // The next thread may get its number.
                self.watch.announced_thread = None;
                self.scheduler.remove_current_thread(&mut self.native_area, &mut self.heap.roots);
            }
        }
    }

    pub(super) fn charge_ticks(&mut self, ticks: u32) {
        self.charge_ticks_in(ticks, None);
    }

    pub(super) fn charge_ticks_in(&mut self, ticks: u32, place: Option<Loop>) {
        if self.scheduler.spend_ticks(ticks) {
            self.poll(place);
        }
    }

    /// The ticks have run out, in a loop or elsewhere. Says whether the thread must unwind.
    pub(super) fn poll(&mut self, place: Option<Loop>) -> bool {
        if self.spinning.is_watching() && self.heap.due_collection().is_none() {
            self.keep_watch(place);
        } else if !self.tick()
            && let Some(place) = place
        {
            self.watch_if_suspect(place);
        }
        self.scheduler.must_unwind()
    }

    // ANCHOR: tick
    /// Starts a new period, and says whether the thread must unwind.
    fn tick(&mut self) -> bool {
        self.scheduler.begin_period();
        self.begin_beat(None);
        self.advance_compiler();
        self.advance_errands();
        if self.scheduler.is_turn_over() || self.heap.due_collection().is_some() {
            self.scheduler.request_unwind();
        }
        self.scheduler.must_unwind()
    }
    // ANCHOR_END: tick

    /// Keeps what was in flight, and has the host's stack dropped.
    #[cold]
    pub(super) fn suspend_thread(&mut self, control: Control) -> Control {
        self.scheduler.thread_mut().resumption = match control {
            Control::Unwound => return control,
            Control::Resume => Resumption::Resume,
            Control::Return(value) => Resumption::Return(self.root(value)),
            Control::Throw(exception) => Resumption::Throw(self.handle(exception)),
        };
        self.memory.write(global::STATUS, status::UNWIND);
        Control::Unwound
    }
}

impl Cx {
    /// A task's poll: lets other threads run if the work that it has [charged](Vm::charge_work) has ended its turn.
    pub async fn poll(&mut self) {
        self.charge_ticks(0);
        self.offer_turn().await;
    }
}
