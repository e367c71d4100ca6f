//! Reads `lib/modules`, the "jimage" file in which a JDK keeps its classes and resources.
//!
//! The file is an index followed by the entries' contents. The index is a perfect hash table from
//! names such as `/java.base/java/lang/Object.class` to locations. It is read once, and contents
//! only when asked for, because a browser downloads the file piece by piece.
//!
//! Invariant: every offset taken from the file is checked, so damage is an error, never a panic.

#[cfg(test)]
mod tests;

use std::fmt;
use std::rc::Rc;

use crate::os::{Descriptor, Errno, OpenOptions, OperatingSystem, Target};

const MAGIC: u32 = 0xCAFE_DADA;
/// Major version 1, minor version 0.
const VERSION: u32 = 1 << 16;
const HEADER_SIZE: usize = 28;
const HASH_MULTIPLIER: u32 = 0x0100_0193;

/// Why an image or one of its entries cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    Unreadable(Errno),
    NotAnImage,
    UnknownVersion(u32),
    Damaged,
    Compressed,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Unreadable(errno) => errno.fmt(f),
            Error::NotAnImage => f.write_str("it is not a little-endian jimage file"),
            Error::UnknownVersion(version) => {
                write!(f, "it has jimage version {}.{}, not 1.0", version >> 16, version & 0xFFFF)
            }
            Error::Damaged => f.write_str("it is damaged or cut short"),
            Error::Compressed => f.write_str("it is compressed; link it again without `--compress`"),
        }
    }
}

impl std::error::Error for Error {}

impl From<Errno> for Error {
    fn from(errno: Errno) -> Error {
        Error::Unreadable(errno)
    }
}

/// One entry, as the index describes it. Its name is `/module/parent/base.extension`.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub module: &'a str,
    parent: &'a str,
    base: &'a str,
    extension: &'a str,
    /// Where the contents start in the file.
    pub position: u64,
    pub size: u64,
    compressed: bool,
}

impl Entry<'_> {
    /// The name within the module, such as `java/lang/Object.class`.
    pub fn name(&self) -> String {
        let slash = if self.parent.is_empty() { "" } else { "/" };
        let dot = if self.extension.is_empty() { "" } else { "." };
        [self.parent, slash, self.base, dot, self.extension].concat()
    }
}

/// Where an image's bytes are.
trait Storage {
    fn read_at(&self, buffer: &mut [u8], position: u64) -> Result<(), Errno>;
}

struct OpenFile {
    os: Rc<dyn OperatingSystem>,
    descriptor: Descriptor,
}

impl Storage for OpenFile {
    fn read_at(&self, buffer: &mut [u8], position: u64) -> Result<(), Errno> {
        self.os.read_exact_at(self.descriptor, buffer, position)
    }
}

/// An open image.
pub struct Image {
    file: Box<dyn Storage>,
    file_size: u64,
    /// The header, two tables of `table_length` words (redirects, then offsets of locations),
    /// the locations and the strings.
    index: Vec<u8>,
    table_length: usize,
    locations_start: usize,
    strings_start: usize,
}

impl Image {
    pub fn open(os: Rc<dyn OperatingSystem>, path: &str) -> Result<Image, Error> {
        let file = OpenFile { descriptor: os.open(path.as_bytes(), OpenOptions::read_only())?, os };
        let size = file.os.metadata(Target::Open(file.descriptor))?.size;
        Image::new(Box::new(file), size)
    }

    fn new(file: Box<dyn Storage>, file_size: u64) -> Result<Image, Error> {
        let index = vec![0; HEADER_SIZE];
        let mut image =
            Image { file, file_size, index, table_length: 0, locations_start: 0, strings_start: 0 };
        image.read_index()?;
        Ok(image)
    }

    fn read_index(&mut self) -> Result<(), Error> {
        if self.file_size < HEADER_SIZE as u64 {
            return Err(Error::NotAnImage);
        }
        self.file.read_at(&mut self.index, 0)?;
        let [magic, version, _flags, _entries, table_length, locations_size, strings_size] =
            std::array::from_fn(|slot| self.word(4 * slot));
        if magic != MAGIC {
            return Err(Error::NotAnImage);
        }
        if version != VERSION {
            return Err(Error::UnknownVersion(version));
        }
        let locations_start = HEADER_SIZE as u64 + 8 * u64::from(table_length);
        let strings_start = locations_start + u64::from(locations_size);
        let size = strings_start + u64::from(strings_size);
        if table_length == 0 || size > self.file_size.min(i32::MAX as u64) {
            return Err(Error::Damaged);
        }
        self.table_length = table_length as usize;
        self.locations_start = locations_start as usize;
        self.strings_start = strings_start as usize;
        self.index.resize(size as usize, 0);
        Ok(self.file.read_at(&mut self.index[HEADER_SIZE..], HEADER_SIZE as u64)?)
    }

