//! `grade`: scores in Gradescope's form, for one student or for a folder of submissions.
//!
//! Invariant: whatever is wrong with the code for one exercise, the others are scored as if it were absent.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::builder::{self, Origin, Version};
use crate::course::{Course, Exercise, Test};
use crate::files;
use crate::runner::{self, Verdict};

#[derive(clap::Args)]
pub struct Options {
    /// The exercises to grade [default: all]
    names: Vec<String>,
    /// Print Gradescope's results.json; with --submissions, an object that has one for each student
    #[arg(long)]
    json: bool,
    /// A folder with a folder for each student
    #[arg(long, value_name = "DIR")]
    submissions: Option<PathBuf>,
    /// Where to write the table of the submissions
    #[arg(long, value_name = "FILE", default_value = "grades.csv", requires = "submissions")]
    csv: PathBuf,
    /// A folder with more tests, in a folder for each exercise
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// A test must pass with each of these
    #[arg(long, value_delimiter = ',', default_value = "1")]
    seeds: Vec<u64>,
    /// How long one test may take
    #[arg(long, default_value_t = 20)]
    seconds: u64,
}

/// One student's marks.
struct Sheet<'a> {
    rows: Vec<(&'a Exercise, &'a Test, Verdict)>,
    seconds: f64,
}

pub fn run(mut course: Course, options: &Options) -> Result<()> {
    options.tests.iter().try_for_each(|folder| course.add_tests(folder))?;
    let (course, exercises) = (&course, course.chosen(&options.names)?);
    let students = options.submissions.as_deref().map(students_in).transpose()?;

    // So a fault of the course or of the added tests is not taken for a student's.
    let _lock = course.lock()?;
    let starters = exercises
        .iter()
        .map(|&exercise| Version::stage(course, exercise, Origin::Starter, &exercise.starter()?));
    ensure!(
        builder::build(course, &starters.collect::<Result<Vec<_>>>()?)?,
        "the tests do not build with the starters"
    );

    let Some(students) = students else {
        let sheet = grade(course, &exercises, &course.work, options)?;
        if options.json {
            println!("{:#}", sheet.to_json());
        } else {
            for exercise in &exercises {
                println!("{:<15} {:>3} of {}", exercise.name, sheet.points(Some(exercise)), exercise.points())
            }
            println!(
                "{:<15} {:>3} of {}",
                "total",
                sheet.points(None),
                exercises.iter().map(|all| all.points()).sum::<u32>()
            );
        }
        return Ok(());
    };
    let mut table =
        create_table(&options.csv).with_context(|| format!("cannot write {}", options.csv.display()))?;
    let names = exercises.iter().map(|exercise| exercise.name.as_str());
    table.write_record(["student"].into_iter().chain(names).chain(["total", "score", "seconds"]))?;
    let mut results = BTreeMap::new();
    for folder in students {
        let work = Some(folder.join("work")).filter(|work| work.is_dir()).unwrap_or(folder.clone());
        let student = files::name_of(&folder);
        let sheet = grade(course, &exercises, &work, options)?;
        eprintln!("{}: {} points, in {:.1} s", student.escape_debug(), sheet.points(None), sheet.seconds);
        if !exercises.iter().any(|exercise| work.join(&exercise.name).is_dir()) {
            eprintln!("Warning: {work:?} has no folder with the name of an exercise");
        }
        table.write_record(sheet.to_record(&student, &exercises))?;
        table.flush()?;
        results.insert(student, sheet.to_json());
    }
    eprintln!("Wrote {}", options.csv.display());
    if options.json {
        println!("{:#}", json!(results));
    }
    Ok(())
}

fn students_in(submissions: &Path) -> Result<Vec<PathBuf>> {
    let folders = files::folders_in(submissions)?;
    for entry in fs::read_dir(submissions)? {
        let path = entry?.path();
        if path.is_file() && !files::name_of(&path).starts_with('.') {
            eprintln!("Warning: {path:?} is not a folder, so it is not graded");
        }
    }
    ensure!(!folders.is_empty(), "there is no student's folder among the submissions");
    Ok(folders)
}

/// An earlier table is kept beside it.
fn create_table(path: &Path) -> Result<csv::Writer<File>> {
    if path.is_file() {
        let kept = files::unused(path.parent().unwrap_or(path), &files::name_of(path));
        fs::copy(path, &kept)?;
        eprintln!("The earlier table is kept in {}", kept.display());
    }
    Ok(csv::Writer::from_path(path)?)
}

