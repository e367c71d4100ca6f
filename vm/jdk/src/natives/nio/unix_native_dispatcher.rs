//! `sun.nio.fs.UnixNativeDispatcher`: POSIX, call for call.
//!
//! Paths are the addresses of C strings, and errors are thrown as a `UnixException` with their number.
//! A host that has `openat`, extended attributes or a user database adds the natives for those.

use siphon_core::{Cx, JavaAddress, Natives, Ref, Result, Vm};

use super::Listing;
use crate::environment::{os, resources};
use crate::natives::files;
use crate::natives::span::{Span, c_string};
use crate::natives::transfer::{Patience, Transfer};
use crate::os::{self, Descriptor, Errno, Metadata, OpenOptions, OperatingSystem, Target, Timestamp};

const EXCEPTION: &str = "sun/nio/fs/UnixException";
/// One of the library's bits for optional features.
const HAS_BIRTH_TIMES: i32 = 1 << 16;

pub(super) fn register(natives: &mut Natives) {
    let class = natives.class("sun/nio/fs/UnixNativeDispatcher");
    class
        .task("init", init)
        .native("getcwd", |vm: &mut Vm| vm.new_array_from(os(vm).facts().working_directory.as_bytes()))
        .native("strerror", |vm: &mut Vm, errno: i32| vm.new_array_from(Errno(errno).to_string().as_bytes()))
        .task("open0", |cx: Cx, path: JavaAddress, flags: i32, mode: i32| {
            open_at(cx, None, path, flags, mode)
        })
        .task("close0", |mut cx: Cx, file: i32| async move {
            files::close(&mut cx, Descriptor(file)).await.or_throw(&mut cx)
        })
        .task("read0", read)
        .task("write0", write)
        .native("statvfs0", file_system_status);
    // Names
    class
        .native("link0", |vm: &mut Vm, from: i64, to: i64| on_paths(vm, from, to, <_>::create_hard_link))
        .native("symlink0", |vm: &mut Vm, from: i64, to: i64| {
            on_paths(vm, from, to, <_>::create_symbolic_link)
        })
        .native("rename0", |vm: &mut Vm, from: i64, to: i64| on_paths(vm, from, to, <_>::rename))
        .native("unlink0", |vm: &mut Vm, path: i64| os(vm).remove_file(&c_string(vm, path)).or_throw(vm))
        .native("rmdir0", |vm: &mut Vm, path: i64| os(vm).remove_directory(&c_string(vm, path)).or_throw(vm))
        .native("mkdir0", make_directory)
        .native("readlink0", read_link)
        .native("realpath0", real_path)
        .native("opendir0", open_directory)
        .native("readdir0", read_directory)
        .native("closedir", |vm: &mut Vm, listing: i64| resources(vm).listings.borrow_mut().remove(listing));
    // Attributes
    class
        .native("access0", access)
        .native("stat0", status_or_errno)
        .native("lstat0", |vm: &mut Vm, path: i64, into: Ref| {
            status(vm, Target::Link(&c_string(vm, path)), into)
        })
        .native("fstat0", |vm: &mut Vm, file: i32, into: Ref| {
            status(vm, Target::Open(Descriptor(file)), into)
        })
        .native("chown0", |vm: &mut Vm, path: i64, user: i32, group: i32| {
            set_owner(vm, Target::Path(&c_string(vm, path)), user, group)
        })
        .native("lchown0", |vm: &mut Vm, path: i64, user: i32, group: i32| {
            set_owner(vm, Target::Link(&c_string(vm, path)), user, group)
        })
        .native("fchown0", |vm: &mut Vm, file: i32, user: i32, group: i32| {
            set_owner(vm, Target::Open(Descriptor(file)), user, group)
        })
        .native("chmod0", |vm: &mut Vm, path: i64, mode: i32| {
            set_mode(vm, Target::Path(&c_string(vm, path)), mode)
        })
        .native("fchmod0", |vm: &mut Vm, file: i32, mode: i32| {
            set_mode(vm, Target::Open(Descriptor(file)), mode)
        })
        .native("fchmodatNoFollowSupported0", |_: &mut Vm| true)
        .native("fchmodat0", |vm: &mut Vm, directory: i32, path: i64, mode: i32, flags: i32| {
            let path = c_string(vm, path);
            let target = target_at(directory, &path, flags).or_throw(vm)?;
            set_mode(vm, target, mode)
        })
        .native("futimens0", |vm: &mut Vm, file: i32, accessed: i64, modified: i64| {
            set_times(vm, Target::Open(Descriptor(file)), accessed, modified)
        })
        .native(
            "utimensat0",
            |vm: &mut Vm, directory: i32, path: i64, accessed: i64, modified: i64, flags: i32| {
                let path = c_string(vm, path);
                let target = target_at(directory, &path, flags).or_throw(vm)?;
                set_times(vm, target, accessed, modified)
            },
        );
    // With no user database, an owner is known by its number.
    for lookup in ["getpwuid", "getgrgid"] {
        class.native(lookup, |vm: &mut Vm, _id: i32| Err::<Ref, _>(Errno::NOENT).or_throw(vm));
    }
    for lookup in ["getpwnam0", "getgrnam0"] {
        class.native(lookup, |_: &mut Vm, _name: JavaAddress| -1);
    }
    // The DOS view asks for extended attributes even where there are none.
    class
        .native("flistxattr", |_: &mut Vm, _file: i32, _list: i64, _size: i32| 0)
        .native("fgetxattr0", |vm: &mut Vm, _: i32, _: i64, _: i64, _: i32| {
            Err::<i32, _>(Errno::NODATA).or_throw(vm)
        })
        .native("fsetxattr0", |vm: &mut Vm, _: i32, _: i64, _: i64, _: i32| {
            Err::<(), _>(Errno::NOTSUP).or_throw(vm)
        })
        .native("fremovexattr0", |vm: &mut Vm, _: i32, _: i64| Err::<(), _>(Errno::NOTSUP).or_throw(vm))
        .native("mknod0", |vm: &mut Vm, _: i64, _: i32, _: i64| Err::<(), _>(Errno::PERM).or_throw(vm));
    natives.class("sun/nio/fs/UnixFileSystem").task("bufferedCopy0", copy);
}

