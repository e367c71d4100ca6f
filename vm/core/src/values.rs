//! Java values as Rust sees them.
//!
//! Objects move, so there are two ways to hold one. A [`Ref`] is an address, good until the next collection.
//! A [`Handle`] is known to the collector, which keeps it right.
//!
//! Invariant: no `Ref` lives across an `.await`. The compiler checks it: a `Ref` is not `Send`, and tasks are.

mod field_types;
mod handles;
mod throw;

use std::marker::PhantomData;

pub use field_types::FieldType;
pub use handles::Handle;
pub(crate) use handles::Handles;
use serde::{Deserialize, Serialize};
use siphon_classfile::{BasicType, Kind};
use siphon_layout::{Address, Memory, Plain};
pub(crate) use throw::Thrown;
pub use throw::{Result, Throw};

/// A reference, possibly null, that is good until the next collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Ref(Address, PhantomData<*const ()>);

// SAFETY: it is an address and nothing more.
#[allow(unsafe_code)]
unsafe impl Plain for Ref {}

impl Ref {
    /// Java's `null`, which is address zero.
    pub const NULL: Ref = Ref::at(0);

    /// Takes an address for a reference, unchecked. It should be zero, or the start of an object.
    #[inline]
    pub const fn at(address: Address) -> Ref {
        Ref(address, PhantomData)
    }

    /// Where the object starts in linear memory, until a collection moves it.
    #[inline]
    pub const fn address(self) -> Address {
        self.0
    }

    /// Java's `== null`.
    #[inline]
    pub const fn is_null(self) -> bool {
        self.0 == 0
    }

    /// `None` for null.
    #[inline]
    pub fn to_option(self) -> Option<Ref> {
        (!self.is_null()).then_some(self)
    }

    /// Throws `NullPointerException` for null.
    #[inline]
    pub fn non_null(self) -> Result<Ref> {
        self.to_option().ok_or_else(Throw::null_pointer)
    }
}

/// What a local, an operand, a field or a result holds. The small integer types are all `Int`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// The result of a `void` method.
    Void,
    /// Also a `boolean`, a `byte`, a `char` or a `short`.
    Int(i32),
    /// A `long`. It is one value, although it takes two slots of a frame.
    Long(i64),
    /// A `float`, which is IEEE 754's binary32.
    Float(f32),
    /// A `double`. Like a `long`, it takes two slots.
    Double(f64),
    /// An object, an array or null. It is good until the next collection.
    Reference(Ref),
}

impl Value {
    /// The inverse of [`bits`](Value::bits). A kind of `None` gives `Void`.
    #[inline]
    pub fn from_bits(kind: Option<Kind>, bits: i64) -> Value {
        match kind {
            None => Value::Void,
            Some(Kind::Int) => Value::Int(bits as i32),
            Some(Kind::Long) => Value::Long(bits),
            Some(Kind::Float) => Value::Float(f32::from_bits(bits as u32)),
            Some(Kind::Double) => Value::Double(f64::from_bits(bits as u64)),
            Some(Kind::Reference) => Value::Reference(Ref::at(bits as u32)),
        }
    }

    /// Any value as one word: an int with its sign extended, a float's raw bits, or a reference's address.
    #[inline]
    pub fn bits(self) -> i64 {
        match self {
            Value::Void => 0,
            Value::Int(value) => value.into(),
            Value::Long(value) => value,
            Value::Float(value) => value.to_bits().into(),
            Value::Double(value) => value.to_bits() as i64,
            Value::Reference(object) => object.0.into(),
        }
    }

    /// Its computational type (JVMS 2.11.1), or `None` for `Void`.
    #[inline]
    pub fn kind(self) -> Option<Kind> {
        match self {
            Value::Void => None,
            Value::Int(_) => Some(Kind::Int),
            Value::Long(_) => Some(Kind::Long),
            Value::Float(_) => Some(Kind::Float),
            Value::Double(_) => Some(Kind::Double),
            Value::Reference(_) => Some(Kind::Reference),
        }
    }

    /// The low 32 of its [`bits`](Value::bits). It does not check that the value is an `Int`.
    #[inline]
    pub fn int(self) -> i32 {
        self.bits() as i32
    }

    /// Panics if the value is not a `Reference`.
    #[inline]
    pub fn reference(self) -> Ref {
        let Value::Reference(object) = self else { panic!("{self:?} is not a reference") };
        object
    }

    /// Reads a field or an element.
    pub(crate) fn load(memory: Memory, address: Address, basic_type: BasicType) -> Value {
        match basic_type {
            BasicType::Boolean | BasicType::Byte => memory.read::<i8>(address).into(),
            BasicType::Char => memory.read::<u16>(address).into(),
            BasicType::Short => memory.read::<i16>(address).into(),
            _ => Value::from_slot(memory, address, basic_type.kind()),
        }
    }

    /// Writes a field or an element.
    pub fn store(self, memory: Memory, address: Address, basic_type: BasicType) {
        match basic_type {
            BasicType::Reference => self.reference().store(memory, address),
            BasicType::Boolean => memory.write(address, self.int() as u8 & 1),
            _ => memory.write_bytes(address, &self.bits().to_le_bytes()[..basic_type.size() as usize]),
        }
    }

    /// Reads from a frame, where a long or double takes two 4-byte slots.
    #[inline]
    pub(crate) fn from_slot(memory: Memory, slot: Address, kind: Kind) -> Value {
        let bits = if kind.slots() == 2 { memory.read(slot) } else { memory.read::<i32>(slot).into() };
        Value::from_bits(Some(kind), bits)
    }

    /// Writes to a frame, and returns the address of the next slot.
    #[inline]
    pub(crate) fn to_slot(self, memory: Memory, slot: Address) -> Address {
        match self {
            Value::Void => slot,
            Value::Long(_) | Value::Double(_) => {
                memory.write(slot, self.bits());
                slot + 8
            }
            _ => {
                memory.write(slot, self.int());
                slot + 4
            }
        }
    }
}

macro_rules! conversions {
    ($($type:ty => |$value:pat_param| $result:expr;)*) => {$(
        impl From<$type> for Value {
            fn from($value: $type) -> Value {
                $result
            }
        }
    )*};
}

conversions! {
    () => |()| Value::Void;
    bool => |value| Value::Int(value.into());
    i8 => |value| Value::Int(value.into());
    u16 => |value| Value::Int(value.into());
    i16 => |value| Value::Int(value.into());
    i32 => |value| Value::Int(value);
    i64 => |value| Value::Long(value);
    f32 => |value| Value::Float(value);
    f64 => |value| Value::Double(value);
    Ref => |object| Value::Reference(object);
    &Handle => |handle| Value::Reference(handle.get());
    &Rooted => |rooted| match rooted {
        Rooted::Primitive(kind, bits) => Value::from_bits(*kind, *bits),
        Rooted::Reference(handle) => handle.into(),
    };
}

/// A [`Value`] that survives collections. [`Vm::root`](crate::Vm::root) makes one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Rooted {
    /// The kind and the bits, as [`Value::from_bits`] takes them.
    Primitive(Option<Kind>, i64),
    /// An object or null, which the collector keeps track of.
    Reference(Handle),
}

/// The arguments of a call from Rust to Java: `arguments![&handle, 1, true]`.
#[macro_export]
macro_rules! arguments {
    ($($argument:expr),* $(,)?) => { [$($crate::Value::from($argument)),*] };
}
