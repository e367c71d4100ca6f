//! The commands, as a student and a lecturer use them.

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod autograder;
mod export;
mod grading;
mod student;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use siphon_syllabus::Track;
use siphon_syllabus::folder::Syllabus;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..").canonicalize().unwrap()
}

fn course_command(root: &Path, folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_siphon-course"));
    command.args(arguments.split(' ')).current_dir(folder);
    command.env("SIPHON_ROOT", root).env("SIPHON_WORK", folder.join("work"));
    command
}

/// Gives standard output, and then both streams.
#[track_caller]
fn course_at(root: &Path, folder: &Path, arguments: &str, exit_code: i32) -> (String, String) {
    let output = course_command(root, folder, arguments).output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    let both = format!("{stdout}{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(output.status.code(), Some(exit_code), "{arguments}:\n{both}");
    (stdout, both)
}

#[track_caller]
fn expect(folder: &Path, arguments: &str, exit_code: i32, parts: &[&str]) {
    let (_, text) = course_at(&root(), folder, arguments, exit_code);
    for part in parts {
        assert!(text.contains(part), "{arguments} should say {part:?}:\n{text}");
    }
}

fn write(path: PathBuf, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// Puts the solution in Rust in `work`, with one piece of its text changed.
fn hand_in(work: &Path, exercise: &str, change: Option<(&str, &str)>) {
    hand_in_with(work, exercise, Track::Rust, change);
}

fn hand_in_java(work: &Path, exercise: &str, change: Option<(&str, &str)>) {
    hand_in_with(work, exercise, Track::Java, change);
}

fn hand_in_with(work: &Path, exercise: &str, track: Track, change: Option<(&str, &str)>) {
    let mut syllabus = Syllabus::default();
    syllabus.add_exercises(&root().join("book/exercises")).unwrap();
    let mut changed = change.is_none();
    for (path, text) in syllabus.solution(exercise, track).unwrap() {
        let new = change.map_or(text.clone(), |(old, new)| text.replace(old, new));
        changed |= new != text;
        write(work.join(exercise).join(path), &new);
    }
    assert!(changed, "the solution of {exercise} has no {change:?}");
}

/// In Gradescope's results.
#[track_caller]
fn output_of_failed<'a>(results: &'a Value, test: &str) -> &'a str {
    let found = results["tests"].as_array().unwrap().iter().find(|found| found["name"] == test).unwrap();
    assert_eq!(found["score"], 0, "{found:#}");
    found["output"].as_str().unwrap()
}

/// The start of the Java tier's class, after which a test puts members of its own.
const TIER: &str = "public class Template implements Tier {";

const LOCAL: &str = "-> Option<u16> {";
const ENDLESS: Option<(&str, &str)> = Some((LOCAL, "-> Option<u16> { while !code.is_empty() {}"));
const INVALID: Option<(&str, &str)> = Some(("Operator::Add => I32Add", "Operator::Add => I64Add"));
