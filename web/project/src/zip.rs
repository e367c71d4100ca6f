//! Zip files, in memory.

use std::io::{self, Write};

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveWriter, ZipFileHeaderRecord, ZipSliceArchive, crc32};

/// A larger file is compressed with less care, since the page waits meanwhile.
const LARGE: usize = 1_000_000;

/// Each file is a name and its bytes. `time` is their date, in seconds since 1970.
pub fn write<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>, time: i64) -> Vec<u8> {
    let write_all = || -> Result<Vec<u8>, rawzip::Error> {
        let mut archive = ZipArchiveWriter::new(Vec::new());
        for (name, bytes) in files {
            let file = archive.new_file(name).compression_method(CompressionMethod::Deflate);
            let file = file.last_modified(UtcDateTime::from_unix(time)).unix_permissions(0o100644);
            let (mut entry, configuration) = file.start()?;
            entry.write_all(&compress_to_vec(bytes, if bytes.len() > LARGE { 1 } else { 6 }))?;
            let mut checksum = configuration.wrap(io::sink());
            checksum.write_all(bytes)?;
            entry.finish(checksum.finish()?.1)?;
        }
        archive.finish()
    };
    write_all().expect("memory takes whatever is written")
}

pub struct Zip<'a>(ZipSliceArchive<&'a [u8]>);

pub struct Entry<'a> {
    pub name: String,
    archive: &'a ZipSliceArchive<&'a [u8]>,
    header: ZipFileHeaderRecord<'a>,
}

impl Zip<'_> {
    pub fn open(bytes: &[u8]) -> Option<Zip<'_>> {
        ZipArchive::from_slice(bytes).ok().map(Zip)
    }

    /// Without the folders. Gives nothing if the list is damaged.
    pub fn entries(&self) -> Option<Vec<Entry<'_>>> {
        let mut entries = Vec::new();
        for header in self.0.entries() {
            let header = header.ok()?;
            // Some programs on Windows write its own separator.
            let name = String::from_utf8_lossy(header.file_path().as_ref()).replace('\\', "/");
            if !name.ends_with('/') {
                entries.push(Entry {
                    name: name.trim_start_matches("./").to_owned(),
                    archive: &self.0,
                    header,
                });
            }
        }
        Some(entries)
    }
}

impl Entry<'_> {
    /// As the zip claims. [`Entry::read`] gives no more than that.
    pub fn size(&self) -> u64 {
        self.header.uncompressed_size_hint()
    }

    /// Gives nothing if it is damaged, encrypted, or compressed in a rare way.
    pub fn read(&self) -> Option<Vec<u8>> {
        let data = self.archive.get_entry(self.header.wayfinder()).ok()?.data();
        let size = usize::try_from(self.size()).ok()?;
        let bytes = match self.header.compression_method() {
            CompressionMethod::Store if data.len() == size => data.to_vec(),
            CompressionMethod::Deflate => decompress_to_vec_with_limit(data, size).ok()?,
            _ => return None,
        };
        (crc32(&bytes) == self.header.crc32()).then_some(bytes)
    }
}

pub(crate) fn read_one(zip: &[u8], name: &str, limit: usize) -> Option<Vec<u8>> {
    let zip = Zip::open(zip)?;
    let entries = zip.entries()?;
    entries.iter().find(|entry| entry.name == name && entry.size() <= limit as u64)?.read()
}
