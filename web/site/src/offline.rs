//! Writes the service worker, which keeps the playground for when there is no network.
//!
//! Invariant: its text differs between any two releases, which is how a browser learns that there is a new one.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::json;
use zlib_rs::crc32::crc32;

use crate::pack::files_below;

const NAME: &str = "offline.js";
const SCRIPT: &str = include_str!("../offline/offline.js");
/// These are kept only once they have been asked for, if at all.
const NOT_AHEAD: [&str; 5] = ["jdk", "book", "engine/siphon_engine_bg.wasm", "openjdk-notices.txt", NAME];

pub fn write_service_worker(site: &Path) -> Result<()> {
    let mut files = Vec::new();
    let mut checksum = 0;
    for file in files_below(site)? {
        let path = file.strip_prefix(site)?;
        if !NOT_AHEAD.iter().any(|start| path.starts_with(start)) {
            checksum = crc32(checksum, &fs::read(&file)?);
            files.push(path.display().to_string());
        }
    }
    let release = json!({ "version": format!("{checksum:08x}"), "files": files });
    Ok(fs::write(site.join(NAME), format!("const RELEASE = {release};\n\n{SCRIPT}"))?)
}
