//! The Rust types that stand for the types of Java's fields and array elements.

use siphon_classfile::BasicType;
use siphon_layout::{Address, Memory};

use super::Ref;

/// A Rust type that a field or an array element can have.
pub trait FieldType: Copy + sealed::Sealed {
    /// Java's type.
    const TYPE: BasicType;
    /// Reads one.
    fn load(memory: Memory, address: Address) -> Self;
    /// Writes one, with the barrier if it is a reference.
    fn store(self, memory: Memory, address: Address);
}

/// Another crate's type would be handed the [`Memory`].
mod sealed {
    pub trait Sealed {}
}

macro_rules! primitive_field_types {
    ($($type:ty: $basic:ident),*) => {$(
        impl sealed::Sealed for $type {}

        impl FieldType for $type {
            const TYPE: BasicType = BasicType::$basic;
            #[inline]
            fn load(memory: Memory, address: Address) -> $type {
                memory.read(address)
            }
            #[inline]
            fn store(self, memory: Memory, address: Address) {
                memory.write(address, self);
            }
        }
    )*};
}

primitive_field_types!(i8: Byte, u8: Byte, u16: Char, i16: Short, i32: Int, i64: Long, f32: Float, f64: Double);

impl sealed::Sealed for bool {}

impl FieldType for bool {
    const TYPE: BasicType = BasicType::Boolean;
    fn load(memory: Memory, address: Address) -> bool {
        memory.read::<u8>(address) != 0
    }
    fn store(self, memory: Memory, address: Address) {
        memory.write(address, u8::from(self));
    }
}

impl sealed::Sealed for Ref {}

impl FieldType for Ref {
    const TYPE: BasicType = BasicType::Reference;

    #[inline(always)]
    fn load(memory: Memory, address: Address) -> Ref {
        memory.read(address)
    }

    #[inline(always)]
    fn store(self, memory: Memory, address: Address) {
        memory.write_reference(address, self.address());
    }
}
