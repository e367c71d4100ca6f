//! The `siphon` command: the VM on a real operating system, with wasmtime to run the Wasm that it emits.
#![warn(missing_docs)]

mod assembly;
mod cache;
mod call;
mod confined;
mod embedding;
mod engine;
mod images;
mod java_home;
mod jni;
mod natives;
mod raw;
mod system;

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;
use std::{env, panic, process, thread};

use siphon_baseline::Baseline;
use siphon_bridge::JavaBridge;
use siphon_core::compiler::whereabouts;
use siphon_core::{Outcome, PlugIns, Vm};
use siphon_jdk::os::OperatingSystem;
use siphon_jdk::{CommandLine, Error as LaunchError};
use siphon_optimizing::Optimizing;

use crate::confined::Confined;
pub use crate::embedding::{Argument, Error, Jvm, Object, Returned};
use crate::engine::WasmtimeEngine;
use crate::images::FirstRun;
use crate::system::{System, posix};

/// Compiled code recurses on the host stack, as far as the engine lets it. Only the pages in use cost memory.
const STACK_SIZE: usize = 512 << 20;

/// What a Rust program exits with after a panic.
const CRASHED: i32 = 101;

/// What the `siphon` command has: the baseline and the optimizing tier.
pub fn plug_ins() -> PlugIns {
    PlugIns::default().tier(Baseline).tier(Optimizing)
}

/// The `siphon` command itself.
pub fn main() -> ! {
    match images::run_tool(&arguments()) {
        Some(Ok(())) => process::exit(0),
        Some(Err(message)) => {
            eprintln!("{message}");
            process::exit(1)
        }
        None => run_on_own_thread(|command, system| launch_built_in(command, system, FirstRun::GoesAhead)),
    }
}

/// Does what this process's arguments say, as the `siphon` command does, and exits.
pub fn run(plug_ins: impl FnOnce() -> PlugIns + Send + 'static) -> ! {
    run_on_own_thread(|command, system| launch(command, system, FirstRun::Waits, plug_ins()))
}

/// Like [`run`], for Java that is not trusted. It can read the class library and these folders, whose paths are absolute,
/// and it can print. It reaches nothing else of the host's.
///
/// From `plug_ins` on, the VM opens no file. `prepare` gets it before it has run any Java.
pub fn run_confined(
    folders: Vec<PathBuf>,
    plug_ins: impl FnOnce() -> PlugIns + Send + 'static,
    prepare: fn(&mut Vm),
) -> ! {
    run_on_own_thread(move |command, system| {
        let mut vm = launch_on(command, system, FirstRun::Waits, |java_home| {
            let confined = Confined::new(system.clone(), java_home, &folders);
            let confined =
                confined.unwrap_or_else(|error| fail(&format!("cannot read {folders:?}: {error}")));
            (Rc::new(confined), plug_ins())
        })?;
        prepare(&mut vm);
        Ok(vm)
    })
}

trait Launcher: FnOnce(CommandLine, &Rc<System>) -> Result<Vm, LaunchError> + Send + 'static {}

impl<T: FnOnce(CommandLine, &Rc<System>) -> Result<Vm, LaunchError> + Send + 'static> Launcher for T {}

fn run_on_own_thread(launch: impl Launcher) -> ! {
    let tell_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        // Where in Siphon a tier's mistake was noticed says nothing to the tier's author.
        match panic
            .payload_as_str()
            .filter(|text| text.starts_with("-XX:+CheckTiers") || text.contains(" trapped"))
        {
            Some(mistake) => eprintln!("Siphon has stopped: {mistake}"),
            None => tell_panic(panic),
        }
        if let Some(sentence) = whereabouts() {
            eprintln!("{sentence}");
        }
    }));
    posix::grow_heap_in_large_steps();
    // The thread exits the process itself: dropping a whole VM would only take time.
    let vm_thread =
        thread::Builder::new().name("VM".into()).stack_size(STACK_SIZE).spawn(|| run_command(launch));
    match vm_thread {
        Ok(vm_thread) => drop(vm_thread.join()),
        Err(error) => fail(&format!("cannot reserve the VM's stack: {error}")),
    }
    process::exit(CRASHED)
}

fn fail(reason: &str) -> ! {
    eprintln!("Error: {reason}");
    process::exit(1)
}

fn arguments() -> Vec<String> {
    env::args_os().skip(1).map(|text| text.to_string_lossy().into_owned()).collect()
}

fn run_command(launch: impl Launcher) {
    let system = Rc::new(System::new().unwrap_or_else(|error| fail(&error.to_string())));
    let vm = CommandLine::parse(&arguments(), &*system).and_then(|command| launch(command, &system));
    let mut vm = vm.unwrap_or_else(|error| process::exit(error.report(&*system)));
    let exit_code = drive(&mut vm, &system);
    siphon_jdk::finish(&vm);
    process::exit(exit_code)
}

fn launch(
    mut command: CommandLine,
    system: &Rc<System>,
    first_run: FirstRun,
    plug_ins: PlugIns,
) -> Result<Vm, LaunchError> {
    command.shell = Some(|line| process::Command::new("/bin/sh").args(["-c", line]).status().map(drop));
    launch_on(command, system, first_run, |_| (system.clone(), plug_ins))
}

fn launch_built_in(
    command: CommandLine,
    system: &Rc<System>,
    first_run: FirstRun,
) -> Result<Vm, LaunchError> {
    let mut vm = launch(command, system, first_run, plug_ins())?;
    raw::reuse_names(&mut vm);
    Ok(vm)
}

/// `equip` is told where the JDK is, and gives the system that Java is to see.
fn launch_on(
    command: CommandLine,
    system: &System,
    first_run: FirstRun,
    equip: impl FnOnce(&str) -> (Rc<dyn OperatingSystem>, PlugIns),
) -> Result<Vm, LaunchError> {
    let java_home = java_home::find(command.java_home.as_deref()).map_err(LaunchError::new)?;
    let engine = WasmtimeEngine::new(command.options.memory_map().size, command.options.meter_fuel);
    let engine = engine.map_err(|reason| LaunchError::new(format!("Error: {reason}")))?;
    let layer = siphon_jdk::boot_image::layer_for(&command);
    let first_run =
        if siphon_jdk::boot_image::may_be_observed(&command) { FirstRun::Waits } else { first_run };
    let image = layer.and_then(|layer| images::get(layer, &java_home, first_run, system));
    let (os, plug_ins) = equip(&java_home);
    let plug_ins = plug_ins.bridge(JavaBridge::default());
    siphon_jdk::launch_from(image.as_ref(), command, &java_home, os, Rc::new(engine), plug_ins)
}

/// Runs the VM to its end, sleeping whenever all its threads wait. Returns the exit code.
fn drive(vm: &mut Vm, system: &System) -> i32 {
    loop {
        let patience = match vm.run() {
            Outcome::Exited(exit_code) => return exit_code,
            Outcome::Yielded => Some(0),
            Outcome::Waiting { until, .. } => {
                until.map(|until| until.saturating_sub(system.monotonic_nanos()))
            }
        };
        system.wait(vm, patience.map(Duration::from_nanos));
    }
}
