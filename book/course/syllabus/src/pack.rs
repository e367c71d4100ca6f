//! The exercises that a site has, in one file. A lecturer publishes others by replacing it, and builds nothing.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use siphon_project::{File, Handout, Project, View};

use crate::{Exercise, Sources};

/// As JSON, compressed in the zlib format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pack {
    pub version: u32,
    /// In the order of the course.
    pub papers: Vec<Paper>,
}

/// All that the page needs of one exercise.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Paper {
    pub exercise: Exercise,
    /// As HTML, without its title. Its links are relative to the top of the site.
    pub statement: String,
    /// Likewise.
    pub hints: Vec<String>,
    pub starter: Sources,
    /// They are compiled with the student's files, in the place of any with the same name.
    pub given: Sources,
    /// They are compiled apart, against the classes of the starter and the given files.
    pub tests: Sources,
    /// Only if the lecturer has chosen to hand it out.
    pub solution: Option<Sources>,
}

impl Pack {
    /// Its path in the site.
    pub const FILE: &str = "course.bin";
    pub const VERSION: u32 = 1;
    /// What the tests' classes were generated from, and what the page runs them with.
    pub const SEED: u64 = 1;

    pub fn paper(&self, name: &str) -> Option<&Paper> {
        self.papers.iter().find(|paper| paper.exercise.name == name)
    }

    /// The names of the exercises whose code one goes on with, the nearest first. The last may not be in the pack.
    pub fn before<'a>(&'a self, paper: &'a Paper) -> impl Iterator<Item = &'a str> {
        let earlier = |name: &&str| self.paper(name)?.exercise.follows.as_deref();
        std::iter::successors(paper.exercise.follows.as_deref(), earlier).take(self.papers.len())
    }
}

impl Paper {
    /// The program that the page's Run button starts.
    pub const MAIN: &str = "Main.java";

    /// Work on this exercise, as the page opens it. The error says why a file cannot be part of a program.
    pub fn project(&self, sources: &Sources) -> Result<Project, String> {
        let exercise = &self.exercise;
        let mut project = Project {
            options: exercise.run_options.clone(),
            view: View::Exercise,
            handout: self.handout(),
            ..Project::default()
        };
        let is_plug_in = |path: &str| {
            exercise
                .plug_ins
                .iter()
                .chain(&exercise.pass)
                .any(|class| path.strip_suffix(".java") == Some(class))
        };
        // The editor shows the first.
        let rank = |path: &str| if path == Paper::MAIN { 2 } else { u8::from(!is_plug_in(path)) };
        for (path, text) in
            (0..=2).flat_map(|next| sources.iter().filter(move |(path, _)| rank(path) == next))
        {
            project.add_file(File::source(path, text))?;
        }
        Ok(project)
    }

    pub fn handout(&self) -> Rc<Handout> {
        let files = |folder: &str, sources: &Sources| {
            sources.iter().map(|(path, text)| File::source(&format!("{folder}{path}"), text)).collect()
        };
        Rc::new(Handout {
            given: files(Handout::GIVEN, &self.given),
            tests: files(Handout::TESTS, &self.tests),
        })
    }

    /// Work on an earlier exercise, or a solution, with the starter's `Main.java`, which tries what is new here.
    pub fn going_on_from(&self, mut earlier: Sources) -> Sources {
        earlier.extend(self.starter.get(Paper::MAIN).map(|text| (Paper::MAIN.to_owned(), text.clone())));
        earlier
    }
}
