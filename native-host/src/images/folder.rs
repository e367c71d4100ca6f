//! A folder with the layers of one boot image.
//!
//! Invariant: a layer's file appears whole, by a rename, and is never written to afterwards. One process builds at
//! a time, and the others wait for it.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{Read, Write};
use std::os::unix::fs::{DirBuilderExt, FileExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::{io, thread};

use siphon_core::{BootImage, ImageSource};
use siphon_jdk::boot_image::Layer;

use super::installed;
use super::rehearsing::rehearse;
use crate::cache;

/// The folders of so many builds and JDKs are kept.
const MAX_FOLDERS: usize = 8;
/// More bytes than both layers take.
const ROOM: u64 = 64 << 20;

const ONLY_OWNER: u32 = 0o600;
const ALL_READ: u32 = 0o644;

/// Whoever makes one has checked who can write to it.
pub struct Folder {
    path: PathBuf,
    /// The file of the command that it is installed with. A folder in the cache has none.
    command: Option<Metadata>,
}

pub fn file_name(layer: Layer) -> &'static str {
    match layer {
        Layer::Library => "library.image",
        Layer::Compiler => "javac.image",
    }
}

struct ImageFile {
    file: File,
    size: u64,
}

impl ImageSource for ImageFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, buffer: &mut [u8], position: u64) -> io::Result<()> {
        self.file.read_exact_at(buffer, position)
    }
}

impl Folder {
    pub fn private(path: PathBuf) -> Folder {
        Folder { path, command: None }
    }

    pub fn installed(path: PathBuf, command: Metadata) -> Folder {
        Folder { path, command: Some(command) }
    }

    /// `None` if a layer is missing, stale, damaged or open to others. The cure is the same for all four.
    pub fn open(&self, layer: Layer) -> Option<BootImage> {
        let base = if layer == Layer::Compiler { Some(self.open(Layer::Library)?) } else { None };
        let file = self.open_trusted(file_name(layer))?;
        BootImage::open(ImageFile { size: file.metadata().ok()?.len(), file }, base.as_ref()).ok()
    }

    fn open_trusted(&self, name: &str) -> Option<File> {
        let path = self.path.join(name);
        let Some(command) = &self.command else {
            return cache::open_private(&path, File::options().read(true)).ok();
        };
        let metadata = fs::symlink_metadata(&path).ok()?;
        let is_trusted = metadata.is_file() && installed::is_as_safe(&metadata, command);
        is_trusted.then(|| File::open(path).ok())?
    }

    /// It is held until the file is dropped, or the process dies.
    pub fn lock(&self, report: &dyn Fn(String)) -> io::Result<File> {
        let file = self.lock_file()?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            report("Siphon: waiting for another run to finish the boot image.".into());
        }
        file.lock().map(|()| file)
    }

    /// Fails if the lock is taken, or if this has succeeded for the layer before.
    pub fn lock_for_first_attempt(&self, layer: Layer) -> io::Result<File> {
        let file = self.lock_file()?;
        file.try_lock()?;
        create(&self.path.join(file_name(layer)).with_extension("begun"), ONLY_OWNER)?;
        Ok(file)
    }

    fn lock_file(&self) -> io::Result<File> {
        let path = self.path.join("lock");
        let existing = cache::open_private(&path, File::options().write(true).create(true));
        existing.or_else(|_| create_anew(&path))
    }

    /// Otherwise each run would rehearse in vain. Only writing finds a quota.
    pub fn check_room(&self) -> io::Result<()> {
        let trial = self.path.join("room");
        let written =
            create_anew(&trial).and_then(|mut file| io::copy(&mut io::repeat(0).take(ROOM), &mut file));
        written.and(fs::remove_file(trial))
    }

    /// The lock must be held.
    pub fn build_missing(
        &self,
        layer: Layer,
        java_home: &str,
        report: &dyn Fn(String),
    ) -> Result<BootImage, String> {
        // Another process may have built it while this one waited.
        if let Some(image) = self.open(layer) {
            return Ok(image);
        }
        if layer == Layer::Compiler {
            self.build_missing(Layer::Library, java_home, report)?;
        }
        let what = if layer == Layer::Library { "the class library" } else { "javac" };
        report(format!("Siphon: building the boot image of {what}. This is done once."));
        // A thread has one VM's symbols, and what this one allocates is gone with it.
        let builder = thread::Builder::new().name("Rehearsal".into()).stack_size(crate::STACK_SIZE);
        thread::scope(|scope| {
            let thread = builder.spawn_scoped(scope, || {
                let outcome = self.build(layer, java_home);
                crate::raw::free_symbols();
                outcome
            });
            thread
                .map_err(|error| error.to_string())?
                .join()
                .unwrap_or(Err("the rehearsal has crashed".into()))
        })?;
        remove_old_folders(&self.path);
        self.open(layer).ok_or_else(|| "what was written cannot be read".into())
    }

    fn build(&self, layer: Layer, java_home: &str) -> Result<(), String> {
        let in_folder = |error: io::Error| format!("{}: {error}", self.path.display());
        let scratch = self.path.join("scratch");
        // A build that was killed leaves it behind.
        let _ = fs::remove_dir_all(&scratch);
        fs::DirBuilder::new().mode(0o700).create(&scratch).map_err(in_folder)?;
        let base = if layer == Layer::Compiler { self.open(Layer::Library) } else { None };
        let written = rehearse(layer, base.as_ref(), &scratch, java_home).and_then(|bytes| {
            let partial = scratch.join("partial");
            let mode = if self.command.is_some() { ALL_READ } else { ONLY_OWNER };
            create(&partial, mode).and_then(|mut file| file.write_all(&bytes)).map_err(in_folder)?;
            fs::rename(&partial, self.path.join(file_name(layer))).map_err(in_folder)
        });
        written.and(fs::remove_dir_all(&scratch).map_err(in_folder))
    }
}

fn create(path: &Path, mode: u32) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(mode).open(path)
}

/// Whatever has the name may be from a time when the folder was not private, and may be a link.
fn create_anew(path: &Path) -> io::Result<File> {
    let _ = fs::remove_file(path);
    create(path, ONLY_OWNER)
}

/// A process that still runs from a removed image has its files open, and is not disturbed.
fn remove_old_folders(newest: &Path) {
    let entries = newest.parent().and_then(|all| fs::read_dir(all).ok()).into_iter().flatten().flatten();
    let with_age = |entry: fs::DirEntry| {
        // The folder above may be a link to one that holds other things too.
        let name = entry.file_name().into_string().ok()?;
        let is_of_images = name.len() == 16 && name.bytes().all(|digit| digit.is_ascii_hexdigit());
        let metadata = entry.metadata().ok().filter(|metadata| is_of_images && cache::is_own(metadata))?;
        Some((metadata.modified().ok()?, entry.path()))
    };
    let mut folders: Vec<_> = entries.filter_map(with_age).collect();
    folders.sort();
    for (_, folder) in folders.iter().rev().skip(MAX_FOLDERS) {
        let _ = fs::remove_dir_all(folder);
    }
}
