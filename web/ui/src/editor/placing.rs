//! Moves each breakpoint to a line that has code, going by the latest compilation.
//!
//! Invariant: nothing is moved, or said, in a file that has been edited since.

use std::collections::BTreeMap;

use siphon_classfile::ClassFile;
use siphon_project::{CodeLines, File, Place, Project};
use siphon_protocol::Report;

use crate::run::{self, Run, RunEvent};
use crate::{stacks, store};

#[derive(Default)]
pub struct Placing {
    /// Each source as it was compiled.
    sources: Vec<(File, CodeLines)>,
    /// The line on which each breakpoint that has been moved was set.
    origins: BTreeMap<Place, u32>,
}

impl Placing {
    pub fn lacks_code(&self, project: &Project, place: &Place) -> bool {
        self.code_lines(project, place).is_some_and(|lines| lines.stop_for(place.line) != Some(place.line))
    }

    pub fn origin(&self, project: &Project, place: &Place) -> Option<u32> {
        self.code_lines(project, place).and(self.origins.get(place).copied())
    }

    fn code_lines(&self, project: &Project, place: &Place) -> Option<&CodeLines> {
        let (file, lines) = self.sources.iter().find(|(file, _)| file.name == place.file)?;
        project.files.contains(file).then_some(lines)
    }

    /// A breakpoint that should move, and where to. Two become one only if no condition is lost by that.
    fn next_move(&self, project: &Project) -> Option<(Place, Place)> {
        project.breakpoints.iter().find_map(|from| {
            let line = self.code_lines(project, from)?.stop_for(from.line)?;
            let to = Place { line, ..from.clone() };
            let fits = !project.breakpoints.contains(&to)
                || project.conditions.get(from) == project.conditions.get(&to);
            (to != *from && fits).then(|| (from.clone(), to))
        })
    }
}

pub fn install() {
    run::listen(|event| match event {
        RunEvent::Begun => store::change(|placing: &mut Placing| *placing = Placing::default()),
        RunEvent::Report(Report::Compiled { succeeded: true, classes, .. }) => {
            let classes = classes.iter().filter_map(|file| ClassFile::parse(file.bytes[..].into()).ok());
            note_compilation(&classes.collect::<Vec<_>>());
            move_breakpoints();
            // The program starts as soon as this report has been heard.
            stacks::send_breakpoints();
        }
        _ => {}
    });
    store::watch::<Project>(move_breakpoints);
}

fn note_compilation(classes: &[ClassFile]) {
    let project = store::read::<Run>().project.clone();
    let sources = project.files.iter().filter_map(|file| Some((file.clone(), CodeLines::of(file, classes)?)));
    store::change(|placing: &mut Placing| placing.sources = sources.collect());
}

fn move_breakpoints() {
    let next_move = || store::read::<Placing>().next_move(&store::read::<Project>());
    while let Some((from, to)) = next_move() {
        store::change(|project: &mut Project| {
            project.breakpoints.remove(&from);
            project.breakpoints.insert(to.clone());
            if let Some(condition) = project.conditions.remove(&from) {
                project.conditions.insert(to.clone(), condition);
            }
        });
        store::change(|placing: &mut Placing| placing.origins.insert(to, from.line));
    }
    // One that is set there anew has not been moved.
    let project = store::read::<Project>();
    if store::read::<Placing>().origins.keys().any(|place| !project.breakpoints.contains(place)) {
        store::change(|placing: &mut Placing| {
            placing.origins.retain(|place, _| project.breakpoints.contains(place))
        });
    }
}
