//! Classes, fields and methods (JVMS 5).
//!
//! Each lives in one table of the VM for good, and is named by its index: `vm[class].name`. What compiled code
//! and the collector need of it is repeated in a *record* in linear memory; see [`layout`](crate::layout).

mod access;
mod constants;
mod constraints;
mod creation;
mod initialization;
mod limits;
pub(crate) mod linkage;
mod loading;
mod mirrors;
mod modules;
mod resolution;
mod selection;
mod subtyping;

use std::sync::Arc;

pub(crate) use constants::Invoker;
pub(crate) use constraints::LoaderConstraints;
use cranelift_entity::{EntityRef, entity_impl};
pub use loading::Definition;
pub(crate) use loading::Loader;
pub(crate) use modules::Module;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use siphon_classfile::{self as classfile, AccessFlags, BasicType, ClassFile, Code, FrameTypes, descriptor};

use self::linkage::{Constant, Dispatch};
use crate::natives::NativeFunction;
use crate::{Address, Lazy, Result, Symbol, ThreadId, Throw, Vm, layout, well_known};

macro_rules! identifiers {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub struct $name(u32);
        entity_impl!($name);
    )*};
}
identifiers!(ClassId, FieldId, MethodId, LoaderId, ModuleId);

impl LoaderId {
    pub const BOOT: LoaderId = LoaderId(0);
}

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
    Failed(crate::Handle),
}

/// What an entry of a constant pool resolved to. Failure is as final as success (JVMS 5.4.3).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Resolved {
    Class(ClassId),
    Constant(Constant),
    #[serde(skip)]
    Failed(Throw),
}

#[derive(Serialize, Deserialize)]
pub struct Field {
    pub class: ClassId,
    pub name: Symbol,
    pub descriptor: Symbol,
    pub access_flags: AccessFlags,
    pub basic_type: BasicType,
    /// From the start of the object; for a static field, its address.
    pub offset: u32,
    /// `None` if the VM added it.
    pub declaration: Option<classfile::Field>,
}

#[derive(Serialize, Deserialize)]
pub struct Method {
    pub class: ClassId,
    pub name: Symbol,
    pub descriptor: Symbol,
    pub access_flags: AccessFlags,
    pub declaration: classfile::Method,
    pub(crate) record: Address,
    /// With the receiver.
    pub(crate) argument_slots: u16,
    pub(crate) result_kind: Option<classfile::Kind>,
    pub(crate) vtable_index: Option<u32>,
    pub(crate) polymorphic: Option<Polymorphic>,
    #[serde(skip)]
    pub(crate) body: Option<Lazy<Arc<Body>>>,
    /// The Rust function that runs in its place, once it has been called.
    #[serde(skip)]
    pub(crate) native: Option<NativeFunction>,
    #[serde(skip)]
    pub(crate) compiled: Option<crate::compiler::Target>,
    /// Whether stack traces leave it out; found when first needed.
    #[serde(skip)]
    pub(crate) is_hidden: std::cell::OnceCell<bool>,
}

/// A signature-polymorphic method (JVMS 2.9.3).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Polymorphic {
    /// `invoke`, `invokeExact` and the accessors of `VarHandle`. The library links each call to an invoker.
    Linked,
    /// `invokeBasic` and the `linkTo` methods, from which the library builds all the rest.
    Basic(Dispatch),
}

/// A method's bytecode, with subroutines inlined, and the types in its frame.
pub struct Body {
    pub class_file: Arc<ClassFile>,
    pub code: Code,
    pub types: FrameTypes,
}

impl Body {
    pub(crate) fn analyze(
        class_file: Arc<ClassFile>,
        method: &classfile::Method,
        code: Code,
    ) -> Result<Arc<Body>> {
        let code = code.without_subroutines()?;
        let types = FrameTypes::analyze(&class_file, method, &code)?;
        Ok(Arc::new(Body { class_file, code, types }))
    }
}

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

impl Method {
    /// What a `MemberName` holds to name this method.
    pub fn record(&self) -> Address {
        self.record
    }

    pub fn is_constructor(&self) -> bool {
        self.name == well_known::INIT
    }

    pub fn is_signature_polymorphic(&self) -> bool {
        self.polymorphic.is_some()
    }
}

impl Vm {
    #[inline]
    pub(crate) fn class_at(&self, record: Address) -> ClassId {
        ClassId(self.memory.read(record + layout::class::ID))
    }

    #[inline]
    pub fn method_at(&self, record: Address) -> MethodId {
        MethodId(self.memory.read(record + layout::method::ID))
    }

    pub fn loaded_class_count(&self) -> usize {
        self.classes.len()
    }

    /// The class itself first, `Object` last.
    pub fn superclasses(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |&class| self[class].superclass)
    }

    pub fn is_record(&self, class: ClassId) -> bool {
        let class = &self[class];
        class.access_flags.is_final()
            && class.superclass.is_some_and(|parent| self[parent].name == well_known::RECORD)
            && class.class_file().record_components().is_some()
    }

    /// Whether it is a final field that not even reflection may change.
    pub fn is_trusted_final(&self, field: FieldId) -> bool {
        let Field { class, access_flags, .. } = self[field];
        access_flags.is_final()
            && (access_flags.is_static() || self[class].is_hidden || self.is_record(class))
    }

    pub fn declared_method(&self, class: ClassId, name: Symbol, descriptor: Symbol) -> Option<MethodId> {
        self[class]
            .methods()
            .find(|&method| self[method].name == name && self[method].descriptor == descriptor)
    }

    /// As HotSpot's messages have it: `int p.A.f(long, java.lang.String)`.
    pub fn method_name(&self, method: MethodId) -> String {
        let method = &self[method];
        describe_method(&format!("{}.{}", self[method.class].java_name(), method.name), &method.descriptor)
    }

    /// Whether a class of the library put this annotation on the method. Other classes' are ignored.
    pub fn has_library_annotation(&self, method: MethodId, descriptor: &str) -> bool {
        let method = &self[method];
        self.is_library_class(method.class)
            && self[method.class].class_file().has_annotation(&method.declaration.attributes, descriptor)
    }

    pub(crate) fn body(&mut self, id: MethodId) -> Result<Arc<Body>> {
        if let Some(body) = &self[id].body {
            return Ok(Arc::clone(body));
        }
        let (class_file, declaration) = (self[self[id].class].class_file().clone(), self[id].declaration);
        let code = class_file.code(&declaration);
        let code = code.ok_or_else(|| {
            Throw::new(well_known::ABSTRACT_METHOD_ERROR, format!("'{}'", self.method_name(id)))
        })?;
        let body = Body::analyze(class_file, &declaration, code)?;
        Ok(Arc::clone(self[id].body.insert(Lazy::ready(body))))
    }

    /// Zeroed space for a record or for decoded instructions.
    pub(crate) fn allocate_metadata(&mut self, size: u32, alignment: u32) -> Address {
        let address = self.metadata_top.next_multiple_of(alignment);
        self.metadata_top = address + size;
        assert!(self.metadata_top <= layout::NURSERY, "the space for classes and their code is full");
        address
    }
}

fn describe_method(name: &str, method_descriptor: &str) -> String {
    let parameters: Vec<String> =
        descriptor::parameters(method_descriptor).map(descriptor::java_name).collect();
    format!(
        "{} {name}({})",
        descriptor::java_name(descriptor::return_type(method_descriptor)),
        parameters.join(", ")
    )
}
