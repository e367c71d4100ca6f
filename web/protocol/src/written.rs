//! The files that a program has written. A stopped VM can no longer be asked, so the page is sent them as they change.

use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WrittenFiles {
    /// How often the file system has changed. It tells which of two reports shows the later state.
    pub changes: u64,
    pub patches: Vec<Patch>,
    /// The paths that no longer lead to a file.
    pub removed: Vec<String>,
    /// How many more files there are than the page is told of.
    pub unlisted: u32,
}

/// A file's size, and the part of it that is new.
#[derive(Debug, Serialize, Deserialize)]
pub struct Patch {
    /// Relative if it is in the working directory.
    pub path: String,
    pub size: u32,
    pub offset: u32,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}
