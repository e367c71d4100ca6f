//! Compiles the JNI shim, lists Siphon's own classes, and gives the command a fingerprint of the sources that decide
//! what is in a boot image.
//!
//! Unlike the time of linking, that stays the same when only a plug-in changes, so a student's edit rebuilds no image.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const SOURCES: [&str; 13] = [
    "../vm/classfile/src",
    "../vm/core/src",
    "../vm/heap/src",
    "../vm/jdk/java/rehearsal",
    "../vm/jdk/src",
    "../vm/jit/src",
    "../vm/layout/src",
    "../tiers/baseline/src",
    "../tiers/emit/src",
    "../tiers/intrinsics/src",
    "src/engine/arguments.rs",
    "src/engine/precompiled.rs",
    "src/images/rehearsing.rs",
];

/// The part of JNI that Rust cannot express. wasmtime needs a C compiler too, and no JDK is read.
const JNI_SHIM: &str = "src/jni/shim.c";

const OWN_CLASSES: &str = "../vm/jdk/java/classes";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={JNI_SHIM}");
    cc::Build::new().file(JNI_SHIM).compile("siphon_jni_shim");

    println!("cargo::rerun-if-changed={OWN_CLASSES}");
    let mut hasher = DefaultHasher::new();
    let mut rows = String::new();
    for file in files_below(Path::new(OWN_CLASSES))? {
        let path = file.strip_prefix(OWN_CLASSES).expect("the file is in the folder");
        if path.parent() == Some(Path::new("siphon")) {
            fs::read(&file)?.hash(&mut hasher);
        } else {
            let source = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/", {file:?})"#);
            rows += &format!("({path:?}, include_bytes!({source})),\n");
        }
    }
    let output = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(output.join("own_classes.rs"), format!("&[{rows}]"))?;

    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        for file in files_below(Path::new(source))? {
            fs::read(file)?.hash(&mut hasher);
        }
    }
    println!("cargo::rustc-env=SIPHON_FINGERPRINT={:016x}", hasher.finish());
    Ok(())
}

fn files_below(path: &Path) -> io::Result<Vec<PathBuf>> {
    if path.is_file() {
        return Ok(vec![path.to_owned()]);
    }
    let mut paths = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths.iter().map(|path| files_below(path)).collect::<io::Result<Vec<_>>>()?.concat())
}
