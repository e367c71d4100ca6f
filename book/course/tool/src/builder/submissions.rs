//! Builds Rust that is not trusted, whose author will read the compiler's messages.
//!
//! Invariant: those messages quote no file but the student's own and the course's public ones. A build that has read any
//! other is refused. Hidden tests are in a second build, whose messages are never shown.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde_json::Value;
use siphon_syllabus::folder::Folder;
use siphon_syllabus::{Sources, files};

use super::{CARGO_BUILD, Module, Origin, Version, in_source, keep_binary, with_list};
use crate::course::Course;
use crate::entry::Entry;
use crate::process;

/// For the exercises alone. The VM has been built by then.
const SECONDS: u64 = 180;
/// For each of the compiler's processes. All the solutions together take less than a third of it.
const MEGABYTES: u64 = 3072;
/// The folders of the source that students have.
const PUBLIC: [&str; 5] = ["book/course", "native-host", "tiers", "vm", "web"];

/// Gives an entry for each exercise, or why there is none. What is wrong with one does not concern the others.
pub fn build_submission<'a>(
    course: &Course,
    work: Vec<(&'a Folder, Sources)>,
) -> Result<Vec<(&'a Folder, Result<Entry<'a>, String>)>> {
    let _lock = course.lock()?;
    let mut outcomes = Vec::new();
    let mut versions = Vec::new();
    for (exercise, sources) in work {
        let version = Version::stage(course, exercise, Origin::Submission, &sources)?;
        match version.objection()? {
            Some(objection) => outcomes.push((exercise, Err(objection))),
            None => versions.push(version),
        }
    }
    let built = build_apart(course, versions)?;
    let has_hidden_rust = |version: &Version| {
        version.exercise.exercise.tests.iter().any(|test| test.is_hidden && test.is_in_rust)
    };
    let again = built.iter().filter(|(version, module)| module.is_ok() && has_hidden_rust(version));
    let with_hidden = again.map(|(version, _)| Version { has_hidden_tests: true, ..version.clone() });
    let with_hidden = build_apart(course, with_hidden.collect())?;
    for (version, module) in built {
        let hidden = with_hidden.iter().find(|(other, _)| other.name() == version.name());
        let entry = match module {
            Ok(module) => {
                let mut entry = Entry::in_rust(course, version.exercise, module)?;
                entry.hidden_module = hidden.and_then(|(_, module)| module.clone().ok());
                Ok(entry)
            }
            Err(messages) => Err(format!("It does not build.\n{messages}")),
        };
        outcomes.push((version.exercise, entry));
    }
    Ok(outcomes)
}

/// Builds as many versions at once as will build.
fn build_apart<'a>(
    course: &Course,
    versions: Vec<Version<'a>>,
) -> Result<Vec<(Version<'a>, Result<Module, String>)>> {
    let mut batches = vec![versions];
    let mut outcomes = Vec::new();
    while let Some(mut batch) = batches.pop() {
        if batch.is_empty() {
            continue;
        }
        let Err(errors) = try_build(course, &batch)? else {
            let modules = keep_binary(course, &batch)?;
            outcomes.extend(batch.into_iter().zip(modules.into_iter().map(Ok)));
            continue;
        };
        if let [version] = &batch[..] {
            outcomes.push((version.clone(), Err(errors.into_iter().map(|error| error.text).collect())));
            continue;
        }
        // A suspect is tried alone, as `check` builds it, since the error may come of its company.
        let is_suspect = |version: &mut Version| {
            let mut files = errors.iter().flat_map(|error| &error.files);
            files.any(|file| file.starts_with(&version.folder) || file.starts_with(&version.exercise.path))
        };
        let size = batch.len();
        batches.extend(batch.extract_if(.., is_suspect).map(|suspect| vec![suspect]));
        // If no error says whose it is, halving finds out.
        if batch.len() == size {
            batches.push(batch.split_off(size / 2));
        }
        batches.push(batch);
    }
    Ok(outcomes)
}

struct Error {
    text: String,
    /// Those that it quotes.
    files: Vec<PathBuf>,
}

fn try_build(course: &Course, batch: &[Version]) -> Result<Result<(), Vec<Error>>> {
    let mut command = in_source(course, "sh")?;
    command.args(["-c", &format!("ulimit -d {} && exec cargo \"$@\"", MEGABYTES << 10), "cargo"]);
    command.args(CARGO_BUILD).args(["--quiet", "--message-format=json"]);
    let built =
        process::capture_group(&mut with_list(course, batch, command)?, Duration::from_secs(SECONDS))?;

    let mut allowed = Vec::from(PUBLIC.map(|folder| course.root.join(folder)));
    allowed.extend([course.scratch("exercises.rs"), course.target()?.join("release/build")]);
    for version in batch {
        allowed.push(version.folder.clone());
        allowed.extend(version.neighbours().into_iter().map(|(_, path)| path));
    }
    let allowed: Vec<PathBuf> = allowed.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let is_allowed = |file: &PathBuf| {
        // A message about Rust's own library names a file that is not here, and quotes nothing.
        let is_rusts =
            file.to_string_lossy().contains("/lib/rustlib/src/") && !file.iter().any(|name| name == "..");
        is_rusts
            || file.canonicalize().ok().is_none_or(|file| allowed.iter().any(|start| file.starts_with(start)))
    };
    let plain = |text: &str| Err(vec![Error { text: text.into(), files: Vec::new() }]);
    let stray = "It has a module from outside its own folder.";
    if built.succeeded() {
        let files = files_read(&course.target()?.join("release/siphon-exercises.d"))?;
        return Ok(if files.iter().all(is_allowed) { Ok(()) } else { plain(stray) });
    }
    let errors: Vec<Error> = built.stdout.lines().filter_map(|line| error_in(course, line)).collect();
    let (errors, withheld): (Vec<_>, Vec<_>) =
        errors.into_iter().partition(|error| error.files.iter().all(is_allowed));
    Ok(match built.status {
        _ if !errors.is_empty() => Err(errors),
        _ if !withheld.is_empty() => plain(stray),
        Some(_) => plain(&format!("The compiler has failed. It may have needed more than {MEGABYTES} MB.")),
        None => plain(&format!("The compiler has not ended in {SECONDS} seconds.")),
    })
}

/// Cargo lists them as a rule for `make`.
fn files_read(list: &Path) -> Result<Vec<PathBuf>> {
    let rule = files::read_text(list)?.replace("\\ ", "\0");
    Ok(rule.split_whitespace().skip(1).map(|path| path.replace('\0', " ").into()).collect())
}

/// If a line of cargo's is an error at some place in the source.
fn error_in(course: &Course, line: &str) -> Option<Error> {
    let message = &serde_json::from_str::<Value>(line).ok()?["message"];
    let mut files = Vec::new();
    let mut pending = vec![message];
    while let Some(value) = pending.pop() {
        files.extend(value["file_name"].as_str().map(|name| course.root.join(name)));
        pending.extend(value.as_array().into_iter().flatten());
        pending.extend(value.as_object().into_iter().flat_map(|object| object.values()));
    }
    let text =
        message["rendered"].as_str()?.replace(&format!("{}/", course.scratch("submission").display()), "");
    (message["level"] == "error" && !files.is_empty()).then_some(Error { text, files })
}
