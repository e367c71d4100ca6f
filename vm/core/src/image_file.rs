//! The file of one layer of a boot image: a header, the length of each part, and the parts. Numbers have 32 bits,
//! low byte first.
//!
//! ```text
//! | magic | version | checksum of the rest | checksum of the layer below | count | lengths | parts |
//! ```
//!
//! Memory and most tables only grow from one layer to the next. A layer has such a part as the exclusive or with
//! what is below it. Most of that is zero, which costs nothing to download.
//!
//! Invariant: a layer that has been opened has the bytes that were written, so its parts are not checked again.

use std::io;
use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

const MAGIC: u32 = u32::from_le_bytes(*b"SiBI");
const VERSION: u32 = 1;
const HEADER_SIZE: u64 = 20;
const CHECKED_FROM: u64 = 12;
/// Small enough to stay in the processor's cache.
pub(crate) const BUFFER_SIZE: usize = 64 << 10;

/// The first parts of every layer. All but `TABLES` only grow. Compiled code follows.
pub(crate) const TABLES: u32 = 0;
pub(crate) const SYMBOLS: u32 = 1;
pub(crate) const CLASS_FILES: u32 = 2;
pub(crate) const FIELDS: u32 = 3;
pub(crate) const METHODS: u32 = 4;
pub(crate) const ROUTINES: u32 = 5;
pub(crate) const FIRST_REGION: u32 = 6;
pub(crate) const REGIONS: usize = 4;
const FIXED_PARTS: usize = FIRST_REGION as usize + REGIONS;

/// Where a host keeps a layer. Its bytes must not change.
pub trait ImageSource {
    /// In bytes.
    fn size(&self) -> u64;
    /// Fills the whole buffer with the bytes from `position` on, or fails.
    fn read_at(&self, buffer: &mut [u8], position: u64) -> io::Result<()>;
}

impl ImageSource for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, buffer: &mut [u8], position: u64) -> io::Result<()> {
        io::Read::read_exact(&mut self.get(position as usize..).unwrap_or_default(), buffer)
    }
}

/// One or more layers, each made from those before it.
#[derive(Clone)]
pub struct BootImage {
    layers: Vec<Rc<Layer>>,
}

struct Layer {
    source: Box<dyn ImageSource>,
    checksum: u32,
    parts: Vec<Range<u64>>,
}

/// Names a part of an image.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Part {
    layer: u32,
    index: u32,
}

impl BootImage {
    /// Reads a layer through once, to check it. `base` is the image that it was made from, if any.
    pub fn open(source: impl ImageSource + 'static, base: Option<&BootImage>) -> Result<BootImage, String> {
        const DAMAGED: &str = "it is damaged or cut short";
        let words = |position: u64, count: u32| -> Result<Vec<u32>, String> {
            if position + 4 * u64::from(count) > source.size() {
                return Err(DAMAGED.into());
            }
            let mut bytes = vec![0; 4 * count as usize];
            source.read_at(&mut bytes, position).map_err(|error| error.to_string())?;
            Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
        };
        let [MAGIC, VERSION, checksum, below, count] = words(0, 5)?[..] else {
            return Err("it is no boot image of this version of Siphon".into());
        };
        if checksum_of(&source).map_err(|error| error.to_string())? != checksum {
            return Err(DAMAGED.into());
        }
        if below != base.map_or(0, BootImage::checksum) {
            return Err("it was made from another image".into());
        }
        let mut end = HEADER_SIZE + 4 * u64::from(count);
        let mut parts = Vec::new();
        for length in words(HEADER_SIZE, count)? {
            parts.push(end..end + u64::from(length));
            end += u64::from(length);
        }
        if end != source.size() || parts.len() < FIXED_PARTS {
            return Err(DAMAGED.into());
        }
        let mut layers = base.map_or(Vec::new(), |base| base.layers.clone());
        layers.push(Rc::new(Layer { source: Box::new(source), checksum, parts }));
        Ok(BootImage { layers })
    }

    fn checksum(&self) -> u32 {
        self.layers.last().map_or(0, |layer| layer.checksum)
    }

    /// Takes the exclusive or of some bytes with a part that only grows, from an offset on.
    pub(crate) fn mix_into(&self, index: u32, offset: u32, bytes: &mut [u8]) -> Result<(), String> {
        let mut buffer = vec![0; bytes.len().min(BUFFER_SIZE)];
        for part in (0..self.layers.len() as u32).map(|layer| Part { layer, index }) {
            let length = bytes.len().min(self.length(part).saturating_sub(offset) as usize);
            for (piece, offset) in
                bytes[..length].chunks_mut(BUFFER_SIZE).zip((offset..).step_by(BUFFER_SIZE))
            {
                self.read_into(part, offset, &mut buffer[..piece.len()])?;
                for (byte, other) in piece.iter_mut().zip(&buffer) {
                    *byte ^= other;
                }
            }
        }
        Ok(())
    }

