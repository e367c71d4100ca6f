//! The boot loader, once it has more to do than the core can: searching added jars, and showing classes to agents.
//!
//! An agent puts a class on the boot class path so that the code which it adds to the library can call that class.

use std::cell::RefCell;
use std::collections::BTreeMap;

use siphon_classfile::ClassFile;
use siphon_core::{Cx, Definition, LoaderId, Pending, Ref, Vm};

use super::jar::Jar;
use super::transformation;
use crate::environment::{os, resources};
use crate::os::{FileKind, OperatingSystem, Target};

/// What has been appended. It only serves packages that no module of the boot loader has.
#[derive(Default)]
pub(crate) struct BootPath {
    /// Each with its path. One that is no jar is a folder.
    entries: RefCell<Vec<(String, Option<Jar>)>>,
    /// The path from which each package got its first class.
    pub packages: RefCell<BTreeMap<String, String>>,
}

impl BootPath {
    fn read(&self, os: &dyn OperatingSystem, class: &str) -> Option<Vec<u8>> {
        let name = format!("{class}.class");
        let entries = self.entries.borrow();
        let (path, bytes) = entries.iter().find_map(|(path, jar)| match jar {
            Some(jar) => Some((path, jar.read(&name)?)),
            None => Some((path, os.read_file(format!("{path}/{name}").as_bytes()).ok()?)),
        })?;
        if let Some((package, _)) = class.rsplit_once('/') {
            self.packages.borrow_mut().entry(package.to_owned()).or_insert_with(|| path.clone());
        }
        Some(bytes)
    }
}

pub(super) fn append(vm: &mut Vm, path: &str) -> Result<(), String> {
    let os = os(vm);
    let is_folder =
        os.metadata(Target::Path(path.as_bytes())).is_ok_and(|file| file.kind == FileKind::Directory);
    let jar = if is_folder { None } else { Some(Jar::open(&*os, path)?) };
    resources(vm).boot_path.entries.borrow_mut().push((path.to_owned(), jar));
    vm.set_boot_finder(find);
    Ok(())
}

/// A class of the library that no transformer is to see is left to the core.
pub(super) fn find<'a>(cx: &'a mut Cx, name: &'a str) -> Pending<'a, ()> {
    Box::pin(async move {
        let is_watched = transformation::is_watched(cx);
        let in_library = is_watched.then(|| cx.library_class_file(name)).flatten();
        let supertypes = in_library.as_deref().map(supertypes).unwrap_or_default();
        let appended = || resources(cx).boot_path.read(&*os(cx), name);
        let Some(bytes) = in_library.or_else(|| cx.boot_module_of(name).is_none().then(appended)?) else {
            return Ok(());
        };
        let name_given = Some(name.to_owned());
        let definition = Definition {
            loader: LoaderId::BOOT,
            bytes,
            name: name_given,
            is_hidden: false,
            is_strong: false,
            nest_host: None,
        };
        let no_domain = cx.handle(Ref::NULL);
        let transformed = transformation::transform_definition(cx, definition, &no_domain).await;
        // A transformer that sees a supertype may itself need this class, which must not count as a circularity.
        for supertype in supertypes {
            cx.load_class(LoaderId::BOOT, &supertype).await?;
        }
        // Java has run, so this thread or another may have loaded the class meanwhile.
        if cx.loaded_class(LoaderId::BOOT, name).is_some() {
            return Ok(());
        }
        match transformed.define(cx).await {
            Err(throw) if cx.loaded_class(LoaderId::BOOT, name).is_none() => Err(throw),
            _ => Ok(()),
        }
    })
}

fn supertypes(bytes: &[u8]) -> Vec<String> {
    let Ok(file) = ClassFile::parse(bytes.into()) else { return Vec::new() };
    file.interface_names().chain(file.super_name()).map(str::to_owned).collect()
}
