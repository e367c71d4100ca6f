//! The table in a boot image. It is linked by indices and addresses, so serde can write it as it is.
//!
//! Class files and analyzed bytecode are left out. A run needs few of them, and makes those again.

use std::mem::take;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use siphon_classfile::ClassFile;
use siphon_jit::{ClassId, MethodId, Symbol};
use siphon_layout::Address;

use super::members::analyze;
use super::{Class, ClassTable, Invoker, Known, Loader, LoaderConstraints, Module, Rows};
use crate::host::Host;
use crate::ids::{LoaderId, ModuleId};
use crate::image_file::{BootImage, CLASS_FILES};
use crate::lazy::Lazy;

/// All of the table but its fields and methods, which have parts of their own in the file.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedClasses {
    known: Known,
    classes: Rows<ClassId, Class>,
    files: Vec<(ClassId, Origin)>,
    analyzed: Vec<MethodId>,
    loaders: Rows<LoaderId, Loader>,
    modules: Rows<ModuleId, Module>,
    metadata_top: Address,
    constraints: LoaderConstraints,
    subclasses: FxHashMap<ClassId, Vec<ClassId>>,
    invokers: Vec<((MethodId, u16), Invoker)>,
    polymorphic_methods: FxHashMap<(MethodId, Symbol), MethodId>,
}

/// Where a class file can be had again.
#[derive(Serialize, Deserialize)]
enum Origin {
    Library { module: Symbol },
    Image { offset: u32, length: u32 },
}

impl ClassTable {
    /// A class file that the library does not have, such as that of a lambda, is added to `class_files`.
    pub(crate) fn save(&mut self, host: &dyn Host, class_files: &mut Vec<u8>) -> SavedClasses {
        let files =
            self.classes.keys().filter_map(|class| Some((class, self.origin(class, host, class_files)?)));
        // Linking that has failed is not saved. It fails again if it is tried again.
        let invokers =
            self.invokers.iter().filter_map(|(&site, linked)| Some((site, *linked.as_ref().ok()?)));
        SavedClasses {
            files: files.collect(),
            invokers: invokers.collect(),
            analyzed: self.methods.keys().filter(|&method| self[method].body.is_some()).collect(),
            known: take(&mut self.known),
            classes: take(&mut self.classes),
            loaders: take(&mut self.loaders),
            modules: take(&mut self.modules),
            metadata_top: self.metadata.top,
            constraints: take(&mut self.constraints),
            subclasses: take(&mut self.subclasses),
            polymorphic_methods: take(&mut self.polymorphic_methods),
        }
    }

    fn origin(&self, class: ClassId, host: &dyn Host, class_files: &mut Vec<u8>) -> Option<Origin> {
        let class = &self[class];
        let bytes = class.file.as_ref()?.bytes();
        let module = self.modules[class.module].name.unwrap_or(Symbol::new(""));
        if host.boot_class(&module, &class.name).is_some_and(|library| *library == **bytes) {
            return Some(Origin::Library { module });
        }
        let offset = class_files.len() as u32;
        class_files.extend(bytes.iter());
        Some(Origin::Image { offset, length: bytes.len() as u32 })
    }

    /// The fields and the methods must be in place.
    pub(crate) fn restore(&mut self, saved: SavedClasses, host: &Rc<dyn Host>, image: &BootImage) {
        self.known = saved.known;
        self.loaded_count = saved.classes.len();
        self.unloaded_count = saved.classes.values().filter(|class| class.is_unloaded).count();
        self.classes = saved.classes;
        self.loaders = saved.loaders;
        self.modules = saved.modules;
        self.metadata.top = saved.metadata_top;
        self.constraints = saved.constraints;
        self.subclasses = saved.subclasses;
        self.invokers = saved.invokers.into_iter().map(|(site, invoker)| (site, Ok(invoker))).collect();
        self.polymorphic_methods = saved.polymorphic_methods;
        for (class, origin) in saved.files {
            self[class].file = Some(origin.file(self[class].name, host.clone(), image.clone()));
        }
        for method in saved.analyzed {
            let file = self[self[method].class].file.as_ref().map(Lazy::share);
            let declaration = self[method].declaration;
            self[method].body = file.map(|file| {
                Lazy::later(move || {
                    let code = file.code(&declaration).expect("it has been analyzed before");
                    analyze(Arc::clone(&file), &declaration, code).expect("it has been analyzed before")
                })
            });
        }
    }
}

impl Origin {
    fn file(self, name: Symbol, host: Rc<dyn Host>, image: BootImage) -> Lazy<Arc<ClassFile>> {
        Lazy::later(move || {
            let bytes = match self {
                Origin::Library { module } => host.boot_class(&module, &name),
                Origin::Image { offset, length } => {
                    let mut bytes = vec![0; length as usize];
                    image.mix_into(CLASS_FILES, offset, &mut bytes).ok().map(|()| bytes)
                }
            };
            let file = bytes.and_then(|bytes| ClassFile::parse(bytes.into()).ok());
            Arc::new(
                file.unwrap_or_else(|| panic!("{name} is in the boot image, but its class file is gone")),
            )
        })
    }
}
