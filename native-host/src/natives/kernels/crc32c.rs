//! `java.util.zip.CRC32C`.

use siphon_core::{Cx, Handle, Natives, Ref, Vm};
use siphon_jdk::native_support::{PIECE, update_checksum, update_checksum_in_pieces};

pub fn register(natives: &mut Natives) {
    natives
        .kernels("java/util/zip/CRC32C")
        .task_with_shortcut(
            "updateBytes(I[BII)I",
            |cx: Cx, sum: i32, array: Handle, from: i32, to: i32| {
                update_checksum_in_pieces(cx, checksum, sum, Some(array), from.into(), to - from)
            },
            |vm: &mut Vm, sum: i32, array: Ref, from: i32, to: i32| {
                (to - from <= PIECE)
                    .then(|| update_checksum(vm, checksum, sum, Some(array), from.into(), to - from))
            },
        )
        .task_with_shortcut(
            "updateDirectByteBuffer(IJII)I",
            |cx: Cx, sum: i32, address: i64, from: i32, to: i32| {
                update_checksum_in_pieces(cx, checksum, sum, None, address + i64::from(from), to - from)
            },
            |vm: &mut Vm, sum: i32, address: i64, from: i32, to: i32| {
                let start = address + i64::from(from);
                (to - from <= PIECE).then(|| update_checksum(vm, checksum, sum, None, start, to - from))
            },
        );
}

/// The library keeps the sum inverted.
fn checksum(sum: u32, bytes: &[u8]) -> u32 {
    !crc32c::crc32c_append(!sum, bytes)
}
