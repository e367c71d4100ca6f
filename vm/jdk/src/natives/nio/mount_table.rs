//! `sun.nio.fs.LinuxNativeDispatcher`, which is mostly about reading `/proc/mounts` for `FileStore`.

use siphon_core::{Natives, Ref, Result, Vm};

use super::file_dispatcher::UNSUPPORTED;
use super::unix_native_dispatcher::{OrThrow, new_listing};
use crate::environment::{os, resources};
use crate::natives::span::c_string;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("sun/nio/fs/LinuxNativeDispatcher")
        .nothing(&["init"])
        .native("setmntent0", open)
        .native("getmntent0", next_entry)
        .native("endmntent", |vm: &mut Vm, table: i64| resources(vm).listings.borrow_mut().remove(table))
        // Advice may be ignored.
        .native("posix_fadvise", |_: &mut Vm, _file: i32, _start: i64, _length: i64, _advice: i32| 0)
        // The library then copies through a buffer.
        .native("directCopy0", |_: &mut Vm, _to: i32, _from: i32, _cancelled: i64| UNSUPPORTED);
    natives
        .class("sun/nio/fs/UnixNativeDispatcher")
        .native("getlinelen", line_length)
        .native("rewind", rewind);
}

fn open(vm: &mut Vm, path: i64, _mode: i64) -> Result<i64> {
    let text = os(vm).read_file(&c_string(vm, path)).or_throw(vm)?;
    let items =
        text.split(|&byte| byte == b'\n').filter(|line| !line.is_empty()).map(<[u8]>::to_vec).collect();
    Ok(new_listing(vm, items))
}

fn line_length(vm: &mut Vm, table: i64) -> Result<i32> {
    Ok(resources(vm).listings.borrow_mut().get(table)?.next().map_or(-1, |line| line.len() as i32))
}

fn rewind(vm: &mut Vm, table: i64) -> Result<()> {
    resources(vm).listings.borrow_mut().get(table)?.next = 0;
    Ok(())
}

fn next_entry(vm: &mut Vm, table: i64, entry: Ref, _buffer: i64, _size: i32) -> Result<i32> {
    let Some(line) = resources(vm).listings.borrow_mut().get(table)?.next().map(<[u8]>::to_vec) else {
        return Ok(-1);
    };
    let line = String::from_utf8_lossy(&line);
    for (field, text) in ["name", "dir", "fstype", "opts"].into_iter().zip(line.split(' ')) {
        let bytes = vm.new_array_from(text.replace(r"\040", " ").as_bytes());
        vm.set(entry, field, bytes);
    }
    Ok(0)
}
