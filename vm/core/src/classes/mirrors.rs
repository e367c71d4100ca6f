//! Mirrors: the `java.lang.Class` object of each class. No constructor runs on them; the VM fills them in.

use siphon_classfile::{AccessFlags, BasicType};

use super::Shape;
use crate::{ClassId, FieldType, Ref, Vm};

impl Vm {
    #[inline]
    pub fn mirror(&self, class: ClassId) -> Ref {
        self.memory.read(self[class].mirror)
    }

    #[inline]
    pub fn class_of_mirror(&self, mirror: Ref) -> ClassId {
        ClassId::from_u32(self.get_at::<i32>(mirror, self.known.offsets.class_id) as u32)
    }

    pub fn new_mirror_array(&mut self, classes: &[ClassId]) -> Ref {
        let mirrors: Vec<Ref> = classes.iter().map(|&class| self.mirror(class)).collect();
        self.new_array_of(self.known.classes.class, &mirrors)
    }

    /// The primitive class, or `Object` for a reference.
    pub fn class_for(&self, basic_type: BasicType) -> ClassId {
        self.known.types[basic_type as usize]
    }

    /// The primitive class of this name, `void` included.
    pub fn primitive_class(&self, name: &str) -> Option<ClassId> {
        self.known.types.iter().chain([&self.known.void]).copied().find(|&class| self[class].name == name)
    }

    /// The first classes are loaded before `Class` itself, and get their mirrors afterwards.
    pub(crate) fn create_mirror(&mut self, id: ClassId) {
        if !self.known.is_complete {
            return;
        }
        let mirror = self.new_instance(self.known.classes.class);
        let (class, offsets) = (&self[id], &self.known.offsets);
        mirror.store(self.memory, class.mirror);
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

    /// What the source said, which for a nested class is more than its access flags can.
    fn modifiers(&self, id: ClassId) -> u16 {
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
