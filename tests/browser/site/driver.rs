use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

fn classes_in(folder: &Path) -> Vec<(OsString, Vec<u8>)> {
    let entries = fs::read_dir(folder.join("siphon/compiler")).unwrap().map(Result::unwrap);
    let mut classes: Vec<_> = entries.map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap())).collect();
    classes.sort();
    classes
}

#[test]
fn the_committed_classes_of_the_javac_driver_agree_with_its_source() {
    let driver = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../web/java");
    let fresh = TempDir::new().unwrap();
    assert!(Command::new(driver.join("build.sh")).arg(fresh.path()).status().unwrap().success());
    assert!(classes_in(fresh.path()) == classes_in(&driver.join("classes")), "run web/java/build.sh");
}
