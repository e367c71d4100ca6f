//! The class library in a boot image: which commands can start from one, and how one is made.
//!
//! A host runs the [`rehearsal`] of a layer, [saves](save) it, and passes the image to
//! [`launch_from`](crate::launch_from). The library then forgets what was the rehearsal's own,
//! and initializes the *deferred* classes when the program first uses them.
//!
//! Invariant: a command gives the same results from an image as without. One that might not gets no image.

mod deferred;
mod rehearsal;
mod relocation;
pub(crate) mod resumption;

use siphon_core::layout::IMAGE_BLOCKS;
use siphon_core::{BootImage, Precompiler, Vm};

pub(crate) use self::rehearsal::class_file;
pub use self::rehearsal::{TOUR_SOURCE, Thoroughness, make_rehearsal, rehearsal};
use crate::command_line::{Action, CommandLine};
use crate::environment::{Environment, resources};
use crate::raw;

/// The image's own objects would leave too little of a smaller heap.
const SMALLEST_HEAP: u64 = 16 << 20;

/// The library may have read a property or an `assert` option with such a name while the image was made.
const LIBRARY_NAMES: &[&str] =
    &["com.sun.", "file.", "java.", "javax.", "jdk.", "line.", "os.", "path.", "sun."];

/// Of those, the properties that it reads again in each run, or only later.
const PER_RUN_PROPERTIES: &[&str] = &[
    "java.awt.",
    "java.class.path",
    "java.io.tmpdir",
    "java.library.path",
    "java.util.concurrent.ForkJoinPool.",
    "java.util.logging.",
    "jdk.module.addexports.",
    "jdk.module.addopens.",
    "jdk.module.addreads.",
    "sun.nio.MaxDirectMemorySize",
];

/// These ask for what the image has anyway. javac's own launcher resolves all the default modules too.
const HARMLESS_PROPERTIES: &[(&str, &str)] = &[
    ("file.encoding", "UTF-8"),
    ("jdk.module.addmods.0", "ALL-DEFAULT"),
    ("jdk.module.main", "jdk.compiler"),
];

/// A part of a boot image. Each is made by a rehearsal of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// The library after booting, with what ordinary programs use.
    Library,
    /// On top of that, javac.
    Compiler,
}

/// The top layer of the image that suits a command, or `None` if it must boot the slow way.
pub fn layer_for(command: &CommandLine) -> Option<Layer> {
    let starts_with_any = |name: &str, starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    let matters = |(name, value): &(String, String)| {
        starts_with_any(name, LIBRARY_NAMES)
            && !starts_with_any(name, PER_RUN_PROPERTIES)
            && !HARMLESS_PROPERTIES.contains(&(name, value))
    };
    let assertions = &command.assertions;
    let options = &command.options;
    let mut scopes = assertions.classes.iter().chain(&assertions.packages);
    let needs_booting = command.shuns_image
        || command.flags.trace_class_loading && !options.hide_library
        || options.heap_size < SMALLEST_HEAP
        || command.properties.iter().any(matters)
        || assertions.system_default
        || scopes.any(|(scope, _)| starts_with_any(&format!("{scope}."), LIBRARY_NAMES));
    match &command.action {
        _ if needs_booting => None,
        Action::RunSource(_) | Action::RunModule(_) => Some(Layer::Compiler),
        Action::RunClass(name) if name == "com.sun.tools.javac.Main" => Some(Layer::Compiler),
        Action::RunClass(_) | Action::RunJar(_) => Some(Layer::Library),
        _ => None,
    }
}

/// Whether the command has an option that may show how the VM works, such as a log or a seed. Its first run should then
/// be like the later ones, and so should not go without an image.
pub fn may_be_observed(command: &CommandLine) -> bool {
    command.vm_arguments.iter().any(|option| option.starts_with("-X") || option.starts_with("-verbose"))
}

/// Gives the bytes of a layer, once its rehearsal has exited with 0. `base` is what that started from.
pub fn save(vm: Vm, base: Option<&BootImage>, precompile: Precompiler) -> Result<Vec<u8>, String> {
    crate::finish(&vm);
    if resources(&vm).are_in_use() {
        return Err("the rehearsal has left something open".into());
    }
    // `ConcurrentHashMap` asks while the library boots, and is told again in each run.
    if resources(&vm).questions_about_processors.get() > u32::from(base.is_none()) {
        return Err("the rehearsal has depended on the number of processors".into());
    }
    raw::memory(&vm).fill(IMAGE_BLOCKS, vm.extension::<Environment>().image.index().len() as u32, 0);
    vm.into_image(base, precompile)
}

/// The library's reader of `lib/modules` keeps the address of a copy of its index. That is the image's first block.
/// It is large, and each run has read it anyway, so it is saved empty.
pub(crate) fn place_module_index(vm: &mut Vm, is_from_image: bool) -> Result<(), String> {
    let image = vm.extension::<Environment>().image.clone();
    if !is_from_image && raw::native_area(vm).allocate(image.index().len() as u64) != Some(IMAGE_BLOCKS) {
        return Err("the index of lib/modules is too large for a boot image".into());
    }
    raw::memory(vm).write_bytes(IMAGE_BLOCKS, image.index());
    resources(vm).module_index.set(Some(IMAGE_BLOCKS));
    Ok(())
}
