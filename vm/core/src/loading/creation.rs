//! Creating a class: the table lays it out, and it gets its methods' entries and its *mirror*, the `java.lang.Class`.
//!
//! No constructor runs on a mirror. The VM fills it in.

use std::ops::Range;
use std::sync::Arc;

use cranelift_entity::EntityRef;
use siphon_classfile::{AccessFlags, BasicType, ClassFile};
use siphon_jit::{ClassId, MethodId, well_known};
use siphon_layout as layout;
use siphon_layout::array;

use crate::Vm;
use crate::classes::{Class, Method, Shape, State};
use crate::events::Event;
use crate::ids::{ArenaId, LoaderId};
use crate::lazy::Lazy;
use crate::values::{FieldType, Ref, Result};

impl Vm {
    pub(super) fn create_class(
        &mut self,
        file: Arc<ClassFile>,
        home: (LoaderId, ArenaId),
        superclass: Option<ClassId>,
        interfaces: Vec<ClassId>,
        hidden_name: Option<String>,
    ) -> Result<ClassId> {
        let name = hidden_name.as_deref().unwrap_or(file.name());
        let mut class = self.classes.blank_class(
            name,
            home,
            Shape::Instance,
            superclass,
            interfaces,
            &mut self.heap.roots,
        );
        class.access_flags = file.access_flags;
        class.is_hidden = hidden_name.is_some();
        class.file = Some(Lazy::ready(file.clone()));
        let id = self.classes.add_class(class);
        self.complete_class(id, &file).inspect_err(|_| self.classes.withdraw(id))?;
        self.create_mirror(id);
        self.emit(Event::ClassLoad { class: id });
        for supertype in self.classes.add_to_hierarchy(id) {
            self.check_assumptions(supertype, id);
        }
        Ok(id)
    }

    /// Nothing can find a class that fails here.
    fn complete_class(&mut self, id: ClassId, file: &ClassFile) -> Result<()> {
        self.check_supertype_count(id)?;
        self.check_supertypes(id)?;
        self.classes.lay_out_fields(id, file, &mut self.heap.roots);
        let version = self.current_version(id);
        let methods = file.methods.iter().map(|&declaration| {
            self.classes.new_method(version, declaration, file.constant_pool.utf8(declaration.descriptor))
        });
        let methods = methods.collect();
        self.classes[id].methods = self.add_methods(methods);
        self.note_finalizer(id);
        self.classes.build_vtable(id)?;
        self.classes.write_record(id);
        if self[id].is_hidden { Ok(()) } else { self.record_class(self[id].loader, id) }
    }

    /// Adds methods, whose calls go to the interpreter at first.
    pub(crate) fn add_methods(&mut self, methods: Vec<Method>) -> Range<usize> {
        let indices = self.classes.add_methods(methods);
        for method in indices.clone().map(|index| &self.classes[MethodId::new(index)]) {
            self.memory
                .write(method.record + layout::method::ENTRY, self.code.table.interpreter_entry(method));
            self.interpreter.write_first_entry(method, &self.known.offsets);
        }
        indices
    }

    fn note_finalizer(&mut self, class: ClassId) {
        let finalize = self.declared_method(class, well_known::FINALIZE, well_known::VOID_METHOD);
        if let Some(method) = finalize.filter(|&method| !self[method].access_flags.is_static()) {
            // A body of just `return` switches finalization off, as in `Object`.
            let code = self[class].class_file().code(&self[method].declaration);
            self.classes[class].has_finalizer =
                self.options.finalization && code.is_some_and(|code| code.bytecode.len() > 1);
        }
    }

    /// The class of arrays of a class, which is made if there is none yet.
    pub fn array_class(&mut self, component: ClassId) -> ClassId {
        if let Some(class) = self[component].array_class {
            return class;
        }
        let name = format!("[{}", self[component].descriptor());
        let known = &self.known.classes;
        let object = known.object;
        let interfaces = vec![known.cloneable, known.serializable];
        let blank = self.classes.blank_class(
            &name,
            (self.classes[component].loader, self.classes[component].arena),
            Shape::Array { component },
            Some(object),
            interfaces,
            &mut self.heap.roots,
        );
        let Class { package, module, is_hidden, access_flags, .. } = self[component];
        let access_flags =
            AccessFlags(access_flags.0 & AccessFlags::PUBLIC | AccessFlags::FINAL | AccessFlags::ABSTRACT);
        let id = self.add_fileless_class(Class {
            package,
            module,
            is_hidden,
            access_flags,
            instance_size: array::ELEMENTS,
            ..blank
        });
        self.classes[component].array_class = Some(id);
        id
    }

    pub(super) fn create_primitive_class(&mut self, basic_type: Option<BasicType>) -> ClassId {
        let name = basic_type.map_or("void", BasicType::name);
        let blank = self.classes.blank_class(
            name,
            (LoaderId::BOOT, ArenaId::PERMANENT),
            Shape::Primitive(basic_type),
            None,
            Vec::new(),
            &mut self.heap.roots,
        );
        let access_flags = AccessFlags(AccessFlags::PUBLIC | AccessFlags::FINAL | AccessFlags::ABSTRACT);
        let Class { package, module, .. } = self[self.known.classes.object];
        self.add_fileless_class(Class { package, module, access_flags, ..blank })
    }

    fn add_fileless_class(&mut self, class: Class) -> ClassId {
        let id = self.classes.add_class(Class { state: State::Initialized, ..class });
        self.classes.write_record(id);
        self.create_mirror(id);
        id
    }

    /// The first classes are loaded before `Class` itself, and get their mirrors afterwards.
    pub(super) fn create_mirror(&mut self, id: ClassId) {
        if !self.known.is_complete {
            return;
        }
        let mirror = self.new_instance(self.known.classes.class);
        let class = &self[id];
        let offsets = &self.known.offsets;
        mirror.store(self.memory, class.mirror);
        // Only a hidden class finds its arena without a keeper.
        if let Some(keeper) = self.arenas[class.arena].keeper.filter(|_| self.keeper_of(id).is_null()) {
            mirror.store(self.memory, keeper);
        }
        self.set_at(mirror, offsets.class_id, id.as_u32() as i32);
        self.set_at(mirror, offsets.class_record, class.record as i32);
        self.set_at(mirror, offsets.class_loader, self.loader_object(class.loader));
        self.set_at(mirror, offsets.class_module, self.module_object(class.module));
        self.set_at(mirror, offsets.class_modifiers, self.modifiers(id));
        self.set_at(mirror, offsets.class_primitive, matches!(class.shape, Shape::Primitive(_)));
        self.set_at(
            mirror,
            offsets.class_component,
            class.component().map_or(Ref::NULL, |component| self.mirror(component)),
        );
    }
}
