//! The compression functions of MD5, SHA-1, SHA-2 and SHA-3, which mix whole blocks into a digest's state. The library
//! does the buffering and the padding.

use keccak::Keccak;
use siphon_core::layout::Plain;
use siphon_core::{Cx, Handle, Natives, Ref, Result, Vm};
use siphon_jdk::native_support::{PIECE, in_pieces, slice};

use super::{ArrayField, charge_for_bytes};

#[derive(Clone, Copy)]
enum Family {
    Md5,
    Sha1,
    Sha256,
    Sha512,
    Sha3,
}

const CLASSES: [(&str, Family); 5] = [
    ("sun/security/provider/MD5", Family::Md5),
    ("sun/security/provider/SHA", Family::Sha1),
    ("sun/security/provider/SHA2", Family::Sha256),
    ("sun/security/provider/SHA5", Family::Sha512),
    ("sun/security/provider/SHA3", Family::Sha3),
];

/// The digests of one family.
struct Compressor {
    family: Family,
    state: ArrayField,
}

pub fn register(natives: &mut Natives) {
    for (class, family) in CLASSES {
        let compressor = Compressor::new(family);
        natives.kernels(class).native(
            "implCompress0([BI)V",
            move |vm: &mut Vm, digest: Ref, bytes: Ref, from: i32| {
                let block_size = compressor.block_size(vm, digest);
                compressor.compress(vm, digest, bytes, from, block_size)
            },
        );
    }
    natives.kernels("sun/security/provider/SHA3").native("keccak([J)V", |vm: &mut Vm, state: Ref| {
        change_state(vm, state, |_, state| {
            Keccak::new().with_f1600(|permute| permute(state));
            Ok(())
        })
    });
    let compressors = CLASSES.map(|(_, family)| Compressor::new(family));
    natives.kernels("sun/security/provider/DigestBase").task_with_shortcut(
        "implCompressMultiBlock0([BII)I",
        compress_in_pieces,
        move |vm: &mut Vm, digest: Ref, bytes: Ref, from: i32, last: i32| {
            let Some(family) = family_of(vm, digest) else { return Some(Err(vm.decline_kernel())) };
            let compressor = &compressors[family as usize];
            let length = whole_blocks(from, last, compressor.block_size(vm, digest));
            (length <= PIECE)
                .then(|| compressor.compress(vm, digest, bytes, from, length).map(|()| from + length))
        },
    );
}

/// MD2 and MD4 have none.
fn family_of(vm: &Vm, digest: Ref) -> Option<Family> {
    let family = |name: &str| CLASSES.iter().find(|&&(class, _)| class == name).map(|&(_, family)| family);
    vm.superclasses(vm.class_of(digest)).find_map(|class| family(&vm[class].name))
}

/// The length of the blocks that start from `from` up to `last`.
fn whole_blocks(from: i32, last: i32, block_size: i32) -> i32 {
    if last < from { 0 } else { ((last - from) / block_size + 1) * block_size }
}

async fn compress_in_pieces(mut cx: Cx, digest: Handle, bytes: Handle, from: i32, last: i32) -> Result<i32> {
    let compressor =
        Compressor::new(family_of(&cx, digest.get()).expect("the shortcut declines other digests"));
    let block_size = compressor.block_size(&cx, digest.get());
    let length = whole_blocks(from, last, block_size);
    in_pieces(&mut cx, length, block_size, move |vm, offset, length| {
        compressor.compress(vm, digest.get(), bytes.get(), from + offset, length)
    })
    .await?;
    Ok(from + length)
}

impl Compressor {
    fn new(family: Family) -> Compressor {
        Compressor { family, state: ArrayField::new("state") }
    }

    fn block_size(&self, vm: &Vm, digest: Ref) -> i32 {
        match self.family {
            Family::Md5 | Family::Sha1 | Family::Sha256 => 64,
            Family::Sha512 => 128,
            Family::Sha3 => vm.get(digest, "blockSize"),
        }
    }

    fn compress(&self, vm: &mut Vm, digest: Ref, bytes: Ref, from: i32, length: i32) -> Result<()> {
        let state = self.state.of(vm, digest);
        let input = Input { bytes, from, length };
        match self.family {
            Family::Md5 => input.mix_into(vm, state, md5::block_api::compress),
            Family::Sha1 => input.mix_into(vm, state, sha1::block_api::compress),
            Family::Sha256 => input.mix_into(vm, state, sha2::block_api::compress256),
            Family::Sha512 => input.mix_into(vm, state, sha2::block_api::compress512),
            Family::Sha3 => {
                let rate = self.block_size(vm, digest) as usize;
                input.mix_into(vm, state, |state, bytes: &[[u8; 8]]| absorb(state, bytes, rate / 8))
            }
        }?;
        charge_for_bytes(vm, length);
        Ok(())
    }
}

struct Input {
    bytes: Ref,
    from: i32,
    length: i32,
}

impl Input {
    fn mix_into<Word: Plain, const WORDS: usize, const BLOCK: usize>(
        self,
        vm: &mut Vm,
        state: Ref,
        compress: impl FnOnce(&mut [Word; WORDS], &[[u8; BLOCK]]),
    ) -> Result<()> {
        change_state(vm, state, |vm, state| {
            compress(state, slice(vm, self.bytes, self.from, self.length)?.as_chunks().0);
            Ok(())
        })
    }
}

/// Works on a copy, since only one array can be lent at a time.
fn change_state<Word: Plain, const WORDS: usize>(
    vm: &mut Vm,
    state: Ref,
    change: impl FnOnce(&mut Vm, &mut [Word; WORDS]) -> Result<()>,
) -> Result<()> {
    let mut words = slice(vm, state, 0, WORDS as i32)?.as_chunks().0[0];
    change(vm, &mut words)?;
    slice(vm, state, 0, WORDS as i32)?.copy_from_slice(&words);
    Ok(())
}

/// SHA-3's blocks have `rate` lanes, which depends on the digest's length.
fn absorb(state: &mut [u64; 25], lanes: &[[u8; 8]], rate: usize) {
    Keccak::new().with_f1600(|permute| {
        for block in lanes.chunks(rate) {
            for (word, &lane) in state.iter_mut().zip(block) {
                *word ^= u64::from_le_bytes(lane);
            }
            permute(state);
        }
    });
}
