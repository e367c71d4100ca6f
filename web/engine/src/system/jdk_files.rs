//! The bytes of the JDK's files.
//!
//! What nearly every run reads of the module image comes ahead, in bundles. All else is fetched and inflated a
//! chunk at a time, when it is first read. `web/site/src/pack.rs` describes both formats.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use js_sys::{Function, Uint8Array};
use siphon_jdk::os::{Errno, Result};
use wasm_bindgen::JsValue;
use zlib_rs::{InflateConfig, ReturnCode};

use crate::browser;

/// The first chunk of the module image.
const IMAGE: u32 = 0;

pub struct JdkFiles {
    /// They stay outside linear memory, of which Rust may use little until the VM has claimed its part.
    bundles: Vec<Uint8Array>,
    /// By their position in the image.
    excerpts: BTreeMap<u64, Excerpt>,
    chunk_size: u64,
    /// Gives a compressed chunk by its number, or throws.
    fetch: Function,
    chunks: RefCell<HashMap<u32, Vec<u8>>>,
}

/// A part of the image that is in a bundle.
struct Excerpt {
    bundle: usize,
    start: u32,
    length: u32,
}

impl JdkFiles {
    pub fn new(bundles: Vec<Uint8Array>, chunk_size: u32, fetch: Function) -> JdkFiles {
        let mut excerpts = Vec::new();
        for (bundle, bytes) in bundles.iter().enumerate() {
            let words = |start, end| -> Vec<u32> {
                bytes
                    .subarray(start, end)
                    .to_vec()
                    .as_chunks()
                    .0
                    .iter()
                    .copied()
                    .map(u32::from_le_bytes)
                    .collect()
            };
            let mut start = 4 + 8 * words(0, 4)[0];
            for &[position, length] in words(4, start).as_chunks().0 {
                excerpts.push((position.into(), Excerpt { bundle, start, length }));
                start += length;
            }
        }
        let excerpts = excerpts.into_iter().collect();
        JdkFiles { bundles, excerpts, chunk_size: chunk_size.into(), fetch, chunks: RefCell::default() }
    }

    /// Fills the buffer from a position in a file, which must have that many bytes there.
    pub fn read(&self, first_chunk: u32, mut buffer: &mut [u8], mut position: u64) -> Result<()> {
        if first_chunk == IMAGE
            && let Some(bytes) = self.bundled(position, buffer.len() as u64)
        {
            bytes.copy_to(buffer);
            return Ok(());
        }
        let mut chunks = self.chunks.borrow_mut();
        while !buffer.is_empty() {
            let number = first_chunk + (position / self.chunk_size) as u32;
            let chunk = match chunks.entry(number) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(self.download(number).map_err(|reason| {
                    // This ends the run. Java would only see a puzzling NoClassDefFoundError.
                    browser::fail(format!("A part of the class library could not be loaded: {reason}"));
                    Errno::IO
                })?),
            };
            let start = (position % self.chunk_size) as usize;
            let bytes = chunk.get(start..).filter(|bytes| !bytes.is_empty()).ok_or(Errno::IO)?;
            let (filled, rest) = buffer.split_at_mut(bytes.len().min(buffer.len()));
            filled.copy_from_slice(&bytes[..filled.len()]);
            position += filled.len() as u64;
            buffer = rest;
        }
        Ok(())
    }

    fn bundled(&self, position: u64, length: u64) -> Option<Uint8Array> {
        let (&first, excerpt) = self.excerpts.range(..=position).next_back()?;
        let (start, end) = (position - first, position - first + length);
        let bundle = (end <= excerpt.length.into()).then_some(&self.bundles[excerpt.bundle])?;
        Some(bundle.subarray(excerpt.start + start as u32, excerpt.start + end as u32))
    }

    fn download(&self, number: u32) -> std::result::Result<Vec<u8>, String> {
        let compressed = self.fetch.call1(&JsValue::NULL, &number.into()).map_err(browser::describe)?;
        let compressed = Uint8Array::from(compressed).to_vec();
        let mut chunk = vec![0; self.chunk_size as usize];
        let (inflated, code) = zlib_rs::decompress_slice(&mut chunk, &compressed, InflateConfig::default());
        if code != ReturnCode::Ok {
            return Err(format!("{number}.bin is damaged"));
        }
        let length = inflated.len();
        chunk.truncate(length);
        Ok(chunk)
    }
}
