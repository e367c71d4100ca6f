//! Fields and methods.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use siphon_classfile as classfile;
use siphon_classfile::{AccessFlags, BasicType, ClassFile, Code, FrameTypes, Kind, descriptor};
use siphon_jit::{Body, ClassId, Dispatch, MethodId, Symbol, well_known};
use siphon_layout::Address;

use crate::lazy::Lazy;
use crate::values::Result;

/// A field, with its place.
#[derive(Serialize, Deserialize)]
pub struct Field {
    /// The class that declares it.
    pub class: ClassId,
    /// Without the class's, such as `value`.
    pub name: Symbol,
    /// Its type (JVMS 4.3.2), such as `[B`.
    pub descriptor: Symbol,
    /// As in the class file (JVMS 4.5). A field that the VM has added is private.
    pub access_flags: AccessFlags,
    /// How it is stored, which gives its size.
    pub basic_type: BasicType,
    /// From the start of the object; for a static field, its address.
    pub offset: u32,
    /// `None` if the VM added it.
    pub declaration: Option<classfile::Field>,
}

/// A method, with what linking and compiling have added to its declaration.
#[derive(Serialize, Deserialize)]
pub struct Method {
    /// The class that declares it.
    pub class: ClassId,
    /// Without the class's. That of a constructor is `<init>`.
    pub name: Symbol,
    /// The types of its parameters and its result (JVMS 4.3.3), such as `(I)C`.
    pub descriptor: Symbol,
    /// As in the class file (JVMS 4.6).
    pub access_flags: AccessFlags,
    /// Its entry in the class file, which has its attributes.
    pub declaration: classfile::Method,
    pub(crate) record: Address,
    /// With the receiver.
    pub(crate) argument_slots: u16,
    pub(crate) result_kind: Option<classfile::Kind>,
    pub(crate) vtable_index: Option<u32>,
    pub(crate) polymorphic: Option<Polymorphic>,
    #[serde(skip)]
    pub(crate) body: Option<Lazy<Arc<Body>>>,
    #[serde(skip)]
    pub(crate) compiled: Option<EntryPoint>,
    /// Whether stack traces leave it out; found when first needed.
    #[serde(skip)]
    pub(crate) is_hidden: std::cell::OnceCell<bool>,
    /// Whether an agent has changed its code. If so, no intrinsic stands for it.
    #[serde(skip)]
    pub(crate) is_rewritten: bool,
    /// How often its class had been redefined when it was made.
    #[serde(skip)]
    pub(super) version: u32,
    /// Once a later version has taken its record over, a copy that no call leads to.
    #[serde(skip)]
    pub(super) obsolete_record: Option<Address>,
}

/// A signature-polymorphic method (JVMS 2.9.3).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Polymorphic {
    /// `invoke`, `invokeExact` and the accessors of `VarHandle`. The library links each call to an invoker.
    Linked,
    /// `invokeBasic` and the `linkTo` methods, from which the library builds all the rest.
    Basic(Dispatch),
}

/// How the interpreter calls compiled code.
#[derive(Clone, Copy)]
pub(crate) struct EntryPoint {
    /// The table index of the function that takes the arguments from the frame.
    pub adapter: u32,
    /// The record whose `ENTRY` is the code. An OSR function has one of its own.
    pub record: Address,
    pub frame_size: u32,
    pub result: Option<Kind>,
}

/// What an `invokedynamic`, or a call of a method handle, really calls.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Invoker {
    pub method: MethodId,
    pub appendix: Option<Address>,
}

impl Method {
    /// Leaves only what is harmless to find by a stale index.
    pub(super) fn empty(&mut self) {
        self.record = 0;
        self.obsolete_record = None;
        self.body = None;
        self.compiled = None;
    }

    /// What a `MemberName` holds to name this method.
    pub fn record(&self) -> Address {
        self.record
    }

    /// Whether its class has been redefined since, so that only the frames that exist go on running its code.
    pub fn is_obsolete(&self) -> bool {
        self.obsolete_record.is_some()
    }

    /// The record that describes this very version. Unless that is obsolete, it is the one that calls lead to.
    #[inline]
    pub(crate) fn own_record(&self) -> Address {
        self.obsolete_record.unwrap_or(self.record)
    }

    /// The types of its arguments, with the receiver first.
    pub(crate) fn argument_kinds(&self) -> impl Iterator<Item = Kind> + use<> {
        let receiver = (!self.access_flags.is_static()).then_some(Kind::Reference);
        receiver.into_iter().chain(descriptor::parameters(self.descriptor.as_str()).map(Kind::of))
    }

    /// Whether it is called `<init>` (JVMS 2.9.1).
    pub fn is_constructor(&self) -> bool {
        self.name == well_known::INIT
    }

    /// Whether each call gives it a descriptor of its own, as with `MethodHandle.invokeExact` (JVMS 2.9.3).
    pub fn is_signature_polymorphic(&self) -> bool {
        self.polymorphic.is_some()
    }
}

pub(super) fn analyze(
    class_file: Arc<ClassFile>,
    method: &classfile::Method,
    code: Code,
) -> Result<Arc<Body>> {
    let code = code.without_subroutines()?;
    let types = FrameTypes::analyze(&class_file, method, &code)?;
    Ok(Arc::new(Body { class_file, code, types }))
}

pub(crate) fn describe_method(name: &str, method_descriptor: &str) -> String {
    let parameters: Vec<String> =
        descriptor::parameters(method_descriptor).map(descriptor::java_name).collect();
    format!(
        "{} {name}({})",
        descriptor::java_name(descriptor::return_type(method_descriptor)),
        parameters.join(", ")
    )
}
