//! Runs a test natively, in a process of its own.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use siphon_syllabus::{MAIN_CLASS, Sitting, Test, Verdict};

use crate::course::Course;
use crate::entry::Entry;
use crate::java::{self, Compiled};
use crate::process;

/// The VM ends itself, and says what it was doing. If it does not, it is killed this many seconds later.
pub const GRACE: u64 = 5;
/// What it then exits with.
const TIMED_OUT: i32 = 124;

#[derive(Clone, Copy)]
pub struct Limits {
    pub seconds: u64,
    /// Of Rust's heap.
    pub megabytes: u64,
}

/// One run of one test.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub entry: &'a Entry<'a>,
    pub test: &'a Test,
    pub seed: u64,
}

pub struct Ending {
    pub verdict: Verdict,
    pub has_timed_out: bool,
}

impl Limits {
    pub const MEGABYTES: u64 = 1024;

    pub fn of_time(seconds: u64) -> Limits {
        Limits { seconds, megabytes: Limits::MEGABYTES }
    }
}

impl<'a> Case<'a> {
    pub fn all_of(entry: &'a Entry<'a>, seed: u64) -> impl Iterator<Item = Case<'a>> {
        entry.exercise.exercise.tests.iter().map(move |test| Case { entry, test, seed })
    }

    pub fn tests(&self, course: &Course) -> Result<Compiled> {
        java::tests(course, self.entry.exercise, self.seed, self.test.is_hidden)
    }

    /// `tests` is the folder in which the VM is to find their classes.
    pub fn options(&self, tests: &str) -> Vec<String> {
        let Case { entry, test, seed } = *self;
        let module = entry.module_for(test).flatten().map(|module| module.name.as_str());
        Sitting { exercise: entry.exercise, test, track: entry.track, module, seed, tests, pause: None }
            .options()
    }

    pub fn run(&self, course: &Course, Limits { seconds, megabytes }: Limits) -> Result<Ending> {
        let Some(module) = self.entry.module_for(self.test) else {
            let verdict = Verdict::failure("This test is in Rust, and could not be built with this work.");
            return Ok(Ending { verdict, has_timed_out: false });
        };
        let mut command = vm(module.map_or_else(|| course.examiner(), |module| Ok(module.binary.as_path()))?);
        command.args(self.options(&self.tests(course)?.classes().to_string_lossy()));
        command.arg(format!("-Dsiphon.seconds={seconds}")).arg(format!("-Dsiphon.megabytes={megabytes}"));
        command.arg("-cp").arg(self.entry.java.classes()).arg(MAIN_CLASS);
        let finished = process::capture(&mut command, Duration::from_secs(seconds.saturating_add(GRACE)))?;
        let ending = match finished.status {
            None => format!("Time-out: still running after {seconds} seconds."),
            Some(status) if status.code().is_none() => format!("The VM has crashed ({status})."),
            Some(_) => String::new(),
        };
        Ok(Ending {
            verdict: Verdict::read(finished.succeeded(), &finished.stdout, &finished.stderr, &ending),
            has_timed_out: finished.status.is_none_or(|status| status.code() == Some(TIMED_OUT)),
        })
    }
}

/// Whatever the user's settings for Java are.
pub fn vm(binary: &Path) -> Command {
    let mut command = Command::new(binary);
    for variable in ["CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"] {
        command.env_remove(variable);
    }
    command.env("RUST_BACKTRACE", "0");
    command
}

pub fn run(course: &Course, cases: &[Case], seconds: u64) -> Result<Vec<Verdict>> {
    process::in_parallel(cases, |case| Ok(case.run(course, Limits::of_time(seconds))?.verdict))
}
