//! Compiles Java. javac runs on Siphon, so it needs no JDK, and it is the one that the page has.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Result, anyhow};
use siphon_syllabus::folder::Folder;
use siphon_syllabus::{Sources, Track, files};

use crate::course::{Course, digest};
use crate::{process, runner};

/// A run of javac ends too soon to gain from the optimizing tier.
const OPTIONS: [&str; 3] = ["-Xmx256m", "-XX:Tiers=baseline", "-XX:CompileThreshold=10000"];
const JAVAC: [&str; 2] = ["--module", "jdk.compiler/com.sun.tools.javac.Main"];
/// If it is set, as by `./x test`, a warning about the course's own Java is an error.
const LINT_VARIABLE: &str = "SIPHON_LINT_JAVA";
/// Several classes share a file, and generated code casts and falls through as it likes.
const LINT: [&str; 2] = ["-Xlint:all,-auxiliaryclass,-cast,-fallthrough,-divzero", "-Werror"];
const STUDENT_SECONDS: u64 = 60;
/// The first run also builds the boot images.
const COURSE_SECONDS: u64 = 600;

/// A folder with `sources/` and `classes/`.
#[derive(Clone)]
pub struct Compiled(pub PathBuf);

impl Compiled {
    pub fn classes(&self) -> PathBuf {
        self.0.join("classes")
    }

    pub fn sources(&self) -> PathBuf {
        self.0.join("sources")
    }
}

/// Builds the boot images, if they are missing, so that no student's time goes on that.
pub fn warm_up(course: &Course) -> Result<()> {
    static IS_WARM: AtomicBool = AtomicBool::new(false);
    if IS_WARM.swap(true, Ordering::Relaxed) {
        return Ok(());
    }
    let mut javac = runner::vm(course.examiner()?);
    let finished =
        process::capture(javac.args(OPTIONS).args(JAVAC).arg("--version"), seconds(COURSE_SECONDS))?;
    anyhow::ensure!(finished.succeeded(), "javac does not start:\n{}", finished.stderr);
    Ok(())
}

fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

/// Into an empty folder. The inner error has javac's messages.
pub fn compile(
    course: &Course,
    sources: &Sources,
    against: Option<&Compiled>,
    folder: &Path,
    options: &[&str],
) -> Result<Result<Compiled, String>> {
    let compiled = Compiled(folder.to_owned());
    fs::create_dir_all(compiled.classes())?;
    if sources.is_empty() {
        return Ok(Ok(compiled));
    }
    let class_path =
        std::env::join_paths([Some(course.api()), against.map(Compiled::classes)].into_iter().flatten())?;
    let mut javac = runner::vm(course.examiner()?);
    javac.args(OPTIONS).arg(format!("-Dsiphon.seconds={STUDENT_SECONDS}")).args(JAVAC);
    javac.args(["-g", "-proc:none", "-encoding", "UTF-8", "-Xmaxerrs", "10"]).args(options);
    javac.arg("-classpath").arg(class_path).arg("-d").arg(compiled.classes());
    for (path, text) in sources {
        // The path is absolute, so no name is taken for an option.
        let path = compiled.sources().join(path);
        files::write(&path, text)?;
        javac.arg(path);
    }
    let finished = process::capture(&mut javac, seconds(STUDENT_SECONDS + runner::GRACE))?;
    let messages = finished.stderr.replace(&format!("{}/", compiled.sources().display()), "");
    Ok(if finished.succeeded() { Ok(compiled) } else { Err(messages) })
}

/// For the course's own sources, which are compiled once, and then kept.
pub fn compile_once(
    course: &Course,
    name: &str,
    sources: &Sources,
    against: Option<&Compiled>,
) -> Result<Compiled> {
    static UNDER_WAY: Mutex<Vec<(PathBuf, &Mutex<()>)>> = Mutex::new(Vec::new());
    let api = fs::metadata(course.examiner()?)?.modified()?;
    let key = digest(format!("{sources:?} {:?} {api:?}", against.map(Compiled::classes)));
    let folder = course.scratch("java").join(format!("{name}-{key}"));
    let turn = {
        let mut all = UNDER_WAY.lock().expect("no lane panics");
        let known = all.iter().position(|(other, _)| *other == folder).unwrap_or(all.len());
        if known == all.len() {
            all.push((folder.clone(), Box::leak(Box::default())));
        }
        all[known].1
    };
    let _turn = turn.lock().expect("no lane panics");
    if !folder.exists() {
        let is_linted = std::env::var_os(LINT_VARIABLE).is_some();
        let unfinished = course.temporary_folder()?;
        compile(course, sources, against, unfinished.path(), if is_linted { &LINT } else { &["-nowarn"] })?
            .map_err(|messages| anyhow!("the Java of {name} does not compile:\n{messages}"))?;
        fs::create_dir_all(course.scratch("java"))?;
        // Another run may have been quicker.
        fs::rename(unfinished.path(), &folder)
            .or_else(|error| if folder.exists() { Ok(()) } else { Err(error) })?;
    }
    Ok(Compiled(folder))
}

/// With the given files, which take the place of any of the student's.
pub fn with_given(exercise: &Folder, mut sources: Sources) -> Result<Sources> {
    sources.extend(exercise.given(Track::Java)?);
    Ok(sources)
}

/// What the tests are compiled against.
pub fn starter(course: &Course, exercise: &Folder) -> Result<Compiled> {
    let sources = match exercise.has(Track::Java)? {
        true => with_given(exercise, exercise.starter(Track::Java)?)?,
        false => exercise.given(Track::Rust)?,
    };
    compile_once(course, &exercise.name, &sources, None)
}

/// A test that students can see is never run beside the classes of one that they cannot.
pub fn tests(course: &Course, exercise: &Folder, seed: u64, with_hidden: bool) -> Result<Compiled> {
    compile_once(
        course,
        &exercise.name,
        &exercise.tests(seed, with_hidden)?,
        Some(&starter(course, exercise)?),
    )
}
