//! A project as the browser keeps it between visits.
//!
//! The text is JSON, which is written again after every edit. Binary files are *attachments*: the JSON only has an
//! identifier for each, so their bytes are written once. Version 1 had them inside, and had no removals.
//! Version 3 is for work on an exercise, which an earlier release would save again as a plain program.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::stored::{StoredProject, read_versioned, version_of};
use crate::{Attempt, Contents, File, Project, Removal};

const VERSION: u32 = 3;
const VERSION_WITHOUT_EXERCISE: u32 = 2;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Work {
    pub project: Project,
    /// What can still be undone, the latest last.
    pub removals: Vec<Removal>,
    pub attempt: Option<Attempt>,
}

#[derive(Serialize, Deserialize)]
struct StoredWork {
    version: u32,
    project: StoredProject,
    #[serde(default)]
    removals: Vec<StoredRemoval>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    attempt: Option<Attempt>,
}

#[derive(Serialize, Deserialize)]
struct StoredRemoval {
    taken: StoredProject,
    successors: Vec<u32>,
}

impl Work {
    /// `attach` gives the identifier under which the caller keeps some bytes.
    pub fn to_json(&self, mut attach: impl FnMut(&Rc<[u8]>) -> String) -> String {
        let mut attach = |file: &File| match &file.contents {
            Contents::Binary(bytes) => Some(attach(bytes)),
            Contents::Text(_) => None,
        };
        let project = StoredProject::new(&self.project, &mut attach);
        let removals = self.removals.iter().map(|removal| StoredRemoval {
            taken: StoredProject::new(&removal.taken, &mut attach),
            successors: removal.successors.clone(),
        });
        let version = if self.attempt.is_some() { VERSION } else { VERSION_WITHOUT_EXERCISE };
        let stored =
            StoredWork { version, project, removals: removals.collect(), attempt: self.attempt.clone() };
        serde_json::to_string(&stored).expect("it is plain data")
    }

    /// Also gives the names of the files whose attachment `fetch` did not find.
    pub fn from_json(
        json: &str,
        fetch: impl Fn(&str) -> Option<Rc<[u8]>>,
    ) -> Result<(Work, Vec<String>), String> {
        let stored: StoredWork = read_versioned(json.as_bytes(), VERSION, "The saved program")?;
        let mut missing = Vec::new();
        let project = stored.project.open(&mut |name, identifier| {
            let bytes = fetch(identifier);
            if bytes.is_none() {
                missing.push(name.to_owned());
            }
            bytes.map(Contents::Binary)
        })?;
        let mut removals = Vec::new();
        for StoredRemoval { taken, successors } in stored.removals {
            let taken = taken.open(&mut |_, identifier| fetch(identifier).map(Contents::Binary))?;
            if !taken.files.is_empty() {
                removals.push(Removal { taken, successors });
            }
        }
        Ok((Work { project, removals, attempt: stored.attempt }, missing))
    }

    /// For damaged work: a program whose one file is the JSON, from which the user can copy what is left.
    /// Work of a later release is not damaged, and must stay as it is.
    pub fn salvage(json: &str) -> Option<Work> {
        let is_later = version_of(json.as_bytes()).is_ok_and(|version| version > VERSION);
        let project = Project { files: vec![File::source("damaged.json", json)], ..Project::default() };
        (!is_later).then_some(Work { project, ..Work::default() })
    }
}
