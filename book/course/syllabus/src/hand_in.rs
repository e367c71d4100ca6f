//! What a student hands in: the folder `work/`, or a zip of it. It has a folder for each exercise, and the progress.
//!
//! On its way it may have been unpacked, wrapped in more folders, or stripped of its top one. So an exercise's folder is
//! found by its name, wherever it is.

use std::collections::BTreeMap;

use siphon_project::zip::{self, Zip};

use crate::{Progress, Sources};

/// No exercise needs nearly this many bytes of source.
pub const MAX_SOURCE_SIZE: u64 = 4 << 20;
/// Of all exercises together.
pub const MAX_TOTAL_SIZE: u64 = 64 << 20;
pub const MAX_FILES: usize = 10_000;

/// The files of a submission that may matter, by their paths with `/`. One that cannot be read has the reason.
#[derive(Default)]
pub struct HandIn(pub BTreeMap<String, Result<Vec<u8>, String>>);

/// `work` has each exercise's files by its name. `time` is in seconds since 1970.
pub fn write(work: &BTreeMap<String, Sources>, progress: &Progress, time: i64) -> Vec<u8> {
    let mut files = vec![(format!("work/{}", Progress::FILE), progress.to_json())];
    for (name, sources) in work {
        files.extend(sources.iter().map(|(path, text)| (format!("work/{name}/{path}"), text.clone())));
    }
    zip::write(files.iter().map(|(path, text)| (path.as_str(), text.as_bytes())), time)
}

/// Leaves out hidden files, what macOS adds to a zip, and what a build leaves behind.
pub fn is_noise(name: &str) -> bool {
    name.starts_with('.') || ["__MACOSX", "target", "node_modules"].contains(&name)
}

pub fn matters(path: &str) -> bool {
    let is_source = path.ends_with(".java") || path.ends_with(".rs");
    (is_source || path.rsplit('/').next() == Some(Progress::FILE)) && !path.split('/').any(is_noise)
}

/// As an editor has saved it. `path` is for the error.
pub fn text(path: &str, bytes: &[u8]) -> Result<String, String> {
    let text =
        str::from_utf8(bytes).map_err(|_| format!("{path} is not UTF-8: save it in that encoding."))?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

impl HandIn {
    pub fn from_zip(bytes: &[u8]) -> Result<HandIn, String> {
        let zip = Zip::open(bytes);
        let mut entries = zip.as_ref().and_then(Zip::entries).ok_or("It is not a zip, or it is damaged.")?;
        entries.retain(|entry| matters(&entry.name));
        let size = entries.iter().fold(0u64, |size, entry| size.saturating_add(entry.size()));
        if entries.len() > MAX_FILES || size > MAX_TOTAL_SIZE {
            return Err(format!(
                "It has more than {MAX_FILES} files or {} MB of source.",
                MAX_TOTAL_SIZE >> 20
            ));
        }
        let unreadable = |name: &str| format!("{name} is damaged or encrypted in the zip.");
        let files = entries
            .iter()
            .map(|entry| (entry.name.clone(), entry.read().ok_or_else(|| unreadable(&entry.name))));
        Ok(HandIn(files.collect()))
    }

    /// The files in an exercise's folder, if there is one. Of several, one in `work/` counts, and then the least deep.
    pub fn work_on(&self, exercise: &str) -> Result<Sources, String> {
        let folder_in = |path: &String| {
            let names: Vec<&str> = path.split('/').collect();
            // A zip that is named after the exercise is unpacked into a folder of that name.
            let is_named =
                |&depth: &usize| names[depth].eq_ignore_ascii_case(exercise) && names[depth + 1] != "work";
            let depth = (0..names.len() - 1).find(is_named)?;
            let above = depth.checked_sub(1).map(|index| names[index]);
            // A whole handout has the exercise's own folder too.
            (above != Some("exercises"))
                .then(|| (above != Some("work"), depth, names[..=depth].join("/") + "/"))
        };
        self.0
            .keys()
            .filter_map(folder_in)
            .min()
            .map_or(Ok(Sources::new()), |(_, _, folder)| self.below(&folder))
    }

    /// The sources below a folder, whose path is empty or ends with `/`.
    pub fn below(&self, folder: &str) -> Result<Sources, String> {
        let mut sources = Sources::new();
        let mut size = 0;
        for (path, bytes) in &self.0 {
            let Some(inner) = path.strip_prefix(folder).filter(|inner| !inner.ends_with(Progress::FILE))
            else {
                continue;
            };
            let bytes = bytes.as_ref().map_err(String::clone)?;
            size += bytes.len() as u64;
            if size > MAX_SOURCE_SIZE {
                return Err(format!("{folder} has more than {} MB of source.", MAX_SOURCE_SIZE >> 20));
            } else if inner.split('/').any(str::is_empty) {
                return Err(format!("{path} is not a plain path."));
            }
            sources.insert(inner.to_owned(), text(path, bytes)?);
        }
        Ok(sources)
    }

    /// The folders with sources that are not those of any of these exercises.
    pub fn strays(&self, exercises: &[&str]) -> Vec<&str> {
        let is_known = |name: &&str| exercises.iter().any(|exercise| exercise.eq_ignore_ascii_case(name));
        let sources = self.0.keys().filter(|path| !path.ends_with(Progress::FILE));
        let strays = sources
            .map(|path| path.split('/').collect::<Vec<_>>())
            .filter(|names| !names.iter().any(is_known));
        // The one in `work/`, or else the file's own, or else the file.
        let depth = |names: &[&str]| {
            let in_work = names[..names.len() - 1].iter().rposition(|&name| name == "work");
            in_work.map_or(names.len().saturating_sub(2), |work| work + 1)
        };
        let mut folders: Vec<&str> = strays.map(|names| names[depth(&names)]).collect();
        folders.dedup();
        folders
    }

    pub fn progress(&self) -> Option<Progress> {
        let (path, bytes) = self.0.iter().find(|(path, _)| path.ends_with(Progress::FILE))?;
        Progress::from_json(&text(path, bytes.as_ref().ok()?).ok()?).ok()
    }
}
