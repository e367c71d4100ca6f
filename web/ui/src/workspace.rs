//! Which program is open: an example, a link's program, an exercise or saved work, as the address says.

pub mod deletion;
pub mod removals;
mod saving;
pub mod versions;

use siphon_project::{Attempt, Example, File, Link, Project, Removal, Target, View};
use siphon_syllabus::Paper;
use web_sys::Event;
use yew::platform::spawn_local;

use self::saving::{Change, save, write};
use crate::browser::{push_address, replace_address};
use crate::saved::{self, Attachments, Entry, Found, Kept};
use crate::{browser, course, disk, notice, run, store};

/// The fragment of the page of progress.
pub const PROGRESS: &str = "exercises";
const NEW_PROGRAM: &str = "void main() {\n    IO.println(\"Hello\");\n}\n";

#[derive(Default)]
pub struct Workspace {
    pub title: String,
    /// What the program began as. Its advice stays while the user experiments.
    pub example: Option<&'static Example>,
    /// If it is work on an exercise.
    pub attempt: Option<Attempt>,
    /// That exercise, unless the site has lost it.
    pub paper: Option<&'static Paper>,
    /// Whether the page of progress is shown in front of the program.
    pub shows_progress: bool,
    /// As this tab last read or wrote it, once the program is saved.
    pub entry: Option<Entry>,
    /// The fragment whose program is on its way.
    pub awaited: Option<String>,
    /// Names this opening of the program, in this tab.
    writer: String,
    /// The project as it was last opened or saved.
    last_saved: Project,
    removals: Vec<Removal>,
    attachments: Attachments,
    /// How much of it the storage took.
    kept: Kept,
}

/// All saved programs, the one that was edited last first.
#[derive(Default)]
pub struct Library {
    pub entries: Vec<Entry>,
}

impl Workspace {
    /// Whether another tab has edited the program since this one read it.
    pub fn is_stale(&self, library: &Library) -> bool {
        let Some(entry) = &self.entry else { return false };
        library.entries.iter().any(|other| other.key == entry.key && !entry.has_all_edits_of(other))
    }

    pub fn is_deleted(&self) -> bool {
        self.entry.as_ref().is_some_and(Entry::is_deleted)
    }

    /// The fragment that opens it again. A link's program has none until it is saved.
    fn address(&self) -> Option<String> {
        let is_current = !self.is_deleted() && !self.is_superseded(&store::read());
        match (self.paper, &self.entry, self.example) {
            (Some(paper), ..) if is_current => Some(course::address_of(paper)),
            (_, Some(entry), _) => Some(address_of(entry)),
            (_, None, example) => example.map(|example| format!("example={}", example.name)),
        }
    }
}

impl Library {
    fn unused_title(&self, wanted: &str) -> String {
        let is_unused =
            |title: &String| self.entries.iter().all(|entry| entry.is_deleted() || entry.title != *title);
        let numbered = (2..).map(|number| format!("{wanted} {number}"));
        [wanted.to_owned()].into_iter().chain(numbered).find(is_unused).expect("there is no last number")
    }
}

/// Ends when the first program is open.
pub async fn install() {
    let is_readable = browser::is_embedded() || list_again().await;
    open_address().await;
    if !browser::is_embedded() {
        deletion::offer_undo();
        saved::watch(|| spawn_local(async { _ = list_again().await }));
    }
    if !is_readable {
        notice::complain(format!("{} Download your work to keep it.", saved::UNREADABLE));
    }
    browser::listen("hashchange", |_: Event| spawn_local(open_address()));
    saving::install();
}

/// Shows a fragment in the address, and opens what it names. The browser's Back button leads back.
pub fn go_to(fragment: &str) {
    spawn_local(visit(fragment.to_owned()));
}

async fn visit(fragment: String) {
    save();
    push_address(&fragment);
    open_address().await;
}

/// Shows the open program again, as it was left.
pub fn leave_progress() {
    let address = store::read::<Workspace>().address();
    push_address(&address.unwrap_or_default());
    store::change(|workspace: &mut Workspace| workspace.shows_progress = false);
}

/// Opens a project, and saves it as a new program.
pub fn open_new(title: &str, project: Project) {
    open_as_new(title, project, None);
}

fn open_as_new(title: &str, project: Project, attempt: Option<Attempt>) {
    save();
    push_address("");
    let paper = attempt.as_ref().and_then(|attempt| course::pack()?.paper(&attempt.exercise));
    open(Workspace { title: title.to_owned(), last_saved: project, attempt, paper, ..Workspace::default() });
    write(Change::Edit);
}

pub fn open_blank() {
    open_new(
        "Untitled",
        Project { files: vec![File::source("Main.java", NEW_PROGRAM)], ..Project::default() },
    );
}

/// Looking around in an example, with breakpoints and views, does not make it the user's own.
pub fn is_untouched_example() -> bool {
    let workspace = store::read::<Workspace>();
    let is_unchanged = workspace.last_saved.is_same_program(&store::read::<Project>());
    workspace.example.is_some() && workspace.entry.is_none() && is_unchanged
}

pub fn rename(title: &str) {
    store::change(|workspace: &mut Workspace| workspace.title = title.to_owned());
    write(Change::Edit);
}

pub fn download() {
    let title = store::read::<Workspace>().title.clone();
    disk::download_zip(&title, |time| store::read::<Project>().standing_alone().to_zip(&title, time));
}

