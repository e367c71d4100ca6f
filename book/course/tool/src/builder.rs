//! Builds one VM with several versions of work in Rust in it, each a module of the crate `siphon-exercises`.

mod submissions;

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result};
use siphon_syllabus::folder::Folder;
use siphon_syllabus::{Sources, Track, files};
use tempfile::TempDir;

pub use self::submissions::build_submission;
use crate::course::{Course, digest};
use crate::{process, rules};

const CARGO_BUILD: [&str; 4] = ["build", "--release", "--package", "siphon-exercises"];

/// Whose code it is. The versions of an exercise in one build differ in this.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Starter,
    Solution,
    /// The solution of the exercise before.
    Previous,
    Work,
    Submission,
}

impl Origin {
    pub fn name(self) -> &'static str {
        match self {
            Origin::Starter => "starter",
            Origin::Solution => "solution",
            Origin::Previous => "previous",
            Origin::Work => "work",
            Origin::Submission => "submission",
        }
    }
}

/// Somebody's Rust for an exercise.
#[derive(Clone)]
pub struct Version<'a> {
    pub exercise: &'a Folder,
    pub origin: Origin,
    /// It has a `mod.rs`.
    pub folder: PathBuf,
    /// Whether it is built with the hidden tests that are in Rust.
    pub has_hidden_tests: bool,
}

/// A version in a VM that has been built with it.
#[derive(Clone)]
pub struct Module {
    pub name: String,
    pub binary: PathBuf,
    _folder: Arc<TempDir>,
}

impl<'a> Version<'a> {
    /// Puts sources in a clean folder. Hold the [lock](Course::lock) until it is built.
    pub fn stage(course: &Course, exercise: &'a Folder, origin: Origin, sources: &Sources) -> Result<Self> {
        let folder = course.scratch(origin.name()).join(&exercise.name);
        files::mirror(&folder, sources)?;
        Ok(Version { exercise, origin, folder, has_hidden_tests: false })
    }

    pub fn name(&self) -> String {
        format!("{}/{}", self.exercise.name, self.origin.name())
    }

    fn sources(&self) -> Result<Sources> {
        Ok(Track::Rust.pick(files::sources(&self.folder)?))
    }

    pub fn objection(&self) -> Result<Option<String>> {
        Ok(rules::objection(self.exercise, &self.sources()?))
    }

    /// The course's own files, each with the name of its module.
    fn neighbours(&self) -> Vec<(&'static str, PathBuf)> {
        let hidden = self.exercise.hidden.iter().filter(|_| self.has_hidden_tests);
        let mut files = vec![
            ("given", self.exercise.path.join("given.rs")),
            ("tests", self.exercise.path.join("tests.rs")),
        ];
        files.extend(hidden.map(|folder| ("extra", folder.join("tests.rs"))));
        files.retain(|(name, path)| *name == "tests" || path.exists());
        files
    }

    fn write_module(&self, index: usize, text: &mut String) -> std::fmt::Result {
        writeln!(text, "mod exercise_{index} {{")?;
        // What is unfinished has much that is not used yet.
        let leniency = if self.origin == Origin::Solution { "" } else { "#[allow(unused)]" };
        let work = self.folder.join("mod.rs");
        writeln!(text, "    {leniency} #[forbid(unsafe_code)] #[path = {work:?}] pub mod work;")?;
        for (name, path) in self.neighbours() {
            writeln!(text, "    {leniency} #[path = {path:?}] pub mod {name};")?;
        }
        writeln!(text, "}}")
    }

    fn write_entry(&self, index: usize, text: &mut String) -> std::fmt::Result {
        let module = format!("exercise_{index}");
        let playground = if self.exercise.playground {
            format!("Some({module}::tests::playground)")
        } else {
            "None".into()
        };
        let name = self.name();
        writeln!(
            text,
            "    siphon_kit::Exercise {{ name: {name:?}, plug_ins: {module}::tests::plug_ins, playground: {playground}, tests: &["
        )?;
        for test in &self.exercise.exercise.tests {
            if test.is_in_rust && (self.has_hidden_tests || !test.is_hidden) {
                let file = if test.is_hidden { "extra" } else { "tests" };
                let name = &test.name;
                writeln!(text, "        ({name:?}, |exam| Box::pin({module}::{file}::{name}(exam))),")?;
            }
        }
        writeln!(text, "    ] }},")
    }
}

