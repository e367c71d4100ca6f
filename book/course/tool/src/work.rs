//! The student's folder, `work/`: a folder of Java or Rust for each exercise that has been started, and the progress.
//!
//! Invariant: nothing that a student has written is deleted. It moves to `work/.kept/`.

use std::fs;

use anyhow::{Context, Result, anyhow, bail, ensure};
use siphon_syllabus::folder::Folder;
use siphon_syllabus::{Paper, Progress, Sources, Standing, Track, files};

use crate::course::{Course, command_name};

#[derive(Clone, Copy, Default, clap::Args)]
pub struct Choice {
    /// Work in Java [default: the language of your other work]
    #[arg(long, conflicts_with = "rust")]
    java: bool,
    /// Work in Rust
    #[arg(long)]
    rust: bool,
}

impl Choice {
    pub const RUST: Choice = Choice { java: false, rust: true };

    pub fn track(self) -> Option<Track> {
        self.java.then_some(Track::Java).or(self.rust.then_some(Track::Rust))
    }
}

fn load_progress(course: &Course) -> Result<Progress> {
    let path = course.work.join(Progress::FILE);
    if !path.exists() {
        return Ok(Progress::default());
    }
    Progress::from_json(&files::read_text(&path)?).map_err(|flaw| anyhow!("{} {flaw}", path.display()))
}

pub fn update_progress<T>(
    course: &Course,
    exercise: &Folder,
    change: impl FnOnce(&mut Standing) -> T,
) -> Result<T> {
    let mut progress = load_progress(course)?;
    let result = change(progress.exercises.entry(exercise.name.clone()).or_default());
    files::replace(&course.work.join(Progress::FILE), progress.to_json())?;
    Ok(result)
}

/// What an exercise's files are work in. With both languages, Rust counts unless it is still the starter.
pub fn track_of(exercise: &Folder, sources: &Sources) -> Result<Option<Track>> {
    let [java, rust] = Track::BOTH.map(|track| track.pick(sources.clone()));
    Ok(match (java.is_empty(), rust.is_empty()) {
        (true, true) => None,
        (false, false) if rust == exercise.starter(Track::Rust)? => Some(Track::Java),
        (false, true) => Some(Track::Java),
        (_, false) => Some(Track::Rust),
    })
}

fn written(course: &Course, name: &str) -> Result<Sources> {
    files::sources(&course.work.join(name))
}

/// The language to go on in: that which is asked for, that of this exercise's files, or that of the student's others.
fn choose(course: &Course, exercise: &Folder, choice: Choice) -> Result<Track> {
    if let Some(track) = choice.track().or(track_of(exercise, &written(course, &exercise.name)?)?) {
        ensure!(exercise.has(track)?, "{} cannot be done in {track:?}", exercise.name);
        return Ok(track);
    }
    let mut wanted = if course.has_source() { Track::Rust } else { Track::Java };
    for other in &course.syllabus.0 {
        if other.has(Track::Java)? && other.has(Track::Rust)? {
            wanted = track_of(other, &written(course, &other.name).unwrap_or_default())?.unwrap_or(wanted);
        }
    }
    let possible =
        [wanted, Track::Java, Track::Rust].into_iter().find(|&track| exercise.has(track).unwrap_or(false));
    possible.with_context(|| format!("{} has no starter", exercise.name))
}

/// Puts the starter in the student's folder, if that has no work.
pub fn start(course: &Course, exercise: &Folder, choice: Choice) -> Result<Track> {
    let name = &exercise.name;
    let track = choose(course, exercise, choice)?;
    if track == Track::Rust {
        course.target()?;
    }
    match track_of(exercise, &written(course, name)?)? {
        Some(present) if present != track => {
            let flag = format!("{track:?}").to_lowercase();
            bail!(
                "your {name} is in {present:?}. `{} reset {name} --{flag}` keeps it, and starts again",
                command_name()
            )
        }
        Some(_) => {}
        None => {
            let folder = course.work.join(name);
            let starter = exercise.starter(track)?;
            files::mirror(&folder, &starter)?;
            for path in starter.keys() {
                println!("Your copy of the starter is {}", course.shorten(&folder.join(path)));
            }
        }
    }
    Ok(track)
}

fn is_starter(exercise: &Folder, sources: &Sources) -> Result<bool> {
    Ok(sources.is_empty()
        || *sources == exercise.starter(Track::Java)?
        || *sources == exercise.starter(Track::Rust)?)
}

