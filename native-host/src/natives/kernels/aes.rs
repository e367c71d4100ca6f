//! AES: single blocks, and the modes ECB, CBC and CTR, on which GCM builds.
//!
//! A mode's kernel declines when it meets another cipher. The library's loop then calls the kernel for single blocks.
//! The library calls CBC and CTR on pieces that are short enough to need no poll.

use std::cell::RefCell;

use aes::cipher::consts::U16;
use aes::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};
use aes::{Aes128, Aes192, Aes256, Block};
use siphon_core::{Cx, Handle, Natives, Ref, Result, Throw, Vm};
use siphon_jdk::native_support::{PIECE, copy_bytes, in_pieces, slice};

use super::{ArrayField, charge_for_bytes};

const AES: &str = "com/sun/crypto/provider/AESCrypt";
const BLOCK: usize = 16;
/// So many blocks go through the processor's pipeline together.
const BATCH: usize = 64;

#[derive(Clone, Copy)]
enum Direction {
    Encrypt,
    Decrypt,
}

/// Hides the size of the key.
trait Cipher {
    fn apply(&self, direction: Direction, blocks: &mut [[u8; BLOCK]]);
}

impl<T: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> Cipher for T {
    fn apply(&self, direction: Direction, blocks: &mut [[u8; BLOCK]]) {
        match (direction, Block::cast_slice_from_core_mut(blocks)) {
            (Direction::Encrypt, [block]) => self.encrypt_block(block),
            (Direction::Encrypt, blocks) => self.encrypt_blocks(blocks),
            (Direction::Decrypt, blocks) => self.decrypt_blocks(blocks),
        }
    }
}

/// Makes ciphers from the library's objects.
struct Keys {
    field: ArrayField,
    /// Expanding a key takes longer than a few blocks do.
    latest: RefCell<Option<Expanded>>,
}

struct Expanded {
    key: Vec<u8>,
    cipher: Box<dyn Cipher + Send>,
}

/// Where the bytes come from, and where they go.
#[derive(Clone, Copy)]
struct Transfer {
    source: Ref,
    from: i32,
    length: i32,
    destination: Ref,
    to: i32,
}

pub fn register(natives: &mut Natives) {
    for (direction, name) in [(Direction::Encrypt, "Encrypt"), (Direction::Decrypt, "Decrypt")] {
        let keys = Keys::new();
        natives.kernels(AES).native(
            &format!("impl{name}Block([BI[BI)V"),
            move |vm: &mut Vm, aes: Ref, source: Ref, from: i32, destination: Ref, to: i32| {
                keys.code_book(
                    vm,
                    direction,
                    aes,
                    Transfer { source, from, length: BLOCK as i32, destination, to },
                )
            },
        );
        register_code_book(natives, direction, name);
        let chain = move |keys: &Keys, vm: &mut Vm, mode, transfer| keys.chain(vm, direction, mode, transfer);
        register_mode(natives, "com/sun/crypto/provider/CipherBlockChaining", name, chain);
    }
    register_mode(natives, "com/sun/crypto/provider/CounterMode", "Crypt", Keys::count);
}

fn register_mode(
    natives: &mut Natives,
    class: &'static str,
    name: &str,
    kernel: impl Fn(&Keys, &mut Vm, Ref, Transfer) -> Result<()> + 'static,
) {
    let keys = Keys::new();
    natives.kernels(class).native(
        &format!("impl{name}([BII[BI)I"),
        move |vm: &mut Vm, mode: Ref, source: Ref, from: i32, length: i32, destination: Ref, to: i32| {
            kernel(&keys, vm, mode, Transfer { source, from, length, destination, to }).map(|()| length)
        },
    );
}

fn register_code_book(natives: &mut Natives, direction: Direction, name: &str) {
    let keys = Keys::new();
    natives.kernels("com/sun/crypto/provider/ElectronicCodeBook").task_with_shortcut(
        &format!("implECB{name}([BII[BI)I"),
        move |mut cx: Cx,
              mode: Handle,
              source: Handle,
              from: i32,
              length: i32,
              destination: Handle,
              to: i32| async move {
            let keys = Keys::new();
            let work = move |vm: &mut Vm, offset, length| {
                let [source, destination] = [&source, &destination].map(Handle::get);
                let transfer = Transfer { source, from: from + offset, length, destination, to: to + offset };
                let aes = aes_in(vm, mode.get())?;
                keys.code_book(vm, direction, aes, transfer)
            };
            in_pieces(&mut cx, length, BLOCK as i32, work).await.map(|()| length)
        },
        move |vm: &mut Vm, mode: Ref, source: Ref, from: i32, length: i32, destination: Ref, to: i32| {
            let transfer = Transfer { source, from, length, destination, to };
            match aes_in(vm, mode) {
                Ok(_) if length > PIECE => None,
                aes => {
                    Some(aes.and_then(|aes| keys.code_book(vm, direction, aes, transfer)).map(|()| length))
                }
            }
        },
    );
}

/// A mode's cipher. Declines if that is not AES.
fn aes_in(vm: &mut Vm, mode: Ref) -> Result<Ref> {
    let cipher = vm.get(mode, "embeddedCipher");
    if &*vm[vm.class_of(cipher)].name == AES { Ok(cipher) } else { Err(vm.decline_kernel()) }
}

