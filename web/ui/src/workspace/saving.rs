//! When the open program is saved, and what the user is told of it.
//!
//! Invariant: saved work is only ever overwritten by edits to that same work. The first edit of an example or of a
//! link's program saves it as new work, and so does an edit of work that another tab has changed meanwhile.

use std::time::Duration;

use siphon_project::{Attempt, Project, Work};
use web_sys::Event;
use yew::platform::spawn_local;
use yew::platform::time::sleep;

use super::{Library, Workspace, list_again, open_as_new};
use crate::saved::{self, Entry, Kept, Receipt};
use crate::{browser, notice, store};

const DELAY: Duration = Duration::from_millis(400);
const PARTLY_SAVED: &str = "The browser has no room for this program's jars or other binary files, so only its \
                            text is saved. Download the program to keep all of it.";
const NOT_SAVED: &str = "The browser's storage is full or switched off, so your work is not saved. Download the \
                         program to keep it.";

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    /// A view, a breakpoint or the like. It never makes a program the latest, nor takes the place of an edit.
    Look,
    Edit,
    Deletion,
}

#[derive(Default)]
struct Saving {
    is_due: bool,
}

pub fn install() {
    browser::listen("pagehide", |_: Event| save());
    browser::listen("visibilitychange", |_: Event| save());
    browser::listen("beforeunload", |event: Event| {
        save();
        if saved::is_at_risk() || store::read::<Workspace>().kept != Kept::All {
            event.prevent_default();
        }
    });
    store::watch::<Project>(|| {
        // The first save changes the address, which a reload must already find.
        if store::read::<Workspace>().entry.is_none() {
            save();
        } else if !store::change(|saving: &mut Saving| std::mem::replace(&mut saving.is_due, true)) {
            spawn_local(async {
                sleep(DELAY).await;
                store::change(|saving: &mut Saving| saving.is_due = false);
                save();
            });
        }
    });
}

/// A reload does not start the program, so it has no position to pause at.
fn project_to_save() -> Project {
    Project { paused_at: None, ..store::read::<Project>().clone() }
}

/// Writes the program if it has changed.
pub fn save() {
    let workspace = store::read::<Workspace>();
    let is_edited = !workspace.last_saved.is_same_program(&store::read::<Project>());
    let has_new_look = workspace.entry.is_some() && workspace.last_saved != project_to_save();
    drop(workspace);
    if is_edited {
        write(Change::Edit);
    } else if has_new_look {
        write(Change::Look);
    }
}

pub fn write(change: Change) {
    if browser::is_embedded() {
        return;
    }
    let project = project_to_save();
    let attempt = store::read::<Workspace>().attempt.clone();
    let (entry, writer, receipt) = store::change(|workspace: &mut Workspace| {
        let entry = workspace.next_entry(change);
        let work =
            Work { project: project.clone(), removals: workspace.removals.clone(), attempt: attempt.clone() };
        let receipt = saved::write(&entry, &workspace.writer, &work, &mut workspace.attachments);
        workspace.last_saved = work.project;
        workspace.adopt(entry.clone());
        (entry, workspace.writer.clone(), receipt)
    });
    if change != Change::Look {
        store::change(|library: &mut Library| {
            library.entries.retain(|other| other.key != entry.key);
            library.entries.insert(0, entry.clone());
        });
    }
    spawn_local(async move {
        let receipt = receipt.await;
        let is_listed = store::read::<Library>().entries.iter().any(|other| other.key == receipt.entry.key);
        let is_as_expected = is_listed && receipt.entry.key == entry.key && receipt.kept != Kept::Nothing;
        if store::read::<Workspace>().writer == writer {
            hear(&entry, receipt);
        } else if receipt.kept != Kept::All && change == Change::Edit {
            offer_back(entry.title, project, attempt);
        }
        if !is_as_expected {
            list_again().await;
        }
    });
}

impl Workspace {
    pub(super) fn next_entry(&self, change: Change) -> Entry {
        let mut entry = match &self.entry {
            Some(entry) => entry.clone().with_title(&self.title),
            None => {
                let suffix = if self.example.is_some() { " (edited)" } else { "" };
                Entry::new(store::read::<Library>().unused_title(&format!("{}{suffix}", self.title)))
            }
        };
        entry.exercise = self.attempt.as_ref().map(|attempt| attempt.exercise.clone());
        // Two states must differ in time, even if the clock is coarse or has been set back. So must two versions.
        let rival =
            entry.exercise.as_ref().and_then(|name| Some(store::read::<Library>().work_on(name)?.edited_at));
        entry.saved_at = js_sys::Date::now().max(entry.saved_at.max(rival.unwrap_or_default()) + 1.0);
        if change != Change::Look {
            *entry.version.entry(self.writer.clone()).or_default() += 1.0;
            entry.edited_at = entry.saved_at;
            entry.deleted_at = (change == Change::Deletion).then_some(entry.saved_at);
        }
        entry
    }

    fn adopt(&mut self, entry: Entry) {
        self.title.clone_from(&entry.title);
        self.entry = Some(entry);
        let address = self.address().unwrap_or_default();
        if self.awaited.is_none() && !self.shows_progress && browser::fragment() != address {
            browser::replace_address(&address);
        }
    }
}

/// Hears how a write of the open program went.
fn hear(written: &Entry, Receipt { entry: stored, kept }: Receipt) {
    // There may have been later writes, and the receipt of an earlier one may have brought the news.
    let current = store::read::<Workspace>().entry.clone().filter(|current| current.key == written.key);
    if let Some(mut current) = current.filter(|_| stored.key != written.key) {
        current.key = stored.key;
        store::change(|workspace: &mut Workspace| workspace.adopt(current.with_title(&stored.title)));
        notice::complain(format!(
            "Another tab had changed “{}”, so this version is saved as “{}”.",
            written.title, stored.title
        ));
    }
    match (store::change(|workspace: &mut Workspace| std::mem::replace(&mut workspace.kept, kept)), kept) {
        (before, now) if before == now => {}
        (_, Kept::All) => notice::withdraw_complaint(),
        (_, Kept::Text) => notice::complain(PARTLY_SAVED),
        (_, Kept::Nothing) => notice::complain(NOT_SAVED),
    }
}

/// For a program that was closed although the storage had refused it.
pub fn offer_back(title: String, project: Project, attempt: Option<Attempt>) {
    notice::offer_undo(format!("“{title}” was closed without being saved."), move || {
        open_as_new(&title, project.clone(), attempt.clone())
    });
}
