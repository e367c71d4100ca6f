//! The two coarse views of a Java type: how it is computed with, and how it is stored (JVMS 2.11.1).

use std::fmt;

use serde::{Deserialize, Serialize};

/// The type of a value in a local variable or on the operand stack, where every small integer is an `int`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    /// `int`, and also `boolean`, `byte`, `char` and `short`.
    Int,
    /// `long`, which takes two slots.
    Long,
    /// `float`, which takes one slot.
    Float,
    /// `double`, which takes two slots.
    Double,
    /// An object, an array or null.
    Reference,
}

impl Kind {
    /// How many local variables or operand-stack slots a value takes.
    #[inline]
    pub const fn slots(self) -> u16 {
        match self {
            Kind::Long | Kind::Double => 2,
            _ => 1,
        }
    }

    /// The kind of the values that a field descriptor describes.
    #[inline]
    pub fn of(field_descriptor: &str) -> Kind {
        BasicType::of(field_descriptor).kind()
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Kind::Int => "int",
            Kind::Long => "long",
            Kind::Float => "float",
            Kind::Double => "double",
            Kind::Reference => "reference",
        })
    }
}

/// The type of a value in a field or an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BasicType {
    /// `Z` in a descriptor: 0 or 1, in a byte.
    Boolean,
    /// `B`: 8 bits, signed.
    Byte,
    /// `C`: 16 bits, unsigned.
    Char,
    /// `S`: 16 bits, signed.
    Short,
    /// `I`: 32 bits, signed.
    Int,
    /// `J`: 64 bits, signed.
    Long,
    /// `F`: 32 bits of IEEE 754.
    Float,
    /// `D`: 64 bits of IEEE 754.
    Double,
    /// `L...;` for an object, or `[...` for an array.
    Reference,
}

impl BasicType {
    /// The type that a field descriptor describes. Whatever is not a primitive type is a reference.
    #[inline]
    pub fn of(field_descriptor: &str) -> BasicType {
        match field_descriptor.as_bytes().first() {
            Some(b'Z') => Self::Boolean,
            Some(b'B') => Self::Byte,
            Some(b'C') => Self::Char,
            Some(b'S') => Self::Short,
            Some(b'I') => Self::Int,
            Some(b'J') => Self::Long,
            Some(b'F') => Self::Float,
            Some(b'D') => Self::Double,
            _ => Self::Reference,
        }
    }

    /// What a value of this type is once it is loaded. The small integers widen to `int`.
    #[inline]
    pub const fn kind(self) -> Kind {
        match self {
            Self::Boolean | Self::Byte | Self::Char | Self::Short | Self::Int => Kind::Int,
            Self::Long => Kind::Long,
            Self::Float => Kind::Float,
            Self::Double => Kind::Double,
            Self::Reference => Kind::Reference,
        }
    }

    /// The size in bytes. References have 32 bits, like WebAssembly's addresses.
    #[inline]
    pub const fn size(self) -> u32 {
        match self {
            Self::Boolean | Self::Byte => 1,
            Self::Char | Self::Short => 2,
            Self::Int | Self::Float | Self::Reference => 4,
            Self::Long | Self::Double => 8,
        }
    }

    /// The Java keyword, or `object` for a reference.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Boolean => "boolean",
            Self::Byte => "byte",
            Self::Char => "char",
            Self::Short => "short",
            Self::Int => "int",
            Self::Long => "long",
            Self::Float => "float",
            Self::Double => "double",
            Self::Reference => "object",
        }
    }

    /// The letter that starts a descriptor of this type.
    pub const fn descriptor(self) -> char {
        match self {
            Self::Boolean => 'Z',
            Self::Byte => 'B',
            Self::Char => 'C',
            Self::Short => 'S',
            Self::Int => 'I',
            Self::Long => 'J',
            Self::Float => 'F',
            Self::Double => 'D',
            Self::Reference => 'L',
        }
    }
}
