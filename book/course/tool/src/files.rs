//! Folders as values.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

/// No exercise needs nearly this many bytes of source.
const MAX_SOURCE_SIZE: u64 = 4 << 20;

/// Contents, by path within a folder.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    let text = String::from_utf8(read(path)?).with_context(|| format!("{} is not UTF-8", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

/// In order of name, without the hidden ones and what macOS adds to an archive.
pub fn folders_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut folders = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    folders.retain(|path| path.is_dir() && !name_of(path).starts_with('.') && name_of(path) != "__MACOSX");
    folders.sort();
    Ok(folders)
}

/// The files with an extension below a folder, which need not exist. A link among them is refused.
pub fn with_extension(folder: &Path, extension: &str) -> Result<Files> {
    let mut files = Files::new();
    let mut size = 0;
    if !folder.is_dir() {
        return Ok(files);
    }
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        let is_wanted = entry.path().extension().is_some_and(|found| found == extension);
        if is_wanted && !entry.file_type().is_dir() && !name_of(entry.path()).starts_with('.') {
            let path = entry.path().display();
            ensure!(entry.file_type().is_file(), "{path} is a link: put the file itself there");
            size += entry.metadata()?.len();
            ensure!(size <= MAX_SOURCE_SIZE, "{} has more than 4 MB of .{extension} files", folder.display());
            files.insert(entry.path().strip_prefix(folder)?.to_owned(), read(entry.path())?);
        }
    }
    Ok(files)
}

pub fn sources(folder: &Path) -> Result<Files> {
    with_extension(folder, "rs")
}

/// Leaves a file that is right alone, so that cargo has nothing to build again.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == contents.as_ref()) {
        return Ok(());
    }
    let written = fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, contents));
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Makes these the folder's only Rust files.
pub fn mirror(folder: &Path, files: &Files) -> Result<()> {
    for path in sources(folder)?.keys().filter(|&path| !files.contains_key(path)) {
        fs::remove_file(folder.join(path))?;
    }
    files.iter().try_for_each(|(path, contents)| write(&folder.join(path), contents))
}

pub fn remove_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder).with_context(|| format!("cannot remove {}", folder.display()))?;
    }
    Ok(())
}

/// A path in `folder` that starts with `name` and is not in use.
pub fn unused(folder: &Path, name: &str) -> PathBuf {
    (1..)
        .map(|number| folder.join(format!("{name}-{number}")))
        .find(|path| !path.exists())
        .expect("numbers never end")
}

pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))[..16].to_owned()
}
