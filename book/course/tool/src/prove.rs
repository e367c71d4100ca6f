//! `prove`: a starter earns no point, a solution earns all, and the solution of the exercise before is not enough.

use anyhow::{Context, Result, bail};
use siphon_syllabus::folder::Folder;
use siphon_syllabus::{Sources, Track, Verdict};

use crate::builder::{self, Origin, Version};
use crate::course::Course;
use crate::entry::Entry;
use crate::runner::{Case, Limits};
use crate::work::Choice;
use crate::{browser, java, process};

/// Nothing here should hang, so the limit can suit the slowest machine.
const SECONDS: u64 = 180;

#[derive(clap::Args)]
pub struct Options {
    /// The exercises [default: all]
    names: Vec<String>,
    #[command(flatten)]
    choice: Choice,
    /// Do so in Chromium too, where a starter has only its first test
    #[arg(long)]
    browser: bool,
    #[arg(long, value_delimiter = ',', default_value = "1")]
    seeds: Vec<u64>,
    /// Show why each starter fails
    #[arg(long)]
    verbose: bool,
}

/// A run, with whose code it is.
type Trial<'a> = (Origin, Case<'a>);

fn sources<'a>(
    course: &Course,
    exercises: &[&'a Folder],
    track: Track,
) -> Result<Vec<(&'a Folder, Origin, Sources)>> {
    let mut all = Vec::new();
    for &exercise in exercises {
        if exercise.has(track)? {
            all.push((exercise, Origin::Starter, exercise.starter(track)?));
            all.push((exercise, Origin::Solution, course.solution(&exercise.name, track)?));
            if let Some(previous) = &exercise.follows {
                all.push((exercise, Origin::Previous, course.solution(previous, track)?));
            }
        }
    }
    Ok(all)
}

fn versions<'a>(course: &Course, exercises: &[&'a Folder]) -> Result<Vec<Version<'a>>> {
    let stage = |(exercise, origin, sources)| Version::stage(course, exercise, origin, &sources);
    sources(course, exercises, Track::Rust)?.into_iter().map(stage).collect()
}

pub fn run(course: &Course, options: &Options) -> Result<bool> {
    let exercises = course.chosen(&options.names)?;
    let wanted = options.choice.track().or((!course.has_source()).then_some(Track::Java));
    java::warm_up(course)?;
    let mut entries = Vec::new();
    if wanted != Some(Track::Rust) {
        entries = process::in_parallel(
            &sources(course, &exercises, Track::Java)?,
            |(exercise, origin, sources)| {
                let sources = java::with_given(exercise, sources.clone())?;
                Ok((
                    *origin,
                    Entry::of_classes(exercise, java::compile_once(course, &exercise.name, &sources, None)?),
                ))
            },
        )?;
    }
    let rust_exercises = if wanted == Some(Track::Java) { &[][..] } else { &exercises };
    let lock = (options.browser || !rust_exercises.is_empty()).then(|| course.lock()).transpose()?;
    let versions = versions(course, rust_exercises)?;
    if !versions.is_empty() {
        let modules = builder::build(course, &versions)?.context("the exercises do not build")?;
        for (version, module) in versions.iter().zip(modules) {
            if let Some(objection) = version.objection()? {
                bail!("{}: {objection}", version.name());
            }
            entries.push((version.origin, Entry::in_rust(course, version.exercise, module)?));
        }
    }
    let _lock = lock.filter(|_| options.browser);

    let mut trials: Vec<Trial> = Vec::new();
    for (origin, entry) in &entries {
        for &seed in &options.seeds {
            let skipped =
                if *origin == Origin::Previous { entry.exercise.exercise.tests.len() - 1 } else { 0 };
            trials.extend(Case::all_of(entry, seed).skip(skipped).map(|case| (*origin, case)));
        }
    }
    let natively = process::in_parallel(&trials, |&trial| run_natively(course, trial))?;
    let mut holds = judge("natively", &trials, &natively, options);
    if options.browser {
        let is_first = |case: &Case| *case.test == case.entry.exercise.exercise.tests[0];
        trials.retain(|(origin, case)| {
            !case.test.native_only
                && (*origin == Origin::Solution || *origin == Origin::Starter && is_first(case))
        });
        let cases = Vec::from_iter(trials.iter().map(|trial| trial.1));
        let verdicts =
            browser::run(course, &versions, &cases, SECONDS, |index| trials[index].0 == Origin::Solution)?;
        holds &= judge("in Chromium", &trials, &verdicts, options);
    }
    Ok(holds)
}

/// One trial stands for all the tests of an earlier solution, of which it is most likely to fail the last.
fn run_natively(course: &Course, (origin, case): Trial) -> Result<Verdict> {
    let mut cases =
        if origin == Origin::Previous { Case::all_of(case.entry, case.seed).collect() } else { vec![case] };
    loop {
        let verdict = cases.pop().expect("there is a test").run(course, Limits::of_time(SECONDS))?.verdict;
        if cases.is_empty() || !verdict.has_passed() {
            return Ok(verdict);
        }
    }
}

fn judge(host: &str, trials: &[Trial], verdicts: &[Verdict], options: &Options) -> bool {
    let mut faults = Vec::new();
    for ((origin, Case { entry, test, seed }), verdict) in trials.iter().zip(verdicts) {
        let name = format!(
            "{}/{} in {:?}: {} (seed {seed})",
            entry.exercise.name,
            origin.name(),
            entry.track,
            test.name
        );
        match (origin, verdict) {
            (Origin::Solution, Verdict::Failed { reason, .. }) => {
                faults.push(format!("{name} fails:\n{reason}"))
            }
            (Origin::Starter, Verdict::Passed { .. }) => faults.push(format!("{name} passes")),
            (Origin::Previous, Verdict::Passed { .. }) => {
                faults.push(format!("{name} passes, like all its tests"))
            }
            (_, Verdict::Failed { reason, .. }) if reason.contains("The test is at fault") => {
                faults.push(format!("{name} fails for the wrong reason:\n{reason}"))
            }
            (_, Verdict::Failed { reason, .. }) if options.verbose => {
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
    println!("{} of {} runs {host} ended as they should", trials.len() - faults.len(), trials.len());
    faults.is_empty()
}

pub fn lint(course: &Course) -> Result<()> {
    let _lock = course.lock()?;
    let mut versions = versions(course, &course.chosen(&[])?)?;
    versions.retain(|version| version.origin == Origin::Solution);
    process::show(&mut builder::clippy(course, &versions)?)
}
