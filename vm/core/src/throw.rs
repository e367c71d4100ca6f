//! Java exceptions as Rust errors.
//!
//! Constructing an exception runs Java, which most Rust code cannot do. So it only describes the exception,
//! and the VM constructs it when it is thrown.

use crate::{Cx, Handle, Ref, Vm, arguments, well_known};

pub type Result<T, E = Throw> = std::result::Result<T, E>;

#[derive(Clone, Debug)]
pub struct Throw(pub(crate) Box<Thrown>);

#[derive(Clone, Debug)]
pub(crate) enum Thrown {
    Object(Handle),
    Described {
        class: &'static str,
        message: Option<String>,
        cause: Option<Handle>,
    },
    /// No exception: the thread is blocked, and will call the native again.
    Retry,
}

impl Throw {
    /// An exception of a boot class, such as `java/io/IOException`.
    pub fn new(class: impl Into<&'static str>, message: impl Into<String>) -> Throw {
        Throw(Box::new(Thrown::Described { class: class.into(), message: Some(message.into()), cause: None }))
    }

    pub fn without_message(class: impl Into<&'static str>) -> Throw {
        Throw(Box::new(Thrown::Described { class: class.into(), message: None, cause: None }))
    }

    pub fn null_pointer() -> Throw {
        Throw::without_message(well_known::NULL_POINTER_EXCEPTION)
    }

    pub fn illegal_argument(message: impl Into<String>) -> Throw {
        Throw::new(well_known::ILLEGAL_ARGUMENT_EXCEPTION, message)
    }

    /// `Unsafe` has touched memory that is not there.
    pub fn memory_fault() -> Throw {
        Throw::new(well_known::INTERNAL_ERROR, "a fault occurred in an unsafe memory access operation")
    }

    pub(crate) fn incompatible_change(message: impl Into<String>) -> Throw {
        Throw::new(well_known::INCOMPATIBLE_CLASS_CHANGE_ERROR, message)
    }

    pub(crate) fn illegal_access(message: impl Into<String>) -> Throw {
        Throw::new(well_known::ILLEGAL_ACCESS_ERROR, message)
    }

    pub fn caused_by(mut self, exception: Handle) -> Throw {
        if let Thrown::Described { cause, .. } = &mut *self.0 {
            *cause = Some(exception);
        }
        self
    }
}

impl From<Handle> for Throw {
    fn from(exception: Handle) -> Throw {
        Throw(Box::new(Thrown::Object(exception)))
    }
}

impl From<siphon_classfile::FormatError> for Throw {
    fn from(error: siphon_classfile::FormatError) -> Throw {
        Throw::new(error.error_class(), error.to_string())
    }
}

impl From<siphon_classfile::VerifyError> for Throw {
    fn from(error: siphon_classfile::VerifyError) -> Throw {
        Throw::new(error.error_class(), error.to_string())
    }
}

impl Cx {
    /// The exception object. If constructing it throws, that exception takes its place.
    pub async fn exception_object(&mut self, mut throw: Throw) -> Handle {
        loop {
            match *throw.0 {
                Thrown::Object(exception) => return exception,
                Thrown::Described { class, message, cause } => {
                    match self.construct_exception(class, message, cause).await {
                        Ok(exception) => return exception,
                        Err(other) => throw = other,
                    }
                }
                Thrown::Retry => panic!("only a native that is not a task can ask to be called again"),
            }
        }
    }

    async fn construct_exception(
        &mut self,
        class: &'static str,
        message: Option<String>,
        cause: Option<Handle>,
    ) -> Result<Handle> {
        let exception = if let Some(message) = message {
            let message = self.new_string(&message);
            self.construct(class, &well_known::STRING_TO_VOID, arguments![message]).await?
        } else {
            self.construct(class, &well_known::VOID_METHOD, []).await?
        };
        if let Some(cause) = cause {
            self.set(exception.get(), &well_known::CAUSE, cause.get());
        }
        Ok(exception)
    }
}

impl Vm {
    pub fn throw(&mut self, exception: Ref) -> Throw {
        self.handle(exception).into()
    }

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
    fn exhaustion_error(&mut self, class: crate::ClassId) -> Ref {
        let error = self.new_instance(class);
        self.fill_in_stack_trace(error);
        error
    }

    /// Whether the exception is an instance of the named boot class.
    pub fn is_thrown(&mut self, throw: &Throw, class: &str) -> bool {
        let actual = match &*throw.0 {
            Thrown::Object(exception) => self.class_of(exception.get()),
            Thrown::Described { class, .. } => self.library_class(class),
            Thrown::Retry => return false,
        };
        let class = self.library_class(class);
        self.is_subtype(actual, class)
    }
}
