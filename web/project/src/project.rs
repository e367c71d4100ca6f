//! A program, how to run it, and what to look at. But for what an exercise lends, it is all that a link holds.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::file::{File, Kind, base_name};
use crate::{Case, Handout};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Project {
    pub files: Vec<File>,
    /// Empty if the class that has `main` is to be found.
    pub main_class: String,
    /// As typed: words, quoted as in a shell.
    pub arguments: String,
    /// The VM's options, likewise.
    pub options: String,
    /// What the program reads before anything is typed into the console.
    pub input: String,
    /// Whether the input ends after `input`.
    pub input_ends: bool,
    /// With a seed, a run repeats exactly. Without one, it has the real clock.
    pub seed: Option<u32>,
    pub breakpoints: BTreeSet<Place>,
    /// Of those breakpoints that do not always stop.
    pub conditions: BTreeMap<Place, Condition>,
    pub view: View,
    /// The position in a run at which to pause, in the debugger's own notation.
    pub paused_at: Option<String>,
    pub handout: Rc<Handout>,
    pub case: Option<Rc<Case>>,
}

/// A line of a source file. The first line is 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
}

/// When a breakpoint stops.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Condition {
    /// In Java. It must be true, unless it is empty.
    pub expression: String,
    /// Of the times that it is, one in so many stops. Zero is like one.
    pub hit_count: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Stacks,
    Objects,
    Classes,
    Compilation,
    Intrinsics,
    /// Only work on an exercise has it, so no link names it.
    Exercise,
}

impl View {
    /// Those that every program has.
    pub const ALL: [View; 5] =
        [View::Stacks, View::Objects, View::Classes, View::Compilation, View::Intrinsics];

    /// As links spell it.
    pub fn name(self) -> &'static str {
        match self {
            View::Stacks => "stacks",
            View::Objects => "objects",
            View::Classes => "classes",
            View::Compilation => "compilation",
            View::Intrinsics => "intrinsics",
            View::Exercise => "exercise",
        }
    }

    pub fn named(name: &str) -> Option<View> {
        View::ALL.into_iter().find(|view| view.name() == name)
    }
}

/// The flags that make a run repeat exactly.
fn options_for_seed(seed: u32) -> Vec<String> {
    vec![format!("-XX:Seed={seed}")]
}

impl Project {
    /// For whoever asks for a seed and names none.
    pub const DEFAULT_SEED: u32 = 1;

    pub fn program_arguments(&self) -> Result<Vec<String>, String> {
        shell_words::split(&self.arguments)
            .map_err(|_| "A quotation mark in the arguments is not closed.".into())
    }

    /// Those that the seed stands for, and then those that were typed.
    pub fn vm_options(&self) -> Result<Vec<String>, String> {
        let typed = shell_words::split(&self.options);
        let typed = typed.map_err(|_| "A quotation mark in the VM options is not closed.")?;
        Ok(self.seed.into_iter().flat_map(options_for_seed).chain(typed).collect())
    }

    /// Whether they differ at most in how they are looked at: in view, breakpoints and paused position.
    pub fn is_same_program(&self, other: &Project) -> bool {
        self.files == other.files
            && self.main_class == other.main_class
            && self.arguments == other.arguments
            && self.options == other.options
            && self.input == other.input
            && self.input_ends == other.input_ends
            && self.seed == other.seed
    }

    /// The one that was typed, or else that of the first jar that has one, if no other file seems to have `main`.
    /// Otherwise the engine finds it.
    pub fn class_to_run(&self) -> Option<String> {
        let starts_in_jar = self.files.iter().all(|file| file.kind() == Kind::Jar || !file.has_main());
        match self.main_class.trim() {
            "" if starts_in_jar => self.files.iter().find_map(File::declared_main_class),
            "" => None,
            name => Some(name.to_owned()),
        }
    }

    /// A file's name without its folders, unless that would fit two files. A folder need not be its package.
    pub fn shortest_name<'a>(&self, name: &'a str) -> &'a str {
        let namesakes = self.files.iter().filter(|file| file.base_name() == base_name(name));
        if namesakes.count() > 1 { name } else { base_name(name) }
    }

    /// The folders in `name` only decide between files of one name. It may be one of the handout's.
    pub fn file(&self, name: &str) -> Option<&File> {
        let all = || self.files.iter().chain(self.handout.files());
        all()
            .find(|file| file.name == name)
            .or_else(|| all().find(|file| file.base_name() == base_name(name)))
    }

    pub fn line(&self, place: &Place) -> Option<&str> {
        self.file(&place.file)?.text()?.lines().nth((place.line as usize).checked_sub(1)?)
    }
}

/// The most characters in a program's name.
pub const MAX_TITLE: usize = 60;

/// A program's name as the menu can show it, unless nothing is left of it.
pub fn plain_title(wanted: &str) -> Option<String> {
    let title: String = wanted.trim().chars().filter(|c| !c.is_control()).take(MAX_TITLE).collect();
    (!title.is_empty()).then_some(title)
}
