//! The exercises, as their folders describe them. The book's page for lecturers lists what such a folder has.

mod markdown;

use std::ops::Deref;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Exercise, FAILING_CASE, Pack, Paper, Sources, Test, Track, files, generator};

/// In the order of the course.
#[derive(Default)]
pub struct Syllabus(pub Vec<Folder>);

pub struct Folder {
    pub exercise: Exercise,
    pub path: PathBuf,
    /// The folder with the lecturer's own tests.
    pub hidden: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct HiddenTests {
    test: Vec<Test>,
}

fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    basic_toml::from_str(&files::read_text(path)?).with_context(|| format!("{} is wrong", path.display()))
}

impl Syllabus {
    /// Adds the exercises in a folder, each in the place of any with the same name.
    pub fn add_exercises(&mut self, folder: &Path) -> Result<()> {
        let mut paths = files::folders_in(&path::absolute(folder)?)?;
        paths.retain(|path| path.join("exercise.toml").exists());
        ensure!(!paths.is_empty(), "no folder in {} has an exercise.toml", folder.display());
        for path in paths {
            let name = files::name_of(&path);
            let is_plain =
                name.bytes().all(|letter| letter.is_ascii_alphanumeric() || b"-_".contains(&letter));
            ensure!(is_plain, "{}: an exercise's name has only letters, digits, - and _", path.display());
            let mut exercise = Exercise { name, ..read_toml(&path.join("exercise.toml"))? };
            let tests = std::mem::take(&mut exercise.tests);
            let mut folder = Folder { exercise, path: path.clone(), hidden: None };
            folder.add_tests(tests, &path, false)?;
            self.0.retain(|earlier| earlier.name != folder.name);
            self.0.push(folder);
        }
        self.0.sort_by_key(|folder| folder.order);
        Ok(())
    }

    /// Adds the tests in `folder/NAME/` to each exercise that has such a folder.
    pub fn add_hidden_tests(&mut self, folder: &Path) -> Result<()> {
        let paths = files::folders_in(&path::absolute(folder)?)?;
        ensure!(!paths.is_empty(), "{} has no folder with the name of an exercise", folder.display());
        for path in paths {
            let name = self.exercise(&files::name_of(&path))?.name.clone();
            let folder = self.0.iter_mut().find(|folder| folder.name == name).expect("it was found");
            let HiddenTests { test } = read_toml(&path.join("tests.toml"))?;
            folder.add_tests(test, &path, true)?;
            folder.hidden = Some(path);
        }
        Ok(())
    }

    pub fn exercise(&self, name: &str) -> Result<&Folder> {
        self.0.iter().find(|folder| folder.name == name).with_context(|| {
            let names: Vec<&str> = self.0.iter().map(|folder| folder.name.as_str()).collect();
            format!("there is no exercise called \"{name}\"; choose from: {}", names.join(", "))
        })
    }

    /// The named ones in the order of the course, or all if there is no name.
    pub fn chosen(&self, names: &[String]) -> Result<Vec<&Folder>> {
        names.iter().try_for_each(|name| self.exercise(name).map(drop))?;
        Ok(self.0.iter().filter(|folder| names.is_empty() || names.contains(&folder.name)).collect())
    }

    /// A solution's folder has only the files that differ from the solution that it follows, if that is here.
    pub fn solution(&self, name: &str, track: Track) -> Result<Sources> {
        // An exported copy may have the solution of an exercise, and no more of it.
        let solution_of = |name: &str| {
            let follower = self.0.iter().find(|folder| folder.follows.as_deref() == Some(name));
            let beside = follower.map(|follower| follower.path.with_file_name(name));
            let folder = self.exercise(name).ok().map(|folder| folder.path.clone()).or(beside)?;
            Some(folder.join("solution")).filter(|solution| solution.is_dir())
        };
        ensure!(solution_of(name).is_some(), "this copy of the course has no solution of {name}");
        let chain = std::iter::successors(Some(name), |name| self.exercise(name).ok()?.follows.as_deref());
        let mut solution = Sources::new();
        for (count, folder) in chain.map_while(solution_of).enumerate() {
            ensure!(count <= self.0.len(), "{name} follows itself");
            solution = files::sources(&folder)?.into_iter().chain(solution).collect();
        }
        Ok(track.pick(solution))
    }

