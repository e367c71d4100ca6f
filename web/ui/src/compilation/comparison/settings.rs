//! All that a user can change from one run to the next, so that no change is taken for another's effect.

use siphon_project::Project;

/// Longer texts are cut.
const MAX_LENGTH: usize = 60;
const MAX_FILES_NAMED: usize = 3;

pub struct Setting {
    pub name: &'static str,
    pub differs: fn(&Project, &Project) -> bool,
    /// What a run had, given the run before it.
    pub describe: fn(&Project, Option<&Project>) -> String,
}

pub const SETTINGS: [Setting; 7] = [
    Setting {
        name: "Options",
        differs: |one, other| words(&one.options) != words(&other.options),
        describe: |project, _| or_none(project.options.trim()),
    },
    Setting {
        name: "Seed",
        differs: |one, other| one.seed != other.seed,
        describe: |project, _| project.seed.map_or("none".into(), |seed| seed.to_string()),
    },
    Setting {
        name: "Arguments",
        differs: |one, other| words(&one.arguments) != words(&other.arguments),
        describe: |project, _| or_none(&cut(project.arguments.trim())),
    },
    Setting {
        name: "Input",
        differs: |one, other| (&one.input, one.input_ends) != (&other.input, other.input_ends),
        describe: |project, _| {
            let ending = if project.input_ends { ", then its end" } else { "" };
            or_none(&cut(&project.input).replace('\n', "↵")) + ending
        },
    },
    Setting {
        name: "Main class",
        differs: |one, other| one.main_class.trim() != other.main_class.trim(),
        describe: |project, _| match project.main_class.trim() {
            "" => "the one that has main".into(),
            name => cut(name),
        },
    },
    Setting {
        name: "Files",
        differs: |one, other| !file_changes(one, other).is_empty(),
        describe: describe_files,
    },
    // Code that must stop is compiled differently.
    Setting {
        name: "Breakpoints",
        differs: |one, other| (&one.breakpoints, &one.conditions) != (&other.breakpoints, &other.conditions),
        describe: |project, _| {
            let places = project.breakpoints.iter().map(|place| format!("{}:{}", place.file, place.line));
            or_none(&cut(&places.collect::<Vec<_>>().join(", ")))
        },
    },
];

fn words(line: &str) -> Vec<String> {
    shell_words::split(line).unwrap_or_default()
}

fn or_none(text: &str) -> String {
    if text.is_empty() { "none" } else { text }.into()
}

fn cut(text: &str) -> String {
    match text.char_indices().nth(MAX_LENGTH) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

fn describe_files(project: &Project, before: Option<&Project>) -> String {
    let mut parts = match before {
        Some(before) => file_changes(before, project),
        None => project.files.iter().map(|file| file.name.clone()).collect(),
    };
    if parts.len() > MAX_FILES_NAMED + 1 {
        let rest = parts.split_off(MAX_FILES_NAMED);
        parts.push(format!("and {} more", rest.len()));
    }
    if parts.is_empty() { "the same".into() } else { parts.join(", ") }
}

fn file_changes(before: &Project, after: &Project) -> Vec<String> {
    let mut changes = Vec::new();
    for file in &after.files {
        match before.files.iter().find(|old| old.name == file.name) {
            None => changes.push(format!("{} added", file.name)),
            Some(old) if old != file => changes.push(format!("{} edited", file.name)),
            Some(_) => {}
        }
    }
    let removed = before.files.iter().filter(|old| after.files.iter().all(|file| file.name != old.name));
    changes.extend(removed.map(|old| format!("{} removed", old.name)));
    changes
}
