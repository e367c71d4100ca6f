//! The exercises, as their folders describe them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, path};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::files::{self, Files};

pub struct Course {
    /// The top of the repository, or of an exported copy.
    pub root: PathBuf,
    pub target: PathBuf,
    /// Where the student's code and progress are.
    pub work: PathBuf,
    /// In the order of the course.
    pub exercises: Vec<Exercise>,
}

/// An `exercise.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exercise {
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub folder: PathBuf,
    /// The folder with the lecturer's own tests.
    #[serde(skip)]
    pub extra: Option<PathBuf>,
    pub order: u32,
    pub title: String,
    pub length: String,
    /// The exercise whose code this one goes on with.
    pub follows: Option<String>,
    /// The classes that `generator` is to write for it.
    #[serde(default)]
    pub generate: Vec<String>,
    /// Names that would give the answer away.
    #[serde(default)]
    pub forbidden: Vec<String>,
    #[serde(default)]
    pub playground: bool,
    #[serde(rename = "test")]
    pub tests: Vec<Test>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Test {
    /// That of its function.
    pub name: String,
    pub points: u32,
    /// For the VM.
    #[serde(default)]
    pub options: Vec<String>,
    /// It needs what only wasmtime has, so a browser leaves it out.
    #[serde(default)]
    pub native_only: bool,
    #[serde(skip)]
    pub is_extra: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ExtraTests {
    test: Vec<Test>,
}

fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    basic_toml::from_str(&files::read_text(path)?).with_context(|| format!("{} is wrong", path.display()))
}

impl Course {
    /// `./x` says where the folders are.
    pub fn open() -> Result<Course> {
        let folder = |variable| env::var_os(variable).map(path::absolute).transpose();
        let root = folder("SIPHON_ROOT")?.context("SIPHON_ROOT is not set: run this as ./x course")?;
        let target = folder("CARGO_TARGET_DIR")?.unwrap_or(root.join("target"));
        let work = folder("SIPHON_WORK")?.unwrap_or(root.join("work"));
        let mut exercises = Vec::new();
        for folder in files::folders_in(&root.join("book/exercises"))? {
            if folder.join("exercise.toml").exists() {
                let exercise = read_toml(&folder.join("exercise.toml"))?;
                exercises.push(Exercise { name: files::name_of(&folder), folder, ..exercise });
            }
        }
        exercises.sort_by_key(|exercise| exercise.order);
        Ok(Course { root, target, work, exercises })
    }

    pub fn exercise(&self, name: &str) -> Result<&Exercise> {
        self.exercises.iter().find(|exercise| exercise.name == name).with_context(|| {
            let names: Vec<&str> = self.exercises.iter().map(|exercise| exercise.name.as_str()).collect();
            format!("there is no exercise called \"{name}\"; choose from: {}", names.join(", "))
        })
    }

    /// The named ones in the order of the course, or all if there is no name.
    pub fn chosen(&self, names: &[String]) -> Result<Vec<&Exercise>> {
        names.iter().try_for_each(|name| self.exercise(name).map(drop))?;
        Ok(self
            .exercises
            .iter()
            .filter(|exercise| names.is_empty() || names.contains(&exercise.name))
            .collect())
    }

    /// Adds the tests in `folder/NAME/` to each exercise that has such a folder.
    pub fn add_tests(&mut self, folder: &Path) -> Result<()> {
        for folder in files::folders_in(&path::absolute(folder)?)? {
            let name = self.exercise(&files::name_of(&folder))?.name.clone();
            let exercise =
                self.exercises.iter_mut().find(|exercise| exercise.name == name).expect("it was found");
            let ExtraTests { test } = read_toml(&folder.join("tests.toml"))?;
            for test in test {
                let is_new = exercise.tests.iter().all(|known| known.name != test.name);
                ensure!(is_new, "{name} already has a test called {}", test.name);
                exercise.tests.push(Test { is_extra: true, ..test });
            }
            exercise.extra = Some(folder);
        }
        Ok(())
    }

    /// A solution's folder has only the files that differ from the solution that it follows.
    pub fn solution(&self, name: &str) -> Result<Files> {
        let mut solution = Files::new();
        let mut next = Some(name.to_owned());
        let mut seen = Vec::new();
        while let Some(name) = next {
            let folder = self.root.join("book/exercises").join(&name);
            ensure!(folder.join("solution").is_dir(), "this copy of the course has no solution of {name}");
            ensure!(!seen.contains(&name), "{name} follows itself");
            solution = files::sources(&folder.join("solution"))?.into_iter().chain(solution).collect();
            // An exported solution is whole.
            let is_whole = self.root.join(crate::export::RECORD).exists();
            next =
                self.exercise(&name).ok().filter(|_| !is_whole).and_then(|exercise| exercise.follows.clone());
            seen.push(name);
        }
        Ok(solution)
    }

    /// Where the tool keeps what it makes.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.target.join("course").join(name)
    }

    /// Keeps other runs of the tool out of the scratch folder, until it is dropped.
    pub fn lock(&self) -> Result<File> {
        fs::create_dir_all(self.scratch(""))?;
        let file = File::create(self.scratch("lock"))?;
        if file.try_lock().is_err() {
            eprintln!("Waiting for another ./x course to finish");
            file.lock()?;
        }
        Ok(file)
    }

    /// As the user would type it at the top of the course.
    pub fn shorten<'a>(&self, path: &'a Path) -> path::Display<'a> {
        path.strip_prefix(&self.root).unwrap_or(path).display()
    }
}

impl Exercise {
    pub fn starter(&self) -> Result<Files> {
        files::sources(&self.folder.join("starter"))
    }

    pub fn points(&self) -> u32 {
        self.tests.iter().map(|test| test.points).sum()
    }

    pub fn test(&self, name: &str) -> Result<&Test> {
        let Some(test) = self.tests.iter().find(|test| test.name == name) else {
            let names: Vec<&str> = self.tests.iter().map(|test| test.name.as_str()).collect();
            bail!("{} has no test called \"{name}\"; choose from: {}", self.name, names.join(", "))
        };
        Ok(test)
    }
}
