//! javac is the largest Java program at hand. On Siphon it must write the same bytes as on HotSpot.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use libtest_mimic::Trial;
use siphon_tests::{Jdk, Mode, files_below, run, siphon, test_data};
use tempfile::TempDir;

use crate::applications::jar;
use crate::trial;

pub fn trials() -> Vec<Trial> {
    let trial_in =
        |mode: Mode| trial(format!("javac::same_class_files::{}", mode.name), move || same_class_files(mode));
    vec![trial_in(Mode::INTERPRETER), trial_in(Mode::DEFAULT)]
}

fn same_class_files(mode: Mode) -> Result<()> {
    let expected = compile_tests(Jdk::get()?.tool("java").arg("-XX:TieredStopAtLevel=1"))?;
    let actual = compile_tests(siphon()?.args(mode.options()))?;
    let mut differing: Vec<_> = expected.keys().chain(actual.keys()).collect();
    differing.retain(|&name| expected.get(name) != actual.get(name));
    differing.sort();
    differing.dedup();
    ensure!(differing.is_empty(), "these class files differ, or only one VM wrote them: {differing:?}");
    Ok(())
}

/// Compiles the Java of `tests/` in one run. The launcher's modules cannot join a run of loose classes.
fn compile_tests(vm: &mut Command) -> Result<BTreeMap<String, Vec<u8>>> {
    let output = TempDir::new()?;
    vm.args(["-m", "jdk.compiler/com.sun.tools.javac.Main", "-d"]).arg(output.path());
    vm.arg("-cp").arg(jar("junit4.jar")?);
    let folders = [
        "applications",
        "class_files",
        "launcher/classes",
        "launcher/sources",
        "programs",
        "src",
        "workloads",
    ];
    for folder in folders {
        let files = files_below(&test_data(folder))?.into_iter();
        vm.args(files.filter(|(name, _)| name.ends_with(".java")).map(|(_, path)| path));
    }
    run(vm, "")?.expect_exit_code(0)?;
    files_below(output.path())?.into_iter().map(|(name, path)| Ok((name, fs::read(path)?))).collect()
}
