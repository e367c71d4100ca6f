//! One class, and what has become of the entries of its constant pool.

use std::sync::Arc;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use siphon_classfile::{AccessFlags, BasicType, ClassFile};
use siphon_jit::{ClassId, Constant, FieldId, MethodId, Symbol};
use siphon_layout::Address;

use crate::ids::{LoaderId, ModuleId, ThreadId};
use crate::lazy::Lazy;
use crate::values::{Handle, Result, Throw};

/// A class, an interface, an array class or a primitive type.
#[derive(Serialize, Deserialize)]
pub struct Class {
    /// As in a class file: `java/lang/String`, `[I`. A primitive class is called `int`.
    pub name: Symbol,
    /// Empty for the unnamed package. An array's is that of its elements, as are its loader and module.
    pub package: Symbol,
    pub loader: LoaderId,
    pub module: ModuleId,
    pub access_flags: AccessFlags,
    pub shape: Shape,
    pub superclass: Option<ClassId>,
    pub interfaces: Vec<ClassId>,
    /// `None` for arrays and primitives.
    #[serde(skip)]
    pub file: Option<Lazy<Arc<ClassFile>>>,
    pub is_hidden: bool,
    pub(crate) all_interfaces: Vec<ClassId>,
    pub(crate) fields: std::ops::Range<usize>,
    pub(crate) methods: std::ops::Range<usize>,
    pub(crate) vtable: Vec<MethodId>,
    pub(crate) record: Address,
    /// The root that holds the `java.lang.Class`.
    pub(crate) mirror: Address,
    pub(crate) instance_size: u32,
    /// Where the fields end, before the size is rounded up.
    pub(crate) fields_end: u32,
    pub(crate) reference_offsets: Vec<u32>,
    pub(crate) has_finalizer: bool,
    pub(crate) state: State,
    pub(crate) array_class: Option<ClassId>,
    pub(crate) nest_host: Option<ClassId>,
    pub(crate) resolved: FxHashMap<u16, Resolved>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    Instance,
    Array {
        component: ClassId,
    },
    /// `None` is `void`.
    Primitive(Option<BasicType>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum State {
    Loaded,
    Linked,
    /// Linked, with some static fields that a rehearsal has left. See [`DeferredClass`](crate::DeferredClass).
    Deferred,
    Initializing(ThreadId),
    Initialized,
    /// Later uses get this as their cause.
    Failed(Handle),
}

/// What an entry of a constant pool resolved to. Failure is as final as success (JVMS 5.4.3).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Resolved {
    Class(ClassId),
    Constant(Constant),
    #[serde(skip)]
    Failed(Throw),
}

/// What keeps an instruction from being linked.
#[derive(Debug)]
pub(crate) enum Missing {
    /// An entry of this class's constant pool.
    Entry(ClassId, u16),
    NestHost(ClassId),
    /// The call site or method-handle call at this bytecode index.
    Invoker(MethodId, u16),
    /// Nothing: linking fails.
    Error(Throw),
}

impl From<Throw> for Missing {
    fn from(throw: Throw) -> Missing {
        Missing::Error(throw)
    }
}

pub(crate) type Linked<T> = Result<T, Missing>;

impl Class {
    /// What `Class.getName` gives.
    pub fn java_name(&self) -> String {
        match (self.is_hidden, self.name.replace('/', ".")) {
            (true, name) => {
                name.rsplit_once('+').map(|(name, suffix)| format!("{name}/{suffix}")).unwrap_or(name)
            }
            (false, name) => name,
        }
    }

    pub fn descriptor(&self) -> String {
        match self.shape {
            Shape::Instance => format!("L{};", self.name),
            Shape::Array { .. } => self.name.to_string(),
            Shape::Primitive(basic_type) => basic_type.map_or('V', BasicType::descriptor).to_string(),
        }
    }

    /// What messages call it.
    pub(crate) fn kind(&self) -> &'static str {
        match self.access_flags {
            flags if flags.is_interface() => "interface",
            flags if flags.is_abstract() => "abstract class",
            _ => "class",
        }
    }

    pub fn component(&self) -> Option<ClassId> {
        if let Shape::Array { component } = self.shape { Some(component) } else { None }
    }

    /// How a field or an element of this type is stored.
    pub fn basic_type(&self) -> BasicType {
        if let Shape::Primitive(Some(basic_type)) = self.shape { basic_type } else { BasicType::Reference }
    }

    pub fn is_initialized(&self) -> bool {
        matches!(self.state, State::Initialized)
    }

    pub fn has_finalizer(&self) -> bool {
        self.has_finalizer
    }

    pub fn fields(&self) -> impl Iterator<Item = FieldId> + use<> {
        self.fields.clone().map(FieldId::new)
    }

    pub fn methods(&self) -> impl Iterator<Item = MethodId> + use<> {
        self.methods.clone().map(MethodId::new)
    }

    /// For a class that has members or a constant pool, and so is no array or primitive.
    pub fn class_file(&self) -> &Arc<ClassFile> {
        self.file.as_ref().expect("the class has a class file")
    }
}
