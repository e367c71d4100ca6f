//! Writes the service worker, which keeps the playground for when the network or the host fails.
//!
//! Invariant: its first line differs between any two releases, which is how a page learns that there is a new one.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::json;
use zlib_rs::crc32::crc32;

use crate::build::{ENGINE, PAGE};
use crate::pack::{Pack, files_below};
use crate::{images, parts, sources};

const NAME: &str = "offline.js";
const SCRIPT: &str = include_str!("../offline/offline.js");
/// These are not stored with a release.
const LEFT_OUT: [&str; 10] = [
    "jdk",
    parts::FOLDER,
    sources::FOLDER,
    "book",
    "api",
    ENGINE.module,
    PAGE.module,
    "openjdk-notices.txt",
    siphon_syllabus::Pack::FILE,
    NAME,
];

/// The module image ends with the lists of its folders, in which javac looks a package up.
const DIRECTORY_CHUNKS: u32 = 4;

pub fn write_service_worker(site: &Path, pack: &Pack) -> Result<()> {
    let mut files = vec![NAME.to_owned()];
    let mut checksum = crc32(0, SCRIPT.as_bytes());
    for file in files_below(site)? {
        let path = file.strip_prefix(site)?;
        // The manifest names the folders that are left out, so they count too.
        if !LEFT_OUT.iter().any(|start| path.starts_with(start)) && !path.ends_with(images::TYPES) {
            checksum = crc32(checksum, &fs::read(&file)?);
            files.push(path.display().to_string());
        }
    }

    let jdk = format!("jdk/{}", pack.folder);
    let chunks = files_below(&site.join(&jdk))?;
    let chunk_bytes = chunks.iter().map(|chunk| Ok(fs::metadata(chunk)?.len())).sum::<Result<u64>>()?;
    // The files after the module image are small, and everyday programs read them: time zones, for one.
    let tail = (pack.jdk.files[1].first_chunk - DIRECTORY_CHUNKS) as usize..chunks.len();
    files.extend(tail.map(|number| format!("{jdk}/{number}.bin")));

    let parts = pack.jdk.parts.iter().map(|part| format!("{}/{}.bin", parts::FOLDER, part.number));
    let release = json!({
        "version": format!("{checksum:08x}"),
        "files": files,
        "jdk": jdk,
        "chunks": chunks.len(),
        "chunkBytes": chunk_bytes,
        "parts": parts.collect::<Vec<_>>(),
    });
    Ok(fs::write(site.join(NAME), format!("const RELEASE = {release};\n\n{SCRIPT}"))?)
}
