//! Folders as values.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use walkdir::WalkDir;

use crate::Sources;
use crate::hand_in::{self, HandIn, MAX_FILES, MAX_SOURCE_SIZE, MAX_TOTAL_SIZE};

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    hand_in::text(&path.to_string_lossy(), &read(path)?).map_err(Error::msg)
}

/// In order of name, without the hidden ones and what macOS adds to an archive.
pub fn entries_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| !name_of(path).starts_with('.') && name_of(path) != "__MACOSX");
    paths.sort();
    Ok(paths)
}

pub fn folders_in(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(entries_in(folder)?.into_iter().filter(|path| path.is_dir()).collect())
}

/// The files that [matter](hand_in::matters) below a folder, which need not exist. No link among them is followed.
pub fn gather(folder: &Path) -> Result<HandIn> {
    let mut files = HandIn::default();
    if !folder.is_dir() {
        return Ok(files);
    }
    let mut size = 0;
    let is_wanted =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !hand_in::is_noise(&name_of(entry.path()));
    for entry in WalkDir::new(folder).into_iter().filter_entry(is_wanted) {
        let entry = entry?;
        let path = entry.path().strip_prefix(folder)?.to_string_lossy().into_owned();
        if !hand_in::matters(&path) || entry.file_type().is_dir() {
            continue;
        }
        let bytes = if !entry.file_type().is_file() {
            Err(format!("{path} is a link: put the file itself there."))
        } else if entry.metadata()?.len() > MAX_SOURCE_SIZE {
            Err(format!("{path} has more than {} MB.", MAX_SOURCE_SIZE >> 20))
        } else {
            fs::read(entry.path()).map_err(|error| format!("{path} cannot be read: {error}."))
        };
        size += bytes.as_ref().map_or(0, Vec::len) as u64;
        files.0.insert(path, bytes);
        ensure!(
            files.0.len() <= MAX_FILES && size <= MAX_TOTAL_SIZE,
            "{} has more than {MAX_FILES} files or {} MB of source",
            name_of(folder),
            MAX_TOTAL_SIZE >> 20
        );
    }
    Ok(files)
}

/// The Java and the Rust below a folder, which need not exist.
pub fn sources(folder: &Path) -> Result<Sources> {
    gather(folder)?.below("").map_err(Error::msg).with_context(|| format!("in {}", folder.display()))
}

/// Leaves a file that is right alone, so that cargo has nothing to build again.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == contents.as_ref()) {
        return Ok(());
    }
    let written = fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, contents));
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Whoever reads the file finds it whole, even if this process is killed.
pub fn replace(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let partial = path.with_file_name(format!(".{}.{}", name_of(path), std::process::id()));
    write(&partial, contents)
        .and_then(|()| Ok(fs::rename(&partial, path)?))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Makes these the folder's only sources.
pub fn mirror(folder: &Path, files: &Sources) -> Result<()> {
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
