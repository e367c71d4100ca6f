//! A system for Java that is not trusted. It has some folders to read, the clock, and the two streams of output.
//!
//! There is nothing to write to, no process, socket or C library, no variable of the environment, and no memory but the
//! VM's own.
//!
//! Invariant: every file is opened before the VM starts. So the process may give up the right to open any.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, SeekFrom};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use siphon_core::{HostAddress, HostMemory};
use siphon_jdk::os::{
    Descriptor, Errno, FileKind, Metadata, OpenOptions, OperatingSystem, Result, SystemFacts, Target,
    Timestamp,
};

use crate::system::System;

const FIRST_FILE: usize = 3;
const MAX_OPEN_FILES: usize = 1024;

enum Contents {
    Folder,
    Copied(Vec<u8>),
    /// The JDK's classes, which are too many to copy.
    Opened(File, u64),
}

/// With its position.
type OpenFile = (Rc<Contents>, u64);

pub struct Confined {
    host: Rc<System>,
    facts: SystemFacts,
    entropy: File,
    files: BTreeMap<PathBuf, Rc<Contents>>,
    /// By descriptor.
    open_files: RefCell<Vec<Option<OpenFile>>>,
    has_faulted: Cell<bool>,
}

impl Confined {
    /// The folders' paths must be absolute.
    pub fn new(host: Rc<System>, java_home: &str, folders: &[PathBuf]) -> io::Result<Confined> {
        let facts = SystemFacts {
            environment: Vec::new(),
            working_directory: "/".into(),
            user_name: "user".into(),
            user_home: "/".into(),
            host_name: "localhost".into(),
            locale_encoding: Some("UTF-8".into()),
            time_zone: || Some("UTC".into()),
            utc_offset: || Some(0),
            process_id: 1,
            ..host.facts().clone()
        };
        let mut confined = Confined {
            host,
            facts,
            entropy: File::open("/dev/urandom")?,
            files: BTreeMap::new(),
            open_files: RefCell::default(),
            has_faulted: Cell::new(false),
        };
        let path = Path::new(java_home).join("lib/modules");
        let modules = File::open(&path)?;
        let size = modules.metadata()?.len();
        confined.add(&path, Contents::Opened(modules, size));
        confined.copy(&Path::new(java_home).join("release"))?;
        folders.iter().try_for_each(|folder| confined.copy(folder))?;
        Ok(confined)
    }

    fn copy(&mut self, path: &Path) -> io::Result<()> {
        if !path.is_dir() {
            self.add(path, Contents::Copied(fs::read(path)?));
            return Ok(());
        }
        self.add(path, Contents::Folder);
        fs::read_dir(path)?.try_for_each(|entry| self.copy(&entry?.path()))
    }

    fn add(&mut self, path: &Path, contents: Contents) {
        self.files.extend(path.ancestors().skip(1).map(|folder| (folder.into(), Rc::new(Contents::Folder))));
        self.files.insert(path.into(), Rc::new(contents));
    }

    fn find(&self, path: &[u8]) -> Result<(&PathBuf, &Rc<Contents>)> {
        self.files.get_key_value(&Path::new("/").join(std::ffi::OsStr::from_bytes(path))).ok_or(Errno::NOENT)
    }

    fn with_open<T>(
        &self,
        file: Descriptor,
        action: impl FnOnce(&Contents, &mut u64) -> Result<T>,
    ) -> Result<T> {
        let mut files = self.open_files.borrow_mut();
        let slot = (file.0 as usize).checked_sub(FIRST_FILE).and_then(|index| files.get_mut(index));
        let (contents, position) = slot.and_then(Option::as_mut).ok_or(Errno::BADF)?;
        action(contents, position)
    }
}

impl Contents {
    fn metadata(&self) -> Metadata {
        let (kind, size) = match self {
            Contents::Folder => (FileKind::Directory, 0),
            Contents::Copied(bytes) => (FileKind::Regular, bytes.len() as u64),
            Contents::Opened(_, size) => (FileKind::Regular, *size),
        };
        Metadata {
            kind,
            size,
            permissions: 0o555,
            inode: (&raw const *self).addr() as u64,
            ..Metadata::default()
        }
    }

    fn read_at(&self, buffer: &mut [u8], position: u64) -> Result<usize> {
        match self {
            Contents::Folder => Err(Errno::ISDIR),
            Contents::Copied(bytes) => {
                io::Read::read(&mut bytes.get(position as usize..).unwrap_or_default(), buffer)
                    .or(Err(Errno::IO))
            }
            Contents::Opened(file, _) => file.read_at(buffer, position).or(Err(Errno::IO)),
        }
    }
}

/// No address outside the VM's memory leads anywhere, whoever vouches for it.
impl HostMemory for Confined {
    fn read(&self, _: HostAddress, buffer: &mut [u8]) {
        buffer.fill(0);
        self.has_faulted.set(true);
    }

