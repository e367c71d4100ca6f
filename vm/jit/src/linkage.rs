//! What the VM tells a tier of classes, methods and linked instructions. All of it is plain data.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use siphon_classfile::{AccessFlags, BasicType, ClassFile, Code, FrameTypes, Kind, Liveness};
use siphon_layout::Address;

use crate::{ClassId, FieldId, MethodId, Symbol};

/// A method's bytecode, with subroutines inlined, and the types in its frame.
pub struct Body {
    /// That of the method's class. The instructions refer to its constant pool.
    pub class_file: Arc<ClassFile>,
    /// The instructions, with their exception handlers and line numbers.
    pub code: Code,
    /// The basic blocks, and what the locals and the operands hold at the start of each.
    pub types: FrameTypes,
}

impl Body {
    /// Which locals matter where. If it `keeps_variables`, those are all that a debugger may show.
    pub fn liveness(&self, keeps_variables: bool) -> Liveness {
        match keeps_variables {
            true => Liveness::for_debugger(&self.class_file, &self.code, &self.types),
            false => Liveness::analyze(&self.code, &self.types),
        }
    }
}

/// What [`Questions::method`](crate::Questions::method) says of a method.
#[derive(Clone, Copy, Debug)]
pub struct MethodInfo {
    /// The class that declares it.
    pub class: ClassId,
    /// Without the class's. That of a constructor is `<init>`.
    pub name: Symbol,
    /// The types of its parameters and its result (JVMS 4.3.3), such as `(I)C`.
    pub descriptor: Symbol,
    /// As in the class file (JVMS 4.6).
    pub access_flags: AccessFlags,
    /// The address of its [method record](siphon_layout::method), which never moves.
    pub record: Address,
}

/// What [`Questions::class`](crate::Questions::class) says of a class.
#[derive(Clone, Copy, Debug)]
pub struct ClassInfo {
    /// As in a class file: `java/lang/String`, `[I`.
    pub name: Symbol,
    /// The address of its [class record](siphon_layout::class), which each instance has in its header.
    pub record: Address,
    /// The root that holds its `java.lang.Class`.
    pub mirror: Address,
    /// In bytes, with the header. For an array class it is just the header's size.
    pub instance_size: u32,
    /// Whether the class belongs to the boot loader, so that its name says what it is.
    pub is_boot_class: bool,
    /// If not, the class's [`INITIALIZER`](siphon_layout::class::INITIALIZER) must be zero or the thread's
    /// number before `new`, a static field or a static method is used.
    pub is_initialized: bool,
    /// If so, the verifier has not checked that a value of this type implements it.
    pub is_interface: bool,
    /// Whether allocating is all that it takes to make an instance.
    pub is_instantiable: bool,
    /// If it is an array class.
    pub component: Option<ClassId>,
    /// False for `void`, and for an array class that has the most dimensions allowed.
    pub can_be_component: bool,
    /// How a field or an element of this type is stored.
    pub basic_type: BasicType,
    /// Whether it has no subtype but itself.
    pub is_exact: bool,
    /// If known, the offset at which the record of every subtype, and of no other, holds this record.
    /// Otherwise the dispatch cache answers subtype tests.
    pub display_offset: Option<u32>,
}

/// The fields on the way from a method handle to its method record, for [`Dispatch`].
#[derive(Clone, Copy, Debug)]
pub struct MemberOffsets {
    /// `MethodHandle.form`
    pub form: u32,
    /// `LambdaForm.vmentry`
    pub entry: u32,
    /// The int in a `MemberName` that holds its method's record.
    pub target: u32,
}

/// A `getfield`, `putfield`, `getstatic` or `putstatic` that has been linked.
#[derive(Clone, Copy, Debug)]
pub struct FieldSite {
    /// The resolved field (JVMS 5.4.3.2).
    pub field: FieldId,
    /// The class that declares it, which must be initialized if the field is static.
    pub class: ClassId,
    /// How it is stored, which says what load or store to use.
    pub basic_type: BasicType,
    /// From the start of the object; for a static field, its address. A static reference has a card too.
    pub offset: u32,
    /// The bits of a static final primitive whose class is initialized.
    pub constant: Option<i64>,
}

/// An `invoke` instruction that has been linked.
#[derive(Clone, Copy, Debug)]
pub struct CallSite {
    /// The resolved method. Its descriptor describes what is passed, the appendix included.
    pub method: MethodId,
    /// How to find the method that really runs.
    pub dispatch: Dispatch,
    /// Whether the first operand must be checked for null.
    pub has_receiver: bool,
    /// A root whose reference is passed after the operands, for `invokedynamic` and method handles.
    pub appendix: Option<Address>,
    /// A class that must be initialized first, for `invokestatic`.
    pub initializes: Option<ClassId>,
}

/// How a call finds its method record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dispatch {
    /// It is the resolved method's.
    Direct,
    /// It is at this offset in the receiver's class record.
    Virtual(u32),
    /// The dispatch cache has it, for the receiver's class and the resolved method's record.
    Interface,
    /// `invokeBasic`: it is the target of the receiver's `form.vmentry`.
    MethodHandle,
    /// `linkToStatic` and its kin: the last operand is a `MemberName`, which is not passed. Its target is called,
    /// unless `selects`.
    Member {
        /// Whether the first operand is a receiver, which must be checked for null.
        checks_null: bool,
        /// Whether the receiver's class selects the method. If so, the target is the key for the dispatch cache.
        selects: bool,
    },
}

/// A value that is known while compiling, such as what `ldc` loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Constant {
    /// These bits.
    Primitive(Kind, i64),
    /// The reference in this root, which never changes.
    Root(Address),
}
