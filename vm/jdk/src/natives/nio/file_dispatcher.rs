//! `sun.nio.ch.UnixFileDispatcherImpl`, which serves `FileChannel`. Buffers are off-heap addresses.

use std::io::SeekFrom;

use siphon_core::{Cx, Handle, JavaAddress, Natives, Ref, Result, Throw, Vm, arguments};

use crate::environment::os;
use crate::natives::files::{self, descriptor};
use crate::natives::span::Span;
use crate::natives::transfer::{Patience, Transfer};
use crate::os::{self, Descriptor, Errno, FileKind, Lock, Target};

// The codes of `sun.nio.ch.IOStatus`.
const END_OF_FILE: i32 = -1;
/// The channel is not ready.
pub const UNAVAILABLE: i32 = -2;
/// The library tries again, unless the channel has been closed.
pub const INTERRUPTED: i32 = -3;
pub(super) const UNSUPPORTED: i32 = -4;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("sun/nio/ch/UnixFileDispatcherImpl")
        .task("read0", |cx: Cx, file: Handle, to: JavaAddress, length: i32| {
            read(cx, file, vec![Span::off_heap(to, length)], None)
        })
        .task("pread0", |cx: Cx, file: Handle, to: JavaAddress, length: i32, position: i64| {
            read(cx, file, vec![Span::off_heap(to, length)], Some(position as u64))
        })
        .task("readv0", |cx: Cx, file: Handle, array: JavaAddress, count: i32| async move {
            let spans = Span::list(&cx, array, count);
            read(cx, file, spans, None).await.map(i64::from)
        })
        .task("write0", |cx: Cx, file: Handle, from: JavaAddress, length: i32| {
            write(cx, file, vec![Span::off_heap(from, length)], None)
        })
        .task("pwrite0", |cx: Cx, file: Handle, from: JavaAddress, length: i32, position: i64| {
            write(cx, file, vec![Span::off_heap(from, length)], Some(position as u64))
        })
        .task("writev0", |cx: Cx, file: Handle, array: JavaAddress, count: i32| async move {
            let spans = Span::list(&cx, array, count);
            write(cx, file, spans, None).await.map(i64::from)
        })
        .task("force0", force)
        .native("allocationGranularity0", |vm: &mut Vm| i64::from(os(vm).page_size()))
        .native("setDirect0", |_: &mut Vm, _: Ref| Err::<i32, Throw>(Errno::NOTSUP.into()))
        .native("seek0", seek)
        .native("truncate0", truncate)
        .native("size0", |vm: &mut Vm, file: Ref| files::size(vm, descriptor(vm, file)).map_err(Throw::from))
        .native("available0", |vm: &mut Vm, file: Ref| {
            files::available(vm, descriptor(vm, file)).map_err(Throw::from)
        })
        .native("isOther0", is_other)
        .task("lock0", lock)
        .native("release0", release)
        .task("closeIntFD", |mut cx: Cx, file: i32| async move {
            files::close(&mut cx, Descriptor(file)).await.map_err(Throw::from)
        });
    // The library falls back on copying through a buffer.
    natives
        .class("sun/nio/ch/FileDispatcherImpl")
        .nothing(&["init0"])
        .native("transferTo0", |_: &mut Vm, _: Ref, _: i64, _: i64, _: Ref, _: bool| i64::from(UNSUPPORTED))
        .native("transferFrom0", |_: &mut Vm, _: Ref, _: Ref, _: i64, _: i64, _: bool| {
            i64::from(UNSUPPORTED)
        });
}

/// What the library expects of a transfer on a channel: a count, or a code.
pub fn status(outcome: os::Result<u32>) -> Result<i32> {
    match outcome {
        Ok(0) => Ok(END_OF_FILE),
        Err(Errno::AGAIN) => Ok(UNAVAILABLE),
        Err(Errno::INTR) => Ok(INTERRUPTED),
        count => Ok(count? as i32),
    }
}

async fn read(mut cx: Cx, file: Handle, spans: Vec<Span>, position: Option<u64>) -> Result<i32> {
    let transfer = Transfer { file: descriptor(&cx, file.get()), position, patience: Patience::Channel };
    status(transfer.read(&mut cx, &spans).await)
}

async fn write(mut cx: Cx, file: Handle, spans: Vec<Span>, position: Option<u64>) -> Result<i32> {
    let transfer = Transfer { file: descriptor(&cx, file.get()), position, patience: Patience::Channel };
    status(transfer.write(&mut cx, &spans).await)
}

async fn force(mut cx: Cx, file: Handle, with_metadata: bool) -> Result<i32> {
    let file = descriptor(&cx, file.get());
    files::flush(&mut cx, file, with_metadata).await?;
    Ok(0)
}

/// A negative offset asks for the position.
fn seek(vm: &mut Vm, file: Ref, offset: i64) -> Result<i64> {
    let position = u64::try_from(offset).map_or(SeekFrom::Current(0), SeekFrom::Start);
    Ok(os(vm).seek(descriptor(vm, file), position)? as i64)
}

fn truncate(vm: &mut Vm, file: Ref, size: i64) -> Result<i32> {
    os(vm).set_length(descriptor(vm, file), size as u64)?;
    Ok(0)
}

fn is_other(vm: &mut Vm, file: Ref) -> Result<bool> {
    let kind = os(vm).metadata(Target::Open(descriptor(vm, file)))?.kind;
    Ok(!matches!(kind, FileKind::Regular | FileKind::Directory | FileKind::SymbolicLink))
}

fn lock_range(vm: &Vm, file: Ref, lock: Lock, start: i64, size: i64) -> Result<(), Errno> {
    os(vm).lock(descriptor(vm, file), lock, start as u64, if size == i64::MAX { 0 } else { size as u64 })
}

async fn lock(mut cx: Cx, file: Handle, blocking: bool, start: i64, size: i64, shared: bool) -> Result<i32> {
    const NO_LOCK: i32 = -1;
    const LOCKED: i32 = 0;
    const TRY_AGAIN: i32 = 2;
    match lock_range(&cx, file.get(), if shared { Lock::Shared } else { Lock::Exclusive }, start, size) {
        Ok(()) => Ok(LOCKED),
        Err(Errno::AGAIN) if blocking => {
            // Waiting in the operating system would stop every thread.
            let pause = arguments![10_000_000i64];
            cx.call_static("java/util/concurrent/locks/LockSupport", "parkNanos", "(J)V", pause).await?;
            Ok(TRY_AGAIN)
        }
        Err(Errno::AGAIN) => Ok(NO_LOCK),
        Err(errno) => Err(errno.into()),
    }
}

fn release(vm: &mut Vm, file: Ref, start: i64, size: i64) -> Result<()> {
    Ok(lock_range(vm, file, Lock::Release, start, size)?)
}
