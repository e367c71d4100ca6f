//! `java.io.UnixFileSystem`, which serves `java.io.File`. Most of its natives fail by returning false or 0.

use siphon_core::{Natives, Ref, Result, Vm};

use crate::environment::os;
use crate::os::{Errno, FileKind, Metadata, OpenOptions, Target, Timestamp};

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("java/io/UnixFileSystem")
        .nothing(&["initIDs"])
        .native("canonicalize0", canonicalize)
        .native("getBooleanAttributes0", boolean_attributes)
        .native("checkAccess0", check_access)
        .native("getLastModifiedTime0", last_modified_time)
        .native("getLength0", length)
        .native("setPermission0", set_permission)
        .native("createFileExclusively0", create_exclusively)
        .native("delete0", delete)
        .native("list0", list)
        .native("createDirectory0", create_directory)
        .native("rename0", rename)
        .native("setLastModifiedTime0", set_last_modified_time)
        .native("setReadOnly0", |vm: &mut Vm, this: Ref, file: Ref| {
            set_permission(vm, this, file, 2, false, false)
        })
        .native("getSpace0", space)
        .native("getNameMax0", longest_name);
}

/// If the folder cannot be asked, the library expects Linux's usual limit.
fn longest_name(vm: &mut Vm, _this: Ref, path: Ref) -> i64 {
    let space = path.to_option().and_then(|path| os(vm).space(vm.string(path).as_bytes()).ok());
    space.map_or(255, |space| space.longest_name as i64)
}

fn path_of(vm: &Vm, file: Ref) -> Vec<u8> {
    vm.string(vm.get(file, "path")).into_bytes()
}

fn metadata(vm: &Vm, file: Ref) -> Option<Metadata> {
    os(vm).metadata(Target::Path(&path_of(vm, file))).ok()
}

/// Resolves as much of an absolute path as exists, and tidies the rest.
fn canonicalize(vm: &mut Vm, _this: Ref, path: Ref) -> Result<Ref> {
    let path = vm.string(path);
    let mut ends = [path.len()].into_iter().chain(path.rmatch_indices('/').map(|(end, _)| end));
    let (resolved, rest) = loop {
        let Some(end @ 1..) = ends.next() else { break (String::new(), &*path) };
        match os(vm).real_path(&path.as_bytes()[..end]) {
            Ok(resolved) => break (String::from_utf8_lossy(&resolved).into_owned(), &path[end..]),
            Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS) => {}
            Err(errno) => return Err(errno.into()),
        }
    };
    let mut names = Vec::new();
    for name in resolved.split('/').chain(rest.split('/')) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()),
            _ => names.push(name),
        }
    }
    Ok(vm.new_string(&format!("/{}", names.join("/"))))
}

fn boolean_attributes(vm: &mut Vm, _this: Ref, file: Ref) -> i32 {
    const EXISTS: i32 = 1;
    const REGULAR: i32 = 2;
    const DIRECTORY: i32 = 4;
    metadata(vm, file).map_or(0, |metadata| match metadata.kind {
        FileKind::Regular => EXISTS | REGULAR,
        FileKind::Directory => EXISTS | DIRECTORY,
        _ => EXISTS,
    })
}

fn check_access(vm: &mut Vm, _this: Ref, file: Ref, access: i32) -> bool {
    os(vm).access(&path_of(vm, file), access as u32).is_ok()
}

fn last_modified_time(vm: &mut Vm, _this: Ref, file: Ref) -> i64 {
    metadata(vm, file).map_or(0, |metadata| metadata.modified.millis())
}

fn length(vm: &mut Vm, _this: Ref, file: Ref) -> i64 {
    metadata(vm, file).map_or(0, |metadata| metadata.size as i64)
}

fn set_permission(vm: &mut Vm, _this: Ref, file: Ref, access: i32, enable: bool, owner_only: bool) -> bool {
    let bits = access as u32 * if owner_only { 0o100 } else { 0o111 };
    metadata(vm, file).is_some_and(|Metadata { permissions, .. }| {
        let permissions = if enable { permissions | bits } else { permissions & !bits };
        os(vm).set_permissions(Target::Path(&path_of(vm, file)), permissions).is_ok()
    })
}

fn create_exclusively(vm: &mut Vm, _this: Ref, path: Ref) -> Result<bool> {
    let options = OpenOptions { write: true, create: Some(0o666), exclusive: true, ..Default::default() };
    match os(vm).open(vm.string(path).as_bytes(), options) {
        Err(Errno::EXIST) => Ok(false),
        file => Ok(os(vm).close(file?).map(|()| true)?),
    }
}

fn delete(vm: &mut Vm, _this: Ref, file: Ref) -> bool {
    let path = path_of(vm, file);
    os(vm).remove_file(&path).or_else(|_| os(vm).remove_directory(&path)).is_ok()
}

fn list(vm: &mut Vm, _this: Ref, file: Ref) -> Ref {
    let names = os(vm).list_directory(&path_of(vm, file));
    names.map_or(Ref::NULL, |names| {
        vm.new_string_array(names.iter().map(|name| String::from_utf8_lossy(name)))
    })
}

fn create_directory(vm: &mut Vm, _this: Ref, file: Ref) -> bool {
    os(vm).create_directory(&path_of(vm, file), 0o777).is_ok()
}

fn rename(vm: &mut Vm, _this: Ref, from: Ref, to: Ref) -> bool {
    os(vm).rename(&path_of(vm, from), &path_of(vm, to)).is_ok()
}

fn set_last_modified_time(vm: &mut Vm, _this: Ref, file: Ref, millis: i64) -> bool {
    os(vm).set_times(Target::Path(&path_of(vm, file)), None, Some(Timestamp::from_millis(millis))).is_ok()
}

fn space(vm: &mut Vm, _this: Ref, file: Ref, which: i32) -> i64 {
    let space = os(vm).space(&path_of(vm, file));
    space.map_or(0, |space| [space.total, space.free, space.usable][which as usize] as i64)
}
