//! What makes a saved program somebody's work on an exercise.
//!
//! Invariant: marks belong to the code and the tests that earned them, and are shown for no others.

use rawzip::crc32;
use serde::{Deserialize, Serialize};

use crate::{File, Project};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Attempt {
    pub exercise: String,
    /// How many have been shown.
    pub hints: usize,
    /// Of the latest check.
    pub marks: Option<Marks>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Marks {
    passed: Vec<String>,
    fingerprint: u32,
}

impl Marks {
    pub fn new(passed: Vec<String>, checked: &Project) -> Marks {
        Marks { passed, fingerprint: fingerprint(checked) }
    }
}

impl Attempt {
    /// The tests that this very project has passed, if it has been checked.
    pub fn passed_by(&self, project: &Project) -> Option<&[String]> {
        let marks = self.marks.as_ref().filter(|marks| marks.fingerprint == fingerprint(project))?;
        Some(&marks.passed)
    }
}

/// The order of the files does not count.
fn fingerprint(project: &Project) -> u32 {
    let of_file = |file: &File| crc32(file.bytes()).wrapping_mul(crc32(file.name.as_bytes()) | 1);
    let own = project.files.iter().filter(|file| file.is_java());
    own.chain(project.handout.files()).map(of_file).fold(0, u32::wrapping_add)
}
