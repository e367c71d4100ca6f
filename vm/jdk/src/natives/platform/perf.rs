//! `jdk.internal.perf.Perf`: counters that the library keeps. HotSpot shares them with `jstat`; here they are
//! ordinary buffers.

use siphon_core::{Cx, Handle, Natives, Ref, Result, Vm, arguments};

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("jdk/internal/perf/Perf")
        .nothing(&["registerNatives"])
        .task("createLong", create_long)
        .native("highResCounter", |vm: &mut Vm, _this: Ref| vm.uptime() as i64)
        .native("highResFrequency", |_: &mut Vm, _this: Ref| 1_000_000_000i64);
}

async fn create_long(
    mut cx: Cx,
    _this: Handle,
    _name: Handle,
    _kind: i32,
    _units: i32,
    value: i64,
) -> Result<Ref> {
    let bytes = cx.new_array_from(&value.to_le_bytes());
    let buffer =
        cx.call_static("java/nio/ByteBuffer", "wrap", "([B)Ljava/nio/ByteBuffer;", arguments![bytes]);
    Ok(buffer.await?.reference())
}
