//! `sun.nio.fs.UnixNativeDispatcher`: POSIX, call for call.
//!
//! Paths are the addresses of C strings, and errors are thrown as a `UnixException` with their number.
//! The library is told that there is no `openat`, and no birth times or extended attributes.

use siphon_core::{Address, Cx, Natives, Ref, Result, Vm};

use super::Listing;
use crate::environment::{os, resources};
use crate::natives::files;
use crate::os::{self, Descriptor, Errno, Metadata, OpenOptions, OperatingSystem, Target, Timestamp};

const EXCEPTION: &str = "sun/nio/fs/UnixException";

pub(super) fn register(natives: &mut Natives) {
    let class = natives.class("sun/nio/fs/UnixNativeDispatcher");
    class
        .task("init", init)
        .native("getcwd", |vm: &mut Vm| vm.new_array_from(os(vm).facts().working_directory.as_bytes()))
        .native("strerror", |vm: &mut Vm, errno: i32| vm.new_array_from(Errno(errno).to_string().as_bytes()))
        .native("open0", open)
        .native("close0", |vm: &mut Vm, file: i32| files::close(vm, Descriptor(file)).or_throw(vm))
        .native("read0", read)
        .native("write0", write)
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
    // Users and groups
    class
        .native("getpwuid", |vm: &mut Vm, id: i32| name_of(vm, "/etc/passwd", id))
        .native("getgrgid", |vm: &mut Vm, id: i32| name_of(vm, "/etc/group", id))
        .native("getpwnam0", |vm: &mut Vm, name: i64| id_of(vm, "/etc/passwd", name))
        .native("getgrnam0", |vm: &mut Vm, name: i64| id_of(vm, "/etc/group", name));
    // Extended attributes. Copying a file, and the DOS view, ask for them although there are none.
    class
        .native("flistxattr", |_: &mut Vm, _file: i32, _list: i64, _size: i32| 0)
        .native("fgetxattr0", |vm: &mut Vm, _: i32, _: i64, _: i64, _: i32| {
            Err::<i32, _>(Errno::NODATA).or_throw(vm)
        })
        .native("fsetxattr0", |vm: &mut Vm, _: i32, _: i64, _: i64, _: i32| {
            Err::<(), _>(Errno::NOTSUP).or_throw(vm)
        })
        .native("fremovexattr0", |vm: &mut Vm, _: i32, _: i64| Err::<(), _>(Errno::NOTSUP).or_throw(vm));
    natives.class("sun/nio/fs/UnixFileSystem").native("bufferedCopy0", copy);
}

pub(super) trait OrThrow<T> {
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

/// Returns the optional features that are present: none.
async fn init(mut cx: Cx) -> Result<i32> {
    let exception = cx.library_class(EXCEPTION);
    cx.initialize(exception).await?;
    Ok(0)
}

pub(super) fn c_string(vm: &Vm, address: i64) -> Vec<u8> {
    (address as Address..).map(|address| vm.memory.read(address)).take_while(|&byte| byte != 0).collect()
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

fn open(vm: &mut Vm, path: i64, flags: i32, mode: i32) -> Result<i32> {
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
    };
    Ok(os(vm).open(&c_string(vm, path), options).or_throw(vm)?.0)
}

fn read(vm: &mut Vm, file: i32, to: i64, length: i32) -> Result<i32> {
    Ok(files::read(vm, Descriptor(file), to as Address, length as u32, None).or_throw(vm)? as i32)
}

fn write(vm: &mut Vm, file: i32, from: i64, length: i32) -> Result<i32> {
    files::write(vm, Descriptor(file), from as Address, length as u32, None).or_throw(vm)?;
    Ok(length)
}

fn copy(vm: &mut Vm, to: i32, from: i32, buffer: i64, size: i32, _cancelled: i64) -> Result<()> {
    while let count @ 1.. = read(vm, from, buffer, size)? {
        write(vm, to, buffer, count)?;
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
    Ok(resources(vm).listings.borrow_mut().insert(Listing { items, next: 0 }))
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

fn fill_attributes(vm: &Vm, attributes: Ref, metadata: Metadata) {
    vm.set(attributes, "st_mode", metadata.kind as i32 | metadata.permissions as i32);
    vm.set(attributes, "st_ino", metadata.inode as i64);
    vm.set(attributes, "st_dev", metadata.device as i64);
    vm.set(attributes, "st_nlink", metadata.links as i32);
    vm.set(attributes, "st_uid", metadata.user as i32);
    vm.set(attributes, "st_gid", metadata.group as i32);
    vm.set(attributes, "st_size", metadata.size as i64);
    for (seconds, nanos, time) in [
        ("st_atime_sec", "st_atime_nsec", metadata.accessed),
        ("st_mtime_sec", "st_mtime_nsec", metadata.modified),
        ("st_ctime_sec", "st_ctime_nsec", metadata.changed),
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

/// The names and numbers in `/etc/passwd` or `/etc/group`, whose lines start with `name:password:number`.
fn accounts(vm: &Vm, table: &str) -> Vec<(String, i32)> {
    let text = os(vm).read_file(table.as_bytes()).unwrap_or_default();
    let account = |line: &str| {
        let mut fields = line.split(':');
        Some((fields.next()?.to_owned(), fields.nth(1)?.parse::<u32>().ok()? as i32))
    };
    String::from_utf8_lossy(&text).lines().filter_map(account).collect()
}

fn name_of(vm: &mut Vm, table: &str, id: i32) -> Result<Ref> {
    let account = accounts(vm, table).into_iter().find(|account| account.1 == id);
    let (name, _) = account.ok_or(Errno::NOENT).or_throw(vm)?;
    Ok(vm.new_array_from(name.as_bytes()))
}

fn id_of(vm: &mut Vm, table: &str, name: i64) -> i32 {
    let name = c_string(vm, name);
    accounts(vm, table).into_iter().find(|account| account.0.as_bytes() == name).map_or(-1, |(_, id)| id)
}
