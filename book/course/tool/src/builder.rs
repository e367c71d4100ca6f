//! Builds one VM with several versions of exercises in it, each a module of the crate `siphon-exercises`.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::course::{Course, Exercise};
use crate::files::{self, Files};
use crate::{process, rules};

/// For the exercises alone. The VM has been built by then.
const BUILD_TIME_LIMIT: Duration = Duration::from_secs(180);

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
    fn name(self) -> &'static str {
        match self {
            Origin::Starter => "starter",
            Origin::Solution => "solution",
            Origin::Previous => "previous",
            Origin::Work => "work",
            Origin::Submission => "submission",
        }
    }
}

/// Somebody's code for an exercise.
#[derive(Clone)]
pub struct Version<'a> {
    pub exercise: &'a Exercise,
    pub origin: Origin,
    /// It has a `mod.rs`.
    pub folder: PathBuf,
}

impl<'a> Version<'a> {
    /// Puts sources in a clean folder.
    pub fn stage(course: &Course, exercise: &'a Exercise, origin: Origin, sources: &Files) -> Result<Self> {
        let folder = course.scratch(origin.name()).join(&exercise.name);
        files::mirror(&folder, sources)?;
        Ok(Version { exercise, origin, folder })
    }

    pub fn name(&self) -> String {
        format!("{}/{}", self.exercise.name, self.origin.name())
    }

    pub fn objection(&self) -> Result<Option<String>> {
        Ok(rules::objection(self.exercise, &files::sources(&self.folder)?))
    }

    fn write_module(&self, index: usize, text: &mut String) -> std::fmt::Result {
        let Version { exercise, folder, .. } = self;
        let given = Some(exercise.folder.join("given.rs")).filter(|path| path.exists());
        let extra = exercise.extra.as_ref().map(|folder| folder.join("tests.rs"));
        writeln!(text, "mod exercise_{index} {{")?;
        // What is unfinished has much that is not used yet.
        let leniency = if self.origin == Origin::Solution { "" } else { "#[allow(unused)]" };
        writeln!(
            text,
            "    {leniency} #[forbid(unsafe_code)] #[path = {:?}] pub mod work;",
            folder.join("mod.rs")
        )?;
        for (name, path) in
            [("given", given), ("tests", Some(exercise.folder.join("tests.rs"))), ("extra", extra)]
        {
            if let Some(path) = path {
                writeln!(text, "    {leniency} #[path = {path:?}] pub mod {name};")?;
            }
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
        for test in &self.exercise.tests {
            let file = if test.is_extra { "extra" } else { "tests" };
            let name = &test.name;
            writeln!(text, "        ({name:?}, |exam| Box::pin({module}::{file}::{name}(exam))),")?;
        }
        writeln!(text, "    ] }},")
    }
}

/// Writes the list that the crate includes, and has the command's cargo find it.
fn with_list(course: &Course, versions: &[Version], mut command: Command) -> Result<Command> {
    let mut text = String::new();
    // Cargo goes by the time of a file, and one that was restored from a copy is older than the last build.
    for version in versions {
        let contents: Vec<_> = files::sources(&version.folder)?.into_values().collect();
        writeln!(text, "// {}", files::digest(contents.concat()))?;
    }
    versions.iter().enumerate().try_for_each(|(index, version)| version.write_module(index, &mut text))?;
    text += "static EXERCISES: &[siphon_kit::Exercise] = &[\n";
    versions.iter().enumerate().try_for_each(|(index, version)| version.write_entry(index, &mut text))?;
    let list = course.scratch("exercises.rs");
    files::write(&list, text + "];\n")?;
    command.env("SIPHON_EXERCISES", list).current_dir(&course.root);
    Ok(command)
}

fn cargo(course: &Course, versions: &[Version], arguments: &[&str]) -> Result<Command> {
    let mut command = Command::new("cargo");
    command.args(arguments).env("CARGO_TARGET_DIR", &course.target);
    with_list(course, versions, command)
}

fn cargo_build(course: &Course, versions: &[Version]) -> Result<Command> {
    cargo(course, versions, &["build", "--release", "--package", "siphon-exercises"])
}

/// The arguments are those of `./x lint`. With others, cargo would check wasmtime again, under other features.
pub fn clippy(course: &Course, versions: &[Version]) -> Result<Command> {
    cargo(
        course,
        versions,
        &["clippy", "--release", "--workspace", "--all-targets", "--", "--deny", "warnings"],
    )
}

/// Runs cargo for wasm32, as the site's scripts do.
pub fn wasm_cargo(course: &Course) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", ". web/env.sh && wasm_cargo \"$@\"", "cargo"]);
    command.env("CARGO_TARGET_DIR", &course.target).current_dir(&course.root);
    command
}

