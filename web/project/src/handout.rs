//! The files that an exercise lends to a program. They can be read and stepped through, but not changed.
//!
//! Invariant: they are never saved with the program, so they are always those of the exercise as it is published now.

use crate::{File, Place, Project};

/// Each file is in a folder that says what it is, and so keeps it apart from a namesake of the student's.
#[derive(Debug, Default, PartialEq)]
pub struct Handout {
    /// They are compiled with the program.
    pub given: Vec<File>,
    pub tests: Vec<File>,
}

/// What makes a run one of an exercise's tests. Of the program's own files, only the Java sources take part in it.
#[derive(Debug, PartialEq)]
pub struct Case {
    pub test: String,
    /// For the working directory.
    pub classes: Vec<File>,
    /// The line of the tests at which the debugger stops. No other breakpoint counts until it has.
    pub stop: Option<Place>,
}

impl Handout {
    pub const GIVEN: &str = "given/";
    pub const TESTS: &str = "tests/";

    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.given.iter().chain(&self.tests)
    }

    /// Whether a given file takes the place of this one of the student's.
    fn replaces(&self, own: &File) -> bool {
        self.given.iter().any(|given| given.name.strip_prefix(Handout::GIVEN) == Some(&own.name))
    }
}

impl Project {
    /// The files that a run is made of.
    pub fn files_to_run(&self) -> impl Iterator<Item = &File> {
        let takes_part =
            |file: &&File| !self.handout.replaces(file) && (self.case.is_none() || file.is_java());
        self.files.iter().filter(takes_part).chain(&self.handout.given)
    }

    /// With the given files as its own, so that it runs where there is no exercise.
    pub fn standing_alone(&self) -> Project {
        Project { files: self.files_to_run().cloned().collect(), handout: Default::default(), ..self.clone() }
    }

    pub fn is_lent(&self, name: &str) -> bool {
        self.files.iter().all(|file| file.name != name) && self.handout.files().any(|file| file.name == name)
    }
}
