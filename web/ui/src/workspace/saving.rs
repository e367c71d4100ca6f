//! When the open program is saved, and where.
//!
//! Invariant: saved work is only ever overwritten by edits to that same work. The first edit of an example or of a
//! link's program saves it as new work, and so does an edit of work that another tab has changed meanwhile.

use std::time::Duration;

use siphon_project::{Project, Work};
use web_sys::Event;
use yew::platform::spawn_local;
use yew::platform::time::sleep;

use super::{Workspace, is_untouched};
use crate::saved::{self, Entry};
use crate::{browser, notice, store};

const DELAY: Duration = Duration::from_millis(400);
const PARTLY_SAVED: &str =
    "The browser has no room for the largest jar or class file. Add it again after a reload.";
const NOT_SAVED: &str =
    "The browser's storage is full or switched off, so your work is not saved. Share keeps it in a link.";

#[derive(Default)]
struct Saving {
    is_due: bool,
    /// What the user was last told about a failure, which need not be said after each key.
    complaint: Option<&'static str>,
}

pub fn install() {
    browser::listen("pagehide", |_: Event| save());
    browser::listen("visibilitychange", |_: Event| save());
    browser::listen("beforeunload", |event: Event| {
        save();
        if store::read::<Workspace>().is_unsaved {
            event.prevent_default();
        }
    });
    store::watch::<Project>(|| {
        if !store::change(|saving: &mut Saving| std::mem::replace(&mut saving.is_due, true)) {
            spawn_local(async {
                // The first save changes the address, which a reload must already find.
                let is_first = store::read::<Workspace>().key.is_none();
                sleep(if is_first { Duration::ZERO } else { DELAY }).await;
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
    if !is_untouched() && store::read::<Workspace>().kept != project_to_save() {
        write();
    }
}

pub fn write() {
    if browser::is_embedded() {
        return;
    }
    let project = project_to_save();
    let (key, title) = destination();
    let (json, complaint) = write_what_fits(&key, &title, project.clone());
    if store::change(|saving: &mut Saving| std::mem::replace(&mut saving.complaint, complaint)) != complaint {
        complaint.into_iter().for_each(notice::complain);
    }
    store::change(|workspace: &mut Workspace| workspace.is_unsaved = json.is_none());
    if json.is_some() {
        browser::replace_address(&format!("work={key}"));
        store::change(|workspace: &mut Workspace| {
            workspace.entries.retain(|entry| entry.key != key);
            workspace.entries.insert(0, Entry { key: key.clone(), title: title.clone() });
            workspace.key = Some(key);
            workspace.title = title;
            workspace.kept = project;
            workspace.kept_json = json;
        });
    }
}

/// Leaves binary files out, the largest first, until there is room. Gives what was written, and what to tell the user.
fn write_what_fits(key: &str, title: &str, mut project: Project) -> (Option<String>, Option<&'static str>) {
    let mut complaint = None;
    loop {
        let saved_at = js_sys::Date::now() as u64;
        let json = Work { title: title.to_owned(), saved_at, project: project.clone() }.into_json();
        if saved::write(key, &json) {
            return (Some(json), complaint);
        }
        let binaries = project.files.iter().enumerate().filter(|(_, file)| file.text().is_none());
        let Some((largest, _)) = binaries.max_by_key(|(_, file)| file.size()) else {
            return (None, Some(NOT_SAVED));
        };
        project.files.remove(largest);
        complaint = Some(PARTLY_SAVED);
    }
}

/// The key and the title to save under.
fn destination() -> (String, String) {
    let Workspace { key, title, example, kept_json, .. } = &*store::read();
    match key {
        Some(key) if saved::read(key) == *kept_json => (key.clone(), title.clone()),
        None if example.is_some() => (saved::new_key(), unused_title(&format!("{title} (edited)"))),
        _ => (saved::new_key(), unused_title(title)),
    }
}

pub fn unused_title(wanted: &str) -> String {
    let entries = saved::list();
    let numbered = (2..).map(|number| format!("{wanted} {number}"));
    let mut titles = [wanted.to_owned()].into_iter().chain(numbered);
    titles.find(|title| entries.iter().all(|entry| entry.title != *title)).expect("there is no last number")
}
