//! The bytes of the JDK's files, fetched and inflated a chunk at a time, when they are first read.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use js_sys::{Function, Uint8Array};
use siphon_jdk::os::{Errno, Result};
use wasm_bindgen::JsValue;
use zlib_rs::{InflateConfig, ReturnCode};

use crate::browser;

pub struct JdkFiles {
    chunk_size: u64,
    /// Gives a compressed chunk by its number, or throws.
    fetch: Function,
    chunks: RefCell<HashMap<u32, Vec<u8>>>,
}

impl JdkFiles {
    pub fn new(chunk_size: u32, fetch: Function) -> JdkFiles {
        JdkFiles { chunk_size: chunk_size.into(), fetch, chunks: RefCell::default() }
    }

    /// Fills the buffer from a position in a file, which must have that many bytes there.
    pub fn read(&self, first_chunk: u32, mut buffer: &mut [u8], mut position: u64) -> Result<()> {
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
