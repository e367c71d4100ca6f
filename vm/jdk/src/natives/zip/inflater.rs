//! `java.util.zip.Inflater`.

use siphon_core::{Cx, Handle, Natives, Ref, Result, Throw, Vm};
use zlib_rs::adler32::adler32;
use zlib_rs::{Inflate, InflateError, InflateFlush, Status};

use super::{Progress, Span, transform};
use crate::environment::resources;

pub(crate) struct Inflater {
    stream: Box<Inflate>,
    has_header: bool,
    /// The checksum of the output so far, or of the dictionary that is needed.
    adler: u32,
}

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("java/util/zip/Inflater")
        .nothing(&["initIDs"])
        .native("init", |vm: &mut Vm, is_raw: bool| {
            resources(vm).inflaters.borrow_mut().insert(Inflater::new(!is_raw))
        })
        .native("end", |vm: &mut Vm, id: i64| resources(vm).inflaters.borrow_mut().remove(id))
        .native("reset", reset)
        .native("getAdler", |vm: &mut Vm, id: i64| {
            resources(vm).inflaters.borrow_mut().get(id).map(|z| z.adler as i32)
        })
        .native("setDictionary", |vm: &mut Vm, id: i64, array: Ref, offset: i32, length: i32| {
            let array = vm.handle(array);
            set_dictionary(vm, id, Span::in_array(vm, array, offset, length)?)
        })
        .native("setDictionaryBuffer", |vm: &mut Vm, id: i64, address: i64, length: i32| {
            set_dictionary(vm, id, Span::off_heap(address, length))
        })
        .task("inflateBytesBytes", |cx: Cx, this, id, from, start, length, to, offset, room| async move {
            let spans = [Span::in_array(&cx, from, start, length)?, Span::in_array(&cx, to, offset, room)?];
            inflate(cx, this, id, spans).await
        })
        .task("inflateBytesBuffer", |cx: Cx, this, id, from, start, length, to, room| async move {
            let spans = [Span::in_array(&cx, from, start, length)?, Span::off_heap(to, room)];
            inflate(cx, this, id, spans).await
        })
        .task("inflateBufferBytes", |cx: Cx, this, id, from, length, to, offset, room| async move {
            let spans = [Span::off_heap(from, length), Span::in_array(&cx, to, offset, room)?];
            inflate(cx, this, id, spans).await
        })
        .task("inflateBufferBuffer", |cx: Cx, this, id, from, length, to, room| {
            inflate(cx, this, id, [Span::off_heap(from, length), Span::off_heap(to, room)])
        });
}

impl Inflater {
    fn new(has_header: bool) -> Inflater {
        Inflater { stream: Box::new(Inflate::new(has_header, 15)), has_header, adler: has_header.into() }
    }
}

fn reset(vm: &mut Vm, id: i64) -> Result<()> {
    resources(vm).inflaters.borrow_mut().get(id).map(|inflater| {
        inflater.stream.reset(inflater.has_header);
        inflater.adler = inflater.has_header.into();
    })
}

fn set_dictionary(vm: &Vm, id: i64, dictionary: Span) -> Result<()> {
    let resources = resources(vm);
    let inflaters = &mut resources.inflaters.borrow_mut();
    let inflater = inflaters.get(id)?;
    let outcome = inflater.stream.set_dictionary(&dictionary.bytes(vm));
    outcome.map_err(|_| Throw::without_message("java/lang/IllegalArgumentException"))?;
    inflater.adler = inflater.has_header.into();
    Ok(())
}

async fn inflate(mut cx: Cx, this: Handle, id: i64, [input, output]: [Span; 2]) -> Result<i64> {
    let mut outcome = Ok(Status::Ok);
    let step = |vm: &Vm, input: &[u8], output: &mut [u8], _| {
        let resources = resources(vm);
        let inflaters = &mut resources.inflaters.borrow_mut();
        let Inflater { stream, has_header, adler } = inflaters.get(id)?;
        let read_before = stream.total_in();
        let written_before = stream.total_out();
        outcome = stream.decompress(input, output, InflateFlush::SyncFlush);
        let read = (stream.total_in() - read_before) as u32;
        let written = (stream.total_out() - written_before) as u32;
        if *has_header {
            *adler = adler32(*adler, &output[..written as usize]);
        }
        Ok(Progress { read, written, is_finished: matches!(outcome, Ok(Status::StreamEnd) | Err(_)) })
    };
    let progress = transform(&mut cx, &input, &output, step).await?;
    let resources = resources(&cx);
    let inflaters = &mut resources.inflaters.borrow_mut();
    let Inflater { stream, adler, .. } = inflaters.get(id)?;
    match outcome {
        Ok(_) => Ok(progress.packed()),
        Err(InflateError::NeedDict { dict_id }) => {
            *adler = dict_id;
            Ok(Progress { is_finished: false, ..progress }.packed() | i64::MIN)
        }
        Err(error) => {
            cx.set(this.get(), "inputConsumed", progress.read as i32);
            cx.set(this.get(), "outputConsumed", progress.written as i32);
            Err(Throw::new(
                "java/util/zip/DataFormatException",
                stream.error_message().unwrap_or(error.as_str()),
            ))
        }
    }
}