/// For the natives of `sun.nio.fs`, whose Java callers expect an error's number in an exception.
pub trait OrThrow<T> {
    /// Turns an error into a `UnixException`.
    fn or_throw(self, vm: &mut Vm) -> Result<T>;
}

impl<T> OrThrow<T> for os::Result<T> {
    fn or_throw(self, vm: &mut Vm) -> Result<T> {
        self.map_err(|errno| {
            // It never leaves the library and has no stack trace, so it needs no constructor.
            let class = vm.library_class(EXCEPTION);
            let exception = vm.new_instance(class);
            vm.set(exception, "errno", errno.0);
            vm.throw(exception)
        })
    }
}

/// Returns the optional features that are present.
async fn init(mut cx: Cx) -> Result<i32> {
    let exception = cx.library_class(EXCEPTION);
    cx.initialize(exception).await?;
    Ok(HAS_BIRTH_TIMES)
}

type TwoPaths = fn(&(dyn OperatingSystem + 'static), &[u8], &[u8]) -> os::Result<()>;

fn on_paths(vm: &mut Vm, from: i64, to: i64, action: TwoPaths) -> Result<()> {
    action(&*os(vm), &c_string(vm, from), &c_string(vm, to)).or_throw(vm)
}

fn target_at(directory: i32, path: &[u8], flags: i32) -> os::Result<Target<'_>> {
    const WORKING_DIRECTORY: i32 = -100;
    const NO_FOLLOW: i32 = 0x100;
    match directory {
        WORKING_DIRECTORY if flags & NO_FOLLOW != 0 => Ok(Target::Link(path)),
        WORKING_DIRECTORY => Ok(Target::Path(path)),
        _ => Err(Errno::NOSYS),
    }
}

/// The flags are Linux's. Gives the descriptor's number.
pub async fn open_at(
    mut cx: Cx,
    directory: Option<Descriptor>,
    path: JavaAddress,
    flags: i32,
    mode: i32,
) -> Result<i32> {
    let has = |bits: i32| flags & bits != 0;
    let options = OpenOptions {
        read: !has(0o1),
        write: has(0o1 | 0o2),
        create: has(0o100).then_some(mode as u32),
        exclusive: has(0o200),
        truncate: has(0o1000),
        append: has(0o2000),
        synchronous: has(0o10000),
        // The first is AArch64's bit and the second x86's.
        no_follow: has(0o100000 | 0o400000),
        directory,
    };
    let path = c_string(&cx, path);
    Ok(files::open(&mut cx, &path, options).await.or_throw(&mut cx)?.0)
}

/// The watch service reads here, and expects not to wait.
async fn read(mut cx: Cx, file: i32, to: JavaAddress, length: i32) -> Result<i32> {
    let transfer = Transfer::new(Descriptor(file), Patience::None);
    Ok(transfer.read(&mut cx, &[Span::off_heap(to, length)]).await.or_throw(&mut cx)? as i32)
}

async fn write(mut cx: Cx, file: i32, from: JavaAddress, length: i32) -> Result<i32> {
    let transfer = Transfer::new(Descriptor(file), Patience::Stream);
    Ok(transfer.write(&mut cx, &[Span::off_heap(from, length)]).await.or_throw(&mut cx)? as i32)
}

/// If `cancelled` is not zero, it is the address of an int that another thread may set.
async fn copy(
    mut cx: Cx,
    to: i32,
    from: i32,
    buffer: JavaAddress,
    size: i32,
    cancelled: JavaAddress,
) -> Result<()> {
    let [to, from] = [to, from].map(|file| Transfer::new(Descriptor(file), Patience::Stream));
    while let count @ 1.. = from.read(&mut cx, &[Span::off_heap(buffer, size)]).await.or_throw(&mut cx)? {
        if cancelled != 0 && Span::off_heap(cancelled, 4).bytes(&cx) != [0; 4] {
            return Err(Errno::CANCELED).or_throw(&mut cx);
        }
        to.write(&mut cx, &[Span::off_heap(buffer, count as i32)]).await.or_throw(&mut cx)?;
        cx.offer_turn().await;
    }
    Ok(())
}

fn make_directory(vm: &mut Vm, path: i64, mode: i32) -> Result<()> {
    os(vm).create_directory(&c_string(vm, path), mode as u32 & 0o7777).or_throw(vm)
}

fn read_link(vm: &mut Vm, path: i64) -> Result<Ref> {
    let contents = os(vm).read_link(&c_string(vm, path)).or_throw(vm)?;
    Ok(vm.new_array_from(&contents))
}

fn real_path(vm: &mut Vm, path: i64) -> Result<Ref> {
    let path = os(vm).real_path(&c_string(vm, path)).or_throw(vm)?;
    Ok(vm.new_array_from(&path))
}

fn open_directory(vm: &mut Vm, path: i64) -> Result<i64> {
    let items = os(vm).list_directory(&c_string(vm, path)).or_throw(vm)?;
    Ok(new_listing(vm, items))
}

/// The number by which Java takes the items, one at a time.
pub fn new_listing(vm: &Vm, items: Vec<Vec<u8>>) -> i64 {
    resources(vm).listings.borrow_mut().insert(Listing { items, next: 0 })
}

fn read_directory(vm: &mut Vm, listing: i64) -> Result<Ref> {
    Ok(resources(vm)
        .listings
        .borrow_mut()
        .get(listing)?
        .next()
        .map_or(Ref::NULL, |name| vm.new_array_from(name)))
}

fn access(vm: &mut Vm, path: i64, wanted: i32) -> i32 {
    os(vm).access(&c_string(vm, path), wanted as u32).err().map_or(0, |errno| errno.0)
}

fn status_or_errno(vm: &mut Vm, path: i64, into: Ref) -> i32 {
    let metadata = os(vm).metadata(Target::Path(&c_string(vm, path)));
    metadata.map(|metadata| fill_attributes(vm, into, metadata)).err().map_or(0, |errno| errno.0)
}

fn status(vm: &mut Vm, target: Target, into: Ref) -> Result<()> {
    os(vm).metadata(target).map(|metadata| fill_attributes(vm, into, metadata)).or_throw(vm)
}

/// Copies what `stat` told into a `UnixFileAttributes`.
pub fn fill_attributes(vm: &Vm, attributes: Ref, metadata: Metadata) {
    vm.set(attributes, "st_mode", metadata.kind as i32 | metadata.permissions as i32);
    vm.set(attributes, "st_ino", metadata.inode as i64);
    vm.set(attributes, "st_dev", metadata.device as i64);
    vm.set(attributes, "st_rdev", metadata.special_device as i64);
    vm.set(attributes, "birthtime_available", metadata.created.is_some());
    vm.set(attributes, "st_nlink", metadata.links as i32);
    vm.set(attributes, "st_uid", metadata.user as i32);
    vm.set(attributes, "st_gid", metadata.group as i32);
    vm.set(attributes, "st_size", metadata.size as i64);
    for (seconds, nanos, time) in [
        ("st_atime_sec", "st_atime_nsec", metadata.accessed),
        ("st_mtime_sec", "st_mtime_nsec", metadata.modified),
        ("st_ctime_sec", "st_ctime_nsec", metadata.changed),
        ("st_birthtime_sec", "st_birthtime_nsec", metadata.created.unwrap_or_default()),
    ] {
        vm.set(attributes, seconds, time.seconds);
        vm.set(attributes, nanos, i64::from(time.nanos));
    }
}

fn file_system_status(vm: &mut Vm, path: i64, into: Ref) -> Result<()> {
    let space = os(vm).space(&c_string(vm, path)).or_throw(vm)?;
    vm.set(into, "f_frsize", space.block_size as i64);
    for (field, bytes) in [("f_blocks", space.total), ("f_bfree", space.free), ("f_bavail", space.usable)] {
        vm.set(into, field, (bytes / space.block_size.max(1)) as i64);
    }
    Ok(())
}

fn set_owner(vm: &mut Vm, target: Target, user: i32, group: i32) -> Result<()> {
    let [user, group] = [user, group].map(|id| (id != -1).then_some(id as u32));
    os(vm).set_owner(target, user, group).or_throw(vm)
}

fn set_mode(vm: &mut Vm, target: Target, mode: i32) -> Result<()> {
    os(vm).set_permissions(target, mode as u32 & 0o7777).or_throw(vm)
}

fn set_times(vm: &mut Vm, target: Target, accessed: i64, modified: i64) -> Result<()> {
    let [accessed, modified] = [accessed, modified].map(|nanos| Some(Timestamp::from_nanos(nanos)));
    os(vm).set_times(target, accessed, modified).or_throw(vm)
}
