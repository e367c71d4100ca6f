//! The exercises as data: what each asks, how one of its tests is run and read, and what a student hands in.
//!
//! Invariant: the tool and the page both take all of that from here, so they give the same marks.

mod exercise;
pub mod hand_in;
mod pack;
mod progress;
mod sitting;
mod verdict;

#[cfg(not(target_arch = "wasm32"))]
pub mod files;
#[cfg(not(target_arch = "wasm32"))]
pub mod folder;
#[cfg(not(target_arch = "wasm32"))]
mod generator;

use std::collections::BTreeMap;

pub use exercise::{Exercise, Test};
pub use pack::{Pack, Paper};
pub use progress::{Progress, Standing};
pub use sitting::{FAILING_CASE, MAIN_CLASS, Sitting};
pub use verdict::Verdict;

/// The text of some files, by their paths.
pub type Sources = BTreeMap<String, String>;

/// The language of a student's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Track {
    Java,
    Rust,
}

impl Track {
    pub const BOTH: [Track; 2] = [Track::Java, Track::Rust];

    /// Keeps the files that are in this language.
    pub fn pick(self, mut sources: Sources) -> Sources {
        sources.retain(|path, _| path.ends_with(if self == Track::Java { ".java" } else { ".rs" }));
        sources
    }
}
