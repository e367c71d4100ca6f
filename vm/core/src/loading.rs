//! Loading, linking and initializing (JVMS 5): all that adds to the table of classes.
//!
//! The boot loader is Rust, and needs no task. Every other loader is Java, which calls back to define classes.
//!
//! Invariant: once a loader has given a class for a name, that name means that class to it for as long as it lives.

mod constants;
mod creation;
mod deferral;
mod definition;
mod initialization;
mod lifetimes;
mod linkage;
mod modules;
mod preparation;
mod resolution;

use std::sync::Arc;

pub use definition::Definition;
use siphon_classfile::{BasicType, ClassFile};
use siphon_jit::{ClassId, ImplicitException, Symbol, well_known};
use siphon_layout::Address;

use crate::classes::{KNOWN_CLASSES, Version};
use crate::ids::{ArenaId, LoaderId};
use crate::lending::{Cx, Pending};
use crate::values::{Ref, Result, Throw};
use crate::{Vm, arguments};

/// Gets the first chance to define a class that the boot loader is asked for. Unlike that, it may run Java.
pub type BootFinder = for<'a> fn(&'a mut Cx, &'a str) -> Pending<'a, ()>;

const MAX_ARRAY_DIMENSIONS: usize = 255;

fn no_class(name: &str) -> Throw {
    Throw::new(well_known::NO_CLASS_DEF_FOUND_ERROR, name)
}

impl Vm {
    /// Loads the classes that the VM itself relies on.
    pub(crate) fn load_known_classes(&mut self) -> Result<(), String> {
        use BasicType::*;
        self.add_loader(Ref::NULL);
        for name in KNOWN_CLASSES {
            self.boot_class(name)
                .ok()
                .flatten()
                .ok_or_else(|| format!("the class library has no usable {name}"))?;
        }
        self.classes.find_known_members();
        self.scheduler.offsets = self.known.offsets;
        for class in self.loaded_classes() {
            self.create_mirror(class);
        }
        for basic_type in [Boolean, Byte, Char, Short, Int, Long, Float, Double] {
            self.classes.known.types[basic_type as usize] = self.create_primitive_class(Some(basic_type));
        }
        self.classes.known.types[Reference as usize] = self.known.classes.object;
        self.classes.known.void = self.create_primitive_class(None);
        Ok(())
    }

    /// The loader that a `ClassLoader`, or null, stands for.
    pub fn loader_of(&mut self, object: Ref) -> LoaderId {
        if object.is_null() {
            return LoaderId::BOOT;
        }
        assert!(self.is_instance(object, self.known.classes.class_loader), "the object is no ClassLoader");
        if self.get_at::<i32>(object, self.known.offsets.loader_id) == 0 {
            let loader = self.add_loader(object);
            self.set_at(object, self.known.offsets.loader_id, loader.as_u32() as i32);
        }
        LoaderId::from_u32(self.get_at::<i32>(object, self.known.offsets.loader_id) as u32)
    }

    fn add_loader(&mut self, object: Ref) -> LoaderId {
        let may_die = self.may_unload();
        self.classes.add_loader(object, may_die, &mut self.heap.roots)
    }

    fn record_class(&mut self, loader: LoaderId, class: ClassId) -> Result<()> {
        self.classes.record_class(loader, class, &mut self.heap.roots)
    }

    /// A root that keeps its object alive for as long as the class is loaded.
    pub(crate) fn root_of_class(&mut self, class: ClassId, object: Ref) -> Address {
        self.classes.add_root(self[class].arena, object, &mut self.heap.roots)
    }

    /// Likewise for what an entry of a constant pool, or a call site, has resolved to.
    fn root_of_version(&mut self, version: Version, object: Ref) -> Address {
        self.classes.add_root(self.arena_of_version(version), object, &mut self.heap.roots)
    }

    /// A symbol that lasts for as long as the class is loaded, at least.
    pub(crate) fn symbol_of_class(&mut self, class: ClassId, text: &str) -> Symbol {
        self.classes.symbol(self[class].arena, text)
    }

    /// The class, if the loader has given it before. Array classes are made as needed.
    pub fn loaded_class(&mut self, loader: LoaderId, name: &str) -> Option<ClassId> {
        let Some(component) = name.strip_prefix('[') else {
            return self.loaders[loader].classes.get(&Symbol::existing(name)?).copied();
        };
        let component = match component.as_bytes() {
            [b'[', ..] if array_dimensions(name) <= MAX_ARRAY_DIMENSIONS => {
                self.loaded_class(loader, component)?
            }
            [b'L', b'[', ..] => return None,
            [b'L', .., b';'] => self.loaded_class(loader, &component[1..component.len() - 1])?,
            [b'Z' | b'B' | b'C' | b'S' | b'I' | b'J' | b'F' | b'D'] => {
                self.class_for(BasicType::of(component))
            }
            _ => return None,
        };
        Some(self.array_class(component))
    }

    /// Loads a class with the boot loader, if that has it.
    pub fn boot_class(&mut self, name: &str) -> Result<Option<ClassId>> {
        let element = element_name(name);
        if let Some(element) = element.filter(|element| self.loaded_class(LoaderId::BOOT, element).is_none())
        {
            let Some(bytes) = self.library_class_file(element) else { return Ok(None) };
            let file = Arc::new(ClassFile::parse(bytes.into())?);
            let earlier = self.loaded_class_count();
            let mut load = |name: &str| self.boot_class(name)?.ok_or_else(|| no_class(name));
            let superclass = file.super_name().map(&mut load).transpose()?;
            let interfaces = file.interface_names().map(load).collect::<Result<_>>()?;
            let class =
                self.create_class(file, (LoaderId::BOOT, ArenaId::PERMANENT), superclass, interfaces, None)?;
            self.note_load(class, earlier);
        }
        Ok(self.loaded_class(LoaderId::BOOT, name))
    }

