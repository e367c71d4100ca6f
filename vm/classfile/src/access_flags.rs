//! The modifiers of classes, fields and methods (JVMS 4.1, 4.5, 4.6).
//!
//! Some bits have several names, since their meaning depends on what carries them.

use serde::{Deserialize, Serialize};

/// A set of `ACC_` bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AccessFlags(pub u16);

macro_rules! flags {
    ($($bit:literal $name:ident $test:ident $meaning:literal;)*) => {
        impl AccessFlags {
            $(
                #[doc = concat!("`ACC_", stringify!($name), "`: ", $meaning)]
                pub const $name: u16 = $bit;

                #[doc = concat!("Whether the bit [`", stringify!($name), "`](Self::", stringify!($name), ") is set.")]
                #[inline]
                pub const fn $test(self) -> bool {
                    self.0 & $bit != 0
                }
            )*
        }
    };
}

flags! {
    0x0001 PUBLIC is_public "any class may use it.";
    0x0002 PRIVATE is_private "only its class and the nestmates of that may use it.";
    0x0004 PROTECTED is_protected "its package and subclasses may use it.";
    0x0008 STATIC is_static "a member of the class, not of each object.";
    0x0010 FINAL is_final "it cannot be extended, overridden or assigned again.";
    0x0020 SYNCHRONIZED is_synchronized "a method that holds a lock while it runs.";
    0x0020 SUPER is_super "a class with the modern `invokespecial`. Since Java 8, all are taken to be.";
    0x0040 VOLATILE is_volatile "a field whose accesses all threads see in one order.";
    0x0040 BRIDGE is_bridge "a method that the compiler made to forward to an override.";
    0x0080 TRANSIENT is_transient "a field that serialization skips.";
    0x0080 VARARGS is_varargs "a method whose last parameter was written with `...`.";
    0x0100 NATIVE is_native "a method that is not written in Java.";
    0x0200 INTERFACE is_interface "the file holds an interface, not a class.";
    0x0400 ABSTRACT is_abstract "a class that `new` refuses, or a method with no body.";
    0x0800 STRICT is_strict "a `strictfp` method. Since Java 17, all are strict.";
    0x1000 SYNTHETIC is_synthetic "the compiler made it, and it is not in the source.";
    0x2000 ANNOTATION is_annotation "an `@interface`.";
    0x4000 ENUM is_enum "an enum class, or the field of one of its constants.";
    0x8000 MODULE is_module "the file is a `module-info.class`.";
}

// The JVMS assigns these bits and asks that all others be ignored.
const CLASS_BITS: u16 = 0x7631;
const FIELD_BITS: u16 = 0x50df;
const METHOD_BITS: u16 = 0x1dff;

impl AccessFlags {
    pub(crate) fn of_class(bits: u16, major_version: u16) -> Self {
        let module = if major_version >= 53 { Self::MODULE } else { 0 };
        // Old compilers left `abstract` off interfaces.
        let implied = if major_version < 50 && Self(bits).is_interface() { Self::ABSTRACT } else { 0 };
        Self(bits & (CLASS_BITS | module) | implied)
    }

    pub(crate) fn of_field(bits: u16) -> Self {
        Self(bits & FIELD_BITS)
    }

    pub(crate) fn of_method(bits: u16) -> Self {
        Self(bits & METHOD_BITS)
    }
}
