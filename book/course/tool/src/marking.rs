//! Marks one submission.
//!
//! Invariant: whatever is wrong with the work on one exercise, the others are scored as if it were absent.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use anyhow::{Context, Result};
use siphon_syllabus::folder::Folder;
use siphon_syllabus::hand_in::HandIn;
use siphon_syllabus::{Sources, Track, Verdict, files};

use crate::builder::{self, Module, Origin, Version};
use crate::course::{Course, digest};
use crate::entry::Entry;
use crate::runner::{Case, Limits};
use crate::sheet::Sheet;
use crate::{java, process, work};

const MAX_ZIP_SIZE: u64 = 256 << 20;
/// In characters, of javac's.
const MAX_MESSAGES: usize = 8000;
/// However little time is left for each test, it first gets this many seconds.
const LEAST_SECONDS: u64 = 2;

pub struct Marker<'a> {
    course: &'a Course,
    pub exercises: Vec<&'a Folder>,
    seeds: &'a [u64],
    limits: Limits,
    deadline: Option<Instant>,
    /// With all the tests that are in Rust. They are built when a submission first needs Rust.
    starters: OnceLock<Result<Vec<Module>, String>>,
}

/// A folder or a zip. The error is for the student.
pub fn open(path: &Path) -> Result<HandIn, String> {
    let is_zip =
        |path: &Path| path.is_file() && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("zip"));
    let read = || {
        if path.is_file() {
            anyhow::ensure!(
                path.metadata()?.len() <= MAX_ZIP_SIZE,
                "It has more than {} MB.",
                MAX_ZIP_SIZE >> 20
            );
            return HandIn::from_zip(&files::read(path)?).map_err(anyhow::Error::msg);
        }
        let loose = files::gather(path)?;
        // Some sites put each student's upload in a folder, as it came.
        let mut zips =
            if path.is_dir() && loose.0.is_empty() { files::entries_in(path)? } else { Vec::new() };
        zips.retain(|path| is_zip(path) && !path.is_symlink());
        match &zips[..] {
            [] => Ok(loose),
            [zip] => open(zip).map_err(anyhow::Error::msg),
            _ => anyhow::bail!("It has several zips, and should have one."),
        }
    };
    read().map_err(|error| format!("{error:#}"))
}

