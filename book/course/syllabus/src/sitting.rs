//! A *sitting* is one run of one test, in a VM of its own. `siphon-kit` reads the properties that are set here.
//!
//! The class path has the student's classes, and those that the exercise gives them. The tests' classes are elsewhere,
//! for a class loader of their own, so the student's can neither see them nor take their place.

use crate::{Exercise, Test, Track};

pub const MAIN_CLASS: &str = "siphon.exam.Exam";

/// It is compiled with each exercise's tests. A sitting calls it before the step at which it is to [pause](Sitting::pause).
pub const FAILING_CASE: (&str, &str) = ("FailingCase.java", include_str!("FailingCase.java"));

const OPTIONS: [&str; 4] = ["-Xbatch", "-Xmx64m", "-XX:+CheckTiers", "-XX:Policy=on-request"];

pub struct Sitting<'a> {
    pub exercise: &'a Exercise,
    pub test: &'a Test,
    pub track: Track,
    /// If the work or the test is in Rust, the name under which the VM has been built with it.
    pub module: Option<&'a str>,
    pub seed: u64,
    /// The folder that has the tests' classes.
    pub tests: &'a str,
    /// The step at which an earlier sitting has [failed](crate::Verdict::Failed), for a debugger.
    pub pause: Option<u32>,
}

impl Sitting<'_> {
    /// For the VM. They come before the class path and [`MAIN_CLASS`].
    pub fn options(&self) -> Vec<String> {
        let exercise = self.exercise;
        let mut options = Vec::from(OPTIONS.map(String::from));
        options.extend(exercise.options.iter().chain(&self.test.options).cloned());
        options.push(format!("-Dsiphon.test={}", self.entry()));
        options.push(format!("-Dsiphon.tests={}", self.tests));
        options.push(format!("-Dsiphon.seed={}", self.seed));
        options.extend(self.pause.map(|step| format!("-Dsiphon.pause={step}")));
        options.extend(self.module.map(|name| format!("-Dsiphon.exercise={name}")));
        if self.track == Track::Java {
            let mut plug_ins = exercise.plug_ins.clone();
            if let Some(pass) = &exercise.pass {
                options.push(format!("-Dsiphon.pass={pass}"));
                plug_ins.extend(
                    ["siphon.exam.PassUnderTest", "siphon.exam.PassUnderTest$After"].map(String::from),
                );
            }
            options.extend((!plug_ins.is_empty()).then(|| format!("-XX:PlugIns={}", plug_ins.join(","))));
            options.push(format!("-Dsiphon.forbidden={}", exercise.forbidden_in_java.join(",")));
        }
        options
    }

    /// The name of a function in Rust, or such as `Tests.powersOfTwo`.
    fn entry(&self) -> String {
        if self.test.is_in_rust {
            return self.test.name.clone();
        }
        let mut words = self.test.name.split('_');
        let class = if self.test.is_hidden { "HiddenTests" } else { "Tests" };
        let mut entry = format!("{class}.{}", words.next().unwrap_or_default());
        for word in words {
            let mut letters = word.chars();
            entry.extend(letters.next().map(|first| first.to_ascii_uppercase()));
            entry.extend(letters);
        }
        entry
    }
}