    /// The index, as it lies at the start of the file.
    pub fn index(&self) -> &[u8] {
        &self.index
    }

    /// Looks for a name such as `java/lang/Object.class` in a module. Reads nothing from the file.
    pub fn find(&self, module: &str, name: &str) -> Result<Option<Entry<'_>>, Error> {
        let slot_for = |seed: u32| hash(seed, module, name) % self.table_length;
        // A redirect is either a slot, negated, or the seed of a second hash that has no collisions.
        let slot = match self.word(HEADER_SIZE + 4 * slot_for(HASH_MULTIPLIER)) as i32 {
            0 => return Ok(None),
            negated @ ..0 => !negated as usize,
            seed => slot_for(seed as u32),
        };
        let entry = self.entry(slot).ok_or(Error::Damaged)?;
        Ok((entry.module == module && entry.name() == name).then_some(entry))
    }

    pub fn contents(&self, entry: &Entry) -> Result<Vec<u8>, Error> {
        if entry.compressed {
            return Err(Error::Compressed);
        }
        if entry.position.saturating_add(entry.size) > self.file_size || entry.size > i32::MAX as u64 {
            return Err(Error::Damaged);
        }
        let mut contents = vec![0; entry.size as usize];
        self.file.read_at(&mut contents, entry.position)?;
        Ok(contents)
    }

    /// Any part of the file.
    pub(crate) fn read_at(&self, buffer: &mut [u8], position: u64) -> Result<(), Errno> {
        self.file.read_at(buffer, position)
    }

    /// The contents of a class file or a resource, if the module has it.
    pub fn read(&self, module: &str, name: &str) -> Result<Option<Vec<u8>>, Error> {
        self.find(module, name)?.map(|entry| self.contents(&entry)).transpose()
    }

    /// All that a module holds, in order of name.
    pub fn entries(&self, module: &str) -> Result<Vec<Entry<'_>>, Error> {
        let all: Option<Vec<Entry>> = (0..self.table_length).map(|slot| self.entry(slot)).collect();
        let mut entries = all.ok_or(Error::Damaged)?;
        entries.retain(|entry| entry.module == module);
        entries.sort_by_cached_key(Entry::name);
        Ok(entries)
    }

    /// Decodes a location: a list of attributes, each a byte of kind and length, then its value.
    fn entry(&self, slot: usize) -> Option<Entry<'_>> {
        if slot >= self.table_length {
            return None;
        }
        let offset = self.word(HEADER_SIZE + 4 * (self.table_length + slot)) as usize;
        let mut rest = self.index[self.locations_start..self.strings_start].get(offset..)?;
        let mut attributes = [0; 8];
        while let Some((&tag @ 8.., tail)) = rest.split_first() {
            let (value, tail) = tail.split_at_checked(usize::from(tag & 7) + 1)?;
            *attributes.get_mut(usize::from(tag >> 3))? =
                value.iter().fold(0, |value, &byte| value << 8 | u64::from(byte));
            rest = tail;
        }
        let [_, module, parent, base, extension, offset, compressed_size, size] = attributes;
        Some(Entry {
            module: self.string(module)?,
            parent: self.string(parent)?,
            base: self.string(base)?,
            extension: self.string(extension)?,
            position: offset.checked_add(self.index.len() as u64)?,
            size,
            compressed: compressed_size != 0,
        })
    }

    fn string(&self, offset: u64) -> Option<&str> {
        let bytes = self.index[self.strings_start..].get(usize::try_from(offset).ok()?..)?;
        std::ffi::CStr::from_bytes_until_nul(bytes).ok()?.to_str().ok()
    }

    fn word(&self, offset: usize) -> u32 {
        u32::from_le_bytes(std::array::from_fn(|byte| self.index[offset + byte]))
    }
}

fn hash(seed: u32, module: &str, name: &str) -> usize {
    let bytes = ["/", module, "/", name].into_iter().flat_map(str::bytes);
    let hash = bytes.fold(seed, |hash, byte| hash.wrapping_mul(HASH_MULTIPLIER) ^ u32::from(byte));
    (hash & 0x7FFF_FFFF) as usize
}

impl Drop for OpenFile {
    fn drop(&mut self) {
        // The file was only read, so nothing is lost if closing fails.
        let _ = self.os.close(self.descriptor);
    }
}
