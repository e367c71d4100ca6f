//! The one 32-bit linear memory that Rust and emitted Wasm share.
//!
//! A [`Memory`] is the right to read and write all of it, unchecked. Only `unsafe` code can get one, and the VM
//! keeps its own private.
//!
//! Invariant: nothing holds a Rust reference into it while the VM can run, since Wasm, the collector and `Unsafe` all
//! write to it. Every access here goes through a raw pointer, and is unaligned.
#![allow(unsafe_code)]

use crate::{CARD_SHIFT, CARDS};

/// A position in linear memory.
pub type Address = u32;

/// A type that can be read from any bytes.
///
/// # Safety
/// It has no padding, and every bit pattern is a value of it.
pub unsafe trait Plain: Copy {}

macro_rules! plain {
    ($($type:ty),*) => {$(
        // SAFETY: it is a number.
        unsafe impl Plain for $type {}
    )*};
}
plain!(i8, u8, i16, u16, i32, u32, i64, u64, f32, f64);

/// Raw access to linear memory.
#[derive(Clone, Copy)]
pub struct Memory {
    base: *mut u8,
}

impl Memory {
    /// The memory that starts at `base`.
    ///
    /// # Safety
    /// The memory must never move, and must outlive every use of the result and its copies. Whoever gets one must
    /// keep to the [map](crate), all of which must be usable: no address is checked.
    pub unsafe fn new(base: *mut u8) -> Memory {
        Memory { base }
    }

    /// Where an address is in the process.
    #[inline(always)]
    pub fn pointer(self, address: Address) -> *mut u8 {
        self.base.wrapping_add(address as usize)
    }

    /// The value at an address.
    #[inline(always)]
    pub fn read<T: Plain>(self, address: Address) -> T {
        // SAFETY: the address is inside the memory (see `new`), and any bits are a `T`.
        unsafe { self.pointer(address).cast::<T>().read_unaligned() }
    }

    /// Stores a value, with no write barrier.
    #[inline(always)]
    pub fn write<T: Plain>(self, address: Address, value: T) {
        // SAFETY: the address is inside the memory, into which no Rust reference points.
        unsafe { self.pointer(address).cast::<T>().write_unaligned(value) }
    }

    // ANCHOR: barrier
    /// Stores a reference. This is the write barrier.
    #[inline(always)]
    pub fn write_reference(self, slot: Address, object: Address) {
        self.write(slot, object);
        self.write(CARDS + (slot >> CARD_SHIFT), 1u8);
    }
    // ANCHOR_END: barrier

    /// The write barrier for a whole range.
    pub fn mark_cards(self, start: Address, length: u32) {
        let first = start >> CARD_SHIFT;
        let last = (start + length) >> CARD_SHIFT;
        self.fill(CARDS + first, last - first + 1, 1);
    }

    /// Copies within the memory. The ranges may overlap.
    #[inline]
    pub fn copy(self, from: Address, to: Address, length: u32) {
        // SAFETY: both ranges are inside the memory.
        unsafe { self.range(from, length).copy_to(self.range(to, length), length as usize) }
    }

    /// Sets each byte of a range.
    #[inline]
    pub fn fill(self, address: Address, length: u32, byte: u8) {
        // SAFETY: the range is inside the memory.
        unsafe { self.range(address, length).write_bytes(byte, length as usize) }
    }

    /// Fills `bytes` with what is at an address.
    pub fn read_into(self, address: Address, bytes: &mut [u8]) {
        // SAFETY: the range is inside the memory, and `bytes` is not.
        unsafe { self.range(address, bytes.len() as u32).copy_to(bytes.as_mut_ptr(), bytes.len()) }
    }

    /// A copy of a range.
    pub fn read_bytes(self, address: Address, length: u32) -> Vec<u8> {
        let mut bytes = vec![0; length as usize];
        self.read_into(address, &mut bytes);
        bytes
    }

    /// Stores bytes, with no write barrier.
    pub fn write_bytes(self, address: Address, bytes: &[u8]) {
        // SAFETY: the range is inside the memory, and `bytes` is not.
        unsafe { self.range(address, bytes.len() as u32).copy_from(bytes.as_ptr(), bytes.len()) }
    }

    #[inline]
    fn range(self, address: Address, length: u32) -> *mut u8 {
        assert!(address.checked_add(length).is_some(), "a range runs past the end of linear memory");
        self.pointer(address)
    }
}
