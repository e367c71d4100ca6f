//! `java.io.FileDescriptor`, and the cleaner that closes one which a program forgot.

use siphon_core::{Cx, Handle, Natives, Result, Throw, Vm};

use crate::environment::os;
use crate::natives::files;
use crate::os::Descriptor;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("java/io/FileDescriptor")
        .nothing(&["initIDs"])
        // Only Windows has handles.
        .native("getHandle", |_: &mut Vm, _: i32| -1i64)
        .native("getAppend", |vm: &mut Vm, file: i32| os(vm).is_appending(Descriptor(file)))
        .task("sync0", sync)
        .task("close0", close);
    natives.class("java/io/FileCleanable").task("cleanupClose0", clean_up);
}

async fn sync(mut cx: Cx, this: Handle) -> Result<()> {
    let file = files::descriptor(&cx, this.get());
    let outcome = files::flush(&mut cx, file, true).await;
    outcome.map_err(|_| Throw::new("java/io/SyncFailedException", "sync failed"))
}

async fn close(cx: Cx, this: Handle) -> Result<()> {
    let file = files::descriptor(&cx, this.get());
    cx.set(this.get(), "fd", -1);
    clean_up(cx, file.0, -1).await
}

async fn clean_up(mut cx: Cx, number: i32, _handle: i64) -> Result<()> {
    if number != -1 {
        files::close(&mut cx, Descriptor(number)).await?;
    }
    Ok(())
}
