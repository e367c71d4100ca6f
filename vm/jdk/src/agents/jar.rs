//! Just enough of the zip format to read a jar where the class library cannot: before it has booted, and for the boot
//! loader.
//!
//! A zip file ends with a record that says where its *directory* is, which has a row for each entry.

use rustc_hash::FxHashMap;
use zlib_rs::{Inflate, InflateFlush};

use crate::os::OperatingSystem;

const END: &[u8] = b"PK\x05\x06";
const ROW: &[u8] = b"PK\x01\x02";
const ROW_SIZE: usize = 46;
const ENTRY_HEADER_SIZE: usize = 30;
const STORED: usize = 0;
const WINDOW_BITS: u8 = 15;

/// No class file and no manifest is larger.
const MAX_ENTRY_SIZE: usize = 32 << 20;

/// It is kept in memory, since an agent may delete a jar that it has just handed in.
pub(super) struct Jar {
    bytes: Vec<u8>,
    /// What comes before the first entry, such as a script. The directory's offsets leave it out.
    prefix_size: usize,
    /// Where each entry's row is.
    rows: FxHashMap<Vec<u8>, usize>,
}

impl Jar {
    /// An error says what is wrong with the file.
    pub fn open(os: &dyn OperatingSystem, path: &str) -> Result<Jar, String> {
        let bytes = os.read_file(path.as_bytes()).map_err(|error| error.to_string())?;
        let mut jar = Jar { bytes, prefix_size: 0, rows: FxHashMap::default() };
        jar.read_directory().ok_or("it is no zip file")?;
        Ok(jar)
    }

    fn read_directory(&mut self) -> Option<()> {
        let end = self.bytes.windows(END.len()).rposition(|bytes| bytes == END)?;
        let size = self.number(end + 12, 4)?;
        let mut row = self.number(end + 16, 4)?;
        if !self.has_row_at(row) {
            self.prefix_size = end.checked_sub(size)?.checked_sub(row)?;
            row += self.prefix_size;
        }
        while self.has_row_at(row) {
            let name_length = self.number(row + 28, 2)?;
            let name = self.bytes.get(row + ROW_SIZE..)?.get(..name_length)?;
            self.rows.insert(name.to_vec(), row);
            row += ROW_SIZE + name_length + self.number(row + 30, 2)? + self.number(row + 32, 2)?;
        }
        Some(())
    }

    /// `None` if there is no such entry, or if it is damaged.
    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        let row = *self.rows.get(name.as_bytes())?;
        let size = self.number(row + 24, 4).filter(|&size| size <= MAX_ENTRY_SIZE)?;
        let header =
            self.number(row + 42, 4)?.checked_add(self.prefix_size).filter(|&header| header < row)?;
        let start =
            header + ENTRY_HEADER_SIZE + self.number(header + 26, 2)? + self.number(header + 28, 2)?;
        let data = self.bytes.get(start..)?.get(..self.number(row + 20, 4)?)?;
        if self.number(row + 10, 2)? == STORED {
            return Some(data.to_vec());
        }
        let mut contents = vec![0; size];
        let mut stream = Inflate::new(false, WINDOW_BITS);
        stream.decompress(data, &mut contents, InflateFlush::Finish).ok()?;
        (stream.total_out() == size as u64).then_some(contents)
    }

    fn has_row_at(&self, offset: usize) -> bool {
        self.bytes.get(offset..).is_some_and(|rest| rest.starts_with(ROW))
    }

    /// Its low byte comes first.
    fn number(&self, offset: usize, size: usize) -> Option<usize> {
        let bytes = self.bytes.get(offset..)?.get(..size)?;
        Some(bytes.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }
}
