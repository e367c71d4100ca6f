//! An `exercise.toml`. The book's page for lecturers explains each key.

use serde::{Deserialize, Serialize};

use crate::Verdict;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exercise {
    /// That of its folder.
    #[serde(default)]
    pub name: String,
    pub order: u32,
    pub title: String,
    pub length: String,
    /// Whether it lies off the core path.
    #[serde(default)]
    pub optional: bool,
    /// The page of the book that teaches it, such as `chapters/baseline`.
    pub chapter: Option<String>,
    /// The exercise whose code this one goes on with.
    pub follows: Option<String>,
    /// The classes that `generator` is to write for it.
    #[serde(default)]
    pub generate: Vec<String>,
    /// For the VM, in each test.
    #[serde(default)]
    pub options: Vec<String>,

    /// The classes of work in Java that its tests' VM loads as plug-ins.
    #[serde(default)]
    pub plug_ins: Vec<String>,
    /// The class of a pass in Java, which the tests run with hardly any other.
    pub pass: Option<String>,
    /// Classes and members that would give the answer away in Java.
    #[serde(default)]
    pub forbidden_in_java: Vec<String>,
    /// The VM's options when the page's Run button starts the student's own `Main`.
    #[serde(default)]
    pub run_options: String,

    /// Names that would give the answer away in Rust.
    #[serde(default)]
    pub forbidden: Vec<String>,
    /// Whether work in Rust has a place in the playground.
    #[serde(default)]
    pub playground: bool,

    #[serde(rename = "test")]
    pub tests: Vec<Test>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Test {
    /// That of its function in Rust. Its method in Java has the same name in camel case.
    pub name: String,
    pub points: u32,
    /// For the VM.
    #[serde(default)]
    pub options: Vec<String>,
    /// An earlier test, without which this one earns no points and no score.
    pub needs: Option<String>,
    /// It needs what only wasmtime has, so a browser leaves it out.
    #[serde(default)]
    pub native_only: bool,
    /// Whether it is one of the lecturer's own, which students do not get.
    #[serde(skip)]
    pub is_hidden: bool,
    #[serde(skip)]
    pub is_in_rust: bool,
}

impl Exercise {
    pub fn points(&self) -> u32 {
        self.tests.iter().map(|test| test.points).sum()
    }

    pub fn test(&self, name: &str) -> Result<&Test, String> {
        self.tests.iter().find(|test| test.name == name).ok_or_else(|| {
            let names: Vec<&str> = self.tests.iter().map(|test| test.name.as_str()).collect();
            format!("{} has no test called \"{name}\"; choose from: {}", self.name, names.join(", "))
        })
    }
}

impl Test {
    /// The verdict on a test that need not be run, since the one that it needs has failed.
    pub fn forfeit(&self, has_failed: impl Fn(&str) -> bool) -> Option<Verdict> {
        let needed = self.needs.as_deref().filter(|needed| has_failed(needed))?;
        Some(Verdict::failure(format!("This test counts only when the test \"{needed}\" passes.")))
    }
}
