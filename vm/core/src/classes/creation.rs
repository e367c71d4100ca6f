//! Creating a class whose supertypes are loaded: its field layout, its methods and its record.
//!
//! This also does the preparation of JVMS 5.4.2, since static fields start as zeroed memory.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use siphon_classfile as classfile;
use siphon_classfile::{AccessFlags, BasicType, ClassFile, descriptor};
use siphon_heap::{RootTable, Strength};
use siphon_jit::{ClassId, Dispatch, MethodId, Symbol, well_known};
use siphon_layout::{class, method, object};

use super::{Class, ClassTable, Field, Method, Polymorphic, Shape, State};
use crate::ids::LoaderId;

/// Fields that the VM adds to classes of the library, to find its own data from an object.
const ADDED_FIELDS: &[(Symbol, Symbol, Symbol)] = {
    use well_known::*;
    &[
        (CLASS, VM_ID, INT_TYPE),
        (CLASS, VM_RECORD, INT_TYPE),
        (CLASS_LOADER, VM_ID, INT_TYPE),
        (MODULE, VM_ID, INT_TYPE),
        (THREAD, VM_SCOPED_VALUE_CACHE, OBJECT_TYPE),
        (STACK_FRAME_INFO, VM_METHOD, INT_TYPE),
        (MEMBER_NAME, VM_TARGET, INT_TYPE),
    ]
};

impl ClassTable {
    /// Nothing can find the class until a loader has recorded it.
    pub(crate) fn add_class(&mut self, class: Class) -> ClassId {
        self.classes.push(class)
    }

    /// A class with what it inherits, and nothing of its own.
    pub(crate) fn blank_class(
        &mut self,
        name: &str,
        loader: LoaderId,
        shape: Shape,
        superclass: Option<ClassId>,
        interfaces: Vec<ClassId>,
        roots: &mut RootTable,
    ) -> Class {
        let package = Symbol::new(name.rsplit_once('/').map_or("", |(package, _)| package));
        let mirror = roots.add(0);
        let parent = superclass.map(|superclass| &self[superclass]);
        let mut all_interfaces = parent.map_or(Vec::new(), |parent| parent.all_interfaces.clone());
        for &interface in &interfaces {
            all_interfaces.push(interface);
            all_interfaces.extend(&self[interface].all_interfaces);
        }
        all_interfaces.sort_unstable();
        all_interfaces.dedup();
        Class {
            name: Symbol::new(name),
            package,
            loader,
            module: self.module_for(loader, package),
            access_flags: AccessFlags::default(),
            shape,
            superclass,
            interfaces,
            file: None,
            is_hidden: false,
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
        let first = self.fields.len();
        for (name, descriptor, declaration) in declared.chain(added.map(|added| (&*added.1, &*added.2, None)))
        {
            self.fields.push(Field {
                class: id,
                name: Symbol::new(name),
                descriptor: Symbol::new(descriptor),
                access_flags: declaration
                    .map_or(AccessFlags(AccessFlags::PRIVATE), |field| field.access_flags),
                basic_type: BasicType::of(descriptor),
                offset: 0,
                declaration,
            });
        }
        self[id].fields = first..self.fields.len();

        let (statics, mut fields): (Vec<_>, Vec<_>) =
            self[id].fields().partition(|&field| self[field].access_flags.is_static());
        for field in statics {
            self[field].offset = match self[field].basic_type {
                BasicType::Reference => roots.add(0),
                basic_type => self.allocate_metadata(basic_type.size().max(4), basic_type.size().max(4)),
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

    /// A signature-polymorphic declaration is added once more for each descriptor that it is called with.
    pub(crate) fn add_method(
        &mut self,
        class: ClassId,
        declaration: classfile::Method,
        descriptor: Symbol,
    ) -> MethodId {
        let access_flags = declaration.access_flags;
        let name = Symbol::new(self[class].class_file().constant_pool.utf8(declaration.name));
        let argument_slots = descriptor::parameter_slots(&descriptor) + u16::from(!access_flags.is_static());
        let record = self.allocate_metadata(method::SIZE, 16);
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
        let id = self.methods.push(Method {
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
        });

        self.memory.write(record + method::ID, id.as_u32());
        self.memory.write(record + method::HAS_RESULT, u8::from(self[id].result_kind.is_some()));

        id
    }

    pub(crate) fn write_record(&mut self, id: ClassId) {
        let record = self.allocate_metadata(class::VTABLE + 4 * self[id].vtable.len() as u32, 16);
        let offsets = self.allocate_metadata(4 * self[id].reference_offsets.len() as u32 + 4, 4);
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
