//! Kernels: Rust that stands in for the library's inner loops, in every tier. These are the ones that are worth a
//! browser's download. The command has more.
//!
//! Invariant: a kernel charges ticks for its work, and one that may be long is a task that polls between pieces.

mod big_integers;
mod limbs;
mod sorting;

use siphon_core::{Cx, Natives, Result, Vm};

/// A kernel passes over this many bytes at most without a poll.
pub const PIECE: i32 = 64 << 10;

pub(crate) fn register(natives: &mut Natives) {
    big_integers::register(natives);
    sorting::register(natives);
}

/// Calls `work` with the offset and the length of each piece of `length` bytes. All but the last are multiples of `unit`.
pub async fn in_pieces(
    cx: &mut Cx,
    length: i32,
    unit: i32,
    mut work: impl FnMut(&mut Vm, i32, i32) -> Result<()>,
) -> Result<()> {
    let piece = PIECE - PIECE % unit;
    for offset in (0..length).step_by(piece as usize) {
        work(cx, offset, piece.min(length - offset))?;
        cx.poll().await;
    }
    Ok(())
}
