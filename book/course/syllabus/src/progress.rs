//! `work/progress.json`. It is the student's own record: no mark is taken from it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    format: u32,
    pub exercises: BTreeMap<String, Standing>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Standing {
    /// The tests that passed when they last ran.
    pub passed: BTreeSet<String>,
    /// How many have been shown.
    pub hints: usize,
}

impl Default for Progress {
    fn default() -> Progress {
        Progress { format: FORMAT, exercises: BTreeMap::new() }
    }
}

impl Progress {
    pub const FILE: &str = "progress.json";

    /// The error goes on from the file's name.
    pub fn from_json(text: &str) -> Result<Progress, String> {
        let progress: Progress = serde_json::from_str(text).map_err(|error| {
            format!("is damaged ({error}); it has none of your code, so you may delete it")
        })?;
        match progress.format <= FORMAT {
            true => Ok(progress),
            false => Err("is from a later release of the course".into()),
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("it is plain data") + "\n"
    }
}
