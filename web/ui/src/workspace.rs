//! Which program is open: an example, a link's program or saved work, as the address says.

mod saving;

use siphon_project::{Example, File, Link, Project, Target, Work};
use web_sys::Event;

use self::saving::{save, unused_title, write};
use crate::browser::{push_address, replace_address};
use crate::saved::{self, Entry};
use crate::{browser, notice, run, store};

const NEW_PROGRAM: &str = "void main() {\n    IO.println(\"Hello\");\n}\n";

#[derive(Default)]
pub struct Workspace {
    pub title: String,
    /// What the program began as. Its advice stays while the user experiments.
    pub example: Option<&'static Example>,
    /// Where it is saved, once it is.
    pub key: Option<String>,
    pub entries: Vec<Entry>,
    /// Counts the programs that have been opened.
    pub generation: u32,
    /// The project as it was last opened or saved.
    kept: Project,
    /// What the key held then.
    kept_json: Option<String>,
    /// The storage has refused it.
    is_unsaved: bool,
}

pub fn install() {
    open_address();
    browser::listen("hashchange", |_: Event| open_address());
    browser::listen("storage", |_: Event| list_again());
    saving::install();
}

/// Shows a fragment in the address, and opens what it names. The browser's Back button leads back.
pub fn go_to(fragment: &str) {
    save();
    push_address(fragment);
    open_address();
}

pub fn open_new(title: &str, files: Vec<File>) {
    open_unsaved(title, Project { files, ..Project::default() });
}

pub fn open_blank() {
    open_new("Untitled", vec![File::source("Main.java", NEW_PROGRAM)]);
}

/// Whether what is open is an example or a link's program, as it came.
pub fn is_untouched() -> bool {
    let workspace = store::read::<Workspace>();
    workspace.key.is_none() && is_same_program(&workspace.kept, &store::read::<Project>())
}

pub fn rename(title: &str) {
    store::change(|workspace: &mut Workspace| workspace.title = title.to_owned());
    write();
}

pub fn delete() {
    let title = store::read::<Workspace>().title.clone();
    let project = store::read::<Project>().clone();
    store::change(|workspace: &mut Workspace| {
        if let Some(key) = &workspace.key.take() {
            saved::remove(key);
        }
        workspace.kept = project.clone();
        workspace.is_unsaved = false;
    });
    go_to("");
    notice::offer_undo(format!("“{title}” has been deleted."), move || {
        open_unsaved(&title, project.clone())
    });
}

fn open_unsaved(title: &str, project: Project) {
    save();
    notice::dismiss();
    push_address("");
    open(Workspace { title: unused_title(title), kept: project, ..Workspace::default() });
    write();
}

fn open_address() {
    // Saving may change the address.
    let fragment = browser::window().location().hash().unwrap_or_default();
    save();
    replace_address(fragment.trim_start_matches('#'));
    notice::dismiss();
    let found = Link::decode(&fragment).and_then(|Link { target, view }| {
        let mut workspace = find(target)?;
        workspace.kept.view = view.unwrap_or(workspace.kept.view);
        Ok(workspace)
    });
    match found {
        Ok(workspace) => open(workspace),
        Err(message) => {
            notice::complain(message);
            if store::read::<Workspace>().generation == 0 {
                open(find(Target::Nothing).unwrap_or_else(|_| of_example(&Example::all()[0])));
            }
        }
    }
}

fn find(target: Target) -> Result<Workspace, String> {
    match target {
        Target::Nothing => match saved::list().into_iter().next().filter(|_| !browser::is_embedded()) {
            Some(latest) => find(Target::Work(latest.key)),
            None => Ok(of_example(&Example::all()[0])),
        },
        Target::Example(example) => Ok(of_example(example)),
        Target::Project(kept) => {
            Ok(Workspace { title: "Shared program".into(), kept, ..Workspace::default() })
        }
        Target::Work(key) => {
            let json = saved::read(&key).ok_or(
                "This address names a program that is not saved in this browser. \
                 To pass a program on, use the link that Share gives.",
            )?;
            let Work { title, project, .. } = Work::from_json(&json)?;
            Ok(Workspace {
                title,
                key: Some(key),
                kept: project,
                kept_json: Some(json),
                ..Workspace::default()
            })
        }
    }
}

fn of_example(example: &'static Example) -> Workspace {
    let title = example.title.clone();
    let mut kept = example.project();
    // The text around a figure says what will happen in it.
    if browser::is_embedded() {
        kept.seed.get_or_insert(Project::DEFAULT_SEED);
    }
    Workspace { title, example: Some(example), kept, ..Workspace::default() }
}

fn open(new: Workspace) {
    // Ending the last run may change its project, so that comes first.
    run::clear();
    let old = store::read::<Workspace>();
    let project = store::read::<Project>().clone();
    let refused = old.is_unsaved.then(|| old.title.clone());
    drop(old);
    if let Some(title) = refused {
        notice::offer_undo(format!("“{title}” was closed without being saved."), move || {
            open_unsaved(&title, project.clone())
        });
    }
    let resumes = new.kept.paused_at.is_some();
    store::change(|project: &mut Project| project.clone_from(&new.kept));
    store::change(|workspace: &mut Workspace| {
        *workspace = Workspace { generation: workspace.generation + 1, entries: saved::list(), ..new };
    });
    if resumes {
        run::start();
    }
}

/// Looking around in an example, with breakpoints and views, does not make it the user's own.
fn is_same_program(one: &Project, other: &Project) -> bool {
    let breakpoints = one.breakpoints.clone();
    let conditions = one.conditions.clone();
    *one == Project {
        view: one.view,
        paused_at: one.paused_at.clone(),
        breakpoints,
        conditions,
        ..other.clone()
    }
}

fn list_again() {
    store::change(|workspace: &mut Workspace| workspace.entries = saved::list());
}
