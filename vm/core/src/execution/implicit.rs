//! The exceptions that instructions throw when a check fails.
//!
//! Some programs throw these by the million. Their constructors only fill in a few fields, so once the class is
//! initialized the VM does that itself.

use siphon_jit::{ImplicitException, well_known};
use siphon_layout::Address;

use crate::Vm;
use crate::loading::exception_name;
use crate::values::{Ref, Throw};

impl Vm {
    pub(crate) fn implicit_exception(&mut self, exception: ImplicitException, details: [u32; 2]) -> Throw {
        match (self.new_implicit_exception(exception, details), exception) {
            (Some(object), _) => self.throw(object),
            (None, _) => match self.implicit_message(exception, details) {
                Some(message) => Throw::new(exception_name(exception), message),
                None => Throw::without_message(exception_name(exception)),
            },
        }
    }

    /// `None` if the class is not initialized.
    pub(crate) fn new_implicit_exception(
        &mut self,
        exception: ImplicitException,
        details: [u32; 2],
    ) -> Option<Ref> {
        let class = self.exception_class(exception)?;
        let message =
            self.implicit_message(exception, details).map_or(Ref::NULL, |message| self.new_string(&message));
        let object = self.new_instance(class);
        let offsets = &self.known.offsets;
        self.set_at(object, offsets.throwable_message, message);
        self.set_at(object, offsets.throwable_cause, object);
        self.set_at(object, offsets.throwable_trace, self.memory.read::<Ref>(offsets.no_trace));
        self.set_at(object, offsets.throwable_suppressed, self.memory.read::<Ref>(offsets.none_suppressed));
        if exception == ImplicitException::NullPointer {
            // This says that the backtrace is the first one, from which a message can be worked out.
            self.set(object, &well_known::EXTENDED_MESSAGE_STATE, 1);
        }
        self.fill_in_stack_trace(object);
        Some(object)
    }

    fn implicit_message(
        &self,
        exception: ImplicitException,
        [first, second]: [Address; 2],
    ) -> Option<String> {
        match exception {
            ImplicitException::NullPointer => None,
            ImplicitException::DivisionByZero => Some("/ by zero".to_owned()),
            ImplicitException::IndexOutOfBounds => {
                Some(format!("Index {} out of bounds for length {second}", first as i32))
            }
            ImplicitException::ClassCast => {
                Some(self.class_cast_message(self.class_of(Ref::at(first)), self.class_at(second)))
            }
        }
    }
}
