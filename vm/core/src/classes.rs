//! The table of classes, fields and methods (JVMS 5), and all that can be answered from it alone.
//!
//! Each is in the table until it is unloaded, and is named by its index: `vm[class].name`. What compiled code and the collector
//! need of it is repeated in a *record* in linear memory; see [`layout`]. A class says how its objects
//! are laid out, so reading and writing their fields is here too.
//!
//! Invariant: nothing here loads a class, allocates an object or runs Java. That is for `loading` and `objects`.

mod access;
mod arenas;
mod class;
mod constraints;
mod creation;
mod hierarchy;
mod known;
mod limits;
mod loaders;
mod lookup;
mod members;
mod modules;
mod object_access;
mod rows;
mod saved;
mod selection;
mod subtyping;
mod unloading;
mod versions;

use std::ops::{Index, IndexMut};
use std::sync::Arc;

pub use class::{Class, Shape};
pub(crate) use class::{Failure, Linked, Missing, Resolved, State};
pub(crate) use constraints::LoaderConstraints;
pub(crate) use known::{KNOWN_CLASSES, Known, Offsets};
pub(crate) use loaders::Loader;
pub(crate) use members::{EntryPoint, Invoker, Polymorphic, describe_method};
pub use members::{Field, Method};
pub(crate) use modules::{Module, Party};
pub(crate) use object_access::{BOXES, LATIN1, UTF16, stale};
use rustc_hash::FxHashMap;
pub(crate) use saved::SavedClasses;
use siphon_classfile::AccessFlags;
use siphon_jit::{Body, ClassId, FieldId, MethodId, Symbol, well_known};
use siphon_layout as layout;
use siphon_layout::{Address, Memory, MemoryMap};
pub(crate) use versions::Version;

pub(crate) use unloading::Condemned;

use self::arenas::{Arena, Metadata};
use self::members::analyze;
pub(crate) use self::rows::Rows;
use crate::ids::{ArenaId, LoaderId, ModuleId, ThreadId};
use crate::lazy::Lazy;
use crate::values::{Result, Throw};

/// All classes, with their members, loaders and modules. A [`Vm`](crate::Vm) dereferences to its table.
pub struct ClassTable {
    memory: Memory,
    map: MemoryMap,
    pub(crate) known: Known,
    classes: Rows<ClassId, Class>,
    pub(crate) fields: Rows<FieldId, Field>,
    pub(crate) methods: Rows<MethodId, Method>,
    pub(crate) loaders: Rows<LoaderId, Loader>,
    pub(crate) modules: Rows<ModuleId, Module>,
    pub(crate) arenas: Rows<ArenaId, Arena>,
    metadata: Metadata,
    loaded_count: usize,
    unloaded_count: usize,
    /// Whether the indices and the symbols of unloaded classes are used again.
    pub(crate) reuses_names: bool,
    /// What the classes that loaders have defined take outside linear memory, roughly.
    size_of_classes: usize,
    constraints: LoaderConstraints,
    /// The classes at or below each type, in order of loading. Interfaces are not listed.
    subclasses: FxHashMap<ClassId, Vec<ClassId>>,
    /// By the calling method and bci.
    pub(crate) invokers: FxHashMap<(MethodId, u16), Result<Invoker, Failure>>,
    /// By the declaration and the descriptor of the call.
    pub(crate) polymorphic_methods: FxHashMap<(MethodId, Symbol), MethodId>,
    /// All that the dispatch cache has ever been told of method selection.
    selections: FxHashMap<(Address, Address), Address>,
}

impl ClassTable {
    pub(crate) fn new(memory: Memory, map: MemoryMap) -> ClassTable {
        let mut arenas = Rows::default();
        arenas.add(Arena::default());
        ClassTable {
            memory,
            map,
            known: Known::default(),
            classes: Rows::default(),
            fields: Rows::default(),
            methods: Rows::default(),
            loaders: Rows::default(),
            modules: Rows::default(),
            arenas,
            metadata: Metadata { top: layout::METADATA, free: Default::default() },
            loaded_count: 0,
            unloaded_count: 0,
            reuses_names: false,
            size_of_classes: 0,
            constraints: LoaderConstraints::default(),
            subclasses: FxHashMap::default(),
            invokers: FxHashMap::default(),
            polymorphic_methods: FxHashMap::default(),
            selections: FxHashMap::default(),
        }
    }

