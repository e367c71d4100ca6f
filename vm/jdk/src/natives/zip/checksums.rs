//! `java.util.zip.CRC32` and `Adler32`.

use siphon_core::{Natives, Ref, Result, Vm};

use super::{PIECE, Span, piece_from};

type Checksum = fn(u32, &[u8]) -> u32;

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
            .native(
                from_array,
                move |vm: &mut Vm, sum: i32, array: Ref, offset: i32, length: i32| -> Result<i32> {
                    let array = vm.handle(array);
                    Ok(update(vm, checksum, sum, &Span::in_array(vm, array, offset, length)?))
                },
            )
            .native(from_buffer, move |vm: &mut Vm, sum: i32, address: i64, offset: i32, length: i32| {
                update(vm, checksum, sum, &Span::off_heap(address + i64::from(offset), length))
            });
    }
}

fn update(vm: &Vm, checksum: Checksum, sum: i32, span: &Span) -> i32 {
    let pieces = (0..span.length).step_by(PIECE as usize).map(|offset| piece_from(span, offset));
    pieces.fold(sum as u32, |sum, piece| checksum(sum, &piece.bytes(vm))) as i32
}
