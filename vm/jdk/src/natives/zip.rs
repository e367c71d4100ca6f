//! The natives of `java.util.zip`, on zlib-rs.
//!
//! Each comes in several forms, because its input and output may be in a `byte[]` or off the heap.
//! Both are in linear memory, so all forms come down to a [`Span`].

mod checksums;
mod compressor;
mod deflater;
mod inflater;

use siphon_core::{Address, Natives, Ref, Result, Vm};

pub(crate) use self::compressor::Compressor as Deflater;
pub(crate) use self::inflater::Inflater;

pub(crate) fn register(natives: &mut Natives) {
    checksums::register(natives);
    deflater::register(natives);
    inflater::register(natives);
}

/// Bytes are copied on their way to zlib and back. It works in pieces of this size, so that a small
/// step through a large buffer costs little.
const PIECE: u32 = 32 << 10;

#[derive(Clone, Copy)]
struct Span {
    address: Address,
    length: u32,
}

impl Span {
    fn in_array(vm: &Vm, array: Ref, offset: i32, length: i32) -> Result<Span> {
        Ok(Span { address: vm.byte_range(array, offset, length)?, length: length as u32 })
    }

    fn off_heap(address: i64, length: i32) -> Span {
        Span { address: address as Address, length: length as u32 }
    }

    fn bytes(self, vm: &Vm) -> Vec<u8> {
        vm.memory.read_bytes(self.address, self.length)
    }

    fn piece_from(self, offset: u32) -> Span {
        Span { address: self.address + offset, length: (self.length - offset).min(PIECE) }
    }
}

/// What one call of a stream did.
#[derive(Clone, Copy, Default)]
struct Progress {
    read: u32,
    written: u32,
    is_finished: bool,
}

impl Progress {
    /// The form in which Java takes it. The top bit is left for the caller.
    fn packed(self) -> i64 {
        i64::from(self.read) | i64::from(self.written) << 31 | i64::from(self.is_finished) << 62
    }
}

/// Calls `step` on pieces of the input and output until the one is used up or the other is full.
/// `step` is also told whether its input is the last piece.
fn transform(
    vm: &Vm,
    input: Span,
    output: Span,
    mut step: impl FnMut(&[u8], &mut [u8], bool) -> Progress,
) -> Progress {
    let mut total = Progress::default();
    let mut buffer = vec![0; output.piece_from(0).length as usize];
    loop {
        let (from, to) = (input.piece_from(total.read), output.piece_from(total.written));
        let is_last = total.read + from.length == input.length;
        let Progress { read, written, is_finished } =
            step(&from.bytes(vm), &mut buffer[..to.length as usize], is_last);
        vm.memory.write_bytes(to.address, &buffer[..written as usize]);
        total = Progress { read: total.read + read, written: total.written + written, is_finished };
        let wants_input = read == from.length && !is_last;
        let wants_room = written == to.length && total.written < output.length;
        if is_finished || !(wants_input || wants_room) {
            return total;
        }
    }
}
