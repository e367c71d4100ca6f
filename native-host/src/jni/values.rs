//! Java's values as C sees them.
//!
//! C never gets the address of an object. A `jobject` is a number, which a table turns into a handle, so it stays
//! right when the object moves. Method and field IDs are marked indices.
//!
//! Invariant: no `jobject` is given out twice, so one that has been freed is recognized.

use std::fmt::{self, Display};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use siphon_classfile::BasicType;
use siphon_core::{ClassId, FieldId, Handle, MethodId, Ref, Value, Vm};

use super::{Env, lock};
use crate::call::{Outcome, wrong};

/// A `jobject`. Its low bits are its [`Scope`].
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Object(pub u64);

/// A `jobjectRefType`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(C)]
pub enum Scope {
    #[default]
    Invalid,
    Local,
    Global,
    Weak,
}

impl Object {
    pub const NULL: Object = Object(0);

    pub fn next(scope: Scope) -> Object {
        static COUNT: AtomicU64 = AtomicU64::new(1 << 32);
        Object(COUNT.fetch_add(1, Relaxed) << 2 | scope as u64)
    }

    pub fn next_local() -> Object {
        Object::next(Scope::Local)
    }

    pub fn scope(self) -> Scope {
        [Scope::Invalid, Scope::Local, Scope::Global, Scope::Weak][self.0 as usize & 3]
    }
}

/// A `jint` that says whether a function has worked. The default is that it has not.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Status(i32);

impl Status {
    pub const OK: Status = Status(0);
    pub const DETACHED: Status = Status(-2);
    pub const WRONG_VERSION: Status = Status(-3);
}

impl Default for Status {
    fn default() -> Status {
        Status(-1)
    }
}

macro_rules! names {
    ($($(#[$doc:meta])* $name:ident($id:ident, $mark:literal, $kind:literal);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Default)]
        #[repr(transparent)]
        pub struct $name(u64);

        impl $name {
            pub fn of(id: $id) -> $name {
                $name($mark << 32 | u64::from(id.as_u32()))
            }

            pub fn id(self) -> Outcome<$id> {
                match self.0 >> 32 {
                    $mark => Ok($id::from_u32(self.0 as u32)),
                    _ if self.0 == 0 => wrong(concat!("the ", $kind, " ID is NULL")),
                    _ => wrong(concat!("that is no ", $kind, " ID")),
                }
            }
        }
    )*};
}

names! {
    /// A `jmethodID`.
    MethodName(MethodId, 0x4d45, "method");
    /// A `jfieldID`.
    FieldName(FieldId, 0x4649, "field");
}

/// The C type of a Java type.
pub trait CType: Copy + Default + Send + 'static {
    const TYPE: BasicType;
    fn from_bits(bits: u64) -> Self;
    fn bits(self) -> u64;
}

macro_rules! c_types {
    ($($type:ty: $basic:ident, $from_bits:expr, $bits:expr;)*) => {$(
        impl CType for $type {
            const TYPE: BasicType = BasicType::$basic;
            fn from_bits(bits: u64) -> $type {
                $from_bits(bits)
            }
            fn bits(self) -> u64 {
                $bits(self)
            }
        }
    )*};
}

c_types! {
    Object: Reference, Object, |Object(bits)| bits;
    u8: Boolean, |bits| bits as u8, u64::from;
    i8: Byte, |bits| bits as i8, |value| value as u64;
    u16: Char, |bits| bits as u16, u64::from;
    i16: Short, |bits| bits as i16, |value| value as u64;
    i32: Int, |bits| bits as i32, |value| value as u64;
    i64: Long, |bits| bits as i64, |value| value as u64;
    f32: Float, |bits| f32::from_bits(bits as u32), |value: f32| u64::from(value.to_bits());
    f64: Double, f64::from_bits, f64::to_bits;
}

/// The name of one of a family of functions: `Get*Field` becomes `GetIntField`.
pub fn named(pattern: &'static str, basic_type: Option<BasicType>) -> impl Display {
    fmt::from_fn(move |f| {
        let name = match basic_type {
            Some(BasicType::Reference) => "object",
            _ => basic_type.map_or("void", BasicType::name),
        };
        f.write_str(&pattern.replace('*', &(name[..1].to_uppercase() + &name[1..])))
    })
}

impl Env {
    pub fn new_local(&self, vm: &mut Vm, object: Ref) -> Object {
        if object.is_null() { Object::NULL } else { self.add_local(vm.handle(object)) }
    }

    pub fn add_local(&self, handle: Handle) -> Object {
        let local = Object::next_local();
        self.state().locals.insert(local, handle);
        local
    }

    /// What the table has for a reference that is not null.
    pub fn entry(&self, object: Object) -> Outcome<Handle> {
        let entry = match object.scope() {
            Scope::Local => self.state().locals.get(&object).cloned(),
            _ => lock(&self.runtime.globals).get(&object).cloned(),
        };
        entry.map(Ok).unwrap_or_else(|| match object.scope() {
            Scope::Local => wrong(
                "a local reference has been freed, or is another thread's. \
                 One that must outlast its native method needs NewGlobalRef",
            ),
            Scope::Invalid => wrong("that is no reference"),
            _ => wrong("a global reference has been deleted"),
        })
    }

    pub fn object(&self, vm: &Vm, object: Object) -> Outcome<Ref> {
        if object == Object::NULL {
            return Ok(Ref::NULL);
        }
        let entry = self.entry(object)?.get();
        Ok(if object.scope() == Scope::Weak { vm.referent(entry) } else { entry })
    }

    pub fn handle(&self, vm: &mut Vm, object: Object) -> Outcome<Handle> {
        self.object(vm, object).map(|object| vm.handle(object))
    }

    pub fn non_null(&self, vm: &Vm, object: Object) -> Outcome<Ref> {
        self.object(vm, object)?.to_option().map_or_else(|| wrong("the object is NULL"), Ok)
    }

    /// An object that must be an instance of this class of the library.
    pub fn instance(&self, vm: &mut Vm, object: Object, class: &str) -> Outcome<Ref> {
        let object = self.object(vm, object)?;
        let class = vm.library_class(class);
        if vm.is_instance(object, class) {
            return Ok(object);
        }
        let found = object.to_option().map(|object| format!("a {}", vm[vm.class_of(object)].java_name()));
        wrong(format!("expected a {}, but got {}", vm[class].java_name(), found.as_deref().unwrap_or("NULL")))
    }

    pub fn class(&self, vm: &mut Vm, class: Object) -> Outcome<ClassId> {
        self.instance(vm, class, "java/lang/Class").map(|mirror| vm.class_of_mirror(mirror))
    }

    /// C leaves the bits above a type's size undefined.
    pub fn value_from_c(&self, vm: &Vm, basic_type: BasicType, bits: u64) -> Outcome<Value> {
        Ok(match basic_type {
            BasicType::Reference => self.object(vm, Object(bits))?.into(),
            BasicType::Boolean => (bits as u8 != 0).into(),
            BasicType::Byte => (bits as i8).into(),
            BasicType::Char => (bits as u16).into(),
            BasicType::Short => (bits as i16).into(),
            _ => Value::from_bits(Some(basic_type.kind()), bits as i64),
        })
    }

    pub fn value_for_c(&self, vm: &mut Vm, value: Value) -> u64 {
        match value {
            Value::Reference(object) => self.new_local(vm, object).0,
            _ => value.bits() as u64,
        }
    }
}
