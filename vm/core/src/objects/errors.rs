//! Throwing, and the errors for a full heap or stack, which the VM must make without running Java.

use siphon_jit::{ClassId, well_known};

use crate::Vm;
use crate::values::{Ref, Throw};

impl Vm {
    /// Throws an exception object.
    pub fn throw(&mut self, exception: Ref) -> Throw {
        self.handle(exception).into()
    }

    /// An `OutOfMemoryError`.
    pub fn out_of_memory(&mut self, message: &str) -> Throw {
        let error = self.exhaustion_error(self.known.classes.out_of_memory_error);
        let message = self.intern(message);
        self.set(error, &well_known::DETAIL_MESSAGE, message);
        self.throw(error)
    }

    /// Like [`out_of_memory`](Vm::out_of_memory), for the VM's own limits, at which the host may want to exit.
    pub(crate) fn exhausted(&mut self, message: &str) -> Throw {
        if let Some(exit_code) = self.host.on_out_of_memory(message) {
            self.halt(exit_code);
        }
        self.out_of_memory(message)
    }

    pub(crate) fn stack_overflow(&mut self) -> Throw {
        let error = self.exhaustion_error(self.known.classes.stack_overflow_error);
        self.throw(error)
    }

    /// With no stack or no heap left a constructor cannot run, so these errors go without one.
    fn exhaustion_error(&mut self, class: ClassId) -> Ref {
        let error = self.new_instance(class);
        self.fill_in_stack_trace(error);
        error
    }

    /// What `Throwable.fillInStackTrace` does.
    pub fn fill_in_stack_trace(&mut self, throwable: Ref) {
        assert!(self.is_instance(throwable, self.known.classes.throwable), "the object is no Throwable");
        let words = self.backtrace_words(self.class_of(throwable));
        let mut backtrace = self.new_array_from(&words);
        let mut keepers = self.keepers_of_backtrace(&words);
        if !keepers.is_empty() {
            keepers.insert(0, backtrace);
            backtrace = self.new_array_from(&keepers);
        }
        self.set_at(throwable, self.known.offsets.throwable_backtrace, backtrace);
        self.set_at(throwable, self.known.offsets.throwable_depth, words.len() as i32 / 2);
    }
}
