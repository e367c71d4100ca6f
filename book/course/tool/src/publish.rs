//! `publish`: a copy of the site with the lecturer's choice of exercises. Nothing is built, since they are one file of it.

use std::fs;
use std::path::{self, PathBuf};

use anyhow::{Context, Result, ensure};
use siphon_syllabus::{Pack, Track, files};
use walkdir::WalkDir;

use crate::course::Course;
use crate::{java, process};

#[derive(clap::Args)]
pub struct Options {
    /// A new or empty folder, or an earlier copy of the site
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The exercises to publish [default: all that can be done in Java]
    names: Vec<String>,
    /// The exercises whose solutions to publish as well
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    solutions: Vec<String>,
}

pub fn run(course: &Course, options: &Options) -> Result<()> {
    let site = course.site()?.canonicalize()?;
    let folder = path::absolute(&options.folder)?;
    let is_empty =
        fs::read_dir(&folder).into_iter().flatten().flatten().all(|entry| entry.file_name() == ".git");
    ensure!(
        is_empty || folder.join(Pack::FILE).exists(),
        "{} is neither empty nor a copy of the site",
        folder.display()
    );
    let real = folder.ancestors().find_map(|folder| folder.canonicalize().ok()).unwrap_or_default();
    ensure!(!real.starts_with(&site), "{} is in the site that would be copied", folder.display());
    let is_published = |name: &String| options.names.is_empty() || options.names.contains(name);
    ensure!(options.solutions.iter().all(is_published), "a solution is published only with its exercise");

    let pack = course.pack(&options.names, &options.solutions)?;
    // A student should not be the first to find that they do not compile.
    java::warm_up(course)?;
    let published = process::in_parallel(&course.chosen(&options.names)?, |exercise| {
        exercise.has(Track::Java)?.then(|| java::tests(course, exercise, Pack::SEED, false)).transpose()
    })?;
    for entry in WalkDir::new(&site) {
        let entry = entry?;
        let path = entry.path().strip_prefix(&site)?;
        if entry.path().is_file() && path != Pack::FILE {
            files::write(&folder.join(path), files::read(entry.path())?)?;
        }
    }
    files::replace(&folder.join(Pack::FILE), pack).context("cannot publish the exercises")?;
    println!("Published {} of the exercises in {}", published.iter().flatten().count(), folder.display());
    Ok(())
}
