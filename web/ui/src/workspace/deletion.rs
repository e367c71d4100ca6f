//! Deleting a saved program. That only marks it: it stays in the menu for 30 days, and any edit restores it.

use yew::platform::spawn_local;

use super::saving::{Change, save, write};
use super::{Library, Workspace, address_of, list_again, visit};
use crate::{browser, notice, saved, store};

/// The key of the program that this tab offers back, so that the offer outlasts a reload.
const OFFERED: &str = "siphon.deleted";

pub fn delete() {
    save();
    write(Change::Deletion);
    let key = open_key();
    let _ = browser::tab_storage().map(|storage| storage.set_item(OFFERED, &key));
    spawn_local(async move {
        visit(String::new()).await;
        offer_undo_of(&key);
    });
}

/// Of the open program.
pub fn restore() {
    write(Change::Edit);
}

/// Of the open program, which has been deleted before.
pub fn erase() {
    let key = open_key();
    spawn_local(async move {
        visit(String::new()).await;
        saved::erase(&key).await;
        list_again().await;
    });
}

/// Makes the offer again that stood before a reload.
pub(super) fn offer_undo() {
    if let Some(key) = browser::tab_storage().and_then(|storage| storage.get_item(OFFERED).ok()?) {
        offer_undo_of(&key);
    }
}

fn offer_undo_of(key: &str) {
    let library = store::read::<Library>();
    let Some(entry) = library.entries.iter().find(|entry| entry.key == key && entry.is_deleted()) else {
        return;
    };
    let address = address_of(entry);
    let undo = move || {
        forget_offer();
        let address = address.clone();
        spawn_local(async move {
            visit(address).await;
            if store::read::<Workspace>().is_deleted() {
                restore();
            }
        });
    };
    notice::offer_lasting_undo(format!("“{}” has been deleted.", entry.title), undo, forget_offer);
}

fn forget_offer() {
    let _ = browser::tab_storage().map(|storage| storage.remove_item(OFFERED));
}

fn open_key() -> String {
    store::read::<Workspace>().entry.as_ref().map(|entry| entry.key.clone()).unwrap_or_default()
}