fn grade<'a>(
    course: &Course,
    exercises: &[&'a Exercise],
    work: &Path,
    options: &Options,
) -> Result<Sheet<'a>> {
    let started = Instant::now();
    // Why all the tests of an exercise fail.
    let mut refusals = HashMap::new();
    let mut versions = Vec::new();
    for &exercise in exercises {
        match files::sources(&work.join(&exercise.name)) {
            Ok(sources) if sources.contains_key(Path::new("mod.rs")) => {
                versions.push(Version::stage(course, exercise, Origin::Submission, &sources)?);
            }
            Ok(_) => _ = refusals.insert(&exercise.name, format!("There is no {}/mod.rs.", exercise.name)),
            Err(error) => _ = refusals.insert(&exercise.name, format!("{error:#}")),
        }
    }
    let mut verdicts = HashMap::new();
    let broken = builder::build_apart(course, versions, |built| {
        let mut allowed = Vec::new();
        for version in built {
            match version.objection()? {
                Some(objection) => _ = refusals.insert(&version.exercise.name, objection),
                None => allowed.push(version.clone()),
            }
        }
        for &seed in &options.seeds {
            let mut cases = runner::cases(course, &allowed, &[seed])?;
            let key = |case: &runner::Case<'a>| (&case.version.exercise.name, &case.test.name);
            cases.retain(|case| verdicts.get(&key(case)).is_none_or(Verdict::has_passed));
            for (case, verdict) in cases.iter().zip(runner::run(course, &cases, options.seconds)?) {
                // The score is that for the first seed.
                if !verdict.has_passed() || !verdicts.contains_key(&key(case)) {
                    verdicts.insert(key(case), verdict);
                }
            }
        }
        Ok(())
    })?;
    refusals.extend(
        broken
            .into_iter()
            .map(|(version, errors)| (&version.exercise.name, format!("It does not build.\n{errors}"))),
    );

    let tests =
        exercises.iter().flat_map(|&exercise| exercise.tests.iter().map(move |test| (exercise, test)));
    let rows = tests.map(|(exercise, test)| {
        let verdict = verdicts.remove(&(&exercise.name, &test.name));
        (exercise, test, verdict.unwrap_or_else(|| Verdict::Failed(refusals[&exercise.name].clone())))
    });
    Ok(Sheet { rows: rows.collect(), seconds: started.elapsed().as_secs_f64() })
}

impl Sheet<'_> {
    /// For one exercise, or for all.
    fn points(&self, wanted: Option<&Exercise>) -> u32 {
        let rows = self.rows.iter().filter(|row| wanted.is_none_or(|wanted| wanted.name == row.0.name));
        rows.filter(|row| row.2.has_passed()).map(|row| row.1.points).sum()
    }

    fn scores(&self) -> impl Iterator<Item = (&str, u64)> {
        self.rows.iter().filter_map(|(exercise, _, verdict)| match *verdict {
            Verdict::Passed { score } => Some((exercise.name.as_str(), score?)),
            Verdict::Failed(_) => None,
        })
    }

    fn to_json(&self) -> Value {
        let tests = self.rows.iter().map(|(exercise, test, verdict)| {
            let (score, status, output) = match verdict {
                Verdict::Passed { .. } => (test.points, "passed", ""),
                Verdict::Failed(reason) => (0, "failed", reason.as_str()),
            };
            json!({
                "name": format!("{}: {}", exercise.name, test.name), "score": score, "max_score": test.points,
                "status": status, "output": output, "output_format": "text",
                "visibility": if test.is_extra { "after_published" } else { "visible" },
            })
        });
        let leaderboard =
            self.scores().map(|(name, score)| json!({ "name": name, "value": score, "order": "asc" }));
        json!({
            "score": self.points(None), "execution_time": self.seconds.ceil() as u64,
            "tests": tests.collect::<Value>(), "leaderboard": leaderboard.collect::<Value>(),
        })
    }

    fn to_record(&self, student: &str, exercises: &[&Exercise]) -> Vec<String> {
        // A spreadsheet would take such a name for a formula.
        let guard = if student.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
        let points = exercises
            .iter()
            .map(|&exercise| Some(exercise))
            .chain([None])
            .map(|wanted| self.points(wanted).to_string());
        let score = self.scores().last().map(|(_, score)| score.to_string()).unwrap_or_default();
        [format!("{guard}{student}")]
            .into_iter()
            .chain(points)
            .chain([score, format!("{:.1}", self.seconds)])
            .collect()
    }
}
