//! Which files a project may hold together.
//!
//! Invariant: they could all lie in one folder of a disk, under their names.

use crate::{File, Kind, Place, Project};

pub const MAX_FILES: usize = 200;
/// In bytes. A running program's file system holds 256 MB.
pub(crate) const MAX_SIZE: usize = 200_000_000;

impl Project {
    /// The bytes of all files.
    pub fn size(&self) -> usize {
        self.files.iter().map(|file| file.bytes().len()).sum()
    }

    pub fn add_file(&mut self, file: File) -> Result<(), String> {
        self.check_new_name(&file)?;
        if self.files.len() >= MAX_FILES {
            return Err(format!("A program can have at most {MAX_FILES} files. Put the classes in a jar."));
        }
        check_size(self.size() + file.bytes().len())?;
        self.files.push(file);
        Ok(())
    }

    /// Gives the file of the same name whose place it took.
    pub fn put_file(&mut self, file: File) -> Result<Option<File>, String> {
        let Some(index) = self.files.iter().position(|other| other.name == file.name) else {
            return self.add_file(file).map(|()| None);
        };
        check_size(self.size() - self.files[index].bytes().len() + file.bytes().len())?;
        Ok(Some(std::mem::replace(&mut self.files[index], file)))
    }

    pub fn rename_file(&mut self, old: &str, new: &str) -> Result<(), String> {
        let Some(index) = self.files.iter().position(|file| file.name == old && old != new) else {
            return Ok(());
        };
        let mut file = File { name: new.to_owned(), ..self.files[index].clone() };
        self.check_new_name(&file)?;
        if let (Kind::Source, Some(text)) = (file.kind(), file.text_to_edit()) {
            file = File::source(new, &text);
        }
        self.files[index] = file;
        let moved: Vec<Place> = self.breakpoints.extract_if(.., |place| place.file == old).collect();
        for place in moved {
            let new_place = Place { file: new.to_owned(), line: place.line };
            if let Some(condition) = self.conditions.remove(&place) {
                self.conditions.insert(new_place.clone(), condition);
            }
            self.breakpoints.insert(new_place);
        }
        Ok(())
    }

    fn check_new_name(&self, file: &File) -> Result<(), String> {
        let name = &file.name;
        for File { name: other, .. } in &self.files {
            if other == name {
                return Err(format!("There is already a file called {name}."));
            } else if is_inside(name, other) {
                return Err(format!("{other} is a file, so it cannot be the folder of {name}."));
            } else if is_inside(other, name) {
                return Err(format!("There is already a folder called {name}."));
            }
        }
        file.check_name()
    }
}

fn is_inside(name: &str, folder: &str) -> bool {
    name.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

pub(crate) fn check_size(size: usize) -> Result<(), String> {
    if size > MAX_SIZE {
        return Err(format!("A program's files can have at most {} MB in all.", MAX_SIZE / 1_000_000));
    }
    Ok(())
}
