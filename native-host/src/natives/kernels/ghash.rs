//! GHASH, the polynomial with which AES-GCM authenticates.

use ghash::GHash;
use ghash::universal_hash::UniversalHash;
use siphon_core::{Cx, Handle, Natives, Ref, Result, Vm};
use siphon_jdk::native_support::{PIECE, in_pieces, slice};

use super::charge_for_bytes;

const BLOCK: i32 = 16;

pub fn register(natives: &mut Natives) {
    natives.kernels("com/sun/crypto/provider/GHASH").task_with_shortcut(
        "processBlocks([BII[J[J)V",
        async |mut cx: Cx, bytes: Handle, from: i32, blocks: i32, state: Handle, key: Handle| {
            in_pieces(&mut cx, blocks * BLOCK, BLOCK, |vm, offset, length| {
                hash(vm, bytes.get(), from + offset, length, state.get(), key.get())
            })
            .await
        },
        |vm: &mut Vm, bytes: Ref, from: i32, blocks: i32, state: Ref, key: Ref| {
            (blocks <= PIECE / BLOCK).then(|| hash(vm, bytes, from, blocks * BLOCK, state, key))
        },
    );
}

fn hash(vm: &mut Vm, bytes: Ref, from: i32, length: i32, state: Ref, key: Ref) -> Result<()> {
    let mut hasher = GHash::new(&block_in(vm, key)?.to_be_bytes().into());
    let so_far = block_in(vm, state)?;
    let Some((first, rest)) = slice::<u8>(vm, bytes, from, length)?.split_first_chunk() else {
        return Ok(());
    };
    // The crate starts from zero. Each block is added to the state, so the first can bring that along.
    hasher.update(&[(u128::from_be_bytes(*first) ^ so_far).to_be_bytes().into()]);
    hasher.update_padded(rest);
    let hash = u128::from_be_bytes(hasher.finalize().into());
    slice(vm, state, 0, 2)?.copy_from_slice(&[(hash >> 64) as u64, hash as u64]);
    charge_for_bytes(vm, length);
    Ok(())
}

/// The library keeps a block in two longs.
fn block_in(vm: &mut Vm, longs: Ref) -> Result<u128> {
    let halves = slice::<u64>(vm, longs, 0, 2)?;
    Ok(u128::from(halves[0]) << 64 | u128::from(halves[1]))
}