pub fn list(course: &Course) -> Result<()> {
    let progress = load_progress(course)?;
    let mut next = None;
    for exercise in &course.syllabus.0 {
        let tests = &exercise.exercise.tests;
        let has_passed =
            |name| progress.exercises.get(&exercise.name).is_some_and(|own| own.passed.contains(name));
        let passed = tests.iter().filter(|test| has_passed(&test.name)).count();
        let state = match passed {
            _ if passed == tests.len() => "done".into(),
            0 if is_starter(exercise, &written(course, &exercise.name)?)? => "not started".into(),
            _ => format!("{passed} of {}", tests.len()),
        };
        let mut remarks = Vec::from_iter(exercise.optional.then_some("optional"));
        remarks.extend((!exercise.has(Track::Java)?).then_some("Rust only"));
        remarks.extend((course.has_source() && !exercise.has(Track::Rust)?).then_some("Java only"));
        let remarks = if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join(", ")) };
        println!("{:<15} {state:<12} {:<11} {}{remarks}", exercise.name, exercise.length, exercise.title);
        next = next.or((passed < tests.len() && !exercise.optional).then_some(exercise));
    }
    if let Some(exercise) = next {
        let statement = exercise.path.join("README.md");
        println!(
            "\nNext: read {}, and run {} check {}",
            course.shorten(&statement),
            command_name(),
            exercise.name
        );
    }
    Ok(())
}

pub fn hint(course: &Course, exercise: &Folder) -> Result<()> {
    let hints = exercise.hints(choose(course, exercise, Choice::default())?)?;
    ensure!(!hints.is_empty(), "{} has no hints", exercise.name);
    let shown = update_progress(course, exercise, |standing| {
        standing.hints = hints.len().min(standing.hints.saturating_add(1));
        standing.hints
    })?;
    for (index, hint) in hints[..shown].iter().enumerate() {
        println!("Hint {} of {}\n{hint}\n", index + 1, hints.len());
    }
    Ok(())
}

pub fn reset(course: &Course, exercise: &Folder, choice: Choice) -> Result<()> {
    replace(course, exercise, &exercise.starter(choose(course, exercise, choice)?)?, "the starter")
}

/// Work on an earlier exercise of the chain will do, if there is none on the one just before.
pub fn carry_on(course: &Course, exercise: &Folder, from_solution: bool, choice: Choice) -> Result<()> {
    let name = &exercise.name;
    let previous =
        exercise.follows.as_ref().with_context(|| format!("{name} starts from its own starter"))?;
    if from_solution {
        let solution = course.solution(previous, choose(course, exercise, choice)?)?;
        return go_on_from(course, exercise, solution, &format!("the solution of {previous}"));
    }
    let before = |name: &&String| course.exercise(name).ok()?.follows.as_ref();
    for earlier in std::iter::successors(Some(previous), before).take(course.syllabus.0.len() + 1) {
        let sources = written(course, earlier)?;
        if !course
            .exercise(earlier)
            .map_or(Ok(sources.is_empty()), |earlier| is_starter(earlier, &sources))?
        {
            return go_on_from(course, exercise, sources, &format!("your {earlier}"));
        }
    }
    bail!("you have no work on {previous} yet. If you have its solution, add --solution")
}

/// In Java it gets this exercise's own `Main`, which tries what is new here.
fn go_on_from(course: &Course, exercise: &Folder, mut earlier: Sources, origin: &str) -> Result<()> {
    if track_of(exercise, &earlier)? == Some(Track::Java) {
        earlier.extend(exercise.starter(Track::Java)?.remove_entry(Paper::MAIN));
    }
    replace(course, exercise, &earlier, origin)
}

fn replace(course: &Course, exercise: &Folder, sources: &Sources, origin: &str) -> Result<()> {
    let folder = course.work.join(&exercise.name);
    update_progress(course, exercise, |standing| standing.passed.clear())?;
    if !is_starter(exercise, &files::sources(&folder)?)? {
        let kept = files::unused(&course.work.join(".kept"), &exercise.name);
        fs::create_dir_all(course.work.join(".kept"))?;
        fs::rename(&folder, &kept)?;
        println!("Your earlier work is kept in {}", course.shorten(&kept));
    }
    files::mirror(&folder, sources)?;
    println!("{} is now {origin}", course.shorten(&folder));
    Ok(())
}
