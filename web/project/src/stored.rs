//! A project as JSON, for links and saved work.
//!
//! Invariant: whatever an earlier release wrote still opens. So a key may be added, with a default, but none may
//! change its meaning unless [`VERSION`] grows.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::{Condition, Contents, File, Place, Project, View};

pub(crate) const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct StoredProject {
    files: Vec<StoredFile>,
    main_class: String,
    arguments: String,
    options: String,
    input: String,
    input_ends: bool,
    seed: Option<u32>,
    breakpoints: BTreeSet<Place>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    conditions: Vec<(Place, Condition)>,
    view: String,
    paused_at: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredFile {
    Source { name: String, text: String },
    Binary { name: String, base64: String },
}

impl StoredProject {
    pub fn new(project: Project) -> StoredProject {
        let files = project.files.into_iter().map(|File { name, contents }| match contents {
            Contents::Source(text) => StoredFile::Source { name, text },
            Contents::Binary(bytes) => StoredFile::Binary { name, base64: BASE64_STANDARD.encode(bytes) },
        });
        StoredProject {
            files: files.collect(),
            main_class: project.main_class,
            arguments: project.arguments,
            options: project.options,
            input: project.input,
            input_ends: project.input_ends,
            seed: project.seed,
            breakpoints: project.breakpoints,
            conditions: project.conditions.into_iter().collect(),
            view: project.view.name().to_owned(),
            paused_at: project.paused_at,
        }
    }

    pub fn open(self) -> Result<Project, String> {
        let mut project = Project {
            files: Vec::new(),
            main_class: self.main_class,
            arguments: self.arguments,
            options: self.options,
            input: self.input,
            input_ends: self.input_ends,
            seed: self.seed,
            breakpoints: self.breakpoints,
            conditions: self.conditions.into_iter().collect(),
            view: View::named(&self.view).unwrap_or_default(),
            paused_at: self.paused_at,
        };
        for file in self.files {
            project.add_file(match file {
                StoredFile::Source { name, text } => File { name, contents: Contents::Source(text) },
                StoredFile::Binary { name, base64 } => {
                    let bytes = BASE64_STANDARD.decode(base64).map_err(|_| format!("{name} is garbled."))?;
                    File { name, contents: Contents::Binary(bytes.into()) }
                }
            })?;
        }
        Ok(project)
    }
}

/// A project that the browser keeps between visits.
#[derive(Clone, Debug, PartialEq)]
pub struct Work {
    pub title: String,
    /// In milliseconds since 1970.
    pub saved_at: u64,
    pub project: Project,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredWork {
    version: u32,
    title: String,
    saved_at: u64,
    project: StoredProject,
}

impl Work {
    pub fn into_json(self) -> String {
        let Work { title, saved_at, project } = self;
        let stored = StoredWork { version: VERSION, title, saved_at, project: StoredProject::new(project) };
        serde_json::to_string(&stored).expect("it is plain data")
    }

    pub fn from_json(json: &str) -> Result<Work, String> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }

        let damaged = |error| format!("The saved program is damaged: {error}.");
        if serde_json::from_str::<Header>(json).map_err(damaged)?.version > VERSION {
            return Err("The program was saved by a later release of Siphon.".into());
        }
        let StoredWork { title, saved_at, project, .. } = serde_json::from_str(json).map_err(damaged)?;
        Ok(Work { title, saved_at, project: project.open()? })
    }
}
