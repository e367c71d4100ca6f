//! The natives of `UnixNativeDispatcher` whose paths start at an open directory, for `SecureDirectoryStream`, and
//! those for special files.

use std::fs::File;
use std::io;

use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags};
use siphon_core::{Cx, JavaAddress, Natives, Ref, Result, Throw, Vm};
use siphon_jdk::native_support::{OrThrow, c_string, descriptor, fill_attributes, new_listing, open_at};
use siphon_jdk::os::{self, Descriptor, OperatingSystem, Timestamp};

use crate::system::files::{self, at};
use crate::system::{System, descriptors, errno};

/// The library's bits for `openat`, extended attributes and the times at which files were created.
const FEATURES: i32 = 1 << 1 | 1 << 3 | 1 << 16;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("sun/nio/fs/UnixNativeDispatcher")
        .task("init", |mut cx: Cx| async move {
            let exception = cx.library_class("sun/nio/fs/UnixException");
            cx.initialize(exception).await.and(Ok(FEATURES))
        })
        .native("dup", |vm: &mut Vm, file: i32| {
            descriptors::with(Descriptor(file), File::try_clone)
                .map(|copy| descriptors::give(copy).0)
                .or_throw(vm)
        })
        .task("openat0", |cx: Cx, start: i32, path: JavaAddress, flags: i32, mode: i32| {
            open_at(cx, directory(start), path, flags, mode)
        })
        .native("fdopendir", list)
        .native("fstatat0", status)
        .native("unlinkat0", |vm: &mut Vm, start: i32, path: JavaAddress, flags: i32| {
            let path = c_string(vm, path);
            at(directory(start), |start| rustix::fs::unlinkat(start, &path, at_flags(flags))).or_throw(vm)
        })
        .native("renameat0", rename)
        .native("utimensat0", set_times)
        .native("mknod0", make_special_file);
    natives.class("sun/nio/ch/UnixFileDispatcherImpl").native("setDirect0", bypass_cache);
}

fn directory(number: i32) -> Option<Descriptor> {
    (number != libc::AT_FDCWD).then_some(Descriptor(number))
}

fn at_flags(flags: i32) -> AtFlags {
    AtFlags::from_bits_retain(flags as u32)
}

/// The listing takes over the descriptor, and has no more use for it.
fn list(vm: &mut Vm, directory: i32) -> Result<i64> {
    let names = descriptors::with(Descriptor(directory), |directory| {
        let names = Dir::read_from(directory)?.map(|entry| Ok(entry?.file_name().to_bytes().to_vec()));
        names.collect::<io::Result<Vec<_>>>()
    });
    let names = names.or_throw(vm)?;
    System::of(vm).close(Descriptor(directory)).or_throw(vm)?;
    Ok(new_listing(vm, names))
}

fn status(vm: &mut Vm, start: i32, path: JavaAddress, flags: i32, into: Ref) -> Result<()> {
    let path = c_string(vm, path);
    // This only names the file, so it needs no permission and never waits.
    let mut how = OFlags::PATH | OFlags::CLOEXEC;
    how.set(OFlags::NOFOLLOW, at_flags(flags).contains(AtFlags::SYMLINK_NOFOLLOW));
    let file = at(directory(start), |start| rustix::fs::openat(start, &path, how, Mode::empty()));
    let metadata = file.and_then(|file| File::from(file).metadata().map_err(errno)).or_throw(vm)?;
    fill_attributes(vm, into, files::describe(metadata));
    Ok(())
}

fn rename(vm: &mut Vm, old_start: i32, old: JavaAddress, new_start: i32, new: JavaAddress) -> Result<()> {
    let [old, new] = [old, new].map(|path| c_string(vm, path));
    let outcome = at(directory(old_start), |old_start| {
        Ok(at(directory(new_start), |new_start| rustix::fs::renameat(old_start, &old, new_start, &new)))
    });
    outcome.flatten().or_throw(vm)
}

fn set_times(
    vm: &mut Vm,
    start: i32,
    path: JavaAddress,
    accessed: i64,
    modified: i64,
    flags: i32,
) -> Result<()> {
    let path = c_string(vm, path);
    let [accessed, modified] = [accessed, modified].map(|nanos| Some(Timestamp::from_nanos(nanos)));
    let times = files::timestamps(accessed, modified);
    at(directory(start), |start| rustix::fs::utimensat(start, &path, &times, at_flags(flags))).or_throw(vm)
}

/// `Files.move` does this to take a named pipe or a device to another file system.
fn make_special_file(vm: &mut Vm, path: JavaAddress, mode: i32, device: i64) -> Result<()> {
    let path = c_string(vm, path);
    let kind = FileType::from_raw_mode(mode as u32);
    let permissions = Mode::from_raw_mode(mode as u32);
    at(None, |start| rustix::fs::mknodat(start, &path, kind, permissions, device as u64)).or_throw(vm)
}

/// Gives the size of the blocks in which the file must be read and written from now on.
fn bypass_cache(vm: &mut Vm, file: Ref) -> Result<i32> {
    let block_size: os::Result<u64> = descriptors::with(descriptor(vm, file), |file| {
        rustix::fs::fcntl_setfl(file, rustix::fs::fcntl_getfl(file)? | OFlags::DIRECT)?;
        Ok(rustix::fs::fstatvfs(file)?.f_frsize)
    });
    block_size.map(|size| size as i32).map_err(Throw::from)
}
