//! What passes between Rust and an embedded VM.

use std::thread;

use siphon_classfile::BasicType;
use siphon_core::{Handle, Ref, Rooted, Value, Vm};

use self::sealed::Sealed;
use crate::call::{Arguments, Outcome, allocate_string, describe, wrong};

/// A Java object, or null. It stays alive until its last clone is dropped.
#[derive(Clone, Debug)]
pub struct Object(
    /// With the host thread of its VM, which tells VMs apart.
    Option<(Handle, thread::ThreadId)>,
);

impl Object {
    /// Java's `null`. Unlike any other object, it may be passed to any VM.
    pub const NULL: Object = Object(None);

    /// Java's `== null`. Calling a method on such an object gives a `NullPointerException`.
    pub fn is_null(&self) -> bool {
        self.0.is_none()
    }

    pub(super) fn new(handle: Handle) -> Object {
        Object((!handle.get().is_null()).then(|| (handle, thread::current().id())))
    }

    pub(super) fn handle(&self, vm: &mut Vm) -> Outcome<Handle> {
        match &self.0 {
            None => Ok(vm.handle(Ref::NULL)),
            Some((handle, owner)) if *owner == thread::current().id() => Ok(handle.clone()),
            Some(_) => wrong("the object belongs to another VM"),
        }
    }
}

/// An argument of a call. `into()` makes one from a `bool`, `i8`, `u16` (a `char`), `i16`, `i32`, `i64`, `f32`,
/// `f64`, `&str` or `&Object`. It must have the parameter's own type: nothing is widened or boxed.
#[derive(Clone, Debug)]
pub struct Argument(Form);

#[derive(Clone, Debug)]
enum Form {
    Primitive(BasicType, i64),
    Text(String),
    Object(Object),
}

impl From<&str> for Argument {
    fn from(text: &str) -> Argument {
        Argument(Form::Text(text.to_owned()))
    }
}

impl From<&Object> for Argument {
    fn from(object: &Object) -> Argument {
        Argument(Form::Object(object.clone()))
    }
}

/// As many as the method takes.
pub(super) struct Given(pub std::vec::IntoIter<Argument>);

impl Arguments for Given {
    fn next(&mut self, vm: &mut Vm, parameter: BasicType) -> Outcome<Value> {
        let Some(Argument(form)) = self.0.next() else { return wrong("it is missing") };
        let given = if let Form::Primitive(basic_type, _) = form { basic_type } else { BasicType::Reference };
        match form {
            _ if given != parameter => {
                wrong(format!("expected {}, but got {}", describe(parameter), describe(given)))
            }
            Form::Primitive(_, bits) => Ok(Value::from_bits(Some(given.kind()), bits)),
            Form::Text(text) => {
                allocate_string(vm, &text.encode_utf16().collect::<Vec<_>>()).map(Value::from)
            }
            Form::Object(object) => Ok(object.handle(vm)?.get().into()),
        }
    }
}

/// What a call can give: a primitive type as for an [`Argument`], an [`Object`], a `String` that is not null, an
/// `Option<String>`, or `()`, which drops any result.
pub trait Returned: Sealed + Send + 'static {}

impl<T: Sealed + Send + 'static> Returned for T {}

mod sealed {
    /// The workings of [`Returned`](super::Returned). No other crate can name it, and so none can add a type.
    pub trait Sealed: Sized {
        /// The type that the method must return. `None` accepts any.
        const TYPE: Option<super::BasicType>;
        /// An error completes a sentence that starts with the method's name.
        fn from_java(vm: &mut super::Vm, result: super::Rooted) -> Result<Self, String>;
    }
}

macro_rules! primitives {
    ($($type:ty: $basic:ident, $from_bits:expr;)*) => {$(
        impl From<$type> for Argument {
            fn from(value: $type) -> Argument {
                Argument(Form::Primitive(BasicType::$basic, Value::from(value).bits()))
            }
        }

        impl Sealed for $type {
            const TYPE: Option<BasicType> = Some(BasicType::$basic);
            fn from_java(_: &mut Vm, result: Rooted) -> Result<$type, String> {
                Ok($from_bits(Value::from(&result).bits()))
            }
        }
    )*};
}

primitives! {
    bool: Boolean, |bits| bits != 0;
    i8: Byte, |bits| bits as i8;
    u16: Char, |bits| bits as u16;
    i16: Short, |bits| bits as i16;
    i32: Int, |bits| bits as i32;
    i64: Long, |bits| bits;
    f32: Float, |bits| f32::from_bits(bits as u32);
    f64: Double, |bits| f64::from_bits(bits as u64);
}

impl Sealed for () {
    const TYPE: Option<BasicType> = None;
    fn from_java(_: &mut Vm, _: Rooted) -> Result<(), String> {
        Ok(())
    }
}

impl Sealed for Object {
    const TYPE: Option<BasicType> = Some(BasicType::Reference);
    fn from_java(vm: &mut Vm, result: Rooted) -> Result<Object, String> {
        Ok(Object::new(vm.handle(Value::from(&result).reference())))
    }
}

impl Sealed for Option<String> {
    const TYPE: Option<BasicType> = Some(BasicType::Reference);
    fn from_java(vm: &mut Vm, result: Rooted) -> Result<Option<String>, String> {
        let Some(object) = Value::from(&result).reference().to_option() else { return Ok(None) };
        match &vm[vm.class_of(object)] {
            class if class.name == "java/lang/String" => Ok(Some(vm.string(object))),
            class => Err(format!("returned a {}, which is no String", class.java_name())),
        }
    }
}

impl Sealed for String {
    const TYPE: Option<BasicType> = Some(BasicType::Reference);
    fn from_java(vm: &mut Vm, result: Rooted) -> Result<String, String> {
        Option::from_java(vm, result)?
            .ok_or_else(|| "returned null, which only an Option<String> can hold".to_owned())
    }
}
