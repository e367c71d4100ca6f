//! What `java.io` and `java.nio` share: opening and closing files, and asking about them.

use std::io::SeekFrom;
use std::sync::mpsc;

use siphon_core::{Cx, Ref, Throw, Vm};

use crate::environment::{os, resources};
use crate::os::{self, Call, Descriptor, Errno, FileKind, OpenOptions, Target};

impl From<Errno> for Throw {
    fn from(errno: Errno) -> Throw {
        Throw::new("java/io/IOException", errno.to_string())
    }
}

/// The open file of a `java.io.FileDescriptor`. A closed one has the number -1.
pub fn descriptor(vm: &Vm, file_descriptor: Ref) -> Descriptor {
    Descriptor(vm.get(file_descriptor, "fd"))
}

/// Blocks only the current thread while the call is made.
pub async fn finish<T: Send + 'static>(cx: &mut Cx, call: Call<T>) -> os::Result<T> {
    match call {
        Call::Done(outcome) => outcome,
        Call::Slow(work) => in_background(cx, work).await?,
    }
}

/// Blocks only the current thread while another host thread does the work.
pub async fn in_background<T: Send + 'static>(
    cx: &mut Cx,
    work: impl FnOnce() -> T + Send + 'static,
) -> os::Result<T> {
    let (sender, results) = mpsc::channel();
    os(cx).in_background(cx.current_thread(), Box::new(move || drop(sender.send(work()))))?;
    loop {
        match results.try_recv() {
            Ok(result) => return Ok(result),
            Err(_) => cx.await_io().await,
        }
    }
}

pub(super) async fn open(cx: &mut Cx, path: &[u8], options: OpenOptions) -> os::Result<Descriptor> {
    let call = os(cx).open_without_waiting(path, options);
    finish(cx, call).await
}

/// Other threads run meanwhile. If a transfer is using the file, closing is left to the last one to end.
pub async fn close(cx: &mut Cx, file: Descriptor) -> os::Result<()> {
    if resources(cx).transfers.postpone_close(file) {
        return Ok(());
    }
    let call = os(cx).close_without_waiting(file);
    finish(cx, call).await
}

pub(super) async fn flush(cx: &mut Cx, file: Descriptor, with_metadata: bool) -> os::Result<()> {
    let call = os(cx).flush(file, with_metadata);
    finish(cx, call).await
}

pub(super) fn position(vm: &Vm, file: Descriptor) -> os::Result<i64> {
    Ok(os(vm).seek(file, SeekFrom::Current(0))? as i64)
}

pub(super) fn size(vm: &Vm, file: Descriptor) -> os::Result<i64> {
    let os = os(vm);
    let metadata = os.metadata(Target::Open(file))?;
    if metadata.kind != FileKind::BlockDevice {
        return Ok(metadata.size as i64);
    }
    // Only its end shows how large a disk is.
    let position = os.seek(file, SeekFrom::Current(0))?;
    let size = os.seek(file, SeekFrom::End(0))?;
    os.seek(file, SeekFrom::Start(position)).and(Ok(size as i64))
}

/// How many bytes can be read without waiting.
pub(super) fn available(vm: &Vm, file: Descriptor) -> os::Result<i32> {
    let count = match os(vm).metadata(Target::Open(file))?.kind {
        FileKind::Regular | FileKind::BlockDevice => size(vm, file)? - position(vm, file)?,
        // Some devices, such as `/dev/null`, cannot be asked.
        _ => os(vm).available(file).unwrap_or(0) as i64,
    };
    Ok(count.clamp(0, i32::MAX.into()) as i32)
}
