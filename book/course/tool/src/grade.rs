//! `grade`: scores in Gradescope's form, for one student or for a folder of submissions.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use siphon_syllabus::files;

use crate::course::Course;
use crate::marking::{self, Marker};
use crate::runner::Limits;
use crate::sheet::Sheet;
use crate::{batch, process};

#[derive(clap::Args)]
pub struct Options {
    /// The exercises to grade [default: all]
    names: Vec<String>,
    /// The folder or zip that a student has handed in [default: work]
    #[arg(long, value_name = "PATH", conflicts_with = "submissions")]
    work: Option<PathBuf>,
    /// Print Gradescope's results.json; with --submissions, an object that has one for each student
    #[arg(long)]
    json: bool,
    /// Keep Gradescope's results.json in this file, where it is whole at every moment
    #[arg(long, value_name = "FILE", conflicts_with = "submissions")]
    results: Option<PathBuf>,
    /// A folder with a folder or a zip for each student
    #[arg(long, value_name = "DIR")]
    submissions: Option<PathBuf>,
    /// Where to write the table of the submissions
    #[arg(long, value_name = "FILE", default_value = "grades.csv", requires = "submissions")]
    csv: PathBuf,
    #[command(flatten)]
    rigour: Rigour,
    /// How long all tests together may take, in seconds
    #[arg(long, value_name = "SECONDS", conflicts_with = "submissions")]
    within: Option<u64>,
    /// How much the VM of one test may take, besides Java's heap
    #[arg(long, default_value_t = Limits::MEGABYTES, value_parser = clap::value_parser!(u64).range(128..=65536))]
    megabytes: u64,
    /// How many tests run at once [default: one for each core]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u16).range(1..))]
    jobs: Option<u16>,
}

#[derive(clap::Args)]
pub struct Rigour {
    /// A folder with hidden tests, in a folder for each exercise
    #[arg(long, value_name = "DIR")]
    pub tests: Option<PathBuf>,
    /// A test must pass with each of these
    #[arg(long, value_delimiter = ',', default_value = "1")]
    pub seeds: Vec<u64>,
    /// How long one test may take
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..=86400))]
    pub seconds: u64,
}

pub fn run(mut course: Course, options: &Options) -> Result<()> {
    let started = Instant::now();
    options.jobs.into_iter().for_each(|count| process::set_lanes(count.into()));
    options.rigour.tests.iter().try_for_each(|folder| course.syllabus.add_hidden_tests(folder))?;
    let exercises = course.chosen(&options.names)?;
    let limits = Limits { seconds: options.rigour.seconds, megabytes: options.megabytes };
    let deadline = options.within.and_then(|seconds| started.checked_add(Duration::from_secs(seconds)));
    let marker = Marker::new(&course, exercises.clone(), &options.rigour.seeds, limits, deadline);
    if let Some(submissions) = &options.submissions {
        return batch::run(&marker, submissions, &options.csv, options.json);
    }

    let keep = |sheet: &Sheet| match &options.results {
        Some(file) => files::replace(file, format!("{:#}\n", sheet.to_json(&exercises))),
        None => Ok(()),
    };
    keep(&Sheet::default())?;
    if let Some(path) = &options.work {
        std::fs::metadata(path)
            .map_err(|error| anyhow::anyhow!("cannot read {}: {error}", path.display()))?;
    }
    let hand_in = marking::open(options.work.as_ref().unwrap_or(&course.work));
    let sheet = marker.mark(&hand_in, keep)?;
    sheet.remark.iter().for_each(|remark| eprintln!("Warning: {remark}"));
    if options.json {
        println!("{:#}", sheet.to_json(&exercises));
        return Ok(());
    }
    for exercise in &exercises {
        println!("{:<15} {:>3} of {}", exercise.name, sheet.points(&[exercise]), exercise.points());
    }
    let all: u32 = exercises.iter().map(|exercise| exercise.points()).sum();
    println!("{:<15} {:>3} of {all}", "total", sheet.points(&exercises));
    Ok(())
}
