//! The user's programs in the browser's storage, each under a key of its own. `static/saved.js` keeps them.

use std::collections::BTreeMap;
use std::rc::Rc;

use js_sys::{Array, Promise, Reflect, Uint8Array};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::Serializer;
use siphon_project::Work;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen(raw_module = "./saved.js")]
extern "C" {
    #[wasm_bindgen(js_name = list)]
    fn js_list() -> Promise;
    #[wasm_bindgen(js_name = read)]
    fn js_read(key: &str) -> Promise;
    #[wasm_bindgen(js_name = write)]
    fn js_write(draft: JsValue, bytes_of: &Closure<dyn Fn(String) -> Uint8Array>) -> Promise;
    #[wasm_bindgen(js_name = erase)]
    fn js_erase(key: &str) -> Promise;
    #[wasm_bindgen(js_name = watch)]
    fn js_watch(on_change: JsValue);
    #[wasm_bindgen(js_name = isPersistent)]
    fn js_is_persistent() -> Promise;
    /// Whether closing the page now would lose a write that is under way.
    #[wasm_bindgen(js_name = isAtRisk)]
    pub fn is_at_risk() -> bool;
}

pub const UNREADABLE: &str = "The browser does not let this page read its saved programs.";

/// What the menu knows of a program. `Entry` in `saved-database.js` says more.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub key: String,
    pub title: String,
    /// For each writer, how many of its edits this state has.
    pub version: BTreeMap<String, f64>,
    pub edited_at: f64,
    pub saved_at: f64,
    pub deleted_at: Option<f64>,
    /// The one that it is work on.
    pub exercise: Option<String>,
    attachments: Vec<String>,
}

impl Entry {
    pub fn new(title: String) -> Entry {
        Entry { key: new_identifier(), title, ..Entry::default() }
    }

    pub fn with_title(self, title: &str) -> Entry {
        Entry { title: title.to_owned(), ..self }
    }

    pub fn is_deleted(&self) -> bool {
        self.deleted_at.is_some()
    }

    pub fn has_all_edits_of(&self, other: &Entry) -> bool {
        other.version.iter().all(|(writer, edits)| self.version.get(writer).unwrap_or(&0.0) >= edits)
    }
}

/// The binary files of some work, by the identifiers that they are stored under.
#[derive(Clone, Default)]
pub struct Attachments(BTreeMap<String, Rc<[u8]>>);

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Listing {
    /// The one that was edited last comes first.
    pub entries: Vec<Entry>,
    pub is_whole: bool,
}

pub struct Found {
    pub entry: Entry,
    pub work: Work,
    pub attachments: Attachments,
    /// What the user must be told, if it is not whole.
    pub flaw: Option<String>,
}

#[derive(Deserialize)]
pub struct Receipt {
    /// It has another key and title if the program had diverged from what was stored.
    pub entry: Entry,
    pub kept: Kept,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Kept {
    #[default]
    All,
    Text,
    Nothing,
}

pub fn new_identifier() -> String {
    format!("{:x}{:06x}", js_sys::Date::now() as u64, (js_sys::Math::random() * 16_777_216.0) as u32)
}

pub async fn list() -> Listing {
    answer(js_list()).await.unwrap_or_default()
}

pub async fn read(key: &str) -> Result<Option<Found>, String> {
    #[derive(Deserialize)]
    struct Stored {
        entry: Entry,
        json: String,
        #[serde(with = "serde_wasm_bindgen::preserve")]
        attachments: Array,
    }

    let Some(stored) = answer::<Option<Stored>>(js_read(key)).await.ok_or(UNREADABLE)? else {
        return Ok(None);
    };
    let attachments = stored.attachments.iter().filter_map(|pair| {
        let identifier = Reflect::get_u32(&pair, 0).ok()?.as_string()?;
        let bytes: Uint8Array = Reflect::get_u32(&pair, 1).ok()?.dyn_into().ok()?;
        Some((identifier, Rc::from(bytes.to_vec())))
    });
    let attachments = Attachments(attachments.collect());
    let (work, flaw) =
        match Work::from_json(&stored.json, |identifier| attachments.0.get(identifier).cloned()) {
            Ok((work, missing)) if missing.is_empty() => (work, None),
            Ok((work, missing)) => {
                (work, Some(format!("The browser did not keep {}. Add that again.", missing.join(", "))))
            }
            Err(reason) => {
                (Work::salvage(&stored.json).ok_or(&reason)?, Some(reason + " This is what was stored."))
            }
        };
    Ok(Some(Found { entry: stored.entry, work, attachments, flaw }))
}

/// The text is safe from a reload once this returns. `attachments` are those of the work's last state, and become
/// those of this one.
pub fn write(
    entry: &Entry,
    writer: &str,
    work: &Work,
    attachments: &mut Attachments,
) -> impl Future<Output = Receipt> + use<> {
    #[derive(Serialize)]
    struct Draft<'a> {
        entry: &'a Entry,
        writer: &'a str,
        json: String,
    }

    let earlier = std::mem::take(&mut attachments.0);
    let json = work.to_json(|bytes| {
        let known = earlier.iter().find(|(_, other)| Rc::ptr_eq(bytes, other));
        let identifier = known.map_or_else(new_identifier, |(identifier, _)| identifier.clone());
        attachments.0.insert(identifier.clone(), bytes.clone());
        identifier
    });
    let entry = Entry { attachments: attachments.0.keys().cloned().collect(), ..entry.clone() };
    let draft = Draft { entry: &entry, writer, json }.serialize(&Serializer::json_compatible());

    let Attachments(all) = attachments.clone();
    let bytes_of = Closure::new(move |identifier: String| Uint8Array::from(&all[&identifier][..]));
    let promise = js_write(draft.expect("it is plain data"), &bytes_of);
    async move {
        let receipt = answer(promise).await;
        drop(bytes_of);
        receipt.unwrap_or(Receipt { entry, kept: Kept::Nothing })
    }
}

/// This cannot be undone.
pub async fn erase(key: &str) {
    answer::<()>(js_erase(key)).await;
}

/// `on_change` hears when another tab has saved or erased something.
pub fn watch(on_change: fn()) {
    js_watch(Closure::<dyn Fn()>::new(on_change).into_js_value());
}

/// Whether the browser has promised not to clear the storage by itself.
pub async fn is_persistent() -> bool {
    answer(js_is_persistent()).await.unwrap_or(false)
}

async fn answer<T: DeserializeOwned>(promise: Promise) -> Option<T> {
    serde_wasm_bindgen::from_value(JsFuture::from(promise).await.ok()?).ok()
}
