//! Machine code for the boot image: modules that Cranelift has compiled in an earlier run.

use std::hash::{Hash, Hasher};
use std::thread;

use wasmtime::{Config, Engine, Module};

use super::{DISGUISES_ARGUMENTS, arguments};

/// As on Cranelift's usual thread.
const STACK_SIZE: usize = 64 << 20;

/// The code gains nothing from these. Without them, an image from one x86-64 processor of the last decade fits any other.
const RARE_FEATURES: [&str; 7] = [
    "has_avx512bitalg",
    "has_avx512dq",
    "has_avx512f",
    "has_avx512vbmi",
    "has_avx512vl",
    "has_avx512vnni",
    "has_avx_vnni",
];

fn configuration() -> Config {
    let mut config = super::configuration();
    if cfg!(target_arch = "x86_64") {
        for feature in RARE_FEATURES {
            // SAFETY: code that leaves a feature unused still runs on a processor that has it.
            unsafe { config.cranelift_flag_set(feature, "false") };
        }
    }
    config
}

/// Hashes all that the machine code depends on: wasmtime's version and settings, and the processor's features.
pub fn hash_target(hasher: &mut impl Hasher) {
    if let Ok(engine) = &Engine::new(&configuration()) {
        engine.precompile_compatibility_hash().hash(hasher);
    }
}

/// Uses every processor.
pub fn compile_all(modules: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, String> {
    let engine = Engine::new(&configuration()).map_err(|error| format!("{error:#}"))?;
    let share = modules.len().div_ceil(thread::available_parallelism().map_or(1, usize::from)).max(1);
    let compile = |modules: &[Vec<u8>]| -> wasmtime::Result<Vec<Vec<u8>>> {
        let prepared = modules.iter().map(|module| arguments::prepare(&engine, module, DISGUISES_ARGUMENTS));
        prepared.map(|prepared| engine.precompile_module(&prepared?.0)).collect()
    };
    thread::scope(|scope| {
        let start = |modules| {
            thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, move || compile(modules))
        };
        let threads: Vec<_> = modules.chunks(share).map(start).collect();
        let mut compiled = Vec::new();
        for thread in threads {
            let outcome =
                thread.map_err(|error| error.to_string())?.join().map_err(|_| "Cranelift has crashed")?;
            compiled.extend(outcome.map_err(|error| format!("{error:#}"))?);
        }
        Ok(compiled)
    })
}

pub(super) fn load(engine: &Engine, code: &[u8]) -> wasmtime::Result<Module> {
    // SAFETY: the bytes are what `compile_all` gave. They come from a file that only those could have written whom this
    // user trusts, as `images::Folder` has checked, and their checksum has been tested.
    unsafe { Module::deserialize(engine, code) }
}
