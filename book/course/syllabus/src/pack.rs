//! The exercises that a site has, in one file. A lecturer publishes others by replacing it, and builds nothing.

use serde::{Deserialize, Serialize};

use crate::{Exercise, Sources};

/// As JSON, compressed in the zlib format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pack {
    pub version: u32,
    /// In the order of the course.
    pub papers: Vec<Paper>,
}

/// All that the page needs of one exercise.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Paper {
    pub exercise: Exercise,
    /// As HTML, without its title. Its links are relative to the top of the site.
    pub statement: String,
    /// Likewise.
    pub hints: Vec<String>,
    pub starter: Sources,
    /// They are compiled with the student's files, in the place of any with the same name.
    pub given: Sources,
    /// They are compiled apart, against the classes of the starter and the given files.
    pub tests: Sources,
    /// Only if the lecturer has chosen to hand it out.
    pub solution: Option<Sources>,
}

impl Pack {
    /// Its path in the site.
    pub const FILE: &str = "course.bin";
    pub const VERSION: u32 = 1;
    /// What the tests' classes were generated from, and what the page runs them with.
    pub const SEED: u64 = 1;

    pub fn paper(&self, name: &str) -> Option<&Paper> {
        self.papers.iter().find(|paper| paper.exercise.name == name)
    }
}
