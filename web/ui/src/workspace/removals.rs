//! Undoing the removal or replacement of files. The old files are saved with the program until the offer is dismissed.
//!
//! Invariant: the notice has one offer for each removal, in the same order.

use siphon_project::{Project, Removal};

use super::Workspace;
use super::saving::{Change, save, write};
use crate::{editor, notice, store};

/// Call it after the project has been changed.
pub fn add(removal: Removal) {
    offer(&removal);
    store::change(|workspace: &mut Workspace| workspace.removals.push(removal));
}

/// For a program that has just been opened.
pub(super) fn offer_all() {
    store::read::<Workspace>().removals.iter().for_each(offer);
}

fn offer(removal: &Removal) {
    notice::offer_lasting_undo(removal.describe(), undo_last, forget_all);
}

fn undo_last() {
    let Some(removal) = store::change(|workspace: &mut Workspace| workspace.removals.pop()) else { return };
    match store::change(|project: &mut Project| project.undo(&removal)) {
        Ok(displaced) => {
            removal.names().into_iter().take(1).for_each(editor::show);
            displaced.into_iter().for_each(add);
        }
        Err(refusal) => {
            notice::complain(refusal);
            add(removal);
        }
    }
    write_removals();
}

fn forget_all() {
    if !store::change(|workspace: &mut Workspace| std::mem::take(&mut workspace.removals)).is_empty() {
        write_removals();
    }
}

fn write_removals() {
    save();
    if store::read::<Workspace>().entry.is_some() {
        write(Change::Look);
    }
}
