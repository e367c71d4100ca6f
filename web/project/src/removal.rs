//! Files that were removed or replaced, kept so that this can be undone.
//!
//! Invariant: undoing loses no edit. A file that is in the way, and has been written since, is kept in its turn.

use rawzip::crc32;

use crate::{File, Project};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Removal {
    /// Only the files, and their breakpoints.
    pub(crate) taken: Project,
    /// The checksums of the files that took their places.
    pub(crate) successors: Vec<u32>,
}

impl Removal {
    pub fn names(&self) -> Vec<&str> {
        self.taken.files.iter().map(|file| file.name.as_str()).collect()
    }

    /// A sentence on what happened.
    pub fn describe(&self) -> String {
        match (&self.names()[..], self.successors.is_empty()) {
            (names, true) => format!("{} has been removed.", names.join(", ")),
            (names @ ([_] | [_, _] | [_, _, _]), false) => format!("Replaced {}.", names.join(", ")),
            (names, false) => format!("Replaced {} files.", names.len()),
        }
    }

    fn unless_empty(self) -> Option<Removal> {
        (!self.taken.files.is_empty()).then_some(self)
    }
}

impl Project {
    pub fn remove_file(&mut self, name: &str) -> Option<Removal> {
        let taken = Project {
            files: self.files.extract_if(.., |file| file.name == name).collect(),
            breakpoints: self.breakpoints.extract_if(.., |place| place.file == name).collect(),
            conditions: self.conditions.extract_if(.., |place, _| place.file == name).collect(),
            ..Project::default()
        };
        Removal { taken, successors: Vec::new() }.unless_empty()
    }

    /// Adds those that fit, and says in `refusals` why the others do not. Gives the files that they replaced.
    pub fn put_files(&mut self, files: Vec<File>, refusals: &mut Vec<String>) -> Option<Removal> {
        let mut removal = Removal::default();
        for file in files.into_iter().filter(|file| !self.files.contains(file)).collect::<Vec<_>>() {
            let checksum = crc32(file.bytes());
            match self.put_file(file) {
                Ok(None) => {}
                Ok(Some(old)) => {
                    // Of several new files with one name, only the first replaces something of the user's.
                    if !removal.names().contains(&old.name.as_str()) {
                        removal.taken.files.push(old);
                    }
                    removal.successors.push(checksum);
                }
                Err(refusal) => refusals.push(refusal),
            }
        }
        removal.unless_empty()
    }

    /// Puts all of it back, or none. Gives what was in the way.
    pub fn undo(&mut self, removal: &Removal) -> Result<Option<Removal>, String> {
        let mut restored = self.clone();
        let mut refusals = Vec::new();
        let displaced = restored.put_files(removal.taken.files.clone(), &mut refusals);
        if let Some(refusal) = refusals.pop() {
            return Err(refusal);
        }
        restored.breakpoints.extend(removal.taken.breakpoints.clone());
        restored.conditions.extend(removal.taken.conditions.clone());
        *self = restored;

        let mut displaced = displaced.unwrap_or_default();
        displaced.taken.files.retain(|file| !removal.successors.contains(&crc32(file.bytes())));
        Ok(displaced.unless_empty())
    }
}
