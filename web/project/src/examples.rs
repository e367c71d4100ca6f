//! The programs in `web/examples`. Each folder has sources, and an `example.json` that describes them.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::{File, Place, Project, View};

/// Its name, its description, and the name and text of each source.
type Folder = (&'static str, &'static str, &'static [(&'static str, &'static str)]);

const FOLDERS: &[Folder] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Example {
    #[serde(skip)]
    pub name: &'static str,
    pub title: String,
    /// One line on what to do and where to look. Names from the program stand between backticks.
    pub advice: String,
    order: u32,
    view: String,
    #[serde(default)]
    options: String,
    seed: Option<u32>,
    #[serde(default)]
    breakpoints: BTreeSet<Place>,
    #[serde(skip)]
    sources: &'static [(&'static str, &'static str)],
}

impl Example {
    /// In the menu's order. The first is what a first visit opens.
    pub fn all() -> &'static [Example] {
        static ALL: LazyLock<Vec<Example>> = LazyLock::new(|| {
            let examples = FOLDERS.iter().map(|&(name, description, sources)| {
                let example = serde_json::from_str(description);
                Example {
                    name,
                    sources,
                    ..example.unwrap_or_else(|error| panic!("{name}/example.json: {error}"))
                }
            });
            let mut examples: Vec<Example> = examples.collect();
            examples.sort_by_key(|example| example.order);
            examples
        });
        &ALL
    }

    pub fn named(name: &str) -> Option<&'static Example> {
        Example::all().iter().find(|example| example.name == name)
    }

    pub fn project(&self) -> Project {
        let mut files: Vec<File> = self.sources.iter().map(|(name, text)| File::source(name, text)).collect();
        files.sort_by_key(|file| file.name != "Main.java");
        Project {
            files,
            options: self.options.clone(),
            seed: self.seed,
            breakpoints: self.breakpoints.clone(),
            view: View::named(&self.view)
                .unwrap_or_else(|| panic!("{}: no view is called {}", self.name, self.view)),
            ..Project::default()
        }
    }
}