    fn write(&self, _: HostAddress, _: &[u8]) {
        self.has_faulted.set(true);
    }

    fn take_fault(&self) -> bool {
        self.has_faulted.take()
    }
}

impl OperatingSystem for Confined {
    fn facts(&self) -> &SystemFacts {
        &self.facts
    }

    fn now(&self) -> Timestamp {
        self.host.now()
    }

    fn monotonic_nanos(&self) -> u64 {
        self.host.monotonic_nanos()
    }

    fn entropy(&self, buffer: &mut [u8]) -> Result<()> {
        io::Read::read_exact(&mut &self.entropy, buffer).or(Err(Errno::IO))
    }

    fn memory(&self) -> &dyn HostMemory {
        self
    }

    fn own_class_file(&self, path: &str) -> Option<Vec<u8>> {
        self.host.own_class_file(path)
    }

    fn open(&self, path: &[u8], options: OpenOptions) -> Result<Descriptor> {
        if options.write || options.append || options.create.is_some() {
            return Err(Errno::ROFS);
        }
        let (_, contents) = self.find(path)?;
        let mut files = self.open_files.borrow_mut();
        let index = files.iter().position(Option::is_none).unwrap_or(files.len());
        if index == MAX_OPEN_FILES {
            return Err(Errno::MFILE);
        } else if index == files.len() {
            files.push(None);
        }
        files[index] = Some((contents.clone(), 0));
        Ok(Descriptor((FIRST_FILE + index) as i32))
    }

    fn close(&self, file: Descriptor) -> Result<()> {
        self.with_open(file, |_, _| Ok(()))?;
        self.open_files.borrow_mut()[file.0 as usize - FIRST_FILE] = None;
        Ok(())
    }

    fn read(&self, file: Descriptor, buffer: &mut [u8]) -> Result<usize> {
        self.with_open(file, |contents, position| {
            contents.read_at(buffer, *position).inspect(|&count| *position += count as u64)
        })
    }

    fn write(&self, file: Descriptor, bytes: &[u8]) -> Result<usize> {
        match file {
            Descriptor::STDOUT => io::Write::write_all(&mut io::stdout(), bytes),
            Descriptor::STDERR => io::Write::write_all(&mut io::stderr(), bytes),
            _ => return Err(Errno::BADF),
        }
        .map_or(Err(Errno::IO), |()| Ok(bytes.len()))
    }

    fn read_at(&self, file: Descriptor, buffer: &mut [u8], position: u64) -> Result<usize> {
        self.with_open(file, |contents, _| contents.read_at(buffer, position))
    }

    fn write_at(&self, _: Descriptor, _: &[u8], _: u64) -> Result<usize> {
        Err(Errno::BADF)
    }

    fn seek(&self, file: Descriptor, wanted: SeekFrom) -> Result<u64> {
        self.with_open(file, |contents, position| {
            let new = match wanted {
                SeekFrom::Start(start) => Some(start),
                SeekFrom::Current(offset) => position.checked_add_signed(offset),
                SeekFrom::End(offset) => contents.metadata().size.checked_add_signed(offset),
            };
            new.ok_or(Errno::INVAL).inspect(|&new| *position = new)
        })
    }

    fn set_length(&self, _: Descriptor, _: u64) -> Result<()> {
        Err(Errno::ROFS)
    }

    fn available(&self, _: Descriptor) -> Result<usize> {
        Ok(0)
    }

    fn is_terminal(&self, _: Descriptor) -> bool {
        false
    }

    fn metadata(&self, target: Target) -> Result<Metadata> {
        match target {
            Target::Path(path) | Target::Link(path) => Ok(self.find(path)?.1.metadata()),
            Target::Open(file) => self.with_open(file, |contents, _| Ok(contents.metadata())),
        }
    }

    fn set_permissions(&self, _: Target, _: u32) -> Result<()> {
        Err(Errno::ROFS)
    }

    fn set_times(&self, _: Target, _: Option<Timestamp>, _: Option<Timestamp>) -> Result<()> {
        Err(Errno::ROFS)
    }

    fn access(&self, path: &[u8], _: u32) -> Result<()> {
        self.find(path).map(drop)
    }

    fn real_path(&self, path: &[u8]) -> Result<Vec<u8>> {
        Ok(self.find(path)?.0.as_os_str().as_bytes().to_vec())
    }

    fn list_directory(&self, _: &[u8]) -> Result<Vec<Vec<u8>>> {
        Err(Errno::PERM)
    }

    fn create_directory(&self, _: &[u8], _: u32) -> Result<()> {
        Err(Errno::ROFS)
    }

    fn remove_directory(&self, _: &[u8]) -> Result<()> {
        Err(Errno::ROFS)
    }

    fn remove_file(&self, _: &[u8]) -> Result<()> {
        Err(Errno::ROFS)
    }

    fn rename(&self, _: &[u8], _: &[u8]) -> Result<()> {
        Err(Errno::ROFS)
    }
}
