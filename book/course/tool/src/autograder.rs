//! `autograder`: a zip for Gradescope. It is a small copy of the archive, with two scripts that run `grade` in it.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use siphon_project::zip;
use siphon_syllabus::{Track, files};
use walkdir::WalkDir;

use crate::course::{API_IN_ARCHIVE, Course, EXAMINER_IN_ARCHIVE};
use crate::grade::Rigour;
use crate::marking::Marker;
use crate::process;
use crate::runner::Limits;

/// Ubuntu 22.04 has version 2.35 of the GNU C library.
const GRADESCOPES_C_LIBRARY: u32 = 35;
/// What javac and the tests read of the JDK, and its licence.
const CLASS_LIBRARY: [&str; 6] =
    ["release", "conf", "legal", "lib/modules", "lib/jrt-fs.jar", "lib/tzdb.dat"];

type Bundle = BTreeMap<String, Vec<u8>>;

#[derive(clap::Args)]
pub struct Options {
    /// The zip to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The exercises to grade [default: all that can be done in Java]
    names: Vec<String>,
    #[command(flatten)]
    rigour: Rigour,
}

pub fn run(mut course: Course, options: &Options) -> Result<()> {
    ensure!(
        (env::consts::OS, env::consts::ARCH) == ("linux", "x86_64"),
        "Gradescope runs Linux on x86-64, so the bundle must be made on that, or in WSL 2"
    );
    let Rigour { tests, seeds, seconds } = &options.rigour;
    tests.iter().try_for_each(|folder| course.syllabus.add_hidden_tests(folder))?;
    let mut bundle = Bundle::new();
    let mut exercises = Vec::new();
    for exercise in course.chosen(&options.names)? {
        let name = &exercise.name;
        if !exercise.has(Track::Java)? {
            ensure!(
                options.names.is_empty(),
                "{name} cannot be done in Java, and the bundle grades only Java"
            );
            continue;
        }
        if let Some(test) = exercise.exercise.tests.iter().find(|test| test.is_in_rust) {
            anyhow::bail!("the test {} of {name} is in Rust, which the bundle cannot build", test.name);
        }
        add(&mut bundle, &format!("exercises/{name}"), &exercise.path)?;
        bundle.retain(|path, _| !path.starts_with(&format!("exercises/{name}/solution/")));
        exercise.hidden.iter().try_for_each(|folder| add(&mut bundle, &format!("hidden/{name}"), folder))?;
        exercises.push(exercise);
    }
    let has_hidden = exercises.iter().any(|exercise| exercise.hidden.is_some());
    Marker::new(&course, exercises.clone(), seeds, Limits::of_time(*seconds), None).prepare()?;

    add_program(&mut bundle, "bin/siphon-course", &env::current_exe()?)?;
    add_program(&mut bundle, EXAMINER_IN_ARCHIVE, course.examiner()?)?;
    bundle.insert(API_IN_ARCHIVE.into(), api_jar(&course.api())?);
    let library = match course.has_source() {
        true => env::var_os("JAVA_HOME").context("JAVA_HOME is not set")?.into(),
        false => course.root.join("class-library"),
    };
    for part in CLASS_LIBRARY {
        add(&mut bundle, &format!("class-library/{part}"), &library.join(part))?;
    }

    let seeds = Vec::from_iter(seeds.iter().map(u64::to_string)).join(",");
    let arguments =
        format!("--seeds {seeds} --seconds {seconds}{}", if has_hidden { " --tests hidden" } else { "" });
    for (name, script) in [
        ("setup.sh", include_str!("../autograder/setup.sh")),
        ("run_autograder", include_str!("../autograder/run_autograder")),
    ] {
        bundle.insert(name.into(), script.replace("ARGUMENTS", &arguments).into());
    }
    let zip = zip_of(&bundle);
    files::replace(&options.out, &zip)?;
    let points: u32 = exercises.iter().map(|exercise| exercise.points()).sum();
    println!(
        "Wrote {}, of {} MB. Give the assignment {points} points.",
        options.out.display(),
        zip.len() >> 20
    );
    Ok(())
}

/// A file, or all that is below a folder.
fn add(bundle: &mut Bundle, name: &str, source: &Path) -> Result<()> {
    for entry in WalkDir::new(source).follow_links(true) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let path = format!("{name}/{}", entry.path().strip_prefix(source)?.display());
            bundle.insert(path.trim_end_matches('/').into(), files::read(entry.path())?);
        }
    }
    Ok(())
}

fn api_jar(api: &Path) -> Result<Vec<u8>> {
    if api.is_file() {
        return files::read(api);
    }
    let mut classes = Bundle::new();
    add(&mut classes, "siphon", &api.join("siphon"))?;
    Ok(zip_of(&classes))
}

fn zip_of(files: &Bundle) -> Vec<u8> {
    let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as i64;
    zip::write(files.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice())), time)
}

/// One that was built for a later C library than Gradescope's takes this machine's libraries along, and a script starts it.
fn add_program(bundle: &mut Bundle, name: &str, program: &Path) -> Result<()> {
    let bytes = files::read(program)?;
    let version = |text: &[u8]| str::from_utf8(text.strip_prefix(b"GLIBC_2.")?).ok()?.parse::<u32>().ok();
    if bytes.split(|&byte| byte == 0).filter_map(version).all(|needed| needed <= GRADESCOPES_C_LIBRARY) {
        bundle.insert(name.into(), bytes);
        return Ok(());
    }
    let listing = process::capture(Command::new("ldd").arg(program), Duration::from_secs(60))?.stdout;
    for library in listing.split_whitespace().filter(|word| word.starts_with('/')).map(Path::new) {
        bundle.insert(format!("lib/{}", files::name_of(library)), files::read(library)?);
    }
    bundle.insert(name.into(), include_bytes!("../autograder/with-own-libraries.sh").into());
    bundle.insert(format!("{name}.elf"), bytes);
    Ok(())
}