pub fn binary(course: &Course) -> PathBuf {
    course.scratch("siphon")
}

/// Another cargo may write over the target folder's.
fn keep_binary(course: &Course) -> Result<()> {
    fs::remove_file(binary(course)).ok();
    fs::copy(course.target.join("release/siphon-exercises"), binary(course)).context("cannot copy the VM")?;
    Ok(())
}

/// Builds [`binary`], and shows the compiler's messages. False if there are errors.
pub fn build(course: &Course, versions: &[Version]) -> Result<bool> {
    let mut command = cargo_build(course, versions)?;
    if binary(course).exists() {
        command.arg("--quiet");
    } else {
        eprintln!("Building the VM, which takes some minutes the first time");
    }
    let succeeded = process::show(&mut command).is_ok();
    if succeeded {
        keep_binary(course)?;
    }
    Ok(succeeded)
}

/// Gives the engine's Wasm.
pub fn build_for_browser(course: &Course, versions: &[Version]) -> Result<PathBuf> {
    let mut command = with_list(course, versions, wasm_cargo(course))?;
    // With the site's crates in the same build, what they share has the same features, and is not built again.
    command.args(["build", "--quiet", "-p", "siphon-engine", "-p", "siphon-ui", "-p", "siphon-exercises"]);
    command.args(["--bin", "siphon-exercises"]);
    process::show(&mut command).context("the engine does not build")?;
    Ok(course.target.join("wasm/wasm32-unknown-unknown/release/siphon-exercises.wasm"))
}

/// Builds as many versions at once as will build, and calls `run` while [`binary`] has them. Gives the others, each with
/// the compiler's messages.
pub fn build_apart<'a>(
    course: &Course,
    versions: Vec<Version<'a>>,
    mut run: impl FnMut(&[Version<'a>]) -> Result<()>,
) -> Result<Vec<(Version<'a>, String)>> {
    let mut batches = vec![versions];
    let mut broken = Vec::new();
    while let Some(mut batch) = batches.pop() {
        if batch.is_empty() {
            continue;
        }
        let mut command = cargo_build(course, &batch)?;
        let built =
            process::capture_group(command.args(["--quiet", "--message-format=json"]), BUILD_TIME_LIMIT)?;
        if built.succeeded() {
            keep_binary(course)?;
            run(&batch)?;
            continue;
        }
        let errors: Vec<(PathBuf, String)> =
            built.stdout.lines().filter_map(|line| error_in(course, line)).collect();
        if let [version] = &batch[..] {
            let messages = match built.status {
                _ if !errors.is_empty() => errors.into_iter().map(|(_, text)| text).collect(),
                Some(_) => built.stderr,
                None => "The compiler ran out of time.".into(),
            };
            broken.push((version.clone(), messages));
            continue;
        }
        // A suspect is tried alone, as `check` builds it, since the error may come of its company.
        let is_suspect = |version: &mut Version| {
            let folders = [&version.folder, &version.exercise.folder];
            errors.iter().any(|(file, _)| folders.iter().any(|folder| file.starts_with(folder)))
        };
        let size = batch.len();
        batches.extend(batch.extract_if(.., is_suspect).map(|suspect| vec![suspect]));
        // If no error says whose it is, halving finds out.
        if batch.len() == size {
            batches.push(batch.split_off(size / 2));
        }
        batches.push(batch);
    }
    Ok(broken)
}

/// The file and the text of an error, if a line of cargo's is one.
fn error_in(course: &Course, line: &str) -> Option<(PathBuf, String)> {
    let message = &serde_json::from_str::<Value>(line).ok()?["message"];
    let span = message["spans"].as_array()?.iter().find(|span| span["is_primary"] == true)?;
    let file = course.root.join(span["file_name"].as_str()?);
    let text = message["rendered"].as_str()?;
    (message["level"] == "error").then(|| (file, text.to_owned()))
}
