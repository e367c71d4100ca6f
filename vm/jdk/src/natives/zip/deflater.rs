//! `java.util.zip.Deflater`.

use siphon_core::{Natives, Ref, Result, Throw, Vm};
use zlib_rs::adler32::adler32;
use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Status, Strategy};

use super::{Progress, Span, transform};
use crate::environment::resources;

pub(crate) struct Deflater {
    stream: Box<Deflate>,
    has_header: bool,
    /// The checksum of the input so far. A raw stream has none.
    adler: u32,
    dictionary: Option<Vec<u8>>,
}

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("java/util/zip/Deflater")
        .native("init", init)
        .native("end", |vm: &mut Vm, id: i64| resources(vm).deflaters.borrow_mut().remove(id))
        .native("reset", reset)
        .native("getAdler", |vm: &mut Vm, id: i64| {
            resources(vm).deflaters.borrow_mut().get(id).map(|z| z.adler as i32)
        })
        .native("setDictionary", |vm: &mut Vm, id: i64, array: Ref, offset: i32, length: i32| {
            set_dictionary(vm, id, Span::in_array(vm, array, offset, length)?)
        })
        .native("setDictionaryBuffer", |vm: &mut Vm, id: i64, address: i64, length: i32| {
            set_dictionary(vm, id, Span::off_heap(address, length))
        })
        .native(
            "deflateBytesBytes",
            |vm: &mut Vm, _: Ref, id, from, start, length, to, offset, room, flush, change| {
                let (input, output) =
                    (Span::in_array(vm, from, start, length)?, Span::in_array(vm, to, offset, room)?);
                deflate(vm, id, input, output, flush, change)
            },
        )
        .native(
            "deflateBytesBuffer",
            |vm: &mut Vm, _: Ref, id, from, start, length, to, room, flush, change| {
                deflate(
                    vm,
                    id,
                    Span::in_array(vm, from, start, length)?,
                    Span::off_heap(to, room),
                    flush,
                    change,
                )
            },
        )
        .native(
            "deflateBufferBytes",
            |vm: &mut Vm, _: Ref, id, from, length, to, offset, room, flush, change| {
                deflate(
                    vm,
                    id,
                    Span::off_heap(from, length),
                    Span::in_array(vm, to, offset, room)?,
                    flush,
                    change,
                )
            },
        )
        .native("deflateBufferBuffer", |vm: &mut Vm, _: Ref, id, from, length, to, room, flush, change| {
            deflate(vm, id, Span::off_heap(from, length), Span::off_heap(to, room), flush, change)
        });
}

fn invalid<E>(_: E) -> Throw {
    Throw::without_message("java/lang/IllegalArgumentException")
}

fn new_stream(level: i32, strategy: i32, has_header: bool) -> Result<Box<Deflate>> {
    if !(-1..=9).contains(&level) {
        return Err(invalid(level));
    }
    let (strategy, window_bits) =
        (Strategy::try_from(strategy).map_err(invalid)?, if has_header { 15 } else { -15 });
    Ok(Box::new(Deflate::new_with_config(DeflateConfig {
        level,
        strategy,
        window_bits,
        ..Default::default()
    })))
}

fn init(vm: &mut Vm, level: i32, strategy: i32, is_raw: bool) -> Result<i64> {
    let stream = new_stream(level, strategy, !is_raw)?;
    Ok(resources(vm).deflaters.borrow_mut().insert(Deflater {
        stream,
        has_header: !is_raw,
        adler: 1,
        dictionary: None,
    }))
}

fn reset(vm: &mut Vm, id: i64) -> Result<()> {
    resources(vm).deflaters.borrow_mut().get(id).map(|deflater| {
        deflater.stream.reset();
        (deflater.adler, deflater.dictionary) = (1, None);
    })
}

fn set_dictionary(vm: &Vm, id: i64, dictionary: Span) -> Result<()> {
    let resources = resources(vm);
    let deflaters = &mut resources.deflaters.borrow_mut();
    let deflater = deflaters.get(id)?;
    deflater.adler =
        deflater.stream.set_dictionary(deflater.dictionary.insert(dictionary.bytes(vm))).map_err(invalid)?;
    Ok(())
}

/// If bit 0 of `change` is set, the bits above it hold a new strategy and level.
fn deflate(vm: &Vm, id: i64, input: Span, output: Span, flush: i32, change: i32) -> Result<i64> {
    let resources = resources(vm);
    let deflaters = &mut resources.deflaters.borrow_mut();
    let deflater = deflaters.get(id)?;
    let (level, strategy) = (change >> 3, change >> 1 & 3);
    if change & 1 == 0 {
        return Ok(deflater
            .compress(vm, input, output, DeflateFlush::try_from(flush).map_err(invalid)?)?
            .packed());
    }
    if deflater.is_fresh() {
        deflater.stream = new_stream(level, strategy, deflater.has_header)?;
        deflater
            .dictionary
            .as_ref()
            .map(|words| deflater.stream.set_dictionary(words))
            .transpose()
            .map_err(invalid)?;
        return Ok(0);
    }
    // The input so far is compressed the old way. In mid-stream, zlib-rs can change only the level.
    let progress = deflater.compress(vm, input, output, DeflateFlush::Block)?;
    if progress.written == output.length {
        // The top bit asks Java to call again.
        return Ok(progress.packed() | i64::MIN);
    }
    deflater.stream.set_level(level).map_err(invalid)?;
    Ok(progress.packed())
}

impl Deflater {
    fn is_fresh(&self) -> bool {
        self.stream.total_in() == 0 && self.stream.total_out() == 0
    }

    fn compress(&mut self, vm: &Vm, input: Span, output: Span, flush: DeflateFlush) -> Result<Progress> {
        if self.is_fresh() {
            self.adler = 1;
        }
        let mut outcome = Ok(Status::Ok);
        let progress = transform(vm, input, output, |input, output, is_last| {
            let stream = &mut self.stream;
            let (read_before, written_before) = (stream.total_in(), stream.total_out());
            outcome = stream.compress(input, output, if is_last { flush } else { DeflateFlush::NoFlush });
            let (read, written) = (stream.total_in() - read_before, stream.total_out() - written_before);
            if self.has_header {
                self.adler = adler32(self.adler, &input[..read as usize]);
            }
            let is_finished = matches!(outcome, Ok(Status::StreamEnd) | Err(_));
            Progress { read: read as u32, written: written as u32, is_finished }
        });
        outcome.map(|_| progress).map_err(|error| Throw::new("java/lang/InternalError", error.as_str()))
    }
}
