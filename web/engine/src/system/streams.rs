//! The standard streams: buffers that the Worker fills and empties between the VM's slices.

use std::collections::VecDeque;
use std::io::Read;

use siphon_jdk::os::{Errno, Result};
use siphon_protocol::Stream;

#[derive(Default)]
pub struct Streams {
    input: VecDeque<u8>,
    input_has_ended: bool,
    /// In the order of writing.
    pub output: Vec<(Stream, Vec<u8>)>,
}

impl Streams {
    pub fn add_input(&mut self, bytes: &[u8]) {
        self.input.extend(bytes);
    }

    pub fn end_input(&mut self) {
        self.input_has_ended = true;
    }

    pub fn available(&self) -> usize {
        self.input.len()
    }

    pub fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let must_wait = self.input.is_empty() && !self.input_has_ended && !buffer.is_empty();
        if must_wait { Err(Errno::AGAIN) } else { self.input.read(buffer).or(Err(Errno::IO)) }
    }

    pub fn write(&mut self, stream: Stream, bytes: &[u8]) {
        match self.output.last_mut() {
            Some((last_stream, written)) if *last_stream == stream => written.extend_from_slice(bytes),
            _ => self.output.push((stream, bytes.to_vec())),
        }
    }
}
