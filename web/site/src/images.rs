//! Makes the site's boot image and its bundles, by having Node.js run the engine.
//!
//! Invariant: their folder is named after all that decides what is in it, and appears whole or not at all.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use zlib_rs::crc32::crc32;

use crate::bundles::{self, Reads};
use crate::pack::{Pack, compress, compress_hard, files_below};
use crate::{parts, repository};

/// What decides their contents besides the engine and the JDK, from the top of the repository.
const SOURCES: [&str; 4] =
    ["vm/jdk/java/classes", "web/examples", "web/site/rehearsal", "web/site/src/bundles.rs"];
/// About so many are what first visits fetch, and so are worth the time of compressing hard.
const COMMON_BUNDLES: usize = 200;
pub const LAYERS: [&str; 2] = ["library.bin", "javac.bin"];
/// What `ListTypes.java` has printed.
pub const TYPES: &str = "types.txt";

/// Leaves one folder in the site's `images/`, and gives its path in the site.
pub fn make(java_home: &Path, site: &Path, pack: &Pack) -> Result<String> {
    let mut checksum = crc32(0, pack.folder.as_bytes());
    let sources = SOURCES.map(|source| repository().join(source));
    for source in sources.into_iter().chain([site.join("engine/siphon_engine_bg.wasm")]) {
        for file in files_below(&source)? {
            checksum = crc32(checksum, &fs::read(file)?);
        }
    }
    let all = site.join("images");
    let folder = format!("images/{checksum:08x}");
    if site.join(&folder).is_dir() {
        return Ok(folder);
    }
    eprintln!("Making the boot image");
    if all.exists() {
        fs::remove_dir_all(&all)?;
    }
    let work = all.join("work");
    let partial = all.join("partial");
    [&work, &partial].into_iter().try_for_each(fs::create_dir_all)?;
    let order = json!({
        "engine": site.join("engine"),
        "folders": { "chunk": site.join("jdk").join(&pack.folder), "part": site.join(parts::FOLDER) },
        "jdk": pack.jdk,
        "repository": repository(),
        "work": work,
    });
    let mut node = Command::new("node");
    node.arg(repository().join("web/site/rehearsal/rehearse.mjs")).arg(order.to_string());
    ensure!(node.status().context("cannot run Node.js")?.success(), "the boot image could not be made");

    for name in LAYERS {
        fs::write(partial.join(name), compress_hard(&fs::read(work.join(name))?)?)?;
    }
    fs::rename(work.join(TYPES), partial.join(TYPES))?;
    let groups: Vec<Reads> = serde_json::from_slice(&fs::read(work.join("reads.json"))?)?;
    for (number, bundle) in
        bundles::bundles(&fs::read(java_home.join("lib/modules"))?, groups).iter().enumerate()
    {
        let compressed = if number < COMMON_BUNDLES { compress_hard(bundle) } else { compress(bundle) };
        fs::write(partial.join(format!("{number}.bin")), compressed?)?;
    }
    fs::remove_dir_all(work)?;
    fs::rename(partial, site.join(&folder))?;
    Ok(folder)
}
