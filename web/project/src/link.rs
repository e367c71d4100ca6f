//! The fragment of the playground's address, which says what to open.
//!
//! It is `key=value` pairs joined by `&`. A whole project is `v=1&program=DATA`, where the data is its JSON,
//! compressed in the zlib format and written in URL-safe Base64. zlib's checksum tells a damaged link.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};

use crate::stored::StoredProject;
use crate::{Example, Project, View, plain_title};

const VERSION: u32 = 1;

/// In characters. Firefox takes addresses of up to about a million.
const MAX_DATA: usize = 500_000;
const MAX_JSON: usize = 4_000_000;

const DAMAGED: &str = "This link is damaged. Part of it may have been lost when it was copied.";
const TOO_LARGE: &str = "The program is too large for a link, which holds 500,000 characters, or 4 MB unpacked. A zip holds more.";

pub struct Link {
    pub target: Target,
    /// Takes the place of the project's own.
    pub view: Option<View>,
    /// The name of the project that it holds.
    pub title: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Payload {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    title: String,
    #[serde(flatten)]
    project: StoredProject,
}

pub enum Target {
    /// The address has no fragment, or one with only a view.
    Nothing,
    Example(&'static Example),
    /// The key of work that was saved in this browser.
    Work(String),
    Project(Project),
    /// Only the site's pack knows whether there is one of this name.
    Exercise(String),
}

impl Link {
    /// Gives a fragment, without the `#`.
    pub fn encode(project: &Project) -> Result<String, String> {
        Link::encode_with_title(project, "")
    }

    pub fn encode_with_title(project: &Project, title: &str) -> Result<String, String> {
        if project.size() > MAX_JSON {
            return Err(TOO_LARGE.into());
        }
        let payload = Payload { title: title.to_owned(), project: StoredProject::whole(project) };
        let json = serde_json::to_vec(&payload).expect("it is plain data");
        if json.len() > MAX_JSON {
            return Err(TOO_LARGE.into());
        }
        let data = BASE64_URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(&json, 9));
        if data.len() > MAX_DATA { Err(TOO_LARGE.into()) } else { Ok(format!("v={VERSION}&program={data}")) }
    }

    pub fn decode(fragment: &str) -> Result<Link, String> {
        let pairs = || fragment.trim_start_matches('#').split('&').filter(|pair| !pair.is_empty());
        let value = |key: &str| pairs().find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='));
        let version = value("v").map(str::parse::<u32>).transpose().map_err(|_| DAMAGED)?;
        if version > Some(VERSION) {
            return Err("This link was made by a later release of Siphon than this one.".into());
        }
        let view =
            value("view").map(|name| View::named(name).ok_or_else(|| no_such("view", name))).transpose()?;
        let mut title = None;
        let target = if let (Some(VERSION), Some(data)) = (version, value("program")) {
            let payload = unpack(data)?;
            title = plain_title(&payload.title);
            let project = payload.project.open_whole();
            Target::Project(project.map_err(|reason| format!("This link cannot be opened. {reason}"))?)
        } else if let Some(name) = value("example") {
            Target::Example(Example::named(name).ok_or_else(|| no_such("example", name))?)
        } else if let Some(name) = value("exercise") {
            Target::Exercise(name.to_owned())
        } else if let Some(key) = value("work") {
            Target::Work(key.to_owned())
        } else if pairs().all(|pair| pair.starts_with("view=")) {
            Target::Nothing
        } else {
            return Err(DAMAGED.into());
        };
        Ok(Link { target, view, title })
    }
}

fn no_such(kind: &str, name: &str) -> String {
    format!("This link asks for the {kind} “{name:.40}”, and there is none of that name.")
}

fn unpack(data: &str) -> Result<Payload, String> {
    if data.len() > MAX_DATA {
        return Err(TOO_LARGE.into());
    }
    // A link at the end of a sentence often takes the punctuation with it.
    let data = data.trim_end_matches(['.', ',', ';', ')']);
    let packed = BASE64_URL_SAFE_NO_PAD.decode(data).map_err(|_| DAMAGED)?;
    let json = decompress_to_vec_zlib_with_limit(&packed, MAX_JSON)
        .map_err(|error| if error.status == TINFLStatus::HasMoreOutput { TOO_LARGE } else { DAMAGED })?;
    serde_json::from_slice(&json).map_err(|_| DAMAGED.into())
}
