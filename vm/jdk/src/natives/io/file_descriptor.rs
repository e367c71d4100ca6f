//! `java.io.FileDescriptor`, and the cleaner that closes one which a program forgot.

use siphon_core::{Natives, Ref, Result, Throw, Vm};

use crate::environment::os;
use crate::natives::files;
use crate::os::Descriptor;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("java/io/FileDescriptor")
        .nothing(&["initIDs"])
        // Only Windows has handles.
        .native("getHandle", |_: &mut Vm, _: i32| -1i64)
        // This is asked of the standard streams, so that a channel need not seek to their end.
        .native("getAppend", |_: &mut Vm, _: i32| false)
        .native("sync0", sync)
        .native("close0", close);
    natives.class("java/io/FileCleanable").native("cleanupClose0", clean_up);
}

fn sync(vm: &mut Vm, this: Ref) -> Result<()> {
    os(vm)
        .flush(files::descriptor(vm, this))
        .map_err(|_| Throw::new("java/io/SyncFailedException", "sync failed"))
}

fn close(vm: &mut Vm, this: Ref) -> Result<()> {
    let file = files::descriptor(vm, this);
    vm.set(this, "fd", -1);
    clean_up(vm, file.0, -1)
}

fn clean_up(vm: &mut Vm, number: i32, _handle: i64) -> Result<()> {
    if number != -1 {
        files::close(vm, Descriptor(number))?;
    }
    Ok(())
}
