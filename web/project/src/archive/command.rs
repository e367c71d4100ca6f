//! The files of a zip that make `siphon @siphon-run/arguments` run the program as the playground does.
//!
//! `siphon Main.java` only finds a class in the file and the folder that are named after it. The playground asks
//! for neither, so the zip has a launcher of its own, which compiles all the sources together.

use super::own_path;
use crate::{Kind, Project};

const README: &str = "README.txt";
const ARGUMENTS: &str = "arguments";
const INPUT: &str = "input.txt";
/// Without `.java`, so that no tool takes it for part of the program.
const LAUNCHER: &str = "launcher";
pub const NAMES: [&str; 4] = [README, ARGUMENTS, INPUT, LAUNCHER];

/// The name and the text of each.
pub fn files(project: &Project, title: &str) -> Vec<(&'static str, String)> {
    let mut files = vec![
        (README, readme(project, title)),
        (ARGUMENTS, arguments(project)),
        (LAUNCHER, include_str!("Launcher.java").to_owned()),
    ];
    if has_input(project) {
        files.push((INPUT, project.input.clone()));
    }
    files
}

fn has_input(project: &Project) -> bool {
    project.input_ends || !project.input.is_empty()
}

fn readme(project: &Project, title: &str) -> String {
    let command = format!("siphon @{}", own_path(ARGUMENTS));
    let command = match has_input(project) {
        true if project.input_ends => format!("{command} < {}", own_path(INPUT)),
        true => format!("cat {} - | {command}", own_path(INPUT)),
        false => command,
    };
    let mut text = format!(
        "{title}\n\n\
         To run it, type this in the folder that holds this one:\n\n    {command}\n\n\
         To open it in the playground, drop the zip, or the unpacked folder, on the page.\n"
    );
    if project.seed.is_some() {
        text += "\nThe seed only counts in the playground. The command has the real clock and randomness.\n";
    }
    for mistake in [project.vm_options().err(), project.program_arguments().err()].into_iter().flatten() {
        text += &format!("\n{mistake} So they are left out of the command.\n");
    }
    text
}

/// An argument file, as `java` reads it.
fn arguments(project: &Project) -> String {
    let mut options = project.vm_options().unwrap_or_default();
    options.retain(|option| !option.starts_with("-XX:Seed="));
    let jars = project.files.iter().filter(|file| file.kind() == Kind::Jar);
    let class_path = jars.fold(".".to_owned(), |path, jar| format!("{path}:{}", jar.name));
    let has_sources = project.files.iter().any(|file| file.kind() == Kind::Source);
    let start = match project.class_to_run() {
        Some(class) if !has_sources => vec![class],
        class => vec!["--source".into(), "25".into(), own_path(LAUNCHER), class.unwrap_or("-".into())],
    };
    let lines =
        [vec!["-cp".into(), class_path], options, start, project.program_arguments().unwrap_or_default()];
    let lines = lines.iter().filter(|words| !words.is_empty());
    lines.map(|words| words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" ") + "\n").collect()
}

fn quote(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-+=.,:/_".contains(c)) {
        return word.to_owned();
    }
    let escaped = word.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n").replace('\r', r"\r");
    format!("\"{escaped}\"")
}
