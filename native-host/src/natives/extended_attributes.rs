//! The names and values that a file may carry, for `UserDefinedFileAttributeView` and the DOS view.

use std::fs::File;

use rustix::fs::XattrFlags;
use siphon_core::{JavaAddress, Natives, Result, Vm};
use siphon_jdk::native_support::{OrThrow, Span, c_string};
use siphon_jdk::os::Descriptor;

use crate::system::descriptors::with;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("sun/nio/fs/UnixNativeDispatcher")
        .native("flistxattr", |vm: &mut Vm, file: i32, to: JavaAddress, room: i32| {
            fetch(vm, file, Span::off_heap(to, room), |file, buffer| rustix::fs::flistxattr(file, buffer))
        })
        .native("fgetxattr0", |vm: &mut Vm, file: i32, name: JavaAddress, to: JavaAddress, room: i32| {
            let name = c_string(vm, name);
            fetch(vm, file, Span::off_heap(to, room), |file, buffer| {
                rustix::fs::fgetxattr(file, &name, buffer)
            })
        })
        .native("fsetxattr0", |vm: &mut Vm, file: i32, name: JavaAddress, value: JavaAddress, length: i32| {
            let name = c_string(vm, name);
            let value = Span::off_heap(value, length).bytes(vm);
            with(Descriptor(file), |file| {
                Ok(rustix::fs::fsetxattr(file, &name, &value, XattrFlags::empty())?)
            })
            .or_throw(vm)
        })
        .native("fremovexattr0", |vm: &mut Vm, file: i32, name: JavaAddress| {
            let name = c_string(vm, name);
            with(Descriptor(file), |file| Ok(rustix::fs::fremovexattr(file, &name)?)).or_throw(vm)
        });
}

/// An empty span asks only for the length.
fn fetch(
    vm: &mut Vm,
    file: i32,
    to: Span,
    call: impl Fn(&File, &mut [u8]) -> rustix::io::Result<usize>,
) -> Result<i32> {
    const LONGEST: usize = 64 << 10;
    let mut buffer = vec![0; if to.length == 0 { LONGEST } else { to.length as usize }];
    let length = with(Descriptor(file), |file| Ok(call(file, &mut buffer)?)).or_throw(vm)?;
    to.write(vm, 0, &buffer[..length.min(to.length as usize)]);
    Ok(length as i32)
}
