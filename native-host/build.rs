//! Compiles the JNI shim, and gives the command a fingerprint of the sources that decide what is in a boot image.
//!
//! Unlike the time of linking, it stays the same when only a plug-in changes, so a student's edit rebuilds no image.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

const SOURCES: [&str; 12] = [
    "../vm/classfile/src",
    "../vm/core/src",
    "../vm/heap/src",
    "../vm/jdk/java",
    "../vm/jdk/src",
    "../vm/jit/src",
    "../vm/layout/src",
    "../tiers/baseline/src",
    "../tiers/emit/src",
    "../tiers/intrinsics/src",
    "src/engine/precompiled.rs",
    "src/images.rs",
];

/// The part of JNI that Rust cannot express. wasmtime needs a C compiler too, and no JDK is read.
const JNI_SHIM: &str = "src/jni/shim.c";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={JNI_SHIM}");
    cc::Build::new().file(JNI_SHIM).compile("siphon_jni_shim");

    let mut hasher = DefaultHasher::new();
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        hash_files(Path::new(source), &mut hasher)?;
    }
    println!("cargo::rustc-env=SIPHON_FINGERPRINT={:016x}", hasher.finish());
    Ok(())
}

fn hash_files(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        return fs::read(path).map(|bytes| bytes.hash(hasher));
    }
    let mut paths = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().try_for_each(|path| hash_files(path, hasher))
}
