//! Creating a class whose supertypes are loaded: its field layout, its methods and its record.
//!
//! This also does the preparation of JVMS 5.4.2, since static fields start as zeroed memory.

use std::cmp::Reverse;
use std::ops::Range;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use siphon_classfile as classfile;
use siphon_classfile::{AccessFlags, BasicType, ClassFile, descriptor};
use siphon_heap::{RootTable, Strength};
use siphon_jit::{ClassId, Dispatch, MethodId, Symbol, well_known};
use siphon_layout::{class, method, object};

use super::{Class, ClassTable, Field, Method, Polymorphic, Shape, State, Version};
use crate::ids::{ArenaId, LoaderId};
use crate::values::Ref;

/// Fields that the VM adds to classes of the library, to find its own data from an object.
const ADDED_FIELDS: &[(Symbol, Symbol, Symbol)] = {
    use well_known::*;
    &[
        (CLASS, VM_ID, INT_TYPE),
        (CLASS, VM_RECORD, INT_TYPE),
        (CLASS_LOADER, VM_ID, INT_TYPE),
        (MODULE, VM_ID, INT_TYPE),
        (THREAD, VM_SCOPED_VALUE_CACHE, OBJECT_TYPE),
        (THREAD, VM_CURRENT_THREAD, OBJECT_TYPE),
        (STACK_CHUNK, VM_PIECES, OBJECT_TYPE),
        (STACK_CHUNK, VM_LOCKS, OBJECT_TYPE),
        (STACK_CHUNK, VM_CLAIM, INT_TYPE),
        (STACK_FRAME_INFO, VM_METHOD, INT_TYPE),
        (STACK_FRAME_INFO, VM_KEEPER, OBJECT_TYPE),
        (MEMBER_NAME, VM_TARGET, INT_TYPE),
        (CALL_SITE, VM_BINDINGS, INT_TYPE),
    ]
};

impl ClassTable {
    /// Nothing can find the class until a loader has recorded it.
    pub(crate) fn add_class(&mut self, class: Class) -> ClassId {
        let arena = class.arena;
        let id = self.classes.add(Class { number: self.loaded_count, ..class });
        self.loaded_count += 1;
        if let Some(arena) = self.mortal_arena(arena) {
            arena.classes.push(id);
        }
        id
    }

    /// A class with what it inherits, and nothing of its own.
    pub(crate) fn blank_class(
        &mut self,
        name: &str,
        (loader, arena): (LoaderId, ArenaId),
        shape: Shape,
        superclass: Option<ClassId>,
        interfaces: Vec<ClassId>,
        roots: &mut RootTable,
    ) -> Class {
        let package = self.symbol(arena, name.rsplit_once('/').map_or("", |(package, _)| package));
        let name = self.symbol(arena, name);
        let mirror = self.add_root(arena, Ref::NULL, roots);
        let parent = superclass.map(|superclass| &self[superclass]);
        let mut all_interfaces = parent.map_or(Vec::new(), |parent| parent.all_interfaces.clone());
        for &interface in &interfaces {
            all_interfaces.push(interface);
            all_interfaces.extend(&self[interface].all_interfaces);
        }
        all_interfaces.sort_unstable();
        all_interfaces.dedup();
        Class {
            name,
            package,
            loader,
            module: self.module_for(loader, package),
            access_flags: AccessFlags::default(),
            shape,
            superclass,
            interfaces,
            file: None,
            is_hidden: false,
            number: 0,
            arena,
            is_unloaded: false,
            all_interfaces,
            fields: 0..0,
            methods: 0..0,
            vtable: parent.map_or(Vec::new(), |parent| parent.vtable.clone()),
            record: 0,
            mirror,
            instance_size: 0,
            fields_end: parent.map_or(object::HEADER_SIZE, |parent| parent.fields_end),
            reference_offsets: parent.map_or(Vec::new(), |parent| parent.reference_offsets.clone()),
            has_finalizer: parent.is_some_and(|parent| parent.has_finalizer),
            state: State::Loaded,
            array_class: None,
            nest_host: None,
            resolved: FxHashMap::default(),
            history: None,
            untransformed: None,
        }
    }

    /// Places instance fields after the superclass's, largest first, so that few bytes go to alignment.
    pub(crate) fn lay_out_fields(&mut self, id: ClassId, file: &ClassFile, roots: &mut RootTable) {
        let pool = &file.constant_pool;
        let is_boot = self[id].loader == LoaderId::BOOT;
        let declared = file
            .fields
            .iter()
            .map(|field| (pool.utf8(field.name), pool.utf8(field.descriptor), Some(*field)));
        let added = ADDED_FIELDS.iter().filter(|added| is_boot && added.0 == file.name());
        let arena = self[id].arena;
        let mut rows = Vec::new();
        for (name, descriptor, declaration) in declared.chain(added.map(|added| (&*added.1, &*added.2, None)))
        {
            rows.push(Field {
                class: id,
                name: self.symbol(arena, name),
                descriptor: self.symbol(arena, descriptor),
                access_flags: declaration
                    .map_or(AccessFlags(AccessFlags::PRIVATE), |field| field.access_flags),
                basic_type: BasicType::of(descriptor),
                offset: 0,
                declaration,
            });
        }
        self[id].fields = self.fields.add_run(rows);

        let (statics, mut fields): (Vec<_>, Vec<_>) =
            self[id].fields().partition(|&field| self[field].access_flags.is_static());
        for field in statics {
            self[field].offset = match self[field].basic_type {
                BasicType::Reference => self.add_root(arena, Ref::NULL, roots),
                basic_type => {
                    self.allocate_metadata(arena, basic_type.size().max(4), basic_type.size().max(4))
                }
            };
        }
        fields.sort_by_key(|&field| Reverse(self[field].basic_type.size()));
        for field in fields {
            let basic_type = self[field].basic_type;
            let offset = self[id].fields_end.next_multiple_of(basic_type.size());
            self[field].offset = offset;
            self[id].fields_end = offset + basic_type.size();
            let is_referent =
                is_boot && self[id].name == well_known::REFERENCE && self[field].name == well_known::REFERENT;
            if basic_type == BasicType::Reference && !is_referent {
                self[id].reference_offsets.push(offset);
            }
        }
        self[id].instance_size = self[id].fields_end.next_multiple_of(object::ALIGNMENT);
    }

