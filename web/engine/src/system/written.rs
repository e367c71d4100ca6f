//! Tells the page which files the program has written, and what is in them.
//!
//! Only the changed part of a file is sent, so a log that grows for an hour costs no more than its size.
//!
//! Invariant: the reports at the ends of turns, applied in order, give the files as they were at the last of them.
//! When one is made depends only on the turns before, so a replay makes the same ones.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use siphon_core::Outcome;
use siphon_jdk::os::Result;
use siphon_protocol::Report;
use siphon_protocol::written::{Patch, WrittenFiles};

use super::node::{self, Contents, Node};
use super::{CLASSES, System, WORKING_DIRECTORY};
use crate::browser;

const MAX_LISTED: usize = 1000;
/// A busy program is held to about this many bytes of reports in a turn. Looking at a file counts as `PER_FILE`.
const PER_TURN: usize = 256 << 10;
const PER_FILE: usize = 1 << 10;
/// The most bytes that are sent at each pause.
const AT_A_PAUSE: usize = 4 << 20;

/// What the page has been told.
#[derive(Default)]
pub struct Written {
    /// The inode of each file that came with the program, until it is changed.
    given: BTreeMap<String, u64>,
    /// The inode of each file that the page has a copy of.
    sent: BTreeMap<String, u64>,
    changes: u64,
    turns_to_wait: usize,
}

impl System {
    /// Puts a file in the working directory. It is a resource too, as under `java`, whose class path is that folder.
    pub fn add_given_file(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let absolute = format!("{WORKING_DIRECTORY}/{path}");
        self.add_file(&absolute, bytes)?;
        let node = self.tree.find(absolute.as_bytes())?;
        node.changed_part.take();
        self.written.borrow_mut().given.insert(path.to_owned(), node.metadata().inode);
        // A class file or a resource of that name comes first.
        self.tree.add_with_parents(&format!("{CLASSES}/{path}"), node).or(Ok(()))
    }

    /// Called at the end of each turn.
    pub fn report_written_files(&self, outcome: Outcome) {
        let mut written = self.written.borrow_mut();
        written.turns_to_wait = written.turns_to_wait.saturating_sub(1);
        if written.changes == node::changes() || written.turns_to_wait > 0 && outcome == Outcome::Yielded {
            return;
        }
        let (files, unlisted) = self.written_files(&written);
        let mut patches = Vec::new();
        for (path, node) in &files {
            let is_known = written.sent.get(path) == Some(&node.metadata().inode);
            let part = if is_known { node.changed_part.borrow().clone() } else { Some(0..usize::MAX) };
            patches.extend(part.map(|part| patch(path, node, part)));
        }
        // Only now, since a file may have two names.
        for node in files.values() {
            node.changed_part.take();
        }
        let removed: Vec<String> =
            written.sent.keys().filter(|path| !files.contains_key(*path)).cloned().collect();
        let bytes: usize = patches.iter().map(|patch| patch.bytes.len()).sum();

        written.given.retain(|path, _| !files.contains_key(path));
        written.sent = files.iter().map(|(path, node)| (path.clone(), node.metadata().inode)).collect();
        written.changes = node::changes();
        written.turns_to_wait = (bytes + (files.len() + unlisted as usize) * PER_FILE) / PER_TURN;
        if !files.is_empty() || !removed.is_empty() {
            let files = WrittenFiles { changes: written.changes, patches, removed, unlisted };
            browser::report(&Report::WrittenFiles(files));
        }
    }

    /// The run may be paused in its past, or inside a turn, so this builds on no earlier report. It changes nothing.
    pub fn report_written_files_at_pause(&self) {
        let (files, unlisted) = self.written_files(&self.written.borrow());
        let share = AT_A_PAUSE / files.len().max(1);
        let patches = files.iter().map(|(path, node)| patch(path, node, 0..share)).collect();
        let files = WrittenFiles { changes: node::changes(), patches, removed: Vec::new(), unlisted };
        browser::report(&Report::WrittenFilesAtPause(files));
    }

    /// By their paths, and how many were left out.
    fn written_files(&self, written: &Written) -> (BTreeMap<String, Rc<Node>>, u32) {
        let home = format!("{WORKING_DIRECTORY}/");
        let mut files = BTreeMap::new();
        let mut unlisted = 0;
        let mut pending = vec![(String::new(), self.tree.root())];
        while let Some((path, node)) = pending.pop() {
            match &node.contents {
                Contents::Directory(entries) if !node.is_read_only.get() && path != CLASSES => {
                    for (name, child) in entries.borrow().iter().rev() {
                        pending.push((format!("{path}/{}", String::from_utf8_lossy(name)), child.clone()));
                    }
                }
                Contents::Bytes(_) => {
                    let path = path.strip_prefix(&home).unwrap_or(&path);
                    let is_given = written.given.get(path) == Some(&node.metadata().inode);
                    if is_given && node.changed_part.borrow().is_none() {
                        continue;
                    } else if files.len() < MAX_LISTED {
                        files.insert(path.to_owned(), node);
                    } else {
                        unlisted += 1;
                    }
                }
                _ => {}
            }
        }
        (files, unlisted)
    }
}

fn patch(path: &str, node: &Node, part: Range<usize>) -> Patch {
    let Contents::Bytes(bytes) = &node.contents else { unreachable!("only regular files are listed") };
    let bytes = bytes.borrow();
    let start = part.start.min(bytes.len());
    let end = part.end.min(bytes.len());
    Patch {
        path: path.to_owned(),
        size: bytes.len() as u32,
        offset: start as u32,
        bytes: bytes[start..end].to_vec(),
    }
}