    /// The contents of [`Pack::FILE`]: those of the named exercises that can be done in Java.
    pub fn pack(&self, names: &[String], solutions: &[String]) -> Result<Vec<u8>> {
        solutions.iter().try_for_each(|name| self.solution(name, Track::Java).map(drop))?;
        let mut papers = Vec::new();
        for folder in self.chosen(names)? {
            if !folder.has(Track::Java)? {
                ensure!(names.is_empty(), "{} cannot be done in Java, so a site cannot have it", folder.name);
                continue;
            }
            let statement = files::read_text(&folder.path.join("README.md"))?;
            let hints = folder.hints(Track::Java)?;
            let is_solved = solutions.contains(&folder.name);
            papers.push(Paper {
                exercise: folder.exercise.clone(),
                statement: markdown::to_html(&statement),
                hints: hints.iter().map(|hint| markdown::to_html(hint)).collect(),
                starter: folder.starter(Track::Java)?,
                given: folder.given(Track::Java)?,
                tests: folder.tests(Pack::SEED, false)?,
                solution: is_solved.then(|| self.solution(&folder.name, Track::Java)).transpose()?,
            });
        }
        let json = serde_json::to_vec(&Pack { version: Pack::VERSION, papers })?;
        Ok(miniz_oxide::deflate::compress_to_vec_zlib(&json, 6))
    }
}

impl Folder {
    fn add_tests(&mut self, tests: Vec<Test>, path: &Path, is_hidden: bool) -> Result<()> {
        let class = if is_hidden { "java/HiddenTests.java" } else { "java/Tests.java" };
        let is_in_rust = !path.join(class).exists();
        ensure!(!is_in_rust || path.join("tests.rs").exists(), "{} has no {class}", path.display());
        ensure!(!tests.is_empty(), "{} lists no test", path.display());
        for test in tests {
            ensure!(self.test(&test.name).is_err(), "{} already has a test called {}", self.name, test.name);
            if let Some(needed) = &test.needs {
                ensure!(
                    self.test(needed).is_ok(),
                    "{}: {} needs {needed}, which is no earlier test",
                    self.name,
                    test.name
                );
            }
            self.exercise.tests.push(Test { is_hidden, is_in_rust, ..test });
        }
        Ok(())
    }

    pub fn has(&self, track: Track) -> Result<bool> {
        Ok(!self.starter(track)?.is_empty())
    }

    pub fn starter(&self, track: Track) -> Result<Sources> {
        Ok(track.pick(files::sources(&self.path.join("starter"))?))
    }

    /// The Java that is on the class path whatever the student writes. For work in Rust, it has the stand-ins whose
    /// native methods lead there.
    pub fn given(&self, track: Track) -> Result<Sources> {
        let mut given = files::sources(&self.path.join("given"))?;
        if track == Track::Rust {
            given.extend(files::sources(&self.path.join("stand-ins"))?);
        }
        Ok(given)
    }

    /// The tests, and the Java that they run.
    pub fn tests(&self, seed: u64, with_hidden: bool) -> Result<Sources> {
        let mut sources = Sources::from([(FAILING_CASE.0.into(), FAILING_CASE.1.into())]);
        for folder in [Some(&self.path), self.hidden.as_ref().filter(|_| with_hidden)].into_iter().flatten() {
            sources.extend(Track::Java.pick(files::sources(&folder.join("java"))?));
        }
        for class in &self.generate {
            sources.insert(format!("{class}.java"), generator::generate(class, seed)?);
        }
        Ok(sources)
    }

    pub fn hints(&self, track: Track) -> Result<Vec<String>> {
        let own = Some(self.path.join("hints-rust.md")).filter(|path| track == Track::Rust && path.exists());
        let Some(path) = own.or(Some(self.path.join("hints.md")).filter(|path| path.exists())) else {
            return Ok(Vec::new());
        };
        Ok(files::read_text(&path)?.split("\n---\n").map(|hint| hint.trim().to_owned()).collect())
    }
}

impl Deref for Folder {
    type Target = Exercise;

    fn deref(&self) -> &Exercise {
        &self.exercise
    }
}
