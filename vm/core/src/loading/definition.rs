//! Deriving a class from a class file that a loader has handed in (JVMS 5.3.5).

use std::sync::Arc;

use siphon_classfile::{ClassFile, Expectation};
use siphon_jit::{ClassId, well_known};

use crate::classes::ClassTable;
use crate::ids::LoaderId;
use crate::lending::{Cx, Pending};
use crate::values::{Result, Throw};

/// What `ClassLoader.defineClass` and `Lookup.defineHiddenClass` ask for.
pub struct Definition {
    /// It becomes the class's defining loader.
    pub loader: LoaderId,
    /// The class file, not yet parsed or checked.
    pub bytes: Vec<u8>,
    /// With slashes. The class file must agree, unless the class is hidden.
    pub name: Option<String>,
    /// If so, the loader will not know the class by its name.
    pub is_hidden: bool,
    /// For a hidden class: whether it lives as long as its loader, as a lambda's does, even if nothing uses it.
    pub is_strong: bool,
    /// For a hidden class, the host of the nest that it joins. With `None` it is its own host.
    pub nest_host: Option<ClassId>,
}

impl Definition {
    /// Refuses a class file that is too large to be worth reading.
    pub fn check_size(name: &str, size: u64) -> Result<()> {
        const MAX_MEGABYTES: u64 = 32;
        if size <= MAX_MEGABYTES << 20 {
            return Ok(());
        }
        let message =
            format!("{name} has {size} bytes, and the limit for a class file is {MAX_MEGABYTES} MB");
        Err(Throw::new(well_known::CLASS_FORMAT_ERROR, message))
    }
}

impl Cx {
    /// Derives a class from a class file (JVMS 5.3.5). It may collect. A hidden class may be unloaded in the next
    /// collection, unless its mirror is kept.
    pub async fn define_class(&mut self, definition: Definition) -> Result<ClassId> {
        let Definition { loader, bytes, name, is_hidden, is_strong, nest_host } = definition;
        let _keeps_loader = self.keep_loader(loader);
        let size = bytes.len();
        Definition::check_size(name.as_deref().unwrap_or("the class"), size as u64)?;
        ClassTable::check_derivation_depth(&self.scheduler.thread().deriving)?;
        let preview_enabled = self.options.enable_preview;
        let expectation = Expectation { name: name.as_deref(), is_hidden, preview_enabled };
        let is_trusted = self.is_library_loader(loader);
        let file = if is_trusted {
            expectation.parse_trusted(bytes.into())
        } else {
            expectation.parse(bytes.into())
        };
        let file = Arc::new(file.map_err(|error| error.for_expected(name.as_deref()))?);

        // No class can extend a hidden one, so its name need not be kept.
        let arena = self.loaders[loader].arena;
        let deriving =
            (loader, self.classes.symbol(arena, if is_hidden { "A hidden class" } else { file.name() }));
        let is_own_parent =
            file.super_name().into_iter().chain(file.interface_names()).any(|name| name == file.name());
        if !is_hidden && (is_own_parent || self.scheduler.thread().deriving.contains(&deriving)) {
            return Err(Throw::new(well_known::CLASS_CIRCULARITY_ERROR, file.name()));
        }
        let earlier = self.loaded_class_count();
        self.scheduler.thread_mut().deriving.push(deriving);
        let supertypes = self.load_supertypes(loader, &file).await;
        self.scheduler.thread_mut().deriving.pop();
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

        self.make_room_for_class(&file)?;
        let own_arena = if is_hidden && !is_strong { self.arena_for_hidden_class() } else { None };
        let arena = own_arena.unwrap_or(arena);
        self.classes.charge_for_class(arena, &file);
        let hidden_name = is_hidden.then(|| {
            format!("{}+{:#018x}", name.as_deref().unwrap_or(file.name()), self.loaded_class_count())
        });
        let class = self.create_class(file, (loader, arena), Some(superclass), interfaces, hidden_name)?;
        self.note_load(class, earlier);
        if is_hidden {
            self.classes[class].nest_host = Some(nest_host.unwrap_or(class));
            self.depend(class, nest_host.unwrap_or(class));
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
