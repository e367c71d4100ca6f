//! Lets the source launcher's javac see `siphon.Vm`.
//!
//! That javac reads classes only from files, and takes its options from the VM's. So the classes are written to a
//! temporary folder, which it alone is told of.

use std::cell::OnceCell;

use siphon_core::Vm;

use super::API_CLASSES;
use crate::Environment;
use crate::os::{self, OpenOptions, OperatingSystem};

const LAUNCHER: &str = "com/sun/tools/javac/launcher/SourceLauncher";

/// The path, once it has been asked for, unless the folder could not be made.
#[derive(Default)]
pub(crate) struct ClassFolder(OnceCell<Option<String>>);

/// What to add to the VM's options for the method that is asking for them.
pub(crate) fn javac_arguments(vm: &Vm) -> Option<String> {
    vm.frames(vm.current_thread()).nth(1).filter(|caller| vm[vm[caller.method].class].name == LAUNCHER)?;
    let environment = vm.extension::<Environment>();
    let folder =
        environment.resources.api_folder.0.get_or_init(|| write_classes(&*environment.os).ok()).as_ref()?;
    let (_, class_path) =
        environment.command.properties.iter().rfind(|(name, _)| name == "java.class.path")?;
    Some(format!("--class-path={class_path}:{folder}"))
}

fn write_classes(os: &dyn OperatingSystem) -> os::Result<String> {
    let mut random = [0; 8];
    os.entropy(&mut random)?;
    let parent = os.facts().variable("TMPDIR").unwrap_or("/tmp".into());
    let folder = format!("{parent}/siphon-api-{:x}", u64::from_le_bytes(random));
    os.create_directory(folder.as_bytes(), 0o700)?;
    os.create_directory(format!("{folder}/siphon").as_bytes(), 0o700)?;
    for (path, bytes) in API_CLASSES {
        let options = OpenOptions { write: true, create: Some(0o600), ..OpenOptions::default() };
        let file = os.open(format!("{folder}/{path}").as_bytes(), options)?;
        os.write_all(file, bytes).and(os.close(file))?;
    }
    Ok(folder)
}

impl ClassFolder {
    pub fn remove(&self, os: &dyn OperatingSystem) -> os::Result<()> {
        let Some(Some(folder)) = self.0.get() else { return Ok(()) };
        API_CLASSES.iter().try_for_each(|(path, _)| os.remove_file(format!("{folder}/{path}").as_bytes()))?;
        os.remove_directory(format!("{folder}/siphon").as_bytes())?;
        os.remove_directory(folder.as_bytes())
    }
}
