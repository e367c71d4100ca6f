//! `java.util.zip.Inflater`.

use siphon_core::{Natives, Ref, Result, Throw, Vm};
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
            set_dictionary(vm, id, Span::in_array(vm, array, offset, length)?)
        })
        .native("setDictionaryBuffer", |vm: &mut Vm, id: i64, address: i64, length: i32| {
            set_dictionary(vm, id, Span::off_heap(address, length))
        })
        .native("inflateBytesBytes", |vm: &mut Vm, this, id, from, start, length, to, offset, room| {
            inflate(
                vm,
                this,
                id,
                Span::in_array(vm, from, start, length)?,
                Span::in_array(vm, to, offset, room)?,
            )
        })
        .native("inflateBytesBuffer", |vm: &mut Vm, this, id, from, start, length, to, room| {
            inflate(vm, this, id, Span::in_array(vm, from, start, length)?, Span::off_heap(to, room))
        })
        .native("inflateBufferBytes", |vm: &mut Vm, this, id, from, length, to, offset, room| {
            inflate(vm, this, id, Span::off_heap(from, length), Span::in_array(vm, to, offset, room)?)
        })
        .native("inflateBufferBuffer", |vm: &mut Vm, this, id, from, length, to, room| {
            inflate(vm, this, id, Span::off_heap(from, length), Span::off_heap(to, room))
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

fn inflate(vm: &Vm, this: Ref, id: i64, input: Span, output: Span) -> Result<i64> {
    let resources = resources(vm);
    let inflaters = &mut resources.inflaters.borrow_mut();
    let Inflater { stream, has_header, adler } = inflaters.get(id)?;
    let mut outcome = Ok(Status::Ok);
    let progress = transform(vm, input, output, |input, output, _| {
        let (read_before, written_before) = (stream.total_in(), stream.total_out());
        outcome = stream.decompress(input, output, InflateFlush::SyncFlush);
        let (read, written) =
            ((stream.total_in() - read_before) as u32, (stream.total_out() - written_before) as u32);
        if *has_header {
            *adler = adler32(*adler, &output[..written as usize]);
        }
        Progress { read, written, is_finished: matches!(outcome, Ok(Status::StreamEnd) | Err(_)) }
    });
    match outcome {
        Ok(_) => Ok(progress.packed()),
        Err(InflateError::NeedDict { dict_id }) => {
            *adler = dict_id;
            Ok(Progress { is_finished: false, ..progress }.packed() | i64::MIN)
        }
        Err(error) => {
            vm.set(this, "inputConsumed", progress.read as i32);
            vm.set(this, "outputConsumed", progress.written as i32);
            Err(Throw::new(
                "java/util/zip/DataFormatException",
                stream.error_message().unwrap_or(error.as_str()),
            ))
        }
    }
}
