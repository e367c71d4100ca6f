//! Boot images that have been installed with the command, in `lib/siphon` beside the folder that holds it.
//!
//! Whoever runs the command trusts all who can replace it, and that includes whoever can write to the folder above its
//! own. So only what lies below that folder is checked, against the command's own file.
//!
//! Invariant: nobody could have written such an image who could not have written the command.

use std::fs::{self, DirBuilder, Metadata};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::Path;
use std::{env, io};

use super::folder::Folder;
use crate::cache::{self, GROUP_WRITES, OTHERS_WRITE};

/// The folder of this name, if it is there and can be trusted.
pub fn find(name: &str) -> Option<Folder> {
    descend(name, |_| ()).ok()
}

/// Like [`find`], but it makes what is missing.
pub fn create(name: &str) -> Result<Folder, String> {
    // Another run may be making it too. What counts is what is there afterwards.
    descend(name, |path| drop(DirBuilder::new().mode(0o755).create(path)))
}

fn descend(name: &str, prepare: fn(&Path)) -> Result<Folder, String> {
    let locate = || {
        let path = env::current_exe()?.canonicalize()?;
        let prefix = path.parent().and_then(Path::parent).ok_or(io::ErrorKind::NotFound)?;
        io::Result::Ok((prefix.to_owned(), fs::metadata(&path)?))
    };
    let (mut path, command) = locate().map_err(|error| format!("the command's own folder: {error}"))?;
    for step in ["lib", "siphon", name] {
        path.push(step);
        prepare(&path);
        let metadata =
            fs::symlink_metadata(&path).map_err(|_| format!("{} cannot be made", path.display()))?;
        if !metadata.is_dir() || !is_as_safe(&metadata, &command) {
            return Err(format!(
                "{} is a link, or more users can write to it than to the command",
                path.display()
            ));
        }
    }
    Ok(Folder::installed(path, command))
}

/// Whether all who can write to a file or a folder are this user, root, or able to write to the command.
pub fn is_as_safe(entry: &Metadata, command: &Metadata) -> bool {
    let has_trusted_owner = cache::is_own(entry) || [0, command.uid()].contains(&entry.uid());
    let shared_with = if entry.gid() == command.gid() { GROUP_WRITES | OTHERS_WRITE } else { OTHERS_WRITE };
    let tolerated = command.mode() & shared_with;
    has_trusted_owner && entry.mode() & (GROUP_WRITES | OTHERS_WRITE) & !tolerated == 0
}