    /// The whole of a part that only grows.
    pub(crate) fn read_grown(&self, index: u32) -> Result<Vec<u8>, String> {
        let mut bytes = vec![0; self.length(self.top(index)) as usize];
        self.mix_into(index, 0, &mut bytes).map(|()| bytes)
    }

    pub(crate) fn top(&self, index: u32) -> Part {
        Part { layer: self.layers.len() as u32 - 1, index }
    }

    pub(crate) fn length(&self, part: Part) -> u32 {
        let range = &self.layers[part.layer as usize].parts[part.index as usize];
        (range.end - range.start) as u32
    }

    fn read_into(&self, part: Part, offset: u32, buffer: &mut [u8]) -> Result<(), String> {
        let layer = &self.layers[part.layer as usize];
        let outcome =
            layer.source.read_at(buffer, layer.parts[part.index as usize].start + u64::from(offset));
        outcome.map_err(|error| format!("cannot read the boot image: {error}"))
    }

    pub(crate) fn read(&self, part: Part) -> Result<Vec<u8>, String> {
        let mut bytes = vec![0; self.length(part) as usize];
        self.read_into(part, 0, &mut bytes).map(|()| bytes)
    }
}

fn checksum_of(source: &impl ImageSource) -> io::Result<u32> {
    let mut hasher = crc32fast::Hasher::new();
    let mut buffer = vec![0; BUFFER_SIZE];
    for position in (CHECKED_FROM..source.size()).step_by(BUFFER_SIZE) {
        let piece = &mut buffer[..(source.size() - position).min(BUFFER_SIZE as u64) as usize];
        source.read_at(piece, position)?;
        hasher.update(piece);
    }
    Ok(hasher.finalize())
}

pub(crate) struct Writer<'a> {
    base: Option<&'a BootImage>,
    parts: Vec<Vec<u8>>,
}

impl Writer<'_> {
    pub fn new(base: Option<&BootImage>) -> Writer<'_> {
        Writer { base, parts: vec![Vec::new(); FIXED_PARTS] }
    }

    pub fn set(&mut self, index: u32, mut bytes: Vec<u8>) -> Result<(), String> {
        if let Some(base) = self.base.filter(|_| index != TABLES) {
            base.mix_into(index, 0, &mut bytes)?;
        }
        self.parts[index as usize] = bytes;
        Ok(())
    }

    pub fn add(&mut self, bytes: Vec<u8>) -> Part {
        self.parts.push(bytes);
        Part {
            layer: self.base.map_or(0, |base| base.layers.len() as u32),
            index: self.parts.len() as u32 - 1,
        }
    }

    pub fn finish(self) -> Vec<u8> {
        let header = [MAGIC, VERSION, 0, self.base.map_or(0, BootImage::checksum), self.parts.len() as u32];
        let lengths = self.parts.iter().map(|part| part.len() as u32);
        let mut bytes: Vec<u8> = header.into_iter().chain(lengths).flat_map(u32::to_le_bytes).collect();
        for part in &self.parts {
            bytes.extend(part);
        }
        let (header, rest) = bytes.split_at_mut(CHECKED_FROM as usize);
        header[8..].copy_from_slice(&crc32fast::hash(rest).to_le_bytes());
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layer(base: Option<&BootImage>, text: &str) -> Vec<u8> {
        let mut writer = Writer::new(base);
        writer.set(SYMBOLS, text.into()).unwrap();
        writer.add(vec![7; 100]);
        writer.finish()
    }

    #[test]
    fn a_layer_opens_only_on_its_own_base() {
        let [base, other] = ["base", "other"].map(|text| BootImage::open(layer(None, text), None).unwrap());
        let top = layer(Some(&base), "base and top");
        let image = BootImage::open(top.clone(), Some(&base)).unwrap();
        assert_eq!(image.read_grown(SYMBOLS).unwrap(), b"base and top");
        assert_eq!(image.read(image.top(SYMBOLS)).unwrap(), b"\0\0\0\0 and top");
        for wrong in [Some(&other), None] {
            assert_eq!(BootImage::open(top.clone(), wrong).err().unwrap(), "it was made from another image");
        }
    }

    /// `SIPHON_FUZZ_INPUTS` raises the count.
    #[test]
    fn every_mutant_is_refused() {
        let inputs = std::env::var("SIPHON_FUZZ_INPUTS").map_or(20_000, |count| count.parse().unwrap());
        let original = layer(None, "tables");
        let mut random = fastrand::Rng::with_seed(1);
        let mut below = |limit: usize| random.usize(..limit);
        for _ in 0..inputs {
            let mut mutant = original.clone();
            match below(4) {
                0 => mutant.truncate(below(original.len())),
                1 => mutant.insert(below(original.len()), below(256) as u8),
                _ => {
                    for _ in 0..=below(4) {
                        mutant[below(original.len())] = below(256) as u8;
                    }
                }
            }
            assert_eq!(BootImage::open(mutant.clone(), None).is_ok(), mutant == original);
        }
    }
}
