//! Boot images in the user's cache folder. Each layer is built when it is first wanted.
//!
//! An image fits one build of Siphon, one JDK and one kind of processor, so its folder is named after those. It holds
//! machine code, so the folder and the files must be [private](crate::cache).
//!
//! Invariant: a layer's file appears whole, by a rename, and is never written to afterwards. One process builds at
//! a time, and the others wait for it.

use std::fs::{self, File, TryLockError};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Read, Write};
use std::os::unix::fs::{DirBuilderExt, FileExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{io, thread};

use siphon_baseline::Baseline;
use siphon_core::{BootImage, ImageSource, Outcome, PlugIns};
use siphon_jdk::boot_image::{self, Layer, Thoroughness};
use siphon_jdk::os::{Descriptor, OperatingSystem};

use crate::cache::{self, Refusal};
use crate::engine::{WasmtimeEngine, precompiled};
use crate::system::System;

/// The folders of so many builds and JDKs are kept.
const MAX_FOLDERS: usize = 8;
/// More bytes than both layers take.
const ROOM: u64 = 64 << 20;

/// The image whose top is this layer. `None` if there is no private cache with room for it.
pub fn get(layer: Layer, java_home: &str, os: &dyn OperatingSystem) -> Option<BootImage> {
    let report = |text: String| os.print_line(Descriptor::STDERR, &text);
    let folder = match cache::private_folder(&folder(java_home, os)?) {
        Ok(folder) => folder,
        Err(Refusal::Unavailable) => return None,
        Err(flaw) => {
            report(format!(
                "Siphon warning: starting slowly, without a boot image, because {flaw}. \
                 Change that, or set XDG_CACHE_HOME to a private folder."
            ));
            return None;
        }
    };
    open(&folder, layer).or_else(|| {
        let _lock = lock(&folder, &report).ok()?;
        check_room(&folder).ok()?;
        let outcome = build_missing(&folder, layer, java_home, &report);
        outcome
            .inspect_err(|reason| report(format!("Siphon warning: cannot build a boot image: {reason}")))
            .ok()
    })
}

fn folder(java_home: &str, os: &dyn OperatingSystem) -> Option<PathBuf> {
    let modules = fs::metadata(format!("{java_home}/lib/modules")).ok()?;
    let mut hasher = DefaultHasher::new();
    // The library sizes some of its tables by the number of processors.
    (env!("SIPHON_FINGERPRINT"), java_home, modules.len(), modules.modified().ok(), os.facts().processors)
        .hash(&mut hasher);
    precompiled::hash_target(&mut hasher);
    Some(cache::location()?.join(format!("images/{:016x}", hasher.finish())))
}

fn file_name(layer: Layer) -> &'static str {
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

/// `None` if a layer is missing, stale, damaged or not private. The cure is the same for all four.
fn open(folder: &Path, layer: Layer) -> Option<BootImage> {
    let base = if layer == Layer::Compiler { Some(open(folder, Layer::Library)?) } else { None };
    let file = cache::open_private(&folder.join(file_name(layer)), File::options().read(true)).ok()?;
    BootImage::open(ImageFile { size: file.metadata().ok()?.len(), file }, base.as_ref()).ok()
}

/// It is held until the file is dropped, or the process dies.
fn lock(folder: &Path, report: &dyn Fn(String)) -> io::Result<File> {
    let path = folder.join("lock");
    let existing = cache::open_private(&path, File::options().write(true).create(true));
    let file = existing.or_else(|_| create_anew(&path))?;
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        report("Siphon: waiting for another run to finish the boot image.".into());
    }
    file.lock().map(|()| file)
}

/// Whatever has the name may be from a time when the folder was not private, and may be a link.
fn create_anew(path: &Path) -> io::Result<File> {
    let _ = fs::remove_file(path);
    File::options().write(true).create_new(true).mode(0o600).open(path)
}

/// Otherwise each run would rehearse in vain. Only writing finds a quota.
fn check_room(folder: &Path) -> io::Result<()> {
    let trial = folder.join("room");
    let written = create_anew(&trial).and_then(|mut file| io::copy(&mut io::repeat(0).take(ROOM), &mut file));
    written.and(fs::remove_file(trial))
}

fn build_missing(
    folder: &Path,
    layer: Layer,
    java_home: &str,
    report: &dyn Fn(String),
) -> Result<BootImage, String> {
    // Another process may have built it while this one waited.
    if let Some(image) = open(folder, layer) {
        return Ok(image);
    }
    if layer == Layer::Compiler {
        build_missing(folder, Layer::Library, java_home, report)?;
    }
    let what = if layer == Layer::Library { "the class library" } else { "javac" };
    report(format!("Siphon: building the boot image of {what}. This is done once."));
    // A thread has one VM's symbols, and what this one allocates is gone with it.
    let builder = thread::Builder::new().name("Rehearsal".into()).stack_size(crate::STACK_SIZE);
    thread::scope(|scope| {
        let thread = builder.spawn_scoped(scope, || {
            let outcome = build(folder, layer, java_home);
            crate::raw::free_symbols();
            outcome
        });
        thread.map_err(|error| error.to_string())?.join().unwrap_or(Err("the rehearsal has crashed".into()))
    })?;
    remove_old_folders(folder);
    open(folder, layer).ok_or_else(|| "what was written cannot be read".into())
}

fn build(folder: &Path, layer: Layer, java_home: &str) -> Result<(), String> {
    let in_folder = |error: io::Error| format!("{}: {error}", folder.display());
    let scratch = folder.join("scratch");
    // A build that was killed leaves it behind.
    let _ = fs::remove_dir_all(&scratch);
    fs::DirBuilder::new().mode(0o700).create(&scratch).map_err(in_folder)?;
    let base = if layer == Layer::Compiler { open(folder, Layer::Library) } else { None };
    let written = rehearse(layer, base.as_ref(), &scratch, java_home).and_then(|bytes| {
        let partial = scratch.join("partial");
        create_anew(&partial).and_then(|mut file| file.write_all(&bytes)).map_err(in_folder)?;
        fs::rename(&partial, folder.join(file_name(layer))).map_err(in_folder)
    });
    written.and(fs::remove_dir_all(&scratch).map_err(in_folder))
}

fn rehearse(
    layer: Layer,
    base: Option<&BootImage>,
    scratch: &Path,
    java_home: &str,
) -> Result<Vec<u8>, String> {
    let system = Rc::new(System::without_environment().map_err(|error| error.to_string())?);
    let scratch = scratch.to_str().ok_or("the cache folder's path is not UTF-8")?;
    let command =
        boot_image::rehearsal(layer, Thoroughness::Full, scratch, &*system).map_err(|error| error.message)?;
    let engine = Rc::new(WasmtimeEngine::new(command.options.memory_map().size, false)?);
    let plug_ins = PlugIns::default().tier(Baseline);
    let vm = siphon_jdk::launch_from(base, command, java_home, system, engine, plug_ins);
    let mut vm = vm.map_err(|error| error.message)?;
    loop {
        match vm.run() {
            Outcome::Exited(0) => return boot_image::save(vm, base, &precompiled::compile_all),
            Outcome::Yielded => {}
            _ => return Err("the rehearsal has failed".into()),
        }
    }
}

/// A process that still runs from a removed image has its files open, and is not disturbed.
fn remove_old_folders(newest: &Path) {
    let entries = newest.parent().and_then(|all| fs::read_dir(all).ok()).into_iter().flatten().flatten();
    let with_age = |entry: fs::DirEntry| {
        // `images` may be a link to a folder that holds other things too.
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