    #[inline]
    pub(crate) fn class_at(&self, record: Address) -> ClassId {
        ClassId::from_u32(self.memory.read(record + layout::class::ID))
    }

    /// The method whose record is at this address. It must be that of a method record.
    #[inline]
    pub fn method_at(&self, record: Address) -> MethodId {
        MethodId::from_u32(self.read(record + layout::method::ID))
    }

    /// With arrays, primitive types, and the classes that have been unloaded since.
    pub fn loaded_class_count(&self) -> usize {
        self.loaded_count
    }

    /// With their arrays.
    pub fn unloaded_class_count(&self) -> usize {
        self.unloaded_count
    }

    /// Those that have not been unloaded, in the order of loading.
    pub fn loaded_classes(&self) -> impl DoubleEndedIterator<Item = ClassId> + use<> {
        let mut classes: Vec<ClassId> = self.classes.keys().filter(|&class| self.has_class(class)).collect();
        classes.sort_by_key(|&class| self[class].number);
        classes.into_iter()
    }

    /// Whether a number that Java has given is that of a class that is loaded.
    pub fn has_class(&self, class: ClassId) -> bool {
        self.classes.get(class).is_some_and(|class| !class.is_unloaded)
    }

    /// The class itself first, `Object` last.
    pub fn superclasses(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |&class| self[class].superclass)
    }

    /// Whether it is a Java `record`, as `Class.isRecord` says. This has nothing to do with class records.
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

    /// Looks in this class alone, and not in its supertypes.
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

    /// As events and `-XX:CompileCommand` have it: `java.lang.String::length`.
    pub fn qualified_name(&self, method: MethodId) -> String {
        format!("{}::{}", self[self[method].class].java_name(), self[method].name)
    }

    /// Whether a class of the library put this annotation on the method. Other classes' are ignored.
    pub fn has_library_annotation(&self, id: MethodId, descriptor: &str) -> bool {
        let method = &self[id];
        self.is_library_class(method.class)
            && self.class_file_of(id).has_annotation(&method.declaration.attributes, descriptor)
    }

    /// Whether the method is part of the machinery that calls for others: reflection, or a method handle.
    pub fn only_forwards(&self, method: MethodId) -> bool {
        let class = &self[self[method].class];
        class.loader == LoaderId::BOOT
            && match &*class.package {
                "java/lang/reflect" => {
                    class.name == "java/lang/reflect/Method" && self[method].name == "invoke"
                }
                "jdk/internal/reflect" => self
                    .superclasses(self[method].class)
                    .any(|class| self[class].name == "jdk/internal/reflect/MethodAccessorImpl"),
                "java/lang/invoke" => {
                    self[method].is_signature_polymorphic()
                        || self.has_library_annotation(method, "Ljava/lang/invoke/LambdaForm$Compiled;")
                }
                _ => false,
            }
    }

    pub(crate) fn body(&mut self, id: MethodId) -> Result<Arc<Body>> {
        if let Some(body) = &self[id].body {
            return Ok(Arc::clone(body));
        }
        let class_file = self.class_file_of(id).clone();
        let declaration = self[id].declaration;
        let code = class_file.code(&declaration);
        let code = code.ok_or_else(|| {
            Throw::new(well_known::ABSTRACT_METHOD_ERROR, format!("'{}'", self.method_name(id)))
        })?;
        let body = analyze(class_file, &declaration, code)?;
        Ok(Arc::clone(self[id].body.insert(Lazy::ready(body))))
    }

    /// Of a method that has run.
    pub fn body_of(&self, method: MethodId) -> Option<&Body> {
        self[method].body.as_ref().map(|body| &***body)
    }

    /// The line of source, if the class file says.
    pub fn line_number(&self, method: MethodId, bci: u16) -> Option<u16> {
        self[method].body.as_ref()?.code.line_number(bci)
    }

    /// Whether it is machinery of lambdas, method handles or threads.
    pub fn is_hidden_method(&self, id: MethodId) -> bool {
        let method = &self[id];
        *method.is_hidden.get_or_init(|| {
            self[method.class].is_hidden
                || method.is_signature_polymorphic()
                || self.has_library_annotation(id, &well_known::HIDDEN)
        })
    }

    /// `p.A.f(A.java:3)`, for when the library cannot be asked.
    pub fn describe_call(&self, method: MethodId, bci: u16) -> String {
        let class = &self[self[method].class];
        let place = match (self.class_file_of(method).source_file(), self.line_number(method, bci)) {
            _ if self[method].access_flags.is_native() => "Native Method".to_owned(),
            (Some(file), Some(line)) => format!("{file}:{line}"),
            (file, _) => file.unwrap_or("Unknown Source").to_owned(),
        };
        format!("{}.{}({place})", class.java_name(), self[method].name)
    }

    pub(crate) fn has_unstructured_locking(&self, method: MethodId) -> bool {
        self[method].body.as_ref().is_some_and(|body| !body.types.has_structured_locking())
    }

    pub(crate) fn initializing_thread(&self, class: ClassId) -> Option<ThreadId> {
        if let State::Initializing(thread) = self[class].state { Some(thread) } else { None }
    }

    pub(crate) fn has_instance_code(&self, interface: ClassId) -> bool {
        let mut flags = self[interface].methods().map(|method| self[method].access_flags);
        flags.any(|flags| !flags.is_abstract() && !flags.is_static())
    }

    /// Only superinterfaces with an instance method that has code are initialized with a class.
    pub(crate) fn collect_interfaces_with_code(&self, class: ClassId, found: &mut Vec<ClassId>) {
        for &interface in &self[class].interfaces {
            self.collect_interfaces_with_code(interface, found);
            if self.has_instance_code(interface) {
                found.push(interface);
            }
        }
    }

    /// Whoever waits for the class's initialization must be woken.
    pub(crate) fn set_state(&mut self, class: ClassId, state: State) {
        let initializer = match state {
            State::Initialized => 0,
            State::Initializing(thread) => thread.number(),
            _ => u32::MAX,
        };
        self.memory.write(self[class].record + layout::class::INITIALIZER, initializer);
        self[class].state = state;
    }

    /// What the source said, which for a nested class is more than its access flags can.
    pub(crate) fn modifiers(&self, id: ClassId) -> u16 {
        const VISIBILITY: u16 = AccessFlags::PUBLIC | AccessFlags::PRIVATE | AccessFlags::PROTECTED;
        let class = &self[id];
        if let Some(component) = class.component() {
            return self.modifiers(component) & VISIBILITY | AccessFlags::ABSTRACT | AccessFlags::FINAL;
        }
        let as_nested = class.file.as_ref().and_then(|file| {
            file.inner_classes()
                .into_iter()
                .find(|entry| file.constant_pool.class_name(entry.inner) == file.name())
        });
        as_nested.map_or(class.access_flags, |entry| entry.access_flags).0 & !AccessFlags::SUPER & 0x7fff
    }
}

macro_rules! tables {
    ($($table:ident: $key:ty => $entry:ty,)*) => {$(
        impl Index<$key> for ClassTable {
            type Output = $entry;

            #[inline]
            fn index(&self, key: $key) -> &$entry {
                &self.$table[key]
            }
        }

        impl IndexMut<$key> for ClassTable {
            #[inline]
            fn index_mut(&mut self, key: $key) -> &mut $entry {
                &mut self.$table[key]
            }
        }
    )*};
}

tables! {
    classes: ClassId => Class,
    fields: FieldId => Field,
    methods: MethodId => Method,
}
