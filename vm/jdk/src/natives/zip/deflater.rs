//! `java.util.zip.Deflater`.

use siphon_core::{Natives, Ref, Result, Throw, Vm};
use zlib_rs::{DeflateError, DeflateFlush};

use super::compressor::{Compressor, Settings};
use super::{Progress, Span, transform};
use crate::environment::resources;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("java/util/zip/Deflater")
        .native("init", init)
        .native("end", |vm: &mut Vm, id: i64| resources(vm).deflaters.borrow_mut().remove(id))
        .native("reset", reset)
        .native("getAdler", |vm: &mut Vm, id: i64| {
            resources(vm).deflaters.borrow_mut().get(id).map(|deflater| deflater.checksum() as i32)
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

fn invalid() -> Throw {
    Throw::without_message("java/lang/IllegalArgumentException")
}

fn init(vm: &mut Vm, level: i32, strategy: i32, is_raw: bool) -> Result<i64> {
    let settings = Settings::new(level, strategy).ok_or_else(invalid)?;
    Ok(resources(vm).deflaters.borrow_mut().insert(Compressor::new(settings, is_raw)))
}

fn reset(vm: &mut Vm, id: i64) -> Result<()> {
    resources(vm).deflaters.borrow_mut().get(id).map(Compressor::reset)
}

fn set_dictionary(vm: &Vm, id: i64, dictionary: Span) -> Result<()> {
    resources(vm).deflaters.borrow_mut().get(id)?.set_dictionary(&dictionary.bytes(vm)).map_err(|_| invalid())
}

/// If bit 0 of `change` is set, the bits above it hold a new strategy and level.
fn deflate(vm: &Vm, id: i64, input: Span, output: Span, flush: i32, change: i32) -> Result<i64> {
    let resources = resources(vm);
    let deflaters = &mut resources.deflaters.borrow_mut();
    let deflater = deflaters.get(id)?;
    let outcome = if change & 1 == 0 {
        compress(vm, deflater, input, output, DeflateFlush::try_from(flush).map_err(|_| invalid())?)
    } else {
        change_settings(
            vm,
            deflater,
            input,
            output,
            Settings::new(change >> 3, change >> 1 & 3).ok_or_else(invalid)?,
        )
    };
    outcome.map(Progress::packed).map_err(|error| Throw::new("java/lang/InternalError", error.as_str()))
}

fn compress(
    vm: &Vm,
    deflater: &mut Compressor,
    input: Span,
    output: Span,
    flush: DeflateFlush,
) -> Result<Progress, DeflateError> {
    let mut outcome = Ok(());
    let progress = transform(vm, input, output, |input, output, is_last| {
        deflater.compress(input, output, if is_last { flush } else { DeflateFlush::NoFlush }).unwrap_or_else(
            |error| {
                outcome = Err(error);
                Progress { is_finished: true, ..Progress::default() }
            },
        )
    });
    outcome.map(|()| progress)
}

/// The input that is there already is compressed the old way.
fn change_settings(
    vm: &Vm,
    deflater: &mut Compressor,
    input: Span,
    output: Span,
    settings: Settings,
) -> Result<Progress, DeflateError> {
    let mut read = 0;
    while deflater.must_flush_for(settings) && read < input.length {
        let piece = input.piece_from(read);
        deflater.take_in(&piece.bytes(vm), DeflateFlush::NoFlush)?;
        read += piece.length;
    }
    deflater.change(settings)?;
    let progress =
        transform(vm, Span { length: 0, ..input }, output, |_, output, _| deflater.give_backlog(output));
    Ok(Progress { read, ..progress })
}
