//! A program as a zip, which opens again in the playground and runs with `siphon`.
//!
//! The program's files are at the top, under their own names, so the unpacked folder is its working directory.
//! All else is in [`FOLDER`]: the settings, and what [`command`] makes of them.

mod command;

use serde::{Deserialize, Serialize};

use crate::stored::{StoredProject, read_versioned};
use crate::{DiskFile, File, Project, plain_title, zip};

pub(crate) const FOLDER: &str = "siphon-run";
const SETTINGS: &str = "settings.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Settings {
    version: u32,
    title: String,
    /// Each file is attached under its name.
    project: StoredProject,
}

impl Project {
    /// `time` is the date of its files, in seconds since 1970.
    pub fn to_zip(&self, title: &str, time: i64) -> Vec<u8> {
        let unpaused = Project { paused_at: None, ..self.clone() };
        let project = StoredProject::new(&unpaused, &mut |file| Some(file.name.clone()));
        let settings = Settings { version: VERSION, title: title.to_owned(), project };
        let mut own_files = command::files(self, title);
        own_files.push((SETTINGS, serde_json::to_string_pretty(&settings).expect("it is plain data")));
        let own_files: Vec<_> = own_files.into_iter().map(|(name, text)| (own_path(name), text)).collect();

        let own_files = own_files.iter().map(|(path, text)| (path.as_str(), text.as_bytes()));
        let files = self.files.iter().map(|file| (file.name.as_str(), file.bytes()));
        zip::write(files.chain(own_files), time)
    }
}

fn own_path(name: &str) -> String {
    format!("{FOLDER}/{name}")
}

/// Whether the path is that of a file which the playground adds to a zip, wherever that was unpacked.
pub(crate) fn is_own_file(path: &str) -> bool {
    let mut parts = path.rsplit('/');
    let name = parts.next().unwrap_or_default();
    parts.next() == Some(FOLDER) && (name == SETTINGS || command::NAMES.contains(&name))
}

/// Gives the title and the program, if the files are those of one such zip. It may have been unpacked, changed
/// and packed again.
pub(crate) fn open(
    files: &[DiskFile],
    refusals: &mut Vec<String>,
) -> Result<Option<(String, Project)>, String> {
    let mut all_settings =
        files.iter().filter(|file| is_own_file(&file.path) && file.path.ends_with(SETTINGS));
    let Some(settings) = all_settings.next() else { return Ok(None) };
    let root = settings.path.strip_suffix(&own_path(SETTINGS)).unwrap_or_default();
    if all_settings.next().is_some() || files.iter().any(|file| !file.path.starts_with(root)) {
        return Err("A downloaded program is among other files. Add it by itself.".into());
    }
    let Settings { title, project, .. } = read_versioned(&settings.bytes, VERSION, &settings.path)?;

    let others = files.iter().filter(|file| !is_own_file(&file.path));
    let mut others: Vec<(&str, &[u8])> =
        others.map(|file| (&file.path[root.len()..], &file.bytes[..])).collect();
    let mut project = project.open(&mut |name, _| {
        let (_, bytes) = others.extract_if(.., |(path, _)| *path == name).next()?;
        let file = File::from_bytes(name, bytes).map_err(|reason| refusals.push(reason));
        Some(file.ok()?.contents)
    })?;
    for (path, bytes) in others {
        refusals.extend(File::import(path, bytes).and_then(|file| project.add_file(file)).err());
    }
    project.paused_at = None;
    Ok(Some((plain_title(&title).unwrap_or("Untitled".into()), project)))
}
