//! A cursor over big-endian bytes, which fails at their end instead of panicking.

use crate::FormatError;

/// The bytes ended too soon.
#[derive(Debug)]
pub(crate) struct Truncated;

impl From<Truncated> for FormatError {
    fn from(_: Truncated) -> Self {
        FormatError::truncated()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    /// The position just past `rest`.
    end: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, end: bytes.len() }
    }

    pub fn at(bytes: &'a [u8], position: usize) -> Self {
        Self { rest: bytes.get(position..).unwrap_or_default(), end: bytes.len() }
    }

    pub fn position(&self) -> usize {
        self.end - self.rest.len()
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn bytes(&mut self, length: usize) -> Result<&'a [u8], Truncated> {
        self.rest.split_off(..length).ok_or(Truncated)
    }

    /// Splits off a reader of the next `length` bytes, whose positions count from the same origin.
    pub fn section(&mut self, length: usize) -> Result<Reader<'a>, Truncated> {
        let rest = self.bytes(length)?;
        Ok(Reader { rest, end: self.position() })
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Truncated> {
        let (first, rest) = self.rest.split_first_chunk().ok_or(Truncated)?;
        self.rest = rest;
        Ok(*first)
    }

    pub fn u8(&mut self) -> Result<u8, Truncated> {
        self.array().map(u8::from_be_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, Truncated> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, Truncated> {
        self.array().map(u32::from_be_bytes)
    }

    /// Reads `count` rows of `N` 16-bit columns, the shape of most tables in a class file.
    pub fn rows<const N: usize>(
        &mut self,
        count: u16,
    ) -> Result<impl Iterator<Item = [u16; N]> + use<'a, N>, Truncated> {
        let (cells, _) = self.bytes(usize::from(count) * N * 2)?.as_chunks::<2>();
        Ok(cells.as_chunks::<N>().0.iter().map(|row| row.map(u16::from_be_bytes)))
    }

    /// Reads a 16-bit count and then that many [`rows`](Self::rows).
    pub fn table<const N: usize>(
        &mut self,
    ) -> Result<impl Iterator<Item = [u16; N]> + use<'a, N>, Truncated> {
        let count = self.u16()?;
        self.rows(count)
    }

    /// Reads a 16-bit count and then that many items.
    pub fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, FormatError>,
    ) -> Result<Vec<T>, FormatError> {
        let count = self.u16()?;
        let mut items = Vec::with_capacity(self.rest.len().min(count.into()));
        for _ in 0..count {
            items.push(item(self)?);
        }
        Ok(items)
    }
}
