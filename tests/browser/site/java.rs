//! The engine's own Java, in `web/java`.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

fn classes_in(folder: &Path) -> Vec<(OsString, Vec<u8>)> {
    let packages = fs::read_dir(folder.join("siphon")).unwrap().map(Result::unwrap);
    let entries = packages.flat_map(|package| fs::read_dir(package.path()).unwrap()).map(Result::unwrap);
    let mut classes: Vec<_> =
        entries.map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap())).collect();
    classes.sort();
    classes
}

#[test]
fn the_committed_classes_agree_with_their_source() {
    let java = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../web/java");
    let fresh = TempDir::new().unwrap();
    assert!(Command::new(java.join("build.sh")).arg(fresh.path()).status().unwrap().success());
    assert!(classes_in(fresh.path()) == classes_in(&java.join("classes")), "run web/java/build.sh");
}
