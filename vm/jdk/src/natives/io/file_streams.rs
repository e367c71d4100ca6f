//! `FileInputStream`, `FileOutputStream` and `RandomAccessFile`. Each has its file in a field `fd`,
//! so they share their natives.

use std::io::SeekFrom;

use siphon_core::{Cx, Handle, Natives, Ref, Result, Throw, Vm};

use crate::environment::os;
use crate::natives::files;
use crate::natives::span::Span;
use crate::natives::transfer::{Patience, Transfer};
use crate::os::{Descriptor, Errno, FileKind, OpenOptions, Target};

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("java/io/FileInputStream")
        .nothing(&["initIDs"])
        .task("open0", |cx: Cx, this: Handle, name: Handle| open(cx, this, name, OpenOptions::read_only()))
        .task("read0", read_byte)
        .task("readBytes", read_bytes)
        .native("length0", length)
        .native("position0", position)
        .native("skip0", skip)
        .native("available0", available)
        .native("isRegularFile0", is_regular_file);
    natives
        .class("java/io/FileOutputStream")
        .nothing(&["initIDs"])
        .task("open0", open_for_writing)
        .task("write", |cx: Cx, this: Handle, byte: i32, _append: bool| write_byte(cx, this, byte))
        .task(
            "writeBytes",
            |cx: Cx, this: Handle, bytes: Handle, offset: i32, length: i32, _append: bool| {
                write_bytes(cx, this, bytes, offset, length)
            },
        );
    natives
        .class("java/io/RandomAccessFile")
        .nothing(&["initIDs"])
        .task("open0", open_for_random_access)
        .task("read0", read_byte)
        .task("readBytes0", read_bytes)
        .task("write0", write_byte)
        .task("writeBytes0", write_bytes)
        .native("getFilePointer", position)
        .native("seek0", seek)
        .native("length0", length)
        .native("setLength0", set_length);
}

fn file_of(vm: &Vm, stream: Ref) -> Result<Descriptor> {
    match files::descriptor(vm, vm.get(stream, "fd")) {
        Descriptor(-1) => Err(Throw::new("java/io/IOException", "Stream Closed")),
        file => Ok(file),
    }
}

async fn open(mut cx: Cx, this: Handle, name: Handle, options: OpenOptions) -> Result<()> {
    let name = cx.string(name.get().non_null()?);
    let not_found = |errno: Errno| Throw::new("java/io/FileNotFoundException", format!("{name} ({errno})"));
    let file = files::open(&mut cx, name.as_bytes(), options).await.map_err(not_found)?;
    if os(&cx).metadata(Target::Open(file)).is_ok_and(|metadata| metadata.kind == FileKind::Directory) {
        os(&cx).close(file)?;
        return Err(not_found(Errno::ISDIR));
    }
    let file_descriptor = cx.get(this.get(), "fd");
    cx.set(file_descriptor, "fd", file.0);
    cx.set(file_descriptor, "append", options.append);
    Ok(())
}

async fn open_for_writing(cx: Cx, this: Handle, name: Handle, append: bool) -> Result<()> {
    let options =
        OpenOptions { write: true, append, truncate: !append, create: Some(0o666), ..Default::default() };
    open(cx, this, name, options).await
}

async fn open_for_random_access(cx: Cx, this: Handle, name: Handle, mode: i32) -> Result<()> {
    const READ_WRITE: i32 = 2;
    const SYNCHRONOUS: i32 = 4 | 8;
    let write = mode & READ_WRITE != 0;
    let synchronous = mode & SYNCHRONOUS != 0;
    let options =
        OpenOptions { write, create: write.then_some(0o666), synchronous, ..OpenOptions::read_only() };
    open(cx, this, name, options).await
}

fn transfer(vm: &Vm, stream: &Handle) -> Result<Transfer> {
    Ok(Transfer::new(file_of(vm, stream.get())?, Patience::Stream))
}

async fn read_byte(mut cx: Cx, this: Handle) -> Result<i32> {
    let spans = [Span::holding(&mut cx, &[0])];
    let count = transfer(&cx, &this)?.read(&mut cx, &spans).await?;
    Ok(if count == 0 { -1 } else { spans[0].bytes(&cx)[0].into() })
}

async fn read_bytes(mut cx: Cx, this: Handle, bytes: Handle, offset: i32, length: i32) -> Result<i32> {
    let span = Span::in_array(&cx, bytes, offset, length)?;
    if length == 0 {
        return Ok(0);
    }
    let count = transfer(&cx, &this)?.read(&mut cx, &[span]).await?;
    Ok(if count == 0 { -1 } else { count as i32 })
}

async fn write_byte(mut cx: Cx, this: Handle, byte: i32) -> Result<()> {
    let span = Span::holding(&mut cx, &[byte as u8]);
    transfer(&cx, &this)?.write(&mut cx, &[span]).await?;
    Ok(())
}

async fn write_bytes(mut cx: Cx, this: Handle, bytes: Handle, offset: i32, length: i32) -> Result<()> {
    let span = Span::in_array(&cx, bytes, offset, length)?;
    if length > 0 {
        transfer(&cx, &this)?.write(&mut cx, &[span]).await?;
    }
    Ok(())
}

fn length(vm: &mut Vm, this: Ref) -> Result<i64> {
    Ok(files::size(vm, file_of(vm, this)?)?)
}

fn position(vm: &mut Vm, this: Ref) -> Result<i64> {
    Ok(files::position(vm, file_of(vm, this)?)?)
}

fn skip(vm: &mut Vm, this: Ref, count: i64) -> Result<i64> {
    os(vm).seek(file_of(vm, this)?, SeekFrom::Current(count))?;
    Ok(count)
}

fn seek(vm: &mut Vm, this: Ref, position: i64) -> Result<()> {
    os(vm).seek(file_of(vm, this)?, SeekFrom::Start(position as u64))?;
    Ok(())
}

fn available(vm: &mut Vm, this: Ref) -> Result<i32> {
    Ok(files::available(vm, file_of(vm, this)?)?)
}

fn is_regular_file(vm: &mut Vm, _this: Ref, file_descriptor: Ref) -> bool {
    let metadata = os(vm).metadata(Target::Open(files::descriptor(vm, file_descriptor)));
    metadata.is_ok_and(|metadata| metadata.kind == FileKind::Regular)
}

fn set_length(vm: &mut Vm, this: Ref, length: i64) -> Result<()> {
    os(vm).set_length(file_of(vm, this)?, u64::try_from(length).map_err(|_| Errno::INVAL)?)?;
    if position(vm, this)? > length { seek(vm, this, length) } else { Ok(()) }
}
