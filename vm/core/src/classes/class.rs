//! One class, and what has become of the entries of its constant pool.

use std::sync::Arc;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use siphon_classfile::{AccessFlags, BasicType, ClassFile};
use siphon_jit::{ClassId, Constant, FieldId, MethodId, Symbol};
use siphon_layout::Address;

use super::versions::{History, Version};
use crate::ids::{ArenaId, LoaderId, ModuleId, ThreadId};
use crate::lazy::Lazy;
use crate::values::{Result, Throw};

/// A class, an interface, an array class or a primitive type.
#[derive(Serialize, Deserialize)]
pub struct Class {
    /// As in a class file: `java/lang/String`, `[I`. A primitive class is called `int`.
    pub name: Symbol,
    /// Empty for the unnamed package. An array's is that of its elements, as are its loader and module.
    pub package: Symbol,
    /// Its defining loader (JVMS 5.3).
    pub loader: LoaderId,
    /// Its run-time module, which may be its loader's unnamed one.
    pub module: ModuleId,
    /// Those of the class file. For an array or a primitive type the VM makes them up.
    pub access_flags: AccessFlags,
    /// Whether it is an array class, a primitive type or neither.
    pub shape: Shape,
    /// `None` for `Object` and the primitive types. That of an interface or an array is `Object`.
    pub superclass: Option<ClassId>,
    /// Only its direct superinterfaces.
    pub interfaces: Vec<ClassId>,
    /// `None` for arrays and primitives.
    #[serde(skip)]
    pub file: Option<Lazy<Arc<ClassFile>>>,
    /// Whether it is a hidden class, such as a lambda's. No loader finds one by its name.
    pub is_hidden: bool,
    /// How many classes were loaded before it. Unlike its index, this is never used again.
    pub number: usize,
    pub(crate) arena: ArenaId,
    pub(crate) is_unloaded: bool,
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
    #[serde(skip)]
    pub(crate) history: Option<Box<History>>,
    /// Its class file before the retransformation capable transformers, if they have changed that.
    #[serde(skip)]
    pub(crate) untransformed: Option<Arc<[u8]>>,
}

/// The three sorts of thing that a `java.lang.Class` can stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// A class or an interface, which comes from a class file.
    Instance,
    /// An array class, which the VM makes by itself (JVMS 5.3.3).
    Array {
        /// The type with one dimension less: `int[]` for `int[][]`.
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
    /// Later uses get the exception in this root as their cause.
    Failed(Address),
}

/// What an entry of a constant pool resolved to. Failure is as final as success (JVMS 5.4.3).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Resolved {
    Class(ClassId),
    Constant(Constant),
    #[serde(skip)]
    Failed(Failure),
}

/// An error that linking throws each time. It has a root where a [`Throw`] has a handle, since a handle would keep
/// the class loaded.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    /// The class and the message of an error that is made anew each time.
    pub described: Option<Throw>,
    /// That one's cause, or else the error itself.
    pub root: Option<Address>,
}

/// What keeps an instruction from being linked.
#[derive(Debug)]
pub(crate) enum Missing {
    /// An entry of this version's constant pool.
    Entry(Version, u16),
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
    /// Leaves only what is harmless to find by a stale index.
    pub(super) fn empty(&mut self) {
        self.loader = LoaderId::BOOT;
        self.module = ModuleId::JAVA_BASE;
        self.arena = ArenaId::PERMANENT;
        self.superclass = None;
        self.file = None;
        self.interfaces = Vec::new();
        self.all_interfaces = Vec::new();
        self.fields = 0..0;
        self.methods = 0..0;
        self.vtable = Vec::new();
        self.reference_offsets = Vec::new();
        self.resolved = FxHashMap::default();
        self.history = None;
        self.untransformed = None;
        self.record = 0;
        self.mirror = 0;
    }

    /// What `Class.getName` gives.
    pub fn java_name(&self) -> String {
        match (self.is_hidden, self.name.replace('/', ".")) {
            (true, name) => {
                name.rsplit_once('+').map(|(name, suffix)| format!("{name}/{suffix}")).unwrap_or(name)
            }
            (false, name) => name,
        }
    }

    /// How a descriptor names this type (JVMS 4.3.2): `Ljava/lang/String;`, `[I` or `I`.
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

    /// The type with one dimension less, or `None` if this is no array class.
    pub fn component(&self) -> Option<ClassId> {
        if let Shape::Array { component } = self.shape { Some(component) } else { None }
    }

    /// How a field or an element of this type is stored.
    pub fn basic_type(&self) -> BasicType {
        if let Shape::Primitive(Some(basic_type)) = self.shape { basic_type } else { BasicType::Reference }
    }

    /// Whether initialization has ended well (JVMS 5.5). It is false while `<clinit>` runs.
    pub fn is_initialized(&self) -> bool {
        matches!(self.state, State::Initialized)
    }

    /// The address that each instance has in its header.
    pub fn record(&self) -> Address {
        self.record
    }

    /// Whether it has been verified, so that its code may run.
    pub fn is_linked(&self) -> bool {
        !matches!(self.state, State::Loaded)
    }

    /// Whether an agent may redefine it.
    pub fn is_modifiable(&self) -> bool {
        self.file.is_some() && !self.is_hidden && self.name != "jdk/internal/vm/Continuation"
    }

    /// The bytes from which a retransformation starts. It must be modifiable.
    pub fn untransformed_bytes(&self) -> &[u8] {
        self.untransformed.as_ref().unwrap_or_else(|| self.class_file().bytes())
    }

    /// Whether its instances have a `finalize` method that the VM must have run (JLS 12.6).
    pub fn has_finalizer(&self) -> bool {
        self.has_finalizer
    }

    /// Its own, static or not, with any that the VM has added. Inherited ones are left out.
    pub fn fields(&self) -> impl Iterator<Item = FieldId> + use<> {
        self.fields.clone().map(FieldId::new)
    }

    /// Those that it declares, with its constructors and `<clinit>`. Inherited ones are left out.
    pub fn methods(&self) -> impl Iterator<Item = MethodId> + use<> {
        self.methods.clone().map(MethodId::new)
    }

    /// For a class that has members or a constant pool, and so is no array or primitive.
    pub fn class_file(&self) -> &Arc<ClassFile> {
        self.file.as_ref().expect("the class has a class file")
    }
}
