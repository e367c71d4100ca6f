//! `check`: the student's loop of editing and testing.

use std::thread;
use std::time::Duration;

use anyhow::{Error, Result};
use siphon_syllabus::folder::Folder;
use siphon_syllabus::{Track, Verdict, files};

use crate::builder::{self, Origin, Version};
use crate::course::{Course, command_name};
use crate::entry::Entry;
use crate::runner::{self, Case};
use crate::work::{self, Choice};
use crate::{browser, java};

const WATCH_INTERVAL: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
pub struct Options {
    name: String,
    /// Run only this test
    test: Option<String>,
    #[command(flatten)]
    choice: Choice,
    /// Check again whenever a file is saved
    #[arg(long)]
    watch: bool,
    /// Run the tests in Chromium
    #[arg(long)]
    browser: bool,
    /// Decides the generated programs and the inputs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How long one test may take
    #[arg(long, default_value_t = 20)]
    seconds: u64,
}

pub fn run(course: &Course, options: &Options) -> Result<bool> {
    let exercise = course.exercise(&options.name)?;
    options.test.iter().try_for_each(|name| exercise.test(name).map(drop)).map_err(Error::msg)?;
    let track = work::start(course, exercise, options.choice)?;
    let folder = course.work.join(&exercise.name);
    java::warm_up(course)?;
    loop {
        let checked = files::sources(&folder)?;
        let has_passed = check(course, exercise, track, options)?;
        if !options.watch {
            return Ok(has_passed);
        }
        println!("\nWatching {} (Ctrl-C stops)\n", course.shorten(&folder));
        // An editor that is saving may have taken the file away for a moment.
        while files::sources(&folder).ok().is_none_or(|now| now == checked || now.is_empty()) {
            thread::sleep(WATCH_INTERVAL);
        }
    }
}

pub fn own_version<'a>(course: &Course, exercise: &'a Folder) -> Version<'a> {
    Version {
        exercise,
        origin: Origin::Work,
        folder: course.work.join(&exercise.name),
        has_hidden_tests: false,
    }
}

/// `None` if the student has been told why not.
fn compile<'a>(course: &Course, exercise: &'a Folder, track: Track) -> Result<Option<Entry<'a>>> {
    if track == Track::Java {
        let sources = track.pick(files::sources(&course.work.join(&exercise.name))?);
        return Ok(Entry::in_java(course, exercise, sources)?
            .inspect_err(|messages| print!("{messages}"))
            .ok());
    }
    let version = own_version(course, exercise);
    let _lock = course.lock()?;
    let Some(mut modules) = builder::build(course, std::slice::from_ref(&version))? else { return Ok(None) };
    if let Some(objection) = version.objection()? {
        println!("{objection}");
        return Ok(None);
    }
    Entry::in_rust(course, exercise, modules.remove(0)).map(Some)
}

fn check(course: &Course, exercise: &Folder, track: Track, options: &Options) -> Result<bool> {
    let Some(entry) = compile(course, exercise, track)? else { return Ok(false) };
    let mut cases = Vec::from_iter(Case::all_of(&entry, options.seed));
    cases.retain(|case| options.test.as_ref().is_none_or(|name| *name == case.test.name));
    for case in cases.extract_if(.., |case| options.browser && case.test.native_only) {
        println!("skipped {}, which only runs natively", case.test.name);
    }
    let mut verdicts = match options.browser {
        true => {
            let versions = Vec::from_iter((track == Track::Rust).then(|| own_version(course, exercise)));
            let _lock = course.lock()?;
            browser::run(course, &versions, &cases, options.seconds, |_| true)?
        }
        false => runner::run(course, &cases, options.seconds)?,
    };
    for index in 0..cases.len() {
        let has_failed = |name: &str| {
            cases.iter().zip(&verdicts).any(|run| run.0.test.name == name && !run.1.has_passed())
        };
        if let Some(forfeit) = cases[index].test.forfeit(has_failed) {
            verdicts[index] = forfeit;
        }
    }
    work::update_progress(course, exercise, |standing| {
        for (case, verdict) in cases.iter().zip(&verdicts) {
            standing.passed.remove(&case.test.name);
            standing.passed.extend(verdict.has_passed().then(|| case.test.name.clone()));
        }
    })?;
    report(course, exercise, &cases, &verdicts)?;
    Ok(verdicts.iter().all(Verdict::has_passed))
}

/// Only the first failure is explained, since the later ones mostly follow from it.
fn report(course: &Course, exercise: &Folder, cases: &[Case], verdicts: &[Verdict]) -> Result<()> {
    let mut first_failure = None;
    for (case, verdict) in cases.iter().zip(verdicts) {
        match verdict {
            Verdict::Passed { score: None } => println!("ok      {}", case.test.name),
            Verdict::Passed { score: Some(score) } => println!("ok      {} (score: {score})", case.test.name),
            Verdict::Failed { reason, .. } => {
                println!("FAILED  {}", case.test.name);
                first_failure.get_or_insert((case, reason));
            }
        }
    }
    if let Some((case, reason)) = first_failure {
        println!(
            "\n---- {} ----\n{}\n",
            case.test.name,
            reason.replace(&format!("{}/", course.root.display()), "")
        );
        let file = if case.test.is_in_rust { "tests.rs" } else { "java/Tests.java" };
        println!("The test is in {}", course.shorten(&exercise.path.join(file)));
        println!("The Java that it runs is in {}", course.shorten(&case.tests(course)?.sources()));
        println!("For a hint: {} hint {}", command_name(), exercise.name);
    }
    println!(
        "{} of {} tests passed",
        verdicts.iter().filter(|verdict| verdict.has_passed()).count(),
        cases.len()
    );
    Ok(())
}
