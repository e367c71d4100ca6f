//! `prove`: a starter earns no point, a solution earns all, and the solution of the exercise before is not enough.

use anyhow::{Result, ensure};

use crate::builder::{self, Origin, Version};
use crate::course::{Course, Exercise};
use crate::runner::{self, Case, Verdict};
use crate::{browser, process};

/// Nothing here should hang, so the limit can suit the slowest machine.
const SECONDS: u64 = 180;

#[derive(clap::Args)]
pub struct Options {
    /// The exercises [default: all]
    names: Vec<String>,
    /// Do so in Chromium too
    #[arg(long)]
    browser: bool,
    #[arg(long, value_delimiter = ',', default_value = "1")]
    seeds: Vec<u64>,
    /// Show why each starter fails
    #[arg(long)]
    verbose: bool,
}

fn versions<'a>(course: &Course, exercises: &[&'a Exercise]) -> Result<Vec<Version<'a>>> {
    let mut versions = Vec::new();
    for &exercise in exercises {
        versions.push(Version::stage(course, exercise, Origin::Starter, &exercise.starter()?)?);
        versions.push(Version::stage(course, exercise, Origin::Solution, &course.solution(&exercise.name)?)?);
        if let Some(previous) = &exercise.follows {
            versions.push(Version::stage(course, exercise, Origin::Previous, &course.solution(previous)?)?);
        }
    }
    Ok(versions)
}

pub fn run(course: &Course, options: &Options) -> Result<bool> {
    let _lock = course.lock()?;
    let versions = versions(course, &course.chosen(&options.names)?)?;
    ensure!(builder::build(course, &versions)?, "the exercises do not build");
    for version in &versions {
        if let Some(objection) = version.objection()? {
            anyhow::bail!("{}: {objection}", version.name());
        }
    }
    let mut cases = runner::cases(course, &versions, &options.seeds)?;
    let mut holds = judge("natively", &cases, &runner::run(course, &cases, SECONDS)?, options);
    if options.browser {
        cases.retain(|case| case.version.origin != Origin::Previous && !case.test.native_only);
        let verdicts =
            browser::run(course, &versions, &cases, SECONDS, |case| case.version.origin == Origin::Solution)?;
        holds &= judge("in Chromium", &cases, &verdicts, options);
    }
    Ok(holds)
}

fn judge(host: &str, cases: &[Case], verdicts: &[Verdict], options: &Options) -> bool {
    let mut faults = Vec::new();
    let runs = || cases.iter().zip(verdicts);
    for (case, verdict) in runs() {
        let name = format!("{} {} (seed {})", case.version.name(), case.test.name, case.seed);
        let passes_all = || {
            runs().all(|(other, verdict)| other.version.name() != case.version.name() || verdict.has_passed())
        };
        match (case.version.origin, verdict) {
            (Origin::Solution, Verdict::Failed(reason)) => faults.push(format!("{name} fails:\n{reason}")),
            (Origin::Starter, Verdict::Passed { .. }) => faults.push(format!("{name} passes")),
            (Origin::Previous, _) if passes_all() => {
                faults.push(format!("{name} passes, like all its tests"))
            }
            (_, Verdict::Failed(reason)) if options.verbose => {
                println!("{name} fails, as it should:\n{reason}\n")
            }
            (_, Verdict::Passed { score: Some(score) }) if options.verbose => {
                println!("{name} scores {score}\n")
            }
            _ => {}
        }
    }
    for fault in &faults {
        println!("FAULT {host}: {fault}\n");
    }
    println!("{} of {} runs {host} ended as they should", cases.len() - faults.len(), cases.len());
    faults.is_empty()
}

pub fn lint(course: &Course) -> Result<()> {
    let _lock = course.lock()?;
    let mut versions = versions(course, &course.chosen(&[])?)?;
    versions.retain(|version| version.origin == Origin::Solution);
    process::show(&mut builder::clippy(course, &versions)?)
}
