//! What the `java` command does: makes a VM, and gives its main thread the task of booting the class
//! library and calling `main`.
//!
//! Finding the main class is the library's own work, in `sun.launcher.LauncherHelper`. So manifests, modules
//! and the messages about them are OpenJDK's.

mod main_thread;
mod missing_natives;
mod out_of_memory;
mod reports;
mod signals;

use std::rc::Rc;

use siphon_core::{BootImage, Engine, Event, Host, HostMemory, PlugIns, ProcessorTime, Vm};

pub(crate) use self::main_thread::SOURCE_LAUNCHER;
pub use self::main_thread::load_plug_ins;
pub use self::signals::deliver_signal;
use siphon_inspect::Printer;

pub(crate) use self::signals::{has_booted, system_group};
use crate::command_line::{Action, CommandLine, Error};
use crate::environment::Environment;
use crate::image::Image;
use crate::os::{Descriptor, OperatingSystem};
use crate::properties::{VM_NAME, VM_VERSION};
use crate::release::Release;
use crate::{api, boot_image, natives};

/// Makes a VM that is ready to [run](Vm::run) the command, on the class library in the folder `java_home`.
///
/// A command that only asks something, such as `--version`, needs no VM. Its answer is the [`Error`].
pub fn launch(
    command: CommandLine,
    java_home: &str,
    os: Rc<dyn OperatingSystem>,
    engine: Rc<dyn Engine>,
    plug_ins: PlugIns,
) -> Result<Vm, Error> {
    launch_from(None, command, java_home, os, engine, plug_ins)
}

/// Like [`launch`], but the library is taken from a boot image if that [suits](boot_image::layer_for) the command.
pub fn launch_from(
    boot_image: Option<&BootImage>,
    mut command: CommandLine,
    java_home: &str,
    os: Rc<dyn OperatingSystem>,
    engine: Rc<dyn Engine>,
    plug_ins: PlugIns,
) -> Result<Vm, Error> {
    let path = format!("{java_home}/lib/modules");
    let unreadable = |error| Error::new(format!("Error: cannot read {path}: {error}"));
    let image = Rc::new(Image::open(os.clone(), &path).map_err(unreadable)?);
    // An image that is compressed or cut short is better refused now than in the middle of booting.
    image.read("java.base", "java/lang/Object.class").map_err(unreadable)?;
    let natives = natives::all(&*os);
    let plug_ins = plug_ins.frame_modifier(api::JavaHandlers);
    plug_ins.complete(&mut command.options).map_err(|reason| Error::new(format!("Error: {reason}")))?;
    if command.options.print_flags_final {
        os.print_line(Descriptor::STDOUT, &reports::flags(&command));
    }
    match command.action {
        Action::PrintVersion(stream) => return Err(Error::answer(version(&*os, java_home), stream)),
        Action::PrintMissingNatives => {
            let list = missing_natives::list(&image, &natives).map_err(unreadable)?;
            return Err(Error::answer(list.join("\n"), Descriptor::STDOUT));
        }
        _ => command.show_version.iter().for_each(|&stream| os.print_line(stream, &version(&*os, java_home))),
    }

    let out_of_memory = out_of_memory::Reaction::new(&command)?;
    let host = Rc::new(LibraryHost { os: os.clone(), image: image.clone(), out_of_memory });
    // The image's methods have been translated without probes.
    let suits = boot_image::layer_for(&command).is_some() && !plug_ins.probes_library(&command.options);
    let boot_image = boot_image.filter(|_| suits);
    let vm = match boot_image {
        Some(boot_image) => {
            Vm::from_image(boot_image, command.options.clone(), host, engine, natives, plug_ins)
        }
        None => Vm::new(command.options.clone(), host, engine, natives, plug_ins),
    };
    let mut vm = vm.map_err(|reason| Error::new(format!("Error: {reason}")))?;
    vm.set_extension(Environment::new(command.clone(), java_home, os, image));
    signals::catch_quit(&vm);
    let is_from_image = boot_image.is_some();
    if is_from_image || command.options.rehearsal.is_some() {
        boot_image::place_module_index(&mut vm, is_from_image).map_err(Error::new)?;
    }
    let mut printer = Printer::new(command.flags.print_gc_details);
    vm.add_listener(move |vm, event| on_event(vm, event, &mut printer));
    if !command.options.event_log.is_empty() {
        reports::log_events(&mut vm, &command.options.event_log)?;
    }
    vm.start_main(|cx| main_thread::run(cx, command, is_from_image));
    Ok(vm)
}

/// Call this when the VM has exited, if its files outlive it: removes the VM's temporary files.
pub fn finish(vm: &Vm) {
    let environment = vm.extension::<Environment>();
    // The program may have removed them.
    let _ = environment.resources.api_folder.remove(&*environment.os);
}

fn version(os: &dyn OperatingSystem, java_home: &str) -> String {
    let text = os.read_file(format!("{java_home}/release").as_bytes()).unwrap_or_default();
    let release = Release::new(String::from_utf8_lossy(&text).into_owned());
    let library = release.get("JAVA_VERSION").unwrap_or(crate::release::FEATURE_VERSION);
    // Start-up scripts look for the quoted number after the word "version".
    format!("{VM_NAME} {VM_VERSION}\nOpenJDK class library version \"{library}\", from {java_home}")
}

/// Keeps the beans' figures, and prints what the command line or a bean has asked to see.
fn on_event(vm: &Vm, event: &Event, printer: &mut Printer) {
    let environment = vm.extension::<Environment>();
    let statistics = &environment.resources.statistics;
    statistics.record(vm, event);
    let is_wanted = match event {
        Event::ClassUnload { .. } if environment.command.flags.trace_class_unloading => true,
        Event::ClassLoad { .. } | Event::ClassUnload { .. } => statistics.verbose_class.get(),
        Event::Collection { .. } => statistics.verbose_gc.get(),
        _ => event.is_printed(vm.options()),
    };
    for line in printer.hear(vm, event, is_wanted) {
        environment.os.print_line(Descriptor::STDOUT, &line);
    }
}

/// What the core asks for, answered from the operating system and the image.
struct LibraryHost {
    os: Rc<dyn OperatingSystem>,
    image: Rc<Image>,
    out_of_memory: out_of_memory::Reaction,
}

impl Host for LibraryHost {
    fn nanos(&self) -> u64 {
        self.os.scheduling_nanos()
    }

    fn boot_class(&self, module: &str, name: &str) -> Option<Vec<u8>> {
        if module.is_empty() {
            return api::class_file(&*self.os, name).or_else(|| boot_image::class_file(name));
        }
        let bytes = self.image.read(module, &format!("{name}.class"));
        bytes
            .inspect_err(|error| self.report(&format!("Error: cannot read {name} of {module}: {error}\n")))
            .ok()?
    }

    fn wants_turn(&self) -> bool {
        self.os.has_signal()
    }

    fn on_out_of_memory(&self, message: &str) -> Option<i32> {
        self.out_of_memory.carry_out(message, &*self.os)
    }

    fn awaits_signal(&self, vm: &mut Vm) -> bool {
        signals::is_awaited(vm)
    }

    fn processor_time(&self) -> Option<ProcessorTime> {
        self.os.processor_time()
    }

    fn memory(&self) -> &dyn HostMemory {
        self.os.memory()
    }

    fn report(&self, text: &str) {
        self.os.print_line(Descriptor::STDERR, text.trim_end_matches('\n'));
    }
}
