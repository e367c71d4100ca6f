//! Makes the bytes of a layer, by running its rehearsal in a VM of its own.

use std::path::Path;
use std::rc::Rc;

use siphon_baseline::Baseline;
use siphon_core::{BootImage, Outcome, PlugIns};
use siphon_jdk::boot_image::{self, Layer, Thoroughness};

use crate::engine::{WasmtimeEngine, precompiled};
use crate::system::System;

/// `scratch` is an empty folder to work in.
pub fn rehearse(
    layer: Layer,
    base: Option<&BootImage>,
    scratch: &Path,
    java_home: &str,
) -> Result<Vec<u8>, String> {
    let system = Rc::new(System::without_environment().map_err(|error| error.to_string())?);
    let scratch = scratch.to_str().ok_or("the folder's path is not UTF-8")?;
    let command =
        boot_image::rehearsal(layer, Thoroughness::Full, scratch, &*system).map_err(|error| error.message)?;
    let engine = Rc::new(WasmtimeEngine::new(command.options.memory_map().size, false)?);
    let plug_ins = PlugIns::default().tier(Baseline);
    let vm = siphon_jdk::launch_from(base, command, java_home, system, engine, plug_ins);
    let mut vm = vm.map_err(|error| error.message)?;
    loop {
        match vm.run() {
            Outcome::Exited(0) => return boot_image::save(vm, base, &precompiled::compile_all),
            Outcome::Yielded => {}
            _ => return Err("the rehearsal has failed".into()),
        }
    }
}
