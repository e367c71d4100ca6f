//! The driver: the one loop that runs a thread, whatever its frames are.
//!
//! It holds a [`Control`], which says what has just happened, and gives that to the top frame. An interpreted
//! frame runs in the fast loop, a task is polled, and a compiled frame is deoptimized, since its code has given up
//! or has been unwound. Each answers with the next `Control`.
//!
//! Compiled code that calls the interpreter starts a nested driver, with a *floor* below which it may not return.
//!
//! Invariant: between steps the Java stack and the `Control` are the thread's whole state. So to *unwind*, every
//! driver and compiled function on the host's stack simply returns.

mod calls;
mod counting;
mod handlers;
mod helpers;
mod implicit;
mod quickening;
mod running;
mod slow_path;
mod spinning;
mod stepping;
mod unstructured_locking;

pub use helpers::call_helper;
pub use running::Outcome;
pub(crate) use spinning::Spinning;
pub use stepping::visit_site;

use crate::Vm;
use crate::interpreter::CALL_SIZE;
use crate::threads::{Control, Link};
use crate::values::Value;

impl Vm {
    /// Runs the current thread until its stack is back at the offset `floor`, or until it unwinds.
    pub(crate) fn drive(&mut self, floor: u32, mut control: Control) -> Control {
        loop {
            self.scheduler.count_errand();
            if let Control::Unwound = control {
                control = self.catch_yield(floor);
            }
            if self.scheduler.must_unwind() || matches!(control, Control::Unwound) {
                return self.suspend_thread(control);
            }
            let stack = &self.scheduler.thread().stack;
            if stack.top == floor {
                return control;
            }
            let top = stack.top_address();
            let floor = stack.base + floor;
            control = match (Link::below(self.memory, top), control) {
                (Link::Task, _) => self.poll_task(control),
                (Link::Mount, _) => self.return_to_mount(control),
                (Link::Site(site), _) => self.deoptimize_top_frame(site, control),

                (Link::Entry(record), Control::Resume) => {
                    self.interpret(top - self.interpreter.entry_frame_size(record), record, floor)
                }
                (Link::Entry(record) | Link::Native(record), _) => {
                    self.scheduler.set_top(top - self.interpreter.entry_frame_size(record));
                    control
                }

                (Link::Before(pc) | Link::InCall(pc), Control::Throw(exception)) => {
                    self.catch_or_pop(top, pc, exception)
                }
                (link @ (Link::Before(pc) | Link::InCall(pc)), _) => {
                    let frame = top - self.interpreter.routine_at(pc).frame_size;
                    let next = match (link, control) {
                        (Link::InCall(_), Control::Return(result)) => {
                            self.complete(frame, pc, result);
                            pc + CALL_SIZE
                        }
                        // A task that links the instruction gives no result, and leaves it to run again.
                        (_, Control::Return(result)) if result != Value::Void => {
                            self.complete(frame, pc, result)
                        }
                        _ => pc,
                    };
                    self.interpret(frame, next, floor)
                }
            };
        }
    }
}
