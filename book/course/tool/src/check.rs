//! `check`: the student's loop of editing and testing.

use std::thread;
use std::time::Duration;

use anyhow::Result;

use crate::builder::{self, Version};
use crate::course::{Course, Exercise};
use crate::runner::{self, Case, Verdict};
use crate::work::{self, Progress};
use crate::{browser, files};

const WATCH_INTERVAL: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
pub struct Options {
    name: String,
    /// Run only this test
    test: Option<String>,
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
    options.test.iter().try_for_each(|name| exercise.test(name).map(drop))?;
    let version = work::start(course, exercise)?;
    loop {
        let checked = files::sources(&version.folder)?;
        let has_passed = check(course, &version, options)?;
        if !options.watch {
            return Ok(has_passed);
        }
        println!("\nWatching {} (Ctrl-C stops)\n", course.shorten(&version.folder));
        // An editor that is saving may have taken the file away for a moment.
        while files::sources(&version.folder).ok().is_none_or(|now| now == checked || now.is_empty()) {
            thread::sleep(WATCH_INTERVAL);
        }
    }
}

fn check(course: &Course, version: &Version, options: &Options) -> Result<bool> {
    let _lock = course.lock()?;
    let versions = std::slice::from_ref(version);
    let exercise = version.exercise;
    if !builder::build(course, versions)? {
        return Ok(false);
    }
    if let Some(objection) = version.objection()? {
        println!("{objection}");
        return Ok(false);
    }
    let mut cases = runner::cases(course, versions, &[options.seed])?;
    cases.retain(|case| options.test.as_ref().is_none_or(|name| *name == case.test.name));
    for case in cases.extract_if(.., |case| options.browser && case.test.native_only) {
        println!("skipped {}, which only runs natively", case.test.name);
    }
    let verdicts = match options.browser {
        true => browser::run(course, versions, &cases, options.seconds, |_| true)?,
        false => runner::run(course, &cases, options.seconds)?,
    };
    Progress::update(course, exercise, |standing| {
        for (case, verdict) in cases.iter().zip(&verdicts) {
            standing.passed.remove(&case.test.name);
            standing.passed.extend(verdict.has_passed().then(|| case.test.name.clone()));
        }
    })?;
    report(course, exercise, &cases, &verdicts);
    Ok(verdicts.iter().all(Verdict::has_passed))
}

/// Only the first failure is explained, since the later ones mostly follow from it.
fn report(course: &Course, exercise: &Exercise, cases: &[Case], verdicts: &[Verdict]) {
    let mut first_failure = None;
    for (case, verdict) in cases.iter().zip(verdicts) {
        match verdict {
            Verdict::Passed { score: None } => println!("ok      {}", case.test.name),
            Verdict::Passed { score: Some(score) } => println!("ok      {} (score: {score})", case.test.name),
            Verdict::Failed(reason) => {
                println!("FAILED  {}", case.test.name);
                first_failure.get_or_insert((case, reason));
            }
        }
    }
    let name = &exercise.name;
    let passed = verdicts.iter().filter(|verdict| verdict.has_passed()).count();
    if let Some((case, reason)) = first_failure {
        println!(
            "\n---- {} ----\n{}\n",
            case.test.name,
            reason.replace(&format!("{}/", course.root.display()), "")
        );
        println!("The test is in {}", course.shorten(&exercise.folder.join("tests.rs")));
        println!("Its Java is in {}", course.shorten(&case.java.join("sources")));
        println!("For a hint: ./x course hint {name}");
    }
    println!("{passed} of {} tests passed", cases.len());
}