/// Writes the list that the crate includes, and has the command's cargo find it.
fn with_list(course: &Course, versions: &[Version], mut command: Command) -> Result<Command> {
    let mut text = String::new();
    // Cargo goes by the time of a file, and one that was restored from a copy is older than the last build.
    for version in versions {
        writeln!(text, "// {}", digest(format!("{:?}", version.sources()?)))?;
    }
    versions.iter().enumerate().try_for_each(|(index, version)| version.write_module(index, &mut text))?;
    text += "static EXERCISES: &[siphon_kit::Exercise] = &[\n";
    versions.iter().enumerate().try_for_each(|(index, version)| version.write_entry(index, &mut text))?;
    let list = course.scratch("exercises.rs");
    files::write(&list, text + "];\n")?;
    command.env("SIPHON_EXERCISES", list);
    Ok(command)
}

fn in_source(course: &Course, program: &str) -> Result<Command> {
    let mut command = Command::new(program);
    command.env("CARGO_TARGET_DIR", course.target()?).current_dir(&course.root);
    Ok(command)
}

/// The arguments are those of `./x lint`. With others, cargo would check wasmtime again, under other features.
pub fn clippy(course: &Course, versions: &[Version]) -> Result<Command> {
    let mut command = in_source(course, "cargo")?;
    command.args(["clippy", "--release", "--workspace", "--all-targets", "--", "--deny", "warnings"]);
    with_list(course, versions, command)
}

/// Runs cargo for wasm32, as the site's scripts do.
pub fn wasm_cargo(course: &Course) -> Result<Command> {
    let mut command = in_source(course, "sh")?;
    command.args(["-c", ". web/env.sh && wasm_cargo \"$@\"", "cargo"]);
    Ok(command)
}

pub fn build_examiner(course: &Course) -> Result<PathBuf> {
    let binary = course.target()?.join("release/siphon-examiner");
    let mut command = in_source(course, "cargo")?;
    command.args(["build", "--release", "--package", "siphon-examiner"]);
    if binary.exists() {
        command.arg("--quiet");
    } else {
        eprintln!("Building the VM, which takes some minutes the first time");
    }
    process::show(&mut command).context("the VM does not build")?;
    Ok(binary)
}

/// Gives a module for each version, in a link to what cargo has just built. The next build takes the original's name.
fn keep_binary(course: &Course, versions: &[Version]) -> Result<Vec<Module>> {
    let folder = Arc::new(course.temporary_folder()?);
    let binary = folder.path().join("siphon");
    // Were this process to write the copy, a child that another lane forks meanwhile could keep it from being run.
    let original = course.target()?.join("release/siphon-exercises");
    fs::hard_link(original, &binary).context("cannot keep the VM")?;
    let module =
        |version: &Version| Module { name: version.name(), binary: binary.clone(), _folder: folder.clone() };
    Ok(versions.iter().map(module).collect())
}

/// Shows the compiler's messages. `None` if there are errors.
pub fn build(course: &Course, versions: &[Version]) -> Result<Option<Vec<Module>>> {
    // It has nearly all the same crates, and says that they take a while.
    course.examiner()?;
    let mut command = in_source(course, "cargo")?;
    command.args(CARGO_BUILD).arg("--quiet");
    let succeeded = process::show(&mut with_list(course, versions, command)?).is_ok();
    succeeded.then(|| keep_binary(course, versions)).transpose()
}

/// Gives the engine's Wasm.
pub fn build_for_browser(course: &Course, versions: &[Version]) -> Result<PathBuf> {
    let mut command = with_list(course, versions, wasm_cargo(course)?)?;
    // With the site's crates in the same build, what they share has the same features, and is not built again.
    command.args(["build", "--quiet", "-p", "siphon-engine", "-p", "siphon-ui", "-p", "siphon-exercises"]);
    command.args(["--bin", "siphon-exercises"]);
    process::show(&mut command).context("the engine does not build")?;
    Ok(course.target()?.join("wasm/wasm32-unknown-unknown/release/siphon-exercises.wasm"))
}
