//! `sun.nio.ch.IOUtil`, `NativeThread` and `FileKey`, as far as file channels need them.

use siphon_core::{Natives, Ref, Result, ThreadId, Vm};

use crate::environment::os;
use crate::natives::{files, transfer};
use crate::os::Target;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("sun/nio/ch/IOUtil")
        .nothing(&["initIDs"])
        .native("fdVal", |vm: &mut Vm, file: Ref| files::descriptor(vm, file).0)
        .native("setfdVal", |vm: &mut Vm, file: Ref, number: i32| vm.set(file, "fd", number))
        // Linux's limits on one gathering write.
        .native("iovMax", |_: &mut Vm| 1024)
        .native("writevMax", |_: &mut Vm| i64::from(i32::MAX));
    // To close a channel, the library signals the threads that wait for it. It has 0 for "no thread".
    natives
        .class("sun/nio/ch/NativeThread")
        .nothing(&["init"])
        .native("current0", |vm: &mut Vm| i64::from(vm.current_thread().as_u32()) + 1)
        .native("signal0", |vm: &mut Vm, thread: i64| {
            transfer::signal(vm, ThreadId::from_u32(thread as u32 - 1))
        })
        .native("supportPendingSignals0", |_: &mut Vm| false);
    natives.class("sun/nio/ch/FileKey").native("init", file_key);
}

fn file_key(vm: &mut Vm, file: Ref, key: Ref) -> Result<()> {
    let metadata = os(vm).metadata(Target::Open(files::descriptor(vm, file)))?;
    vm.set_element(key, 0, metadata.device as i64);
    vm.set_element(key, 1, metadata.inode as i64);
    Ok(())
}
