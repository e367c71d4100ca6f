//! `java.util.zip.CRC32` and `Adler32`.

use siphon_core::{Cx, Handle, Natives, Ref, Result, Vm};

use super::Span;
use crate::natives::kernels::{PIECE, in_pieces};
use crate::raw::slice;

/// Takes the sum so far, and more bytes.
pub type Checksum = fn(u32, &[u8]) -> u32;

const BYTES_PER_TICK: u32 = 64;

pub(super) fn register(natives: &mut Natives) {
    let classes: [(_, _, _, Checksum); 2] = [
        ("java/util/zip/CRC32", "updateBytes0", "updateByteBuffer0", zlib_rs::crc32::crc32),
        ("java/util/zip/Adler32", "updateBytes", "updateByteBuffer", zlib_rs::adler32::adler32),
    ];
    for (class, from_array, from_buffer, checksum) in classes {
        natives
            .class(class)
            .native("update", move |_: &mut Vm, sum: i32, byte: i32| {
                checksum(sum as u32, &[byte as u8]) as i32
            })
            .task_with_shortcut(
                from_array,
                move |cx: Cx, sum: i32, array: Handle, offset: i32, length: i32| {
                    update_checksum_in_pieces(cx, checksum, sum, Some(array), offset.into(), length)
                },
                move |vm: &mut Vm, sum: i32, array: Ref, offset: i32, length: i32| {
                    (length <= PIECE)
                        .then(|| update_checksum(vm, checksum, sum, Some(array), offset.into(), length))
                },
            )
            .task_with_shortcut(
                from_buffer,
                move |cx: Cx, sum: i32, address: i64, offset: i32, length: i32| {
                    update_checksum_in_pieces(cx, checksum, sum, None, address + i64::from(offset), length)
                },
                move |vm: &mut Vm, sum: i32, address: i64, offset: i32, length: i32| {
                    let start = address + i64::from(offset);
                    (length <= PIECE).then(|| update_checksum(vm, checksum, sum, None, start, length))
                },
            );
    }
}

/// Adds bytes to a sum. `start` is an index in the array, or without one an address.
pub fn update_checksum(
    vm: &mut Vm,
    checksum: Checksum,
    sum: i32,
    array: Option<Ref>,
    start: i64,
    length: i32,
) -> Result<i32> {
    let sum = match array {
        Some(array) => checksum(sum as u32, slice(vm, array, start as i32, length)?),
        // Another process may write to a mapped file, so it is not lent.
        None => checksum(sum as u32, &Span::off_heap(start, length).bytes(vm)),
    };
    vm.charge_work(length as u32 / BYTES_PER_TICK);
    Ok(sum as i32)
}

/// Likewise, for more than a [`PIECE`].
pub async fn update_checksum_in_pieces(
    mut cx: Cx,
    checksum: Checksum,
    mut sum: i32,
    array: Option<Handle>,
    start: i64,
    length: i32,
) -> Result<i32> {
    in_pieces(&mut cx, length, 1, |vm, offset, length| {
        let array = array.as_ref().map(Handle::get);
        sum = update_checksum(vm, checksum, sum, array, start + i64::from(offset), length)?;
        Ok(())
    })
    .await?;
    Ok(sum)
}
