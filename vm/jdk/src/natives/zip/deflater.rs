//! `java.util.zip.Deflater`.

use siphon_core::{Cx, Handle, Natives, Ref, Result, Throw, Vm};
use zlib_rs::{DeflateError, DeflateFlush};

use super::compressor::{Compressor, Settings};
use super::{Progress, Span, piece_from, transform};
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
            let array = vm.handle(array);
            set_dictionary(vm, id, Span::in_array(vm, array, offset, length)?)
        })
        .native("setDictionaryBuffer", |vm: &mut Vm, id: i64, address: i64, length: i32| {
            set_dictionary(vm, id, Span::off_heap(address, length))
        })
        .task(
            "deflateBytesBytes",
            |cx: Cx, _: Handle, id, from, start, length, to, offset, room, flush, change| async move {
                let spans =
                    [Span::in_array(&cx, from, start, length)?, Span::in_array(&cx, to, offset, room)?];
                deflate(cx, id, spans, flush, change).await
            },
        )
        .task(
            "deflateBytesBuffer",
            |cx: Cx, _: Handle, id, from, start, length, to, room, flush, change| async move {
                let spans = [Span::in_array(&cx, from, start, length)?, Span::off_heap(to, room)];
                deflate(cx, id, spans, flush, change).await
            },
        )
        .task(
            "deflateBufferBytes",
            |cx: Cx, _: Handle, id, from, length, to, offset, room, flush, change| async move {
                let spans = [Span::off_heap(from, length), Span::in_array(&cx, to, offset, room)?];
                deflate(cx, id, spans, flush, change).await
            },
        )
        .task("deflateBufferBuffer", |cx: Cx, _: Handle, id, from, length, to, room, flush, change| {
            deflate(cx, id, [Span::off_heap(from, length), Span::off_heap(to, room)], flush, change)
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
async fn deflate(mut cx: Cx, id: i64, [input, output]: [Span; 2], flush: i32, change: i32) -> Result<i64> {
    let progress = if change & 1 == 0 {
        let flush = DeflateFlush::try_from(flush).map_err(|_| invalid())?;
        compress(&mut cx, id, &input, &output, flush).await
    } else {
        let settings = Settings::new(change >> 3, change >> 1 & 3).ok_or_else(invalid)?;
        change_settings(&mut cx, id, &input, &output, settings).await
    };
    progress.map(Progress::packed)
}

/// Other threads use the table between the steps of a task, so each step borrows it anew.
fn step<T>(vm: &Vm, id: i64, action: impl FnOnce(&mut Compressor) -> Result<T, DeflateError>) -> Result<T> {
    action(resources(vm).deflaters.borrow_mut().get(id)?)
        .map_err(|error| Throw::new("java/lang/InternalError", error.as_str()))
}

async fn compress(
    cx: &mut Cx,
    id: i64,
    input: &Span,
    output: &Span,
    flush: DeflateFlush,
) -> Result<Progress> {
    transform(cx, input, output, |vm, input, output, is_last| {
        let flush = if is_last { flush } else { DeflateFlush::NoFlush };
        step(vm, id, |deflater| deflater.compress(input, output, flush))
    })
    .await
}

/// The input that is there already is compressed the old way.
async fn change_settings(
    cx: &mut Cx,
    id: i64,
    input: &Span,
    output: &Span,
    settings: Settings,
) -> Result<Progress> {
    let mut read = 0;
    while read < input.length && step(cx, id, |deflater| Ok(deflater.must_flush_for(settings)))? {
        let piece = piece_from(input, read);
        step(cx, id, |deflater| deflater.take_in(&piece.bytes(cx), DeflateFlush::NoFlush))?;
        read += piece.length;
        cx.offer_turn().await;
    }
    step(cx, id, |deflater| deflater.change(settings))?;
    let give_backlog =
        |vm: &Vm, _: &[u8], output: &mut [u8], _| step(vm, id, |deflater| Ok(deflater.give_backlog(output)));
    let progress = transform(cx, &input.part(0, 0), output, give_backlog).await?;
    Ok(Progress { read, ..progress })
}