    /// Gives them indices that follow one another.
    pub(crate) fn add_methods(&mut self, methods: Vec<Method>) -> Range<usize> {
        let indices = self.methods.add_run(methods);
        for id in indices.clone().map(MethodId::new) {
            let Method { record, result_kind, .. } = self[id];
            self.memory.write(record + method::ID, id.as_u32());
            self.memory.write(record + method::HAS_RESULT, u8::from(result_kind.is_some()));
            if let Some(arena) = self.mortal_arena(self.arena_of(id)) {
                arena.methods.push(id);
            }
        }
        indices
    }

    /// A signature-polymorphic declaration gets one more for each descriptor that it is called with.
    pub(crate) fn new_method(
        &mut self,
        version: Version,
        declaration: classfile::Method,
        descriptor: &str,
    ) -> Method {
        let class = version.class;
        let arena = self.arena_of_version(version);
        let file = self.file_of(version).clone();
        let descriptor = self.symbol(arena, descriptor);
        let access_flags = declaration.access_flags;
        let name = self.symbol(arena, file.constant_pool.utf8(declaration.name));
        let argument_slots = descriptor::parameter_slots(&descriptor) + u16::from(!access_flags.is_static());
        let record = self.allocate_metadata(arena, method::SIZE, 16);
        let is_polymorphic = access_flags.is_native()
            && access_flags.is_varargs()
            && matches!(self[class].name, well_known::METHOD_HANDLE | well_known::VAR_HANDLE);
        let polymorphic = is_polymorphic.then_some(match name {
            well_known::INVOKE_BASIC => Polymorphic::Basic(Dispatch::MethodHandle),
            well_known::LINK_TO_STATIC => {
                Polymorphic::Basic(Dispatch::Member { checks_null: false, selects: false })
            }
            well_known::LINK_TO_SPECIAL => {
                Polymorphic::Basic(Dispatch::Member { checks_null: true, selects: false })
            }
            well_known::LINK_TO_VIRTUAL | well_known::LINK_TO_INTERFACE => {
                Polymorphic::Basic(Dispatch::Member { checks_null: true, selects: true })
            }
            _ => Polymorphic::Linked,
        });
        Method {
            class,
            name,
            descriptor,
            access_flags,
            declaration,
            record,
            argument_slots,
            result_kind: descriptor::return_kind(&descriptor),
            vtable_index: None,
            polymorphic,
            body: None,
            compiled: None,
            is_hidden: Default::default(),
            is_rewritten: false,
            version: version.number,
            obsolete_record: None,
        }
    }

    pub(crate) fn write_record(&mut self, id: ClassId) {
        let arena = self[id].arena;
        let record = self.allocate_metadata(arena, class::VTABLE + 4 * self[id].vtable.len() as u32, 16);
        let offsets = self.allocate_metadata(arena, 4 * self[id].reference_offsets.len() as u32 + 4, 4);
        self[id].record = record;
        let write_all = |start: u32, words: &mut dyn Iterator<Item = u32>| {
            for (address, word) in (start..).step_by(4).zip(words) {
                self.memory.write(address, word);
            }
        };
        let (new, ancestors): (_, Vec<ClassId>) = (&self[id], self.superclasses(id).collect());
        let display = ancestors.iter().rev().take(class::DISPLAY_LENGTH as usize);
        write_all(record + class::DISPLAY, &mut display.map(|&ancestor| self[ancestor].record));
        write_all(record + class::VTABLE, &mut new.vtable.iter().map(|&method| self[method].record));
        write_all(offsets, &mut new.reference_offsets.iter().copied());

        let component = new.component().map(|component| &self[component]);
        let holds_references = |component: &&Class| component.basic_type() == BasicType::Reference;
        let strength = match new.name {
            well_known::SOFT_REFERENCE => Strength::Soft as u32,
            well_known::WEAK_REFERENCE => Strength::Weak as u32,
            well_known::FINAL_REFERENCE => Strength::Final as u32,
            well_known::PHANTOM_REFERENCE => Strength::Phantom as u32,
            _ => new
                .superclass
                .map_or(0, |parent| self.memory.read(self[parent].record + class::REFERENCE_STRENGTH)),
        };
        for (offset, word) in [
            (class::ID, id.as_u32()),
            (class::INSTANCE_SIZE, new.instance_size),
            (class::ELEMENT_SIZE, component.map_or(0, |component| component.basic_type().size())),
            (class::COMPONENT, component.filter(holds_references).map_or(0, |component| component.record)),
            (class::REFERENCE_OFFSETS, offsets),
            (class::REFERENCE_STRENGTH, strength),
            (class::MIRROR, new.mirror),
            (class::INITIALIZER, if new.is_initialized() { 0 } else { u32::MAX }),
        ] {
            self.memory.write(record + offset, word);
        }
    }
}
