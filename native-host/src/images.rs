//! Finds the boot image for a run: the one that was [installed](installed) with the command, or else one in the user's
//! cache, where each layer is built when it is first wanted.
//!
//! An image fits one build of Siphon, one JDK and one kind of processor, so its folder is named after those.
//!
//! Invariant: an image holds machine code, so it is read only from a [`Folder`] that has been checked.

mod folder;
mod installed;
mod rehearsing;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, io};

use siphon_core::BootImage;
use siphon_jdk::boot_image::Layer;
use siphon_jdk::os::{Descriptor, OperatingSystem};

use self::folder::Folder;
use crate::cache::{self, Refusal};
use crate::engine::precompiled;
use crate::java_home;

const INSTALL_OPTION: &str = "--install-boot-image";
/// What a first run starts the command with, to build a layer behind its back. The layer and the JDK follow.
const CACHE_OPTION: &str = "--cache-boot-image";

/// What a run does if it is the very first to want a layer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FirstRun {
    Waits,
    /// It makes do with the layers that there are, while another process builds. Only the `siphon` command can start one.
    GoesAhead,
}

/// The image whose top is this layer, if there is one or room for one. A run that goes ahead may get less.
pub fn get(
    layer: Layer,
    java_home: &str,
    first_run: FirstRun,
    os: &dyn OperatingSystem,
) -> Option<BootImage> {
    let name = folder_name(java_home).ok()?;
    if let Some(image) = installed::find(&name).and_then(|folder| folder.open(layer)) {
        return Some(image);
    }
    let report = |text: String| os.print_line(Descriptor::STDERR, &text);
    let folder = match cache_folder(&name) {
        Ok(folder) => folder,
        Err(Refusal::Unavailable) => return None,
        Err(flaw) => {
            report(format!(
                "Siphon warning: starting slowly, without a boot image, because {flaw}. \
                 Change that, or set XDG_CACHE_HOME to a private folder."
            ));
            return None;
        }
    };
    if let Some(image) = folder.open(layer) {
        return Some(image);
    }
    if first_run == FirstRun::GoesAhead && start_builder(&folder, layer, java_home).is_ok() {
        report("Siphon: building the boot image in the background. Later runs start sooner.".into());
        return folder.open(Layer::Library);
    }
    let _lock = folder.lock(&report).ok()?;
    folder.check_room().ok()?;
    let outcome = folder.build_missing(layer, java_home, &report);
    outcome.inspect_err(|reason| report(format!("Siphon warning: cannot build a boot image: {reason}"))).ok()
}

/// Does what the command's arguments say, if they are about boot images and name no program.
pub fn run_tool(arguments: &[String]) -> Option<Result<(), String>> {
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    Some(match arguments[..] {
        [INSTALL_OPTION] => install(None),
        [INSTALL_OPTION, "--java-home", home] => install(Some(home)),
        [INSTALL_OPTION, ..] => {
            Err(format!("Error: only --java-home and a folder may follow {INSTALL_OPTION}"))
        }
        [CACHE_OPTION, layer, home] => build_for_first_run(layer, home),
        _ => return None,
    })
}

fn install(given_home: Option<&str>) -> Result<(), String> {
    let java_home = java_home::find(given_home)?;
    let build = || {
        let folder = installed::create(&folder_name(&java_home).map_err(|error| error.to_string())?)?;
        let report = |text: String| eprintln!("{text}");
        let _lock = folder.lock(&report).map_err(|error| error.to_string())?;
        folder.build_missing(Layer::Compiler, &java_home, &report).map(drop)
    };
    build().map_err(|reason| format!("Error: cannot install the boot image: {reason}"))
}

fn folder_name(java_home: &str) -> io::Result<String> {
    let home = Path::new(java_home);
    let modules = fs::metadata(home.join("lib/modules"))?;
    let mut hasher = DefaultHasher::new();
    (env!("SIPHON_FINGERPRINT"), modules.len()).hash(&mut hasher);
    if java_home::bundled().is_some_and(|bundled| bundled == home) {
        // It is unpacked and copied along with the image, so its place and its date say nothing.
        fs::read(home.join("release"))?.hash(&mut hasher);
    } else {
        (java_home, modules.modified().ok()).hash(&mut hasher);
    }
    precompiled::hash_target(&mut hasher);
    Ok(format!("{:016x}", hasher.finish()))
}

fn cache_folder(name: &str) -> Result<Folder, Refusal> {
    let path = cache::location().ok_or(Refusal::Unavailable)?.join("images").join(name);
    cache::private_folder(&path).map(Folder::private)
}

/// The builder inherits the lock, so the next run waits for it. This succeeds once for each layer: if that builder
/// fails, the next run builds by itself, and can say what is wrong.
fn start_builder(folder: &Folder, layer: Layer, java_home: &str) -> io::Result<()> {
    let lock = folder.lock_for_first_attempt(layer)?;
    // The shell ends at once, so the program has no child that it has not started. Ctrl-C does not reach another group.
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", r#""$0" "$@" &"#]).arg(env::current_exe()?);
    shell.args([CACHE_OPTION, folder::file_name(layer), java_home]);
    shell.process_group(0).stdin(Stdio::null()).stdout(lock).stderr(Stdio::null());
    shell.status().map(drop)
}

fn build_for_first_run(file_name: &str, java_home: &str) -> Result<(), String> {
    let is_library = file_name == folder::file_name(Layer::Library);
    let layer = if is_library { Layer::Library } else { Layer::Compiler };
    let name = folder_name(java_home).map_err(|error| error.to_string())?;
    let folder = cache_folder(&name).map_err(|flaw| flaw.to_string())?;
    folder.check_room().map_err(|error| error.to_string())?;
    folder.build_missing(layer, java_home, &drop).map(drop)
}
