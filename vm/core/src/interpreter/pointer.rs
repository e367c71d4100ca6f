//! The interpreter's way into linear memory.
//!
//! Invariant: a pointer is inside the memory. It comes from an address, a frame or an instruction that the VM has
//! written, and the offsets that are added to it come from bytecode that has been verified.
#![allow(unsafe_code)]

use siphon_layout::{Address, Memory, Plain};

use super::Op;

/// An address with the base already added, which saves the interpreter an addition on every access.
#[derive(Clone, Copy)]
pub(crate) struct Pointer(*mut u8);

impl Pointer {
    #[inline(always)]
    pub fn at(memory: Memory, address: Address) -> Pointer {
        Pointer(memory.pointer(address))
    }

    #[inline(always)]
    pub fn address_in(self, memory: Memory) -> Address {
        (self.0 as usize - memory.pointer(0) as usize) as Address
    }

    #[inline(always)]
    pub fn offset(self, bytes: isize) -> Pointer {
        Pointer(self.0.wrapping_offset(bytes))
    }

    #[inline(always)]
    pub fn read<T: Plain>(self, offset: usize) -> T {
        // SAFETY: the pointer is inside the memory, and any bits are a `T`.
        unsafe { self.0.add(offset).cast::<T>().read_unaligned() }
    }

    #[inline(always)]
    pub fn write<T: Plain>(self, offset: usize, value: T) {
        // SAFETY: the pointer is inside the memory, into which no Rust reference points.
        unsafe { self.0.add(offset).cast::<T>().write_unaligned(value) }
    }

    /// Reads the operation of a decoded instruction. Checking it would cost a branch on every dispatch.
    #[inline(always)]
    pub fn read_operation(self, offset: usize) -> Op {
        // SAFETY: callers point at decoded instructions, whose operation bytes are only ever written from
        // an `Op`.
        unsafe { self.0.add(offset).cast::<Op>().read() }
    }
}
