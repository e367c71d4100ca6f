//! A zlib stream (RFC 1950) whose level and strategy can change at any point.
//!
//! zlib-rs fixes the strategy when a stream starts. So the header and the checksum are written here, around raw
//! deflate streams (RFC 1951). At a change the one stream is flushed to a whole byte, and the next carries on.

use std::collections::VecDeque;

use zlib_rs::adler32::adler32;
use zlib_rs::{Deflate, DeflateConfig, DeflateError, DeflateFlush, Status, Strategy};

use super::Progress;

/// How far back a match may reach.
const WINDOW: usize = 32 << 10;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Settings {
    level: i32,
    strategy: Strategy,
}

impl Settings {
    pub fn new(level: i32, strategy: i32) -> Option<Settings> {
        let level = if level == -1 { 6 } else { level };
        (0..=9).contains(&level).then_some(Settings { level, strategy: strategy.try_into().ok()? })
    }

    fn new_stream(self) -> Box<Deflate> {
        // zlib-rs's level 1 never stores a block, so noise would grow by 5%. Its level 2 is zlib's level 1.
        let level = if self.level == 1 { 2 } else { self.level };
        let config = DeflateConfig { level, strategy: self.strategy, window_bits: -15, ..Default::default() };
        Box::new(Deflate::new_with_config(config))
    }

    /// The method, the window's size, and a hint at the level, rounded up to a multiple of 31.
    fn header(self, has_dictionary: bool) -> u16 {
        let effort = match self.level {
            _ if self.strategy == Strategy::HuffmanOnly => 0,
            ..2 => 0,
            2..6 => 1,
            6 => 2,
            _ => 3,
        };
        let header = 0x7800 | effort << 6 | u16::from(has_dictionary) << 5;
        header + 31 - header % 31
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Fresh,
    Started,
    /// All that is left to give is in the backlog.
    Ended,
}

pub(crate) struct Compressor {
    stream: Box<Deflate>,
    settings: Settings,
    /// A raw stream has neither header nor checksum.
    is_raw: bool,
    stage: Stage,
    /// That of the dictionary, until the stream starts. Then that of the input so far.
    checksum: u32,
    /// The end of the dictionary and of the input, to which the next stream may refer.
    history: VecDeque<u8>,
    /// Output that must go out before any more from the stream.
    backlog: VecDeque<u8>,
}

impl Compressor {
    pub(super) fn new(settings: Settings, is_raw: bool) -> Compressor {
        Compressor {
            stream: settings.new_stream(),
            settings,
            is_raw,
            stage: Stage::Fresh,
            checksum: 1,
            history: VecDeque::new(),
            backlog: VecDeque::new(),
        }
    }

    pub(super) fn reset(&mut self) {
        self.stream.reset();
        self.stage = Stage::Fresh;
        self.checksum = 1;
        self.history.clear();
        self.backlog.clear();
    }

    pub(super) fn checksum(&self) -> u32 {
        self.checksum
    }

    pub(super) fn set_dictionary(&mut self, dictionary: &[u8]) -> Result<(), DeflateError> {
        if !self.is_raw && self.stage != Stage::Fresh {
            return Err(DeflateError::StreamError);
        }
        self.stream.set_dictionary(dictionary)?;
        self.note_input(dictionary);
        Ok(())
    }

    /// Whether the input so far must be compressed the old way, before these settings apply.
    pub(super) fn must_flush_for(&self, settings: Settings) -> bool {
        self.stage == Stage::Started && settings != self.settings
    }

    /// Compresses all the input into the backlog.
    pub(super) fn take_in(&mut self, mut input: &[u8], flush: DeflateFlush) -> Result<(), DeflateError> {
        let mut output = vec![0; 2 * WINDOW];
        loop {
            let Progress { read, written, .. } = self.run_stream(input, &mut output, flush)?;
            self.backlog.extend(&output[..written as usize]);
            input = &input[read as usize..];
            if (written as usize) < output.len() {
                return Ok(());
            }
        }
    }

    pub(super) fn change(&mut self, settings: Settings) -> Result<(), DeflateError> {
        if settings == self.settings {
            return Ok(());
        }
        if self.stage == Stage::Started {
            self.take_in(&[], DeflateFlush::SyncFlush)?;
        }
        self.settings = settings;
        self.stream = settings.new_stream();
        self.stream.set_dictionary(self.history.make_contiguous()).map(drop)
    }

    pub(super) fn compress(
        &mut self,
        input: &[u8],
        output: &mut [u8],
        flush: DeflateFlush,
    ) -> Result<Progress, DeflateError> {
        if self.stage == Stage::Fresh && !output.is_empty() {
            self.start();
        }
        let mut progress = self.give_backlog(output);
        if self.stage == Stage::Started && (progress.written as usize) < output.len() {
            let step = self.run_stream(input, &mut output[progress.written as usize..], flush)?;
            progress.read = step.read;
            progress.written += step.written;
            if step.is_finished {
                self.end();
                progress.written += self.give_backlog(&mut output[progress.written as usize..]).written;
            }
        }
        progress.is_finished = self.stage == Stage::Ended && self.backlog.is_empty();
        Ok(progress)
    }

    pub(super) fn give_backlog(&mut self, output: &mut [u8]) -> Progress {
        let count = output.len().min(self.backlog.len());
        for (place, byte) in output.iter_mut().zip(self.backlog.drain(..count)) {
            *place = byte;
        }
        Progress { written: count as u32, ..Progress::default() }
    }

    fn start(&mut self) {
        self.stage = Stage::Started;
        if !self.is_raw {
            let has_dictionary = !self.history.is_empty();
            self.backlog.extend(self.settings.header(has_dictionary).to_be_bytes());
            if has_dictionary {
                self.backlog.extend(self.checksum.to_be_bytes());
            }
            self.checksum = 1;
        }
    }

    fn end(&mut self) {
        self.stage = Stage::Ended;
        if !self.is_raw {
            self.backlog.extend(self.checksum.to_be_bytes());
        }
    }

    fn run_stream(
        &mut self,
        input: &[u8],
        output: &mut [u8],
        flush: DeflateFlush,
    ) -> Result<Progress, DeflateError> {
        let read_before = self.stream.total_in();
        let written_before = self.stream.total_out();
        let status = self.stream.compress(input, output, flush)?;
        let read = (self.stream.total_in() - read_before) as u32;
        let written = (self.stream.total_out() - written_before) as u32;
        self.note_input(&input[..read as usize]);
        // A reader must be able to start after a full flush.
        if flush == DeflateFlush::FullFlush {
            self.history.clear();
        }
        Ok(Progress { read, written, is_finished: status == Status::StreamEnd })
    }

    fn note_input(&mut self, bytes: &[u8]) {
        if !self.is_raw {
            self.checksum = adler32(self.checksum, bytes);
        }
        let latest = &bytes[bytes.len().saturating_sub(WINDOW)..];
        self.history.drain(..(self.history.len() + latest.len()).saturating_sub(WINDOW));
        self.history.extend(latest);
    }
}