    /// What the boot loader would read for a class.
    pub fn library_class_file(&self, name: &str) -> Option<Vec<u8>> {
        self.host.boot_class(self.boot_module_of(name).map_or("", Symbol::as_str), name)
    }

    /// From now on [`find_class`](Cx::find_class) asks this first. The classes that the VM itself needs pass it by.
    pub fn set_boot_finder(&mut self, finder: BootFinder) {
        self.boot_finder = Some(finder);
    }

    /// If so, loading a boot class for the program takes a task.
    pub fn has_boot_finder(&self) -> bool {
        self.boot_finder.is_some()
    }

    /// A boot class that OpenJDK 25 is known to have.
    pub fn library_class(&mut self, name: &str) -> ClassId {
        self.boot_class(name)
            .ok()
            .flatten()
            .unwrap_or_else(|| panic!("the class library has no usable {name}"))
    }

    /// The class, if it is initialized.
    pub(crate) fn exception_class(&mut self, exception: ImplicitException) -> Option<ClassId> {
        self.loaded_class(LoaderId::BOOT, &exception_name(exception))
            .filter(|&class| self[class].is_initialized())
    }
}

pub(crate) fn exception_name(exception: ImplicitException) -> Symbol {
    match exception {
        ImplicitException::NullPointer => well_known::NULL_POINTER_EXCEPTION,
        ImplicitException::DivisionByZero => well_known::ARITHMETIC_EXCEPTION,
        ImplicitException::IndexOutOfBounds => well_known::ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION,
        ImplicitException::ClassCast => well_known::CLASS_CAST_EXCEPTION,
    }
}

fn array_dimensions(name: &str) -> usize {
    name.len() - name.trim_start_matches('[').len()
}

/// The class that a loader must be asked for, if any: `[[Lp/A;` needs `p/A`, and `[I` needs none.
fn element_name(name: &str) -> Option<&str> {
    match array_dimensions(name) {
        0 => Some(name),
        dimensions => name[dimensions..]
            .strip_prefix('L')?
            .strip_suffix(';')
            .filter(|element| !element.is_empty() && !element.starts_with('[')),
    }
}

impl Cx {
    /// Asks the loader for a class. If it has none, the result is `None` or its `ClassNotFoundException`.
    pub async fn find_class(&mut self, loader: LoaderId, name: &str) -> Result<Option<ClassId>> {
        let missing = element_name(name).filter(|element| self.loaded_class(loader, element).is_none());
        if loader == LoaderId::BOOT {
            if let Some((finder, element)) = self.boot_finder.zip(missing) {
                finder(self, element).await?;
            }
            return self.boot_class(name);
        }
        if let Some(element) = missing {
            let class = self.ask_loader(loader, element).await?;
            let Some(class) =
                class.filter(|&class| self[class].name == element && self[class].file.is_some())
            else {
                return Ok(None);
            };
            if self.loaded_class(loader, element).is_none() {
                self.record_class(loader, class)?;
            }
        }
        Ok(self.loaded_class(loader, name))
    }

    /// A loader that has not said that it is parallel capable relies on the VM to lock it.
    async fn ask_loader(&mut self, loader: LoaderId, name: &str) -> Result<Option<ClassId>> {
        let object = self.loader_object(loader);
        let object = self.handle(object);
        let needs_lock = self.get::<Ref>(object.get(), &well_known::PARALLEL_LOCK_MAP).is_null();
        while needs_lock && !self.lock_or_block(object.get()) {
            self.suspend().await?;
        }
        let answer = match self.loaded_class(loader, name) {
            Some(class) => Ok(Some(class)),
            None => {
                let arguments = arguments![&object, self.new_string(&name.replace('/', "."))];
                let mirror =
                    self.call_virtual(&well_known::LOAD_CLASS, &well_known::STRING_TO_CLASS, arguments).await;
                mirror.map(|mirror| mirror.reference().to_option().map(|mirror| self.class_of_mirror(mirror)))
            }
        };
        if needs_lock {
            self.scheduler.unlock(object.get())?;
        }
        answer
    }

    /// Like [`find_class`](Cx::find_class), but a missing class is a `NoClassDefFoundError`.
    pub async fn load_class(&mut self, loader: LoaderId, name: &str) -> Result<ClassId> {
        match self.find_class(loader, name).await {
            Ok(class) => class.ok_or_else(|| no_class(name)),
            Err(throw) if self.is_thrown(&throw, &well_known::CLASS_NOT_FOUND_EXCEPTION) => {
                Err(no_class(name).caused_by(self.exception_object(throw).await))
            }
            Err(throw) => Err(throw),
        }
    }

    /// The class that a field descriptor, or `V`, names.
    pub async fn load_type(&mut self, loader: LoaderId, descriptor: &str) -> Result<ClassId> {
        match descriptor.as_bytes()[0] {
            b'V' => Ok(self.known.void),
            b'L' => self.load_class(loader, &descriptor[1..descriptor.len() - 1]).await,
            b'[' => self.load_class(loader, descriptor).await,
            _ => Ok(self.class_for(BasicType::of(descriptor))),
        }
    }
}