/// Reads the open program from the storage again.
pub fn reopen() {
    save();
    spawn_local(async {
        let address = store::read::<Workspace>().entry.as_ref().map(address_of);
        address.iter().for_each(|address| replace_address(address));
        open_address().await;
    });
}

/// The fragment that opens it.
pub fn address_of(entry: &Entry) -> String {
    format!("work={}", entry.key)
}

async fn open_address() {
    let fragment = browser::fragment();
    store::change(|workspace: &mut Workspace| workspace.awaited = Some(fragment.clone()));
    save();
    let found = if fragment == PROGRESS { None } else { Some(find(&fragment).await) };
    // The user may have typed meanwhile, or have asked for another program.
    save();
    if store::change(|workspace: &mut Workspace| workspace.awaited.take_if(|awaited| *awaited == fragment))
        .is_none()
    {
        return;
    }
    match found {
        Some(Ok((workspace, flaw))) => {
            workspace
                .entry
                .as_ref()
                .and(workspace.address())
                .iter()
                .for_each(|address| replace_address(address));
            open(workspace);
            flaw.into_iter().for_each(notice::complain);
        }
        Some(Err(message)) => {
            open_something().await;
            notice::complain(message);
        }
        None => {
            open_something().await;
            store::change(|workspace: &mut Workspace| workspace.shows_progress = true);
        }
    }
}

/// Unless a program is open already.
async fn open_something() {
    if store::read::<Workspace>().writer.is_empty() {
        open(find("").await.map_or_else(|_| of_example(&Example::all()[0]), |(latest, _)| latest));
    }
}

/// Also gives what is wrong with it, if it opens all the same.
async fn find(fragment: &str) -> Result<(Workspace, Option<String>), String> {
    let Link { target, view, title } = Link::decode(fragment)?;
    let latest = store::read::<Library>().entries.iter().find(|entry| !entry.is_deleted()).cloned();
    let (mut workspace, flaw) = match (target, latest) {
        (Target::Work(key), _) | (Target::Nothing, Some(Entry { key, .. })) => of_saved_work(&key).await?,
        (Target::Nothing, None) => (of_example(&Example::all()[0]), None),
        (Target::Example(example), _) => (of_example(example), None),
        (Target::Exercise(name), _) => of_exercise(&name).await?,
        (Target::Project(last_saved), _) => {
            let title = title.unwrap_or("Shared program".into());
            (Workspace { title, last_saved, ..Workspace::default() }, None)
        }
    };
    workspace.last_saved.view = view.unwrap_or(workspace.last_saved.view);
    Ok((workspace, flaw))
}

async fn of_saved_work(key: &str) -> Result<(Workspace, Option<String>), String> {
    let Found { entry, work, attachments, flaw } = saved::read(key).await?.ok_or(
        "This address names a program that is not saved in this browser. \
         To pass a program on, use the link that Share gives.",
    )?;
    let mut workspace = Workspace {
        title: entry.title.clone(),
        entry: Some(entry),
        last_saved: work.project,
        removals: work.removals,
        attempt: work.attempt,
        attachments,
        ..Workspace::default()
    };
    let Some(attempt) = &workspace.attempt else { return Ok((workspace, flaw)) };
    match course::paper(&attempt.exercise).await {
        Ok(paper) => {
            workspace.paper = Some(paper);
            workspace.last_saved.handout = paper.handout();
            workspace.last_saved.view = View::Exercise;
            Ok((workspace, flaw))
        }
        Err(reason) => Ok((workspace, Some(reason + " Your work on it is here, but cannot be checked."))),
    }
}

async fn of_exercise(name: &str) -> Result<(Workspace, Option<String>), String> {
    if browser::is_embedded() {
        return Err("An exercise needs a page of its own, since a frame saves nothing.".into());
    }
    let saved = store::read::<Library>().work_on(name).map(|entry| entry.key.clone());
    if let Some(key) = saved {
        return of_saved_work(&key).await;
    }
    let paper = course::paper(name).await?;
    let workspace = Workspace {
        title: paper.exercise.title.clone(),
        last_saved: paper.project(&paper.starter)?,
        attempt: Some(Attempt { exercise: name.to_owned(), ..Attempt::default() }),
        paper: Some(paper),
        ..Workspace::default()
    };
    Ok((workspace, None))
}

fn of_example(example: &'static Example) -> Workspace {
    let title = example.title.clone();
    let mut last_saved = example.project();
    // The text around a figure says what will happen in it.
    if browser::is_embedded() {
        last_saved.seed.get_or_insert(Project::DEFAULT_SEED);
    }
    Workspace { title, example: Some(example), last_saved, ..Workspace::default() }
}

fn open(new: Workspace) {
    // Ending the last run may change its project, so that comes first.
    run::clear();
    notice::clear();
    let resumes = new.last_saved.paused_at.is_some();
    let project = store::change(|project: &mut Project| std::mem::replace(project, new.last_saved.clone()));
    let new = Workspace { writer: saved::new_identifier(), ..new };
    let old = store::change(|workspace: &mut Workspace| std::mem::replace(workspace, new));
    removals::offer_all();
    course::begin();
    if old.kept != Kept::All {
        saving::offer_back(old.title, project, old.attempt);
    }
    if resumes {
        run::start();
    }
}

/// Gives whether all could be read.
async fn list_again() -> bool {
    let listing = saved::list().await;
    store::change(|library: &mut Library| library.entries = listing.entries);
    listing.is_whole
}
