//! An *entry* is somebody's work on one exercise, compiled and ready for its tests.

use std::sync::Arc;

use anyhow::Result;
use siphon_syllabus::folder::Folder;
use siphon_syllabus::{Sources, Test, Track};
use tempfile::TempDir;

use crate::builder::Module;
use crate::course::Course;
use crate::java::{self, Compiled};

#[derive(Clone)]
pub struct Entry<'a> {
    pub exercise: &'a Folder,
    pub track: Track,
    /// The class path.
    pub java: Compiled,
    /// For work in Rust, or else for the tests that are.
    pub module: Option<Module>,
    /// For the hidden tests that are in Rust.
    pub hidden_module: Option<Module>,
    _folder: Option<Arc<TempDir>>,
}

impl<'a> Entry<'a> {
    /// The inner error has javac's messages.
    pub fn in_java(
        course: &Course,
        exercise: &'a Folder,
        sources: Sources,
    ) -> Result<Result<Entry<'a>, String>> {
        let folder = Arc::new(course.temporary_folder()?);
        let sources = java::with_given(exercise, sources)?;
        Ok(java::compile(course, &sources, None, folder.path(), &["-nowarn"])?
            .map(|java| Entry { _folder: Some(folder), ..Entry::of_classes(exercise, java) }))
    }

    pub fn of_classes(exercise: &'a Folder, java: Compiled) -> Entry<'a> {
        Entry { exercise, track: Track::Java, java, module: None, hidden_module: None, _folder: None }
    }

    pub fn in_rust(course: &Course, exercise: &'a Folder, module: Module) -> Result<Entry<'a>> {
        let java = java::compile_once(course, &exercise.name, &exercise.given(Track::Rust)?, None)?;
        Ok(Entry { track: Track::Rust, module: Some(module), ..Entry::of_classes(exercise, java) })
    }

    /// The inner `None` stands for the plain examiner, and the outer for a VM that could not be built.
    pub fn module_for(&self, test: &Test) -> Option<Option<&Module>> {
        match test.is_in_rust {
            true if test.is_hidden => self.hidden_module.as_ref().map(Some),
            true => self.module.as_ref().map(Some),
            false => Some(self.module.as_ref().filter(|_| self.track == Track::Rust)),
        }
    }
}
