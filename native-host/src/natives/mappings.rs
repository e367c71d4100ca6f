//! `FileChannel.map` and `MappedByteBuffer`. The library has aligned every range to pages.

use rustix::mm::{MapFlags, ProtFlags};
use siphon_core::{Cx, Handle, JavaAddress, Natives, Ref, Result, Throw, Vm};
use siphon_jdk::native_support::{descriptor, in_background};
use siphon_jdk::os::Errno;

use crate::system::{System, mapped_files};

pub(super) fn register(natives: &mut Natives) {
    natives.class("sun/nio/ch/UnixFileDispatcherImpl").native("map0", map).native(
        "unmap0",
        |vm: &mut Vm, start: JavaAddress, _length: i64| {
            Ok(System::of(vm).mapped_files().unmap(vm, start).and(Ok(0))?)
        },
    );
    natives
        .class("java/nio/MappedMemoryUtils")
        .nothing(&["registerNatives"])
        .native("isLoaded0", |_: &mut Vm, start: JavaAddress, length: i64, _pages: i64| {
            Ok(mapped_files::is_resident(start, length as usize)?)
        })
        .native("load0", |_: &mut Vm, start: JavaAddress, length: i64| {
            Ok(mapped_files::advise(start, length as usize, true)?)
        })
        .native("unload0", |_: &mut Vm, start: JavaAddress, length: i64| {
            Ok(mapped_files::advise(start, length as usize, false)?)
        })
        .task("force0", |mut cx: Cx, _file: Handle, start: JavaAddress, length: i64| async move {
            Ok(in_background(&mut cx, move || mapped_files::flush(start, length as usize)).await??)
        });
}

fn map(
    vm: &mut Vm,
    file: Ref,
    mode: i32,
    position: i64,
    length: i64,
    is_persistent: bool,
) -> Result<JavaAddress> {
    const READ_ONLY: i32 = 0;
    const READ_WRITE: i32 = 1;
    // That mode is for non-volatile memory, whose lines no tier writes back.
    if is_persistent {
        return Err(Throw::new("java/io/IOException", "map with mode MAP_SYNC unsupported"));
    }
    let access = match mode {
        READ_ONLY => (ProtFlags::READ, MapFlags::SHARED),
        READ_WRITE => (ProtFlags::READ | ProtFlags::WRITE, MapFlags::SHARED),
        _ => (ProtFlags::READ | ProtFlags::WRITE, MapFlags::PRIVATE),
    };
    let file = descriptor(vm, file);
    match System::of(vm).mapped_files().map(vm, file, position as u64, length as u64, access) {
        // The library collects garbage, and tries again.
        Err(Errno::NOMEM) => Err(Throw::new("java/lang/OutOfMemoryError", "Map failed")),
        start => Ok(start?),
    }
}
