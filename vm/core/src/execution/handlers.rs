//! Finding the handler for an exception in an interpreted frame (JVMS 2.10).

use siphon_jit::{ClassId, MethodId, Speculation};
use siphon_layout::Address;

use crate::Vm;
use crate::classes::Missing;
use crate::threads::{Control, Link};
use crate::values::{Ref, Result};

impl Vm {
    /// Goes to a handler in the top frame, or pops the frame and leaves the exception in flight.
    pub(super) fn catch_or_pop(&mut self, top: Address, pc: Address, exception: Ref) -> Control {
        let routine = self.interpreter.routine_at(pc);
        let method = routine.method;
        let bci = routine.position(pc).bci;
        let frame = top - routine.frame_size;
        self.broker.note_loss(method, bci, Speculation::NoException);
        match self.find_handler(method, bci, self.class_of(exception)) {
            Ok(Some((handler, first_operand))) => {
                self.memory.write(frame + 4 * u32::from(first_operand), exception);
                self.scheduler.set_top_frame(
                    top,
                    Link::Before(
                        self.interpreter
                            .block_start(&self[method], handler)
                            .expect("a handler starts a block"),
                    ),
                );
                // A handler that covers itself is a loop without a backward branch.
                self.charge_ticks(1);
                Control::Resume
            }
            Ok(None) if self.has_unstructured_locking(method) => {
                let balance = self.check_locks(top, method);
                self.release_own_locks(top);
                self.scheduler.set_top(frame);
                balance.map_or_else(|throw| self.raise(throw), |()| Control::Throw(exception))
            }
            Ok(None) => {
                if self[method].access_flags.is_synchronized() {
                    // If native code has released the lock, the exception goes on all the same.
                    let _ = self.scheduler.unlock_latest();
                }
                self.scheduler.set_top(frame);
                Control::Throw(exception)
            }
            Err(missing) => {
                let throw = self.throw(exception);
                self.spawn(|mut cx| async move { cx.supply(missing).await.and(Err(throw)) })
            }
        }
    }

    /// The handler's bci, and the slot for the exception.
    fn find_handler(
        &mut self,
        method: MethodId,
        bci: u16,
        thrown: ClassId,
    ) -> Result<Option<(u16, u16)>, Missing> {
        let body = self.classes.body(method)?;
        for handler in body.code.exception_table.iter().filter(|handler| handler.covers(bci)) {
            let catches = handler.catch_type == 0 || {
                // Loading a class takes stack, of which there may be none. Mostly its name rules it out.
                let name = body.class_file.constant_pool.class_name(handler.catch_type);
                match self.link_class(self.version_of(method), handler.catch_type) {
                    Ok(class) => self.is_subtype(thrown, class),
                    Err(Missing::Error(_)) => false,
                    Err(_) if self.superclasses(thrown).all(|class| self[class].name != name) => false,
                    // Only the library can define a class in `java`.
                    Err(_) if name.starts_with("java/") => true,
                    Err(missing) => return Err(missing),
                }
            };
            if catches {
                return Ok(Some((handler.handler, body.code.max_locals)));
            }
        }
        Ok(None)
    }
}
