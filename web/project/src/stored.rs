//! A project as JSON, for links, saved work and zips.
//!
//! Invariant: whatever an earlier release wrote still opens. So a key may be added, with a default, but none may
//! change its meaning unless the version of each of those formats grows.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::{Condition, Contents, File, Place, Project, View};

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
    Text {
        name: String,
        text: String,
    },
    Binary {
        name: String,
        base64: String,
    },
    /// Its bytes are kept beside the JSON, under an identifier.
    Attached {
        name: String,
        attachment: String,
    },
}

impl StoredProject {
    /// With every file inside it.
    pub fn whole(project: &Project) -> StoredProject {
        StoredProject::new(project, &mut |_| None)
    }

    /// `attach` gives an identifier for each file that the caller keeps elsewhere.
    pub fn new(project: &Project, attach: &mut dyn FnMut(&File) -> Option<String>) -> StoredProject {
        let files = project.files.iter().map(|file| {
            let name = file.name.clone();
            match (attach(file), &file.contents) {
                (Some(attachment), _) => StoredFile::Attached { name, attachment },
                (None, Contents::Text(text)) => StoredFile::Text { name, text: text.clone() },
                (None, Contents::Binary(bytes)) => {
                    StoredFile::Binary { name, base64: BASE64_STANDARD.encode(bytes) }
                }
            }
        });
        StoredProject {
            files: files.collect(),
            main_class: project.main_class.clone(),
            arguments: project.arguments.clone(),
            options: project.options.clone(),
            input: project.input.clone(),
            input_ends: project.input_ends,
            seed: project.seed,
            breakpoints: project.breakpoints.clone(),
            conditions: project.conditions.clone().into_iter().collect(),
            view: project.view.name().to_owned(),
            paused_at: project.paused_at.clone(),
        }
    }

    pub fn open_whole(self) -> Result<Project, String> {
        if self.files.iter().any(|file| matches!(file, StoredFile::Attached { .. })) {
            return Err("It lacks the contents of a file.".into());
        }
        self.open(&mut |_, _| None)
    }

    /// `fetch` is given the name and the identifier of each attached file. One that it cannot find is left out.
    pub fn open(self, fetch: &mut dyn FnMut(&str, &str) -> Option<Contents>) -> Result<Project, String> {
        let mut project = Project {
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
            ..Project::default()
        };
        for file in self.files {
            project.add_file(match file {
                StoredFile::Text { name, text } => File { name, contents: Contents::Text(text) },
                StoredFile::Binary { name, base64 } => {
                    let bytes = BASE64_STANDARD.decode(base64).map_err(|_| format!("{name} is garbled."))?;
                    File { name, contents: Contents::Binary(bytes.into()) }
                }
                StoredFile::Attached { name, attachment } => match fetch(&name, &attachment) {
                    Some(contents) => File { name, contents },
                    None => continue,
                },
            })?;
        }
        Ok(project)
    }
}

/// Reads JSON that has a `version`, unless that is above `latest`. `what` is the subject of the error.
pub(crate) fn read_versioned<T: for<'a> Deserialize<'a>>(
    json: &[u8],
    latest: u32,
    what: &str,
) -> Result<T, String> {
    let damaged = |error| format!("{what} is damaged: {error}.");
    if version_of(json).map_err(damaged)? > latest {
        return Err(format!("{what} comes from a later release of Siphon."));
    }
    serde_json::from_slice(json).map_err(damaged)
}

pub(crate) fn version_of(json: &[u8]) -> serde_json::Result<u32> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }

    serde_json::from_slice(json).map(|Header { version }| version)
}