impl Keys {
    fn new() -> Keys {
        Keys { field: ArrayField::new("lastKey"), latest: RefCell::default() }
    }

    /// Copies the bytes to their destination, and has `work` change them there.
    fn transform(
        &self,
        vm: &mut Vm,
        aes: Ref,
        transfer: Transfer,
        work: impl FnOnce(&dyn Cipher, &mut [u8]),
    ) -> Result<()> {
        let key = self.field.of(vm, aes);
        let key_length = vm.array_length(key) as i32;
        let key = &*slice::<u8>(vm, key, 0, key_length)?;
        let mut latest = self.latest.borrow_mut();
        let expanded = match &mut *latest {
            Some(expanded) if is_same_key(&expanded.key, key) => expanded,
            other => other.insert(Expanded::new(key)?),
        };
        let Transfer { source, from, length, destination, to } = transfer;
        copy_bytes(vm, source, from, destination, to, length)?;
        work(&*expanded.cipher, slice(vm, destination, to, length)?);
        charge_for_bytes(vm, length);
        Ok(())
    }

    fn code_book(&self, vm: &mut Vm, direction: Direction, aes: Ref, transfer: Transfer) -> Result<()> {
        self.transform(vm, aes, transfer, |cipher, bytes| cipher.apply(direction, bytes.as_chunks_mut().0))
    }

    fn chain(&self, vm: &mut Vm, direction: Direction, mode: Ref, transfer: Transfer) -> Result<()> {
        let aes = aes_in(vm, mode)?;
        let mut previous = *block_field(vm, mode, "r")?;
        self.transform(vm, aes, transfer, |cipher, bytes| match direction {
            Direction::Encrypt => {
                for block in bytes.as_chunks_mut::<BLOCK>().0 {
                    xor(block, &previous);
                    cipher.apply(direction, std::slice::from_mut(block));
                    previous = *block;
                }
            }
            Direction::Decrypt => {
                let mut encrypted = [[0; BLOCK]; BATCH + 1];
                for blocks in bytes.as_chunks_mut().0.chunks_mut(BATCH) {
                    encrypted[0] = previous;
                    encrypted[1..=blocks.len()].copy_from_slice(blocks);
                    previous = encrypted[blocks.len()];
                    cipher.apply(direction, blocks);
                    xor(blocks.as_flattened_mut(), encrypted.as_flattened());
                }
            }
        })?;
        *block_field(vm, mode, "r")? = previous;
        Ok(())
    }

    /// A call may end within a block of the key stream, whose rest the next one uses.
    fn count(&self, vm: &mut Vm, mode: Ref, transfer: Transfer) -> Result<()> {
        let aes = aes_in(vm, mode)?;
        let mut counter = u128::from_be_bytes(*block_field(vm, mode, "counter")?);
        let mut latest = *block_field(vm, mode, "encryptedCounter")?;
        let mut used = BLOCK.min(vm.get::<i32>(mode, "used") as usize);
        self.transform(vm, aes, transfer, |cipher, bytes| {
            let (head, rest) = bytes.split_at_mut(bytes.len().min(BLOCK - used));
            xor(head, &latest[used..]);
            used += head.len();
            let mut stream = [[0; BLOCK]; BATCH];
            for bytes in rest.chunks_mut(BATCH * BLOCK) {
                let stream = &mut stream[..bytes.len().div_ceil(BLOCK)];
                for block in stream.iter_mut() {
                    *block = counter.to_be_bytes();
                    counter = counter.wrapping_add(1);
                }
                cipher.apply(Direction::Encrypt, stream);
                xor(bytes, stream.as_flattened());
                latest = stream[stream.len() - 1];
                used = (bytes.len() - 1) % BLOCK + 1;
            }
        })?;
        *block_field(vm, mode, "counter")? = counter.to_be_bytes();
        *block_field(vm, mode, "encryptedCounter")? = latest;
        vm.set(mode, "used", used as i32);
        Ok(())
    }
}

impl Expanded {
    fn new(key: &[u8]) -> Result<Expanded> {
        let cipher = match key.len() {
            16 => Aes128::new_from_slice(key).map(|cipher| Box::new(cipher) as _),
            24 => Aes192::new_from_slice(key).map(|cipher| Box::new(cipher) as _),
            _ => Aes256::new_from_slice(key).map(|cipher| Box::new(cipher) as _),
        };
        let cipher = cipher.map_err(|_| Throw::illegal_argument("AES has no key of that length"))?;
        Ok(Expanded { key: key.to_vec(), cipher })
    }
}

/// Its time does not tell where they differ.
fn is_same_key(left: &[u8], right: &[u8]) -> bool {
    left.len() == right.len() && left.iter().zip(right).fold(0, |difference, (a, b)| difference | a ^ b) == 0
}

fn block_field<'a>(vm: &'a mut Vm, mode: Ref, name: &str) -> Result<&'a mut [u8; BLOCK]> {
    let array = vm.get(mode, name);
    Ok(&mut slice(vm, array, 0, BLOCK as i32)?.as_chunks_mut().0[0])
}

fn xor(bytes: &mut [u8], mask: &[u8]) {
    for (byte, mask) in bytes.iter_mut().zip(mask) {
        *byte ^= mask;
    }
}
