//! The student's folder, `work/`: a folder of Rust for each exercise that has been started, and the progress.
//!
//! Invariant: nothing that a student has written is deleted. It moves to `work/.kept/`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::builder::{Origin, Version};
use crate::course::{Course, Exercise};
use crate::files::{self, Files};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Progress {
    format: u32,
    exercises: BTreeMap<String, Standing>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Standing {
    /// The tests that passed when they last ran.
    pub passed: BTreeSet<String>,
    hints: usize,
}

impl Progress {
    fn load(course: &Course) -> Result<Progress> {
        let path = course.work.join("progress.json");
        if !path.exists() {
            return Ok(Progress { format: FORMAT, exercises: BTreeMap::new() });
        }
        let progress: Progress = serde_json::from_str(&files::read_text(&path)?).with_context(|| {
            format!("{} is damaged; it has none of your code, so you may delete it", path.display())
        })?;
        ensure!(progress.format <= FORMAT, "{} is from a later release of the course", path.display());
        Ok(progress)
    }

    pub fn update<T>(
        course: &Course,
        exercise: &Exercise,
        change: impl FnOnce(&mut Standing) -> T,
    ) -> Result<T> {
        let mut progress = Progress::load(course)?;
        let result = change(progress.exercises.entry(exercise.name.clone()).or_default());
        files::write(&course.work.join("progress.json"), serde_json::to_string_pretty(&progress)? + "\n")?;
        Ok(result)
    }
}

/// The student's code, which is the starter if there was none.
pub fn start<'a>(course: &Course, exercise: &'a Exercise) -> Result<Version<'a>> {
    let folder = course.work.join(&exercise.name);
    if files::sources(&folder)?.is_empty() {
        files::mirror(&folder, &exercise.starter()?)?;
        println!("Your copy of the starter is {}", course.shorten(&folder.join("mod.rs")));
    }
    Ok(Version { exercise, origin: Origin::Work, folder })
}

pub fn list(course: &Course) -> Result<()> {
    let progress = Progress::load(course)?;
    let mut next = None;
    for exercise in &course.exercises {
        let has_passed =
            |name| progress.exercises.get(&exercise.name).is_some_and(|own| own.passed.contains(name));
        let passed = exercise.tests.iter().filter(|test| has_passed(&test.name)).count();
        let all = exercise.tests.len();
        let written = files::sources(&course.work.join(&exercise.name))?;
        let state = match passed {
            _ if passed == all => "done".into(),
            0 if written.is_empty() || written == exercise.starter()? => "not started".into(),
            _ => format!("{passed} of {all}"),
        };
        println!("{:<15} {state:<12} {:<11} {}", exercise.name, exercise.length, exercise.title);
        next = next.or((passed < all).then_some(&exercise.name));
    }
    if let Some(name) = next {
        println!("\nNext: read book/exercises/{name}/README.md, and run ./x course check {name}");
    }
    Ok(())
}

pub fn hint(course: &Course, exercise: &Exercise) -> Result<()> {
    let text = files::read_text(&exercise.folder.join("hints.md"))?;
    let hints: Vec<&str> = text.split("\n---\n").map(str::trim).collect();
    let shown = Progress::update(course, exercise, |standing| {
        standing.hints = hints.len().min(standing.hints.saturating_add(1));
        standing.hints
    })?;
    for (index, hint) in hints[..shown].iter().enumerate() {
        println!("Hint {} of {}\n{hint}\n", index + 1, hints.len());
    }
    Ok(())
}

pub fn reset(course: &Course, exercise: &Exercise) -> Result<()> {
    replace(course, exercise, &exercise.starter()?, "the starter")
}

/// Work on an earlier exercise of the chain will do, if there is none on the one just before.
pub fn carry_on(course: &Course, exercise: &Exercise, from_solution: bool) -> Result<()> {
    let name = &exercise.name;
    let previous =
        exercise.follows.as_ref().with_context(|| format!("{name} starts from its own starter"))?;
    if from_solution {
        return replace(
            course,
            exercise,
            &course.solution(previous)?,
            &format!("the solution of {previous}"),
        );
    }
    let before = |name: &&String| course.exercise(name).ok()?.follows.as_ref();
    for earlier in std::iter::successors(Some(previous), before).take(course.exercises.len() + 1) {
        let written = files::sources(&course.work.join(earlier))?;
        if !written.is_empty()
            && written != files::sources(&course.root.join("book/exercises").join(earlier).join("starter"))?
        {
            return replace(course, exercise, &written, &format!("your {earlier}"));
        }
    }
    anyhow::bail!("you have no work on {previous} yet. If you have its solution, add --solution")
}

fn replace(course: &Course, exercise: &Exercise, sources: &Files, origin: &str) -> Result<()> {
    let folder = course.work.join(&exercise.name);
    Progress::update(course, exercise, |standing| standing.passed.clear())?;
    if folder.exists() && files::sources(&folder)? != exercise.starter()? {
        let kept = files::unused(&course.work.join(".kept"), &exercise.name);
        fs::create_dir_all(course.work.join(".kept"))?;
        fs::rename(&folder, &kept)?;
        println!("Your earlier work is kept in {}", course.shorten(&kept));
    }
    files::mirror(&folder, sources)?;
    println!("{} is now {origin}", course.shorten(&folder));
    Ok(())
}