impl<'a> Marker<'a> {
    pub fn new(
        course: &'a Course,
        exercises: Vec<&'a Folder>,
        seeds: &'a [u64],
        limits: Limits,
        deadline: Option<Instant>,
    ) -> Marker<'a> {
        Marker { course, exercises, seeds, limits, deadline, starters: OnceLock::new() }
    }

    /// It differs if the same submission could earn other marks.
    pub fn fingerprint(&self) -> Result<String> {
        let mut text = format!("{:?} {} {}", self.seeds, self.limits.seconds, self.limits.megabytes);
        for exercise in &self.exercises {
            let hidden = exercise.hidden.as_deref().map(files::sources).transpose()?;
            text += &format!("{:?} {:?} {hidden:?}", exercise.exercise, files::sources(&exercise.path)?);
        }
        Ok(digest(text))
    }

    /// Compiles all the tests, so that a fault of theirs is not taken for a student's.
    pub fn prepare(&self) -> Result<()> {
        java::warm_up(self.course)?;
        process::in_parallel(&self.exercises, |exercise| {
            for &seed in self.seeds {
                java::tests(self.course, exercise, seed, false)?;
                if exercise.hidden.is_some() {
                    java::tests(self.course, exercise, seed, true)?;
                }
            }
            Ok(())
        })?;
        Ok(())
    }

    fn starters(&self) -> Result<&[Module]> {
        let build = || {
            let _lock = self.course.lock()?;
            let mut versions = Vec::new();
            for &exercise in &self.exercises {
                if exercise.has(Track::Rust)? {
                    let version = Version::stage(
                        self.course,
                        exercise,
                        Origin::Starter,
                        &exercise.starter(Track::Rust)?,
                    )?;
                    versions.push(Version { has_hidden_tests: true, ..version });
                }
            }
            builder::build(self.course, &versions)?.context("the tests do not build with the starters")
        };
        let built =
            self.starters.get_or_init(|| build().map_err(|error: anyhow::Error| format!("{error:#}")));
        built.as_deref().map_err(|reason| anyhow::anyhow!("{reason}"))
    }

    /// `keep` gets the sheet after each test. An error is the course's, or the machine's.
    pub fn mark(
        &self,
        hand_in: &Result<HandIn, String>,
        keep: impl Fn(&Sheet) -> Result<()> + Sync,
    ) -> Result<Sheet> {
        java::warm_up(self.course)?;
        let started = Instant::now();
        let mut sheet = Sheet::default();
        let mut entries = Vec::new();
        for (exercise, entry) in self.compile(hand_in, &mut sheet.remark)? {
            match entry {
                Ok(entry) => entries.push(entry),
                Err(reason) => sheet.refuse(exercise, &reason),
            }
        }
        keep(&sheet)?;

        let cases = entries.iter().flat_map(|entry| Case::all_of(entry, self.seeds[0]));
        let queue = Mutex::new(VecDeque::from_iter(cases.map(|case| (case, false))));
        let sheet = Mutex::new(sheet);
        let next = || {
            let mut queue = queue.lock().expect("no lane panics");
            queue.pop_front().map(|(case, is_second_try)| (case, if is_second_try { 0 } else { queue.len() }))
        };
        process::in_parallel(&vec![(); process::lanes()], |()| {
            while let Some((case, waiting)) = next() {
                let Some(seconds) = self.seconds_for_one(waiting) else { continue };
                let (verdict, has_timed_out) = self.run_with_each_seed(case, seconds)?;
                if has_timed_out && waiting > 0 && seconds < self.limits.seconds {
                    queue.lock().expect("no lane panics").push_back((case, true));
                }
                let mut sheet = sheet.lock().expect("no lane panics");
                sheet.record(case.entry.exercise, case.test, verdict);
                sheet.seconds = started.elapsed().as_secs_f64();
                keep(&sheet)?;
            }
            Ok(())
        })?;
        let mut sheet = sheet.into_inner().expect("no lane panics");
        sheet.seconds = started.elapsed().as_secs_f64();
        Ok(sheet)
    }

    /// With a deadline, a test first gets only its share of the time, so that those that hang cannot starve the others.
    fn seconds_for_one(&self, waiting: usize) -> Option<u64> {
        let Some(deadline) = self.deadline else { return Some(self.limits.seconds) };
        let left = deadline.saturating_duration_since(Instant::now()).as_secs() / self.seeds.len() as u64;
        let share = (left * process::lanes() as u64 / (waiting as u64 + 1)).max(LEAST_SECONDS);
        Some(share.min(left).min(self.limits.seconds)).filter(|&seconds| seconds > 0)
    }

    /// Also gives whether it ran out of time. A score is that for the first seed.
    fn run_with_each_seed(&self, case: Case, seconds: u64) -> Result<(Verdict, bool)> {
        let mut first = None;
        for &seed in self.seeds {
            let ending = Case { seed, ..case }.run(self.course, Limits { seconds, ..self.limits })?;
            if !ending.verdict.has_passed() {
                return Ok((ending.verdict, ending.has_timed_out));
            }
            first.get_or_insert(ending.verdict);
        }
        Ok((first.expect("there is a seed"), false))
    }

    /// Gives each exercise with its entry, or with why all its tests fail.
    fn compile(
        &self,
        hand_in: &Result<HandIn, String>,
        remark: &mut Option<String>,
    ) -> Result<Vec<(&'a Folder, Result<Entry<'a>, String>)>> {
        let mut outcomes = Vec::new();
        let mut in_java = Vec::new();
        let mut in_rust = Vec::new();
        let mut is_empty = true;
        for &exercise in &self.exercises {
            let sources = hand_in.as_ref().map_err(String::clone).and_then(|all| self.work_on(all, exercise));
            is_empty &= sources.as_ref().is_ok_and(Sources::is_empty);
            let name = &exercise.name;
            let track = sources.as_ref().map_or(Ok(None), |sources| work::track_of(exercise, sources))?;
            let refusal = match (sources, track) {
                (Err(reason), _) => reason,
                (_, None) => format!("There is no work on {name}, which would be in work/{name}/."),
                (_, Some(Track::Rust)) if !self.course.has_source() => {
                    "This work is in Rust, and this grader takes only Java.".into()
                }
                (_, Some(track)) if !exercise.has(track)? => format!("{name} cannot be done in {track:?}."),
                (Ok(sources), Some(Track::Java)) => {
                    in_java.push((exercise, Track::Java.pick(sources)));
                    continue;
                }
                (Ok(sources), _) if !sources.contains_key("mod.rs") => format!("There is no {name}/mod.rs."),
                (Ok(sources), _) => {
                    in_rust.push((exercise, Track::Rust.pick(sources)));
                    continue;
                }
            };
            outcomes.push((exercise, Err(refusal)));
        }
        let nothing = "It has no folder with the name of an exercise that is graded.";
        *remark = hand_in.as_ref().err().cloned().or(is_empty.then(|| nothing.into()));

        outcomes.extend(process::in_parallel(&in_java, |&(exercise, ref sources)| {
            Ok((exercise, self.compile_java(exercise, sources)?))
        })?);
        if !in_rust.is_empty() {
            self.starters()?;
            outcomes.extend(builder::build_submission(self.course, in_rust)?);
        }
        Ok(outcomes)
    }

    /// If only one exercise is graded, its files may come with no folder.
    fn work_on(&self, hand_in: &HandIn, exercise: &Folder) -> Result<Sources, String> {
        let sources = hand_in.work_on(&exercise.name)?;
        let is_loose = sources.is_empty()
            && self.exercises.len() == 1
            && hand_in.0.keys().all(|path| !path.contains('/'));
        if is_loose { hand_in.below("") } else { Ok(sources) }
    }

    fn compile_java(&self, exercise: &'a Folder, sources: &Sources) -> Result<Result<Entry<'a>, String>> {
        if self.deadline.is_some_and(|deadline| deadline < Instant::now()) {
            return Ok(Err("The time for grading had run out.".into()));
        }
        let mut entry = match Entry::in_java(self.course, exercise, sources.clone()) {
            Ok(Ok(entry)) => entry,
            Ok(Err(messages)) => {
                return Ok(Err(format!(
                    "It does not compile.\n{}",
                    messages.chars().take(MAX_MESSAGES).collect::<String>()
                )));
            }
            // As for a name that is too long for a file.
            Err(error) => return Ok(Err(format!("It could not be compiled: {error:#}"))),
        };
        if exercise.exercise.tests.iter().any(|test| test.is_in_rust) {
            let name = format!("{}/{}", exercise.name, Origin::Starter.name());
            entry.module = self.starters()?.iter().find(|module| module.name == name).cloned();
            entry.hidden_module = entry.module.clone();
        }
        Ok(Ok(entry))
    }
}
