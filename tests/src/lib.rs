//! Runs Java programs on Siphon and on OpenJDK 25, the oracle.
//!
//! No expected output is stored in the repository. The real `javac` compiles each [`Program`], the real
//! `java` runs it, and both results are cached in the target folder under a hash of their inputs.

pub mod applications;
mod cache;
mod fuzz;
mod jdk;
mod mutants;
mod process;
mod program;
pub mod strain;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

use anyhow::{Context, Result, ensure};
pub use cache::cached_folder;
pub use fuzz::Batch;
pub use jdk::Jdk;
pub use mutants::{Mutants, Tally};
pub use process::{Outcome, run};
pub use program::{Mode, Program};
use walkdir::WalkDir;

/// A file or folder within `tests/`.
pub fn test_data(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// Cargo's target folder.
pub fn target_folder() -> Result<PathBuf> {
    // Cargo runs tests from their package's folder, so a relative CARGO_TARGET_DIR is of no use here.
    // The running binary is in `release/` or in `release/deps/`.
    let binary = env::current_exe()?;
    let profile = binary.ancestors().skip(1).find(|folder| !folder.ends_with("deps"));
    Ok(profile.and_then(Path::parent).context("this binary is not in a target folder")?.to_owned())
}

/// The command under test: the release build, unless `SIPHON` names another binary.
pub fn siphon() -> Result<Command> {
    let binary = match env::var_os("SIPHON") {
        Some(binary) => binary.into(),
        None => target_folder()?.join("release/siphon"),
    };
    ensure!(binary.is_file(), "{} is missing: run `cargo build --release`", binary.display());
    let jdk = Jdk::get()?;
    // Building the boot image must count against no test's time and be in no test's output.
    static FIRST_RUN: Once = Once::new();
    FIRST_RUN.call_once(|| drop(jdk.command(&binary).arg("--install-boot-image").output()));
    Ok(jdk.command(&binary))
}

/// Every file below `folder`, in a fixed order, each with its path relative to `folder`.
pub fn files_below(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() {
            files.push((path.strip_prefix(folder)?.display().to_string(), path));
        }
    }
    Ok(files)
}

/// The folder of the classes of these sources, which may use Siphon's own.
pub fn compile_against_api(sources: &[PathBuf]) -> Result<PathBuf> {
    let api = test_data("../vm/jdk/java/classes");
    let classes = files_below(&api)?.into_iter().map(|(_, path)| path);
    let inputs: Vec<PathBuf> = sources.iter().cloned().chain(classes).collect();
    cached_folder("javac -g -Xlint -cp API", &inputs, |folder| {
        let mut javac = Jdk::get()?.tool("javac");
        javac.args(["-g", "-Xlint:all", "-Werror", "-cp"]).arg(&api).arg("-d").arg(folder).args(sources);
        run(&mut javac, "")?.expect_exit_code(0).map(drop)
    })
}
