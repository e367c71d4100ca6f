//! What becomes of a rehearsal's counters and profiles in a boot image.
//!
//! The counters choose the methods to compile ahead of time, and then start again. The profiles of the class
//! library are wiped, since what a rehearsal passed to `sort` says nothing of what a program will.

use siphon_jit::MethodId;

use super::{Interpreter, Op, Pc};
use crate::classes::{ClassTable, Method};
use crate::ids::LoaderId;

impl Interpreter {
    /// The methods whose calls, with a tenth of their loops' iterations, come to this count.
    pub fn methods_hotter_than(&self, classes: &ClassTable, least: u32) -> Vec<MethodId> {
        let heat = |method| self.calls(method) + self.iterations(method).sum::<u64>() / 10;
        let hot = self.interpreted_methods(classes).filter(|&(_, method)| heat(method) >= least.into());
        hot.map(|(id, _)| id).collect()
    }

    pub fn forget_rehearsal(&mut self, classes: &ClassTable) {
        for (_, method) in self.interpreted_methods(classes) {
            if classes[method.class].loader == LoaderId::BOOT {
                self.wipe_profile(method);
            }
        }
        // A native is a Rust function, which each run binds again.
        for entry in classes.methods.values().map(|method| self.entry(method)) {
            if entry.op() == Op::EnterNative {
                entry.set_op(Op::EnterFirst);
            }
        }
        self.wind_up_counters(classes);
    }

    fn wipe_profile(&self, method: &Method) {
        for (_, pc) in self.instructions_of(method) {
            if pc.op().is_branch() {
                pc.set_y(0);
            } else if matches!(pc.op(), Op::CallVirtual | Op::CallInterface) {
                pc.set_y(0);
                pc.set_second_receiver(0);
            }
        }
    }

    /// Starts every countdown, with this VM's thresholds.
    pub fn wind_up_counters(&self, classes: &ClassTable) {
        for (_, method) in self.interpreted_methods(classes) {
            self.entry(method).set_countdown(self.first_countdown(false));
            for header in self.loops_of(method) {
                Pc::at(self.memory, header).set_countdown(self.first_countdown(true));
            }
        }
    }

    /// Has a method's counter run out after this many calls, unless it does so sooner.
    pub fn shorten_first_lap(&mut self, method: &Method, calls: u32) {
        let calls = calls.min(self.first_countdown(false));
        self.entry(method).set_countdown(calls);
        self.counters.counts.insert(method.record, calls);
    }

    fn interpreted_methods<'a>(
        &self,
        classes: &'a ClassTable,
    ) -> impl Iterator<Item = (MethodId, &'a Method)> {
        classes.methods.iter().filter(|(_, method)| self.entry(method).op() == Op::Enter)
    }
}
