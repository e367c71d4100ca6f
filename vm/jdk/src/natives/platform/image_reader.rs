//! `jdk.internal.jimage`, by which the library's own loaders read `lib/modules`.
//!
//! On HotSpot the reader gets the whole file as one mapped buffer. Linear memory cannot map a file, and a
//! browser has only the parts that it has downloaded. So here the buffer holds only the index, and the one
//! method that would slice an entry out of it reads from the file instead.

use siphon_core::{Address, Cx, Handle, Natives, Ref, Result, Throw, Vm, arguments};

use crate::environment::{os, resources};
use crate::os::{self, OpenOptions};
use crate::{Environment, raw};

pub(super) fn register(natives: &mut Natives) {
    natives.class("jdk/internal/jimage/NativeImageBuffer").task("getNativeMap", index);
    natives
        .class("jdk/internal/jimage/BasicImageReader")
        .task("readBuffer(JJ)Ljava/nio/ByteBuffer;", read_buffer);
}

fn is_own_image(vm: &Vm, path: &str) -> bool {
    path.strip_suffix("/lib/modules") == Some(&vm.extension::<Environment>().java_home)
}

/// Null makes the reader open the file by itself.
async fn index(mut cx: Cx, path: Handle) -> Result<Ref> {
    if !is_own_image(&cx, &cx.string(path.get())) {
        return Ok(Ref::NULL);
    }
    let length = cx.extension::<Environment>().image.index().len();
    let arguments = arguments![i64::from(copy_of_index(&mut cx)?), length as i64];
    Ok(cx.construct("java/nio/DirectByteBuffer", "(JJ)V", arguments).await?.get())
}

fn copy_of_index(vm: &mut Vm) -> Result<Address> {
    let resources = resources(vm);
    let image = vm.extension::<Environment>().image.clone();
    if let Some(address) = resources.module_index.get() {
        return Ok(address);
    }
    let address = raw::native_area(vm)
        .allocate(image.index().len() as u64)
        .ok_or_else(|| vm.out_of_memory("Map failed"))?;
    raw::memory(vm).write_bytes(address, image.index());
    resources.module_index.set(Some(address));
    Ok(address)
}

async fn read_buffer(mut cx: Cx, reader: Handle, position: i64, size: i64) -> Result<Ref> {
    let array = read(&mut cx, reader.get(), position as u64, size)?;
    let buffer =
        cx.call_static("java/nio/ByteBuffer", "wrap", "([B)Ljava/nio/ByteBuffer;", arguments![array]);
    Ok(buffer.await?.reference())
}

fn read(vm: &mut Vm, reader: Ref, position: u64, size: i64) -> Result<Ref> {
    let path = vm.string(vm.get(reader, "name"));
    let byte_array = vm.library_class("[B");
    let array = vm.allocate_array(byte_array, size.clamp(-1, i32::MAX.into()) as i32)?;
    let mut bytes = vec![0; size as usize];
    let outcome = match is_own_image(vm, &path) {
        true => vm.extension::<Environment>().image.read_at(&mut bytes, position),
        false => read_other_image(vm, &path, &mut bytes, position),
    };
    outcome.map_err(|errno| Throw::new("java/lang/InternalError", format!("cannot read {path}: {errno}")))?;
    raw::memory(vm).write_bytes(vm.byte_range(array, 0, size as i32)?, &bytes);
    Ok(array)
}

/// Only tools such as `jimage` read another.
fn read_other_image(vm: &Vm, path: &str, bytes: &mut [u8], position: u64) -> os::Result<()> {
    let os = os(vm);
    let file = os.open(path.as_bytes(), OpenOptions::read_only())?;
    os.read_exact_at(file, bytes, position).and(os.close(file))
}
