//! Java exceptions as Rust errors.
//!
//! Constructing an exception runs Java, which most Rust code cannot do. So it only describes the exception,
//! and the VM constructs it when it is thrown.

use siphon_jit::well_known;

use super::Handle;

/// What can throw a Java exception gives this.
pub type Result<T, E = Throw> = std::result::Result<T, E>;

/// A Java exception on its way to a handler.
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

    /// Like [`new`](Throw::new), but `getMessage` will give null.
    pub fn without_message(class: impl Into<&'static str>) -> Throw {
        Throw(Box::new(Thrown::Described { class: class.into(), message: None, cause: None }))
    }

    /// A `NullPointerException` that is given no message.
    pub fn null_pointer() -> Throw {
        Throw::without_message(well_known::NULL_POINTER_EXCEPTION)
    }

    /// An `IllegalArgumentException` with this message.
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

    /// Sets what `getCause` will give. It does nothing to an exception that is an object already.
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
