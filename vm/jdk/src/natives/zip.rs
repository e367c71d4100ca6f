//! The natives of `java.util.zip`, on zlib-rs.
//!
//! Each comes in several forms, because its input and output may be in a `byte[]` or off the heap.
//! All come down to a [`Span`]. One call may have seconds of work, so it is a task that lets other threads run.

pub(crate) mod checksums;
mod compressor;
mod deflater;
mod inflater;

use siphon_core::{Cx, Natives, Result, Vm};

pub(crate) use self::compressor::Compressor as Deflater;
pub(crate) use self::inflater::Inflater;
use super::span::Span;

pub(crate) fn register(natives: &mut Natives) {
    checksums::register(natives);
    deflater::register(natives);
    inflater::register(natives);
}

/// Bytes are copied on their way to zlib and back. It works in pieces of this size, so that a small
/// step through a large buffer costs little.
const PIECE: u32 = 32 << 10;

fn piece_from(span: &Span, offset: u32) -> Span {
    span.part(offset, (span.length - offset).min(PIECE))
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
async fn transform(
    cx: &mut Cx,
    input: &Span,
    output: &Span,
    mut step: impl FnMut(&Vm, &[u8], &mut [u8], bool) -> Result<Progress>,
) -> Result<Progress> {
    let mut total = Progress::default();
    let mut buffer = vec![0; piece_from(output, 0).length as usize];
    loop {
        let from = piece_from(input, total.read);
        let to = piece_from(output, total.written);
        let is_last = total.read + from.length == input.length;
        let Progress { read, written, is_finished } =
            step(cx, &from.bytes(cx), &mut buffer[..to.length as usize], is_last)?;
        to.write(cx, 0, &buffer[..written as usize]);
        total = Progress { read: total.read + read, written: total.written + written, is_finished };
        let wants_input = read == from.length && !is_last;
        let wants_room = written == to.length && total.written < output.length;
        if is_finished || !(wants_input || wants_room) {
            return Ok(total);
        }
        cx.offer_turn().await;
    }
}
