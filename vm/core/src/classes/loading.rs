//! Loading (JVMS 5.3): from a name and a loader to a class.
//!
//! The boot loader is Rust, and needs no task. Every other loader is Java, which calls back to define classes.
//!
//! Invariant: once a loader has given a class for a name, that name means that class to it for good.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use siphon_classfile::{BasicType, ClassFile, Expectation};

use crate::{
    ClassId, Cx, Handle, LoaderId, MethodId, ModuleId, Pending, Ref, Result, Symbol, Throw, Vm, arguments,
    well_known,
};

const MAX_ARRAY_DIMENSIONS: usize = 255;

#[derive(Serialize, Deserialize)]
pub(crate) struct Loader {
    /// Null for the boot loader.
    pub object: Handle,
    pub unnamed_module: ModuleId,
    /// The packages of its named modules.
    pub packages: FxHashMap<Symbol, ModuleId>,
    /// The classes that it defined, or got from another loader.
    pub classes: FxHashMap<Symbol, ClassId>,
}

/// What `ClassLoader.defineClass` and `Lookup.defineHiddenClass` ask for.
pub struct Definition {
    pub loader: LoaderId,
    pub bytes: Vec<u8>,
    /// With slashes. The class file must agree, unless the class is hidden.
    pub name: Option<String>,
    pub is_hidden: bool,
    pub nest_host: Option<ClassId>,
}

pub(super) fn no_class(name: &str) -> Throw {
    Throw::new(well_known::NO_CLASS_DEF_FOUND_ERROR, name)
}

impl Vm {
    /// The loader that a `ClassLoader`, or null, stands for.
    pub fn loader_of(&mut self, object: Ref) -> LoaderId {
        if object.is_null() {
            return LoaderId::BOOT;
        }
        if self.get_at::<i32>(object, self.known.offsets.loader_id) == 0 {
            let loader = self.add_loader(object);
            self.set_at(object, self.known.offsets.loader_id, loader.as_u32() as i32);
        }
        LoaderId::from_u32(self.get_at::<i32>(object, self.known.offsets.loader_id) as u32)
    }

    pub(crate) fn add_loader(&mut self, object: Ref) -> LoaderId {
        let unnamed_module = self.add_unnamed_module(self.loaders.next_key(), object);
        let object = self.handle(object);
        self.loaders.push(Loader {
            object,
            unnamed_module,
            packages: FxHashMap::default(),
            classes: FxHashMap::default(),
        })
    }

    pub fn loader_object(&self, loader: LoaderId) -> Ref {
        self.loaders[loader].object.get()
    }

    /// Whether the boot or the platform loader defined it.
    pub fn is_library_class(&self, class: ClassId) -> bool {
        self.is_library_loader(self[class].loader)
    }

    pub(super) fn is_library_loader(&self, loader: LoaderId) -> bool {
        loader == LoaderId::BOOT || {
            let class = &self[self.class_of(self.loader_object(loader))];
            class.loader == LoaderId::BOOT && class.name == well_known::PLATFORM_CLASS_LOADER
        }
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
            let module = self.boot_module_of(element).map_or("", Symbol::as_str);
            let Some(bytes) = self.host.boot_class(module, element) else { return Ok(None) };
            let file = Arc::new(ClassFile::parse(bytes.into())?);
            let mut load = |name: &str| self.boot_class(name)?.ok_or_else(|| no_class(name));
            let superclass = file.super_name().map(&mut load).transpose()?;
            let interfaces = file.interface_names().map(load).collect::<Result<_>>()?;
            self.create_class(file, LoaderId::BOOT, superclass, interfaces, None)?;
        }
        Ok(self.loaded_class(LoaderId::BOOT, name))
    }

    /// A boot class that OpenJDK 25 is known to have.
    pub fn library_class(&mut self, name: &str) -> ClassId {
        self.boot_class(name)
            .ok()
            .flatten()
            .unwrap_or_else(|| panic!("the class library has no usable {name}"))
    }

    /// A method, perhaps inherited, that the class is known to have.
    pub fn library_method(&self, class: ClassId, name: &str, descriptor: &str) -> MethodId {
        let method = self.find_method(class, Symbol::new(name), Symbol::new(descriptor));
        method.unwrap_or_else(|| panic!("{} has no method {name}{descriptor}", self[class].name))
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
        if loader == LoaderId::BOOT {
            return self.boot_class(name);
        }
        if let Some(element) =
            element_name(name).filter(|element| self.loaded_class(loader, element).is_none())
        {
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
        let object = self.loaders[loader].object.clone();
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
            self.unlock(object.get())?;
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

    /// Derives a class from a class file (JVMS 5.3.5).
    pub async fn define_class(&mut self, definition: Definition) -> Result<ClassId> {
        let Definition { loader, bytes, name, is_hidden, nest_host } = definition;
        let size = bytes.len();
        Definition::check_size(name.as_deref().unwrap_or("the class"), size as u64)?;
        self.check_derivation_depth()?;
        let preview_enabled = self.options.enable_preview;
        let expectation = Expectation { name: name.as_deref(), is_hidden, preview_enabled };
        let is_trusted = self.is_library_loader(loader);
        let file = if is_trusted {
            expectation.parse_trusted(bytes.into())
        } else {
            expectation.parse(bytes.into())
        };
        let file = Arc::new(file.map_err(|error| error.for_expected(name.as_deref()))?);

        let deriving = (loader, Symbol::new(file.name()));
        let is_own_parent =
            file.super_name().into_iter().chain(file.interface_names()).any(|name| name == file.name());
        if !is_hidden && (is_own_parent || self.thread().deriving.contains(&deriving)) {
            return Err(Throw::new(well_known::CLASS_CIRCULARITY_ERROR, file.name()));
        }
        self.thread_mut().deriving.push(deriving);
        let supertypes = self.load_supertypes(loader, &file).await;
        self.thread_mut().deriving.pop();
        let (superclass, interfaces) = supertypes?;
        if !is_trusted
            && file.name().starts_with("java/")
            && let Some((package, _)) = file.name().rsplit_once('/')
        {
            let loader = self.describe_loader(loader);
            let package = package.replace('/', ".");
            let message = format!(
                "Class loader (instance of): {loader} tried to load prohibited package name: {package}"
            );
            return Err(Throw::new(well_known::SECURITY_EXCEPTION, message));
        }

        self.make_room_for_class(&file, size)?;
        let hidden_name = is_hidden
            .then(|| format!("{}+{:#018x}", name.as_deref().unwrap_or(file.name()), self.classes.len()));
        let class = self.create_class(file, loader, Some(superclass), interfaces, hidden_name)?;
        if is_hidden {
            self[class].nest_host = Some(nest_host.unwrap_or(class));
        }
        Ok(class)
    }

    fn load_supertypes<'a>(
        &'a mut self,
        loader: LoaderId,
        file: &'a ClassFile,
    ) -> Pending<'a, (ClassId, Vec<ClassId>)> {
        Box::pin(async move {
            let no_superclass =
                || Throw::new(well_known::CLASS_FORMAT_ERROR, format!("{} has no superclass", file.name()));
            let superclass_name = file.super_name().ok_or_else(no_superclass)?;
            let mut interfaces = Vec::new();
            for &index in &file.interfaces {
                interfaces.push(self.load_class(loader, file.constant_pool.class_name(index)).await?);
            }
            Ok((self.load_class(loader, superclass_name).await?, interfaces))
        })
    }
}
