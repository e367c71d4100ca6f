//! The editor, and what the views may show in it.

mod assembly;
mod code_mirror;
mod file_bar;
mod import;
mod lent;
mod placing;
mod preview;
mod written;

use siphon_project::{File, Kind, Place, Problem, Project};
use siphon_protocol::Report;
use yew::prelude::*;

use self::assembly::AssemblyBar;
use self::code_mirror::Sheet;
use self::file_bar::FileBar;
use self::lent::LentBar;
use self::preview::{describe_size, preview};
use self::written::WrittenFilesBar;
use crate::run::{self, RunEvent};
use crate::store::{self, use_store};
use crate::widgets;

#[derive(Default)]
pub struct Marks {
    /// The line at which the program is paused. The editor scrolls to it when it changes.
    pub current: Option<Place>,
    /// Lines that belong to what the user points at in a view.
    pub lit: Vec<Place>,
    /// Set by the editor: the line under the pointer.
    pub pointed_at: Option<Place>,
}

#[derive(Default)]
struct Showing {
    /// The first file is shown if the project has none of this name.
    name: String,
    /// The line to scroll to, until the editor has done so.
    line: Option<u32>,
    /// The line that was last revealed, which stays marked until the text is edited.
    revealed: Option<Place>,
    /// What javac found, until the editor has taken it. From then on it moves with the text.
    problems: Option<Vec<Problem>>,
    /// [`Marks::current`], when the editor last followed it.
    followed: Option<Place>,
}

impl Showing {
    fn file<'a>(&self, project: &'a Project) -> Option<&'a File> {
        project.file(&self.name).or(project.files.first())
    }

    /// The files that have a tab: the program's own, and the one that is shown if an exercise has lent it.
    fn tabs<'a>(&self, project: &'a Project) -> impl Iterator<Item = &'a File> + use<'a> {
        project.files.iter().chain(self.file(project).filter(|file| project.is_lent(&file.name)))
    }
}

pub(crate) fn install() {
    assembly::install();
    import::install();
    written::install();
    placing::install();
    run::listen(|event| match event {
        RunEvent::Begun => store::change(|showing: &mut Showing| {
            showing.problems = Some(Vec::new());
            showing.revealed = None;
        }),
        RunEvent::Report(Report::Compiled { diagnostics, .. }) => {
            let problems = Problem::all_in(diagnostics);
            if let Some(error) = problems.iter().find(|problem| problem.is_error) {
                scroll_to(&Place { file: error.file.clone(), line: error.line });
            }
            store::change(|showing: &mut Showing| showing.problems = Some(problems));
        }
        _ => {}
    });
    store::watch::<Marks>(|| {
        let current = store::read::<Marks>().current.clone();
        if store::read::<Showing>().followed != current {
            current.iter().for_each(scroll_to);
            store::change(|showing: &mut Showing| (showing.followed, showing.revealed) = (current, None));
        }
    });
}

/// Opens the file, scrolls to the line and marks it. A place outside the project is ignored.
pub fn reveal(place: &Place) {
    scroll_to(place);
    store::change(|showing: &mut Showing| showing.revealed = Some(place.clone()));
}

fn scroll_to(place: &Place) {
    if let Some(file) = store::read::<Project>().file(&place.file) {
        store::change(|showing: &mut Showing| {
            (showing.name, showing.line) = (file.name.clone(), Some(place.line))
        });
    }
}

pub(crate) fn show_first() {
    show("");
}

pub(crate) fn show(name: &str) {
    store::change(|showing: &mut Showing| showing.name = name.to_owned());
}

#[component]
pub(crate) fn Editor() -> Html {
    let project = use_store::<Project>();
    let showing = use_store::<Showing>();
    let instead = match showing.file(&project) {
        None => Some(widgets::empty("No files", "Add a file with +, or drop files or folders here.")),
        Some(file) => file.text().is_none().then(|| binary_file(file)),
    };
    html! {
        <section class="panel editor" aria-label="Editor">
            <FileBar />
            <LentBar />
            <AssemblyBar />
            <Sheet is_hidden={instead.is_some()} />
            {instead}
            <WrittenFilesBar />
        </section>
    }
}

fn binary_file(file: &File) -> Html {
    let size = describe_size(file.bytes().len());
    if file.kind() != Kind::Data {
        let start = file.declared_main_class().map(|name| format!(" Its main class is {name}."));
        let text = format!("This file of {size} is on the class path.{}", start.unwrap_or_default());
        return widgets::empty(&file.name, &text);
    }
    html! {
        <div id="binary-file" class="section">
            <p class="note">
                {format!("This file of {size} is in the working directory. Only UTF-8 text of up to 1 MB can be edited.")}
            </p>
            {preview(file.bytes(), file.bytes().len())}
        </div>
    }
}
