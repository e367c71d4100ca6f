//! Work on an exercise is a saved program. There may be several *versions* of it, and the one that was edited last counts:
//! the exercise's name opens it, and it is handed in.
//!
//! Invariant: no code of the student's is overwritten. A reset, or work from elsewhere, makes a new version beside it.

use std::collections::BTreeMap;

use siphon_project::{Attempt, Project, Work};
use siphon_syllabus::Paper;
use yew::platform::spawn_local;

use super::saving::{Change, save, write};
use super::{Library, Workspace, address_of, list_again, open_address, open_as_new, visit};
use crate::saved::{self, Attachments, Entry, Kept};
use crate::{browser, course, notice, store};

impl Library {
    /// The one that counts comes first.
    pub fn versions(&self, exercise: &str) -> impl Iterator<Item = &Entry> {
        self.entries
            .iter()
            .filter(move |entry| !entry.is_deleted() && entry.exercise.as_deref() == Some(exercise))
    }

    pub fn work_on(&self, exercise: &str) -> Option<&Entry> {
        self.versions(exercise).next()
    }
}

impl Workspace {
    /// Whether it is work on an exercise, of which another version counts.
    pub fn is_superseded(&self, library: &Library) -> bool {
        let latest = self.attempt.as_ref().and_then(|attempt| library.work_on(&attempt.exercise));
        let edited_at = self.entry.as_ref().map_or(0.0, |entry| entry.edited_at);
        let key = self.entry.as_ref().map(|entry| &entry.key);
        latest.is_some_and(|latest| Some(&latest.key) != key && latest.edited_at > edited_at)
    }
}

/// Saves a change to the hints or the marks. That is no edit, so it never makes a version count.
pub fn note(change: impl FnOnce(&mut Attempt)) {
    store::change(|workspace: &mut Workspace| workspace.attempt.as_mut().map(change));
    save();
    write(Change::Look);
}

/// Of the open version.
pub fn make_current() {
    write(Change::Edit);
}

pub fn open_current() {
    if let Some(attempt) = &store::read::<Workspace>().attempt {
        super::go_to(&format!("exercise={}", attempt.exercise));
    }
}

/// Opens other code for the open exercise. `origin` says where it is from.
pub fn start_again(project: Project, origin: &str) {
    save();
    let workspace = store::read::<Workspace>();
    let (Some(paper), Some(attempt)) = (workspace.paper, workspace.attempt.clone()) else { return };
    let old = workspace.entry.clone();
    drop(workspace);
    open_as_new(&paper.exercise.title, project, Some(Attempt { marks: None, ..attempt }));
    let Some(old) = old else { return };
    let address = address_of(&old);
    notice::offer_undo(
        format!(
            "This is {origin}. What you had is kept as “{}”, under “Start again” below the statement.",
            old.title
        ),
        move || {
            let address = address.clone();
            spawn_local(async move {
                visit(address.clone()).await;
                if store::read::<Workspace>().entry.as_ref().map(address_of) == Some(address) {
                    make_current();
                }
            });
        },
    );
}

/// Saves work as the version that counts, without opening it. Gives whether the storage has taken it.
pub async fn add(title: &str, project: Project, attempt: Attempt) -> bool {
    let writer = saved::new_identifier();
    let workspace =
        Workspace { title: title.to_owned(), attempt: Some(attempt), writer, ..Workspace::default() };
    let entry = workspace.next_entry(Change::Edit);
    let work = Work { project, removals: Vec::new(), attempt: workspace.attempt };
    let receipt = saved::write(&entry, &workspace.writer, &work, &mut Attachments::default()).await;
    list_again().await;
    receipt.kept == Kept::All
}

/// Shows the page of progress. The exercise behind it is opened anew if another version has come to count.
pub async fn show_progress() {
    let is_superseded = store::read::<Workspace>().is_superseded(&store::read());
    let superseded = store::read::<Workspace>().paper.filter(|_| is_superseded);
    if let Some(paper) = superseded {
        browser::replace_address(&course::address_of(paper));
        open_address().await;
    }
    if !store::read::<Workspace>().shows_progress {
        visit(super::PROGRESS.into()).await;
    }
}

/// The version that counts of each exercise that has been started, by its name. It has its handout if the pack is loaded.
pub async fn read_all() -> Result<BTreeMap<String, Work>, String> {
    save();
    let entries = store::read::<Library>().entries.clone();
    let mut all = BTreeMap::new();
    for entry in entries.into_iter().filter(|entry| !entry.is_deleted()) {
        if let Some(name) = entry.exercise.filter(|name| !all.contains_key(name))
            && let Some(found) = saved::read(&entry.key).await?
        {
            let mut work = found.work;
            work.project.handout =
                course::pack().and_then(|pack| pack.paper(&name)).map(Paper::handout).unwrap_or_default();
            all.insert(name, work);
        }
    }
    // The storage may have refused the latest edits.
    let workspace = store::read::<Workspace>();
    if let Some(attempt) = workspace.attempt.clone().filter(|_| workspace.kept != Kept::All) {
        let project = store::read::<Project>().clone();
        all.insert(attempt.exercise.clone(), Work { project, removals: Vec::new(), attempt: Some(attempt) });
    }
    Ok(all)
}
