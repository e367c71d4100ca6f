//! A program, how to run it, and what to look at. It is all that a link or saved work holds.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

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
}

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// Relative, as in `Main.java` or `p/A.class`.
    pub name: String,
    pub contents: Contents,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Contents {
    Source(String),
    /// A class file or a jar.
    Binary(Rc<[u8]>),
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
}

impl View {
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

impl File {
    pub fn source(name: &str, text: &str) -> File {
        File { name: name.to_owned(), contents: Contents::Source(text.to_owned()) }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.contents {
            Contents::Source(text) => Some(text),
            Contents::Binary(_) => None,
        }
    }

    /// Without its folders, as a class file's `SourceFile` attribute has it.
    pub fn base_name(&self) -> &str {
        base_name(&self.name)
    }

    pub fn size(&self) -> usize {
        match &self.contents {
            Contents::Source(text) => text.len(),
            Contents::Binary(bytes) => bytes.len(),
        }
    }
}

fn base_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or_default()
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

    /// A file's name without its folders, unless that would fit two files. A folder need not be its package.
    pub fn shortest_name<'a>(&self, name: &'a str) -> &'a str {
        let namesakes = self.files.iter().filter(|file| file.base_name() == base_name(name));
        if namesakes.count() > 1 { name } else { base_name(name) }
    }

    /// The folders in `name` only decide between files of one name.
    pub fn file(&self, name: &str) -> Option<&File> {
        let exact = self.files.iter().find(|file| file.name == name);
        exact.or_else(|| self.files.iter().find(|file| file.base_name() == base_name(name)))
    }

    pub fn line(&self, place: &Place) -> Option<&str> {
        self.file(&place.file)?.text()?.lines().nth((place.line as usize).checked_sub(1)?)
    }
}
