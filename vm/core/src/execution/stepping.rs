//! Running one step at a time, while a debugger counts steps.
//!
//! Invariant: these are the very instructions that run otherwise, so counters and profiles come out the same.

use siphon_heap::Following;
use siphon_layout::Address;

use crate::Vm;
use crate::events::Order;
use crate::interpreter::fast_loop;
use crate::lending::with_lent_vm;
use crate::threads::{Control, Link};

/// What watched code calls at a site while `global::STEPPING` is set. If the result is true, it returns at once.
///
/// # Panics
/// Unless compiled code is the caller.
pub fn visit_site(frame: Address, site_word: u32) -> bool {
    let visit = |vm: &mut Vm| {
        let link @ Link::Site(site) = Link::from_word(site_word) else { return false };
        vm.scheduler.set_top_frame(frame + vm.code[site].frame_size, link);
        let pauses = vm.take_step(true, None);
        if pauses {
            vm.suspend_thread(Control::Resume);
        }
        pauses
    };
    with_lent_vm(visit).expect("only compiled code may visit a site")
}

impl Vm {
    /// No thread may have host frames.
    pub(super) fn obey_stepper(&mut self) {
        while let Some(order) = self.stepper().and_then(|stepper| stepper.take_order(self)) {
            match order {
                Order::Recompile => self.invalidate_program("the breakpoints have changed"),
                Order::Interpret { follows } => {
                    if let Some(object) = follows {
                        self.heap.follow(Some(Following::Forwards(object)));
                    }
                    self.stepping.only_interprets = true;
                    self.scheduler.is_pinned = true;
                    self.deactivate_all();
                }
            }
        }
    }

    /// Like [`fast_loop::run`], but `None` if the thread has paused.
    #[inline(never)]
    pub(super) fn run_by_steps(
        &mut self,
        mut frame: Address,
        mut pc: Address,
        floor: Address,
    ) -> Option<(Address, Address)> {
        let has_host_frames = floor != self.scheduler.thread().stack.base;
        loop {
            if self.interpreter.begins_bytecode(pc) {
                self.scheduler
                    .set_top_frame(frame + self.interpreter.routine_at(pc).frame_size, Link::Before(pc));
                if self.take_step(has_host_frames, None) {
                    return None;
                }
            }
            let has_run;
            (frame, pc, has_run) = fast_loop::run_one(self.memory, frame, pc, floor);
            if !has_run {
                return Some((frame, pc));
            }
        }
    }
}
