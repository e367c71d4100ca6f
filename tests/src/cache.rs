//! Results of the real JDK, kept between runs.
//!
//! Invariant: a folder in the cache is complete, because it is filled elsewhere and then renamed.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::{Jdk, target_folder};

/// The folder that `fill` made from these inputs, now or in an earlier run.
pub fn cached_folder(
    recipe: &str,
    inputs: &[PathBuf],
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let entry = Entry::new(recipe, inputs)?;
    if !entry.exists() {
        let draft = Entry::draft()?;
        fill(draft.path())?;
        entry.publish(&draft)?;
    }
    Ok(entry.folder)
}

pub(crate) struct Entry {
    pub(crate) folder: PathBuf,
}

impl Entry {
    /// Names an entry by the JDK's release, the recipe, and the names and contents of the input files.
    pub(crate) fn new(recipe: &str, inputs: &[PathBuf]) -> Result<Self> {
        let mut hash = Sha256::new().chain_update(&Jdk::get()?.release).chain_update(recipe);
        for input in inputs {
            hash.update(input.file_name().unwrap_or_default().as_encoded_bytes());
            hash.update(Sha256::digest(fs::read(input)?));
        }
        Ok(Self { folder: root()?.join(&format!("{:x}", hash.finalize())[..24]) })
    }

    pub(crate) fn exists(&self) -> bool {
        self.folder.is_dir()
    }

    pub(crate) fn draft() -> Result<TempDir> {
        Ok(TempDir::new_in(root()?)?)
    }

    pub(crate) fn publish(&self, draft: &TempDir) -> Result<()> {
        match fs::rename(draft, &self.folder) {
            // Another test made the same entry meanwhile.
            Err(_) if self.exists() => Ok(()),
            result => Ok(result?),
        }
    }
}

fn root() -> Result<PathBuf> {
    let root = target_folder()?.join("oracle");
    fs::create_dir_all(&root)?;
    Ok(root)
}
