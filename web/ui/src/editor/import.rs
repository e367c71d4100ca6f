//! Files and folders from the user's disk, dropped anywhere on the page or picked in a dialog.
//!
//! Invariant: adding takes nothing away. A file that is replaced can be had back.

use siphon_project::{DiskFile, File, Import, Project, check_import, is_zip, plain_title};
use web_sys::{DataTransfer, DragEvent, FileList};
use yew::platform::spawn_local;

use crate::disk::{self, Chosen};
use crate::workspace::{self, removals};
use crate::{browser, course, notice, store};

const REFUSALS_SHOWN: usize = 3;

pub fn install() {
    browser::listen("dragover", |event: DragEvent| show_target(take(&event).is_some()));
    browser::listen("dragleave", |event: DragEvent| {
        show_target(event.related_target().is_some() && take(&event).is_some())
    });
    browser::listen("drop", |event: DragEvent| {
        show_target(false);
        if let Some(dropped) = take(&event).as_ref().map(disk::dropped) {
            spawn_local(async {
                match dropped.await {
                    Ok(chosen) => add_chosen(chosen).await,
                    Err(message) => notice::complain(message),
                }
            });
        }
    });
}

/// Keeps the browser from leaving the page for a dropped file. Dragged text is left to the editor.
fn take(event: &DragEvent) -> Option<DataTransfer> {
    let transfer = event.data_transfer().filter(|transfer| transfer.types().includes(&"Files".into(), 0))?;
    event.prevent_default();
    Some(transfer)
}

fn show_target(is_shown: bool) {
    let _ = browser::root().toggle_attribute_with_force("data-dropping", is_shown);
}

pub fn add_picked(list: &FileList) {
    if list.length() > 0 {
        spawn_local(add_chosen(disk::picked(list)));
    }
}

async fn add_chosen(chosen: Vec<Chosen>) {
    notice::withdraw_complaint();
    if course::hand_in::open_if_one(&chosen).await {
        return;
    }
    let mut refusals = Vec::new();
    match read(chosen, &mut refusals).await {
        Ok(Import::Program { title, project }) => workspace::open_new(&title, *project),
        Ok(Import::Files(files)) => add(files, &mut refusals),
        Err(refusal) => refusals.insert(0, refusal),
    }
    complain_of(refusals);
}

async fn read(mut chosen: Vec<Chosen>, refusals: &mut Vec<String>) -> Result<Import, String> {
    if chosen.is_empty() {
        return Err("There are no files in that folder.".into());
    }
    chosen.sort_by_cached_key(Chosen::path);
    chosen.retain(|file| {
        let refusal = File::check_size(&file.path(), file.size()).err().filter(|_| !is_zip(&file.path()));
        refusal.map(|refusal| refusals.push(refusal)).is_none()
    });
    let paths: Vec<String> = chosen.iter().map(Chosen::path).collect();
    check_import(paths.iter().map(String::as_str).zip(chosen.iter().map(Chosen::size)))?;
    let mut files = Vec::new();
    for (path, file) in paths.into_iter().zip(chosen) {
        match file.read().await {
            Ok(bytes) => files.push(DiskFile { path, bytes }),
            Err(refusal) => refusals.push(refusal),
        }
    }
    Import::of(files, refusals)
}

fn add(files: Vec<File>, refusals: &mut Vec<String>) {
    // Someone who drops a program on an example means to run that program. All else is for what is open.
    if let Some(start) =
        files.iter().find(|file| file.has_main()).filter(|_| workspace::is_untouched_example())
    {
        let title = plain_title(start.base_name().split('.').next().unwrap_or_default());
        workspace::open_new(&title.unwrap_or("Untitled".into()), Project::default());
    }
    put(files, refusals);
}

/// Adds files to the open program, and shows the first.
pub fn put(files: Vec<File>, refusals: &mut Vec<String>) {
    files.iter().take(1).for_each(|file| super::show(&file.name));
    if let Some(replaced) = store::change(|project: &mut Project| project.put_files(files, refusals)) {
        removals::add(replaced);
    }
}

pub fn complain_of(mut refusals: Vec<String>) {
    refusals.dedup();
    let unshown = refusals.len().saturating_sub(REFUSALS_SHOWN);
    refusals.truncate(REFUSALS_SHOWN);
    if unshown > 0 {
        refusals.push(format!("{unshown} more could not be added."));
    }
    if !refusals.is_empty() {
        notice::complain(refusals.join(" "));
    }
}
