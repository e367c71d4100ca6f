//! The programs that are run to make a boot image. Their source is in `java/rehearsal/`.

use siphon_core::Rehearsal;

use super::Layer;
use super::deferred::DEFERRED_CLASSES;
use super::resumption::PER_RUN_CLASSES;
use crate::command_line::{CommandLine, Error};
use crate::os::{self, OpenOptions, OperatingSystem};

/// A program that uses most of the language, and so is good for warming javac too.
pub const TOUR_SOURCE: &str = include_str!("../../java/rehearsal/Tour.java");

const MAIN_CLASS: &str = "siphon/Rehearsal";

macro_rules! files {
    ($folder:literal: $($name:literal)*) => {
        &[$(($name, include_bytes!(concat!("../../java/rehearsal/", $folder, $name)))),*]
    };
}

const TOUR_CLASSES: &[(&str, &[u8])] = files!("classes/":
    "Tour.class" "Tour$1.class" "Tour$Account.class" "Tour$Circle.class" "Tour$Colour.class"
    "Tour$Rectangle.class" "Tour$Shape.class" "Tour$Tree.class"
);
const SOURCES: &[(&str, &[u8])] = files!("": "Tour.java" "Compiling.java");

/// What an image is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thoroughness {
    /// It is downloaded, so it has only the hottest code.
    Small,
    /// It stays on the machine, so it has much more code, even for paths that the rehearsal never took.
    Full,
}

/// It is in the boot loader, so that a program's loader starts empty.
pub(crate) fn class_file(name: &str) -> Option<Vec<u8>> {
    (name == MAIN_CLASS).then(|| include_bytes!("../../java/rehearsal/classes/siphon/Rehearsal.class").into())
}

/// The command that rehearses a layer. It works in an empty folder, which the host removes afterwards.
pub fn rehearsal(
    layer: Layer,
    thoroughness: Thoroughness,
    folder: &str,
    os: &dyn OperatingSystem,
) -> Result<CommandLine, Error> {
    let jars = if thoroughness == Thoroughness::Full { "jars" } else { "no-jars" };
    let (files, program) = match layer {
        Layer::Library => (TOUR_CLASSES, [MAIN_CLASS.replace('/', "."), folder.into(), jars.into()]),
        Layer::Compiler => (SOURCES, [format!("{folder}/Compiling.java"), folder.into(), jars.into()]),
    };
    for (name, bytes) in files {
        let path = format!("{folder}/{name}");
        write_file(os, &path, bytes).map_err(|errno| Error::new(format!("cannot write {path}: {errno}")))?;
    }
    let mut command = CommandLine::parse(&[&["-cp".into(), folder.into()], &program[..]].concat(), os)?;
    make_rehearsal(&mut command, layer, thoroughness);
    Ok(command)
}

/// Has the VM stop, ready to be saved, when the command's `main` returns.
pub fn make_rehearsal(command: &mut CommandLine, layer: Layer, thoroughness: Thoroughness) {
    let hot_count = match (layer, thoroughness) {
        (Layer::Library, Thoroughness::Full) => 100,
        (Layer::Compiler, Thoroughness::Full) => 40,
        (Layer::Library, Thoroughness::Small) => 1000,
        (Layer::Compiler, Thoroughness::Small) => 4000,
    };
    let compiles_untried_code = thoroughness == Thoroughness::Full;
    command.options.rehearsal = Some(Rehearsal {
        per_run_classes: PER_RUN_CLASSES,
        deferred_classes: DEFERRED_CLASSES,
        hot_count,
        compiles_untried_code,
    });
    // Only the interpreter counts, and only its frames can be saved.
    command.options.compile_threshold = u32::MAX;
}

fn write_file(os: &dyn OperatingSystem, path: &str, bytes: &[u8]) -> os::Result<()> {
    let options = OpenOptions { write: true, create: Some(0o600), ..OpenOptions::default() };
    let file = os.open(path.as_bytes(), options)?;
    os.write_all(file, bytes).and(os.close(file))
}
