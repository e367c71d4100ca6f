//! Files from the user's disk, dropped anywhere on the page or picked in a dialog.

use js_sys::Uint8Array;
use siphon_project::{File, Project};
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, DragEvent, FileList};
use yew::platform::spawn_local;

use crate::{browser, notice, store, workspace};

pub fn install() {
    browser::listen("dragover", |event: DragEvent| show_target(take(&event).is_some()));
    browser::listen("dragleave", |event: DragEvent| {
        show_target(event.related_target().is_some() && take(&event).is_some())
    });
    browser::listen("drop", |event: DragEvent| {
        show_target(false);
        take(&event).and_then(|transfer| transfer.files()).iter().for_each(add_files);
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

pub fn add_files(list: &FileList) {
    let chosen: Vec<web_sys::File> = (0..list.length()).filter_map(|index| list.get(index)).collect();
    spawn_local(async move {
        let mut files = Vec::new();
        let mut refusals = Vec::new();
        for file in chosen {
            match read(&file).await {
                Ok(file) => files.push(file),
                Err(refusal) => refusals.push(refusal),
            }
        }
        add(files, &mut refusals);
        if !refusals.is_empty() {
            refusals.dedup();
            notice::complain(refusals[..refusals.len().min(3)].join(" "));
        }
    });
}

async fn read(file: &web_sys::File) -> Result<File, String> {
    let name = file.name();
    File::check_import(&name, file.size() as u64)?;
    let buffer =
        JsFuture::from(file.array_buffer()).await.map_err(|_| format!("{name} could not be read."))?;
    File::import(&name, &Uint8Array::new(&buffer).to_vec())
}

fn add(files: Vec<File>, refusals: &mut Vec<String>) {
    let Some(first) = files.first() else { return };
    // Someone who drops a program on an example means to run that program. A library is for what is open.
    let is_program = files.iter().any(|file| !file.is_jar() || file.declared_main_class().is_some());
    notice::withdraw_complaint();
    if is_program && workspace::is_untouched() {
        workspace::open_new(first.base_name().split('.').next().unwrap_or_default(), Vec::new());
    }
    super::show(&first.name);
    let mut replaced = Vec::new();
    for file in files {
        match store::change(|project: &mut Project| project.put_file(file)) {
            Ok(old) => replaced.extend(old),
            Err(refusal) => refusals.push(refusal),
        }
    }
    if !replaced.is_empty() {
        let names: Vec<&str> = replaced.iter().map(|file| file.name.as_str()).collect();
        notice::offer_undo(format!("Replaced {}.", names.join(", ")), move || {
            for file in &replaced {
                let restored = store::change(|project: &mut Project| project.put_file(file.clone()));
                restored.map(drop).unwrap_or_else(notice::complain);
            }
        });
    }
}
