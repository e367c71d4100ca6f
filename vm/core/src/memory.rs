//! The one 32-bit linear memory that Rust and emitted Wasm share.
//!
//! Invariant: nothing holds a Rust reference into it across a call, since Wasm, the collector and
//! `Unsafe` all write to it. Every access goes through a raw pointer, and is unaligned.
//!
//! The accessors do not check addresses. Natively all 4 GiB are reserved, and in the browser the engine checks
//! them, so a wrong one corrupts the guest but does not leave it.
#![allow(unsafe_code)]

/// A position in linear memory.
pub type Address = u32;

/// A type for which every bit pattern is a value.
pub trait Plain: Copy + sealed::Sealed {}

mod sealed {
    pub trait Sealed {}
}

macro_rules! plain {
    ($($type:ty),*) => {$(impl sealed::Sealed for $type {} impl Plain for $type {})*};
}
plain!(i8, u8, i16, u16, i32, u32, i64, u64, f32, f64, crate::Ref);

#[derive(Clone, Copy)]
pub struct Memory {
    base: *mut u8,
}

impl Memory {
    /// # Safety
    /// The memory must outlive every copy of the result and never move. Each of the 2³² bytes from `base`,
    /// and a guard region after them, must either be usable or trap. `base` must be a multiple of 2³².
    pub unsafe fn new(base: *mut u8) -> Memory {
        Memory { base }
    }

    #[inline(always)]
    pub(crate) fn pointer(self, address: Address) -> Pointer {
        Pointer(self.base.wrapping_add(address as usize))
    }

    /// Where it starts in the process.
    pub(crate) fn origin(self) -> crate::JavaAddress {
        self.base.expose_provenance() as crate::JavaAddress
    }

    #[inline(always)]
    pub(crate) fn address_of(self, pointer: Pointer) -> Address {
        (pointer.0 as usize - self.base as usize) as Address
    }

    #[inline(always)]
    pub fn read<T: Plain>(self, address: Address) -> T {
        self.pointer(address).read(0)
    }

    #[inline(always)]
    pub fn write<T: Plain>(self, address: Address, value: T) {
        self.pointer(address).write(0, value);
    }

    /// Copies within the memory. The ranges may overlap.
    #[inline]
    pub fn copy(self, from: Address, to: Address, length: u32) {
        // SAFETY: both ranges are inside the memory.
        unsafe { self.range(from, length).copy_to(self.range(to, length), length as usize) }
    }

    #[inline]
    pub fn fill(self, address: Address, length: u32, byte: u8) {
        // SAFETY: the range is inside the memory.
        unsafe { self.range(address, length).write_bytes(byte, length as usize) }
    }

    pub fn read_into(self, address: Address, bytes: &mut [u8]) {
        // SAFETY: the range is inside the memory, and `bytes` is not.
        unsafe { self.range(address, bytes.len() as u32).copy_to(bytes.as_mut_ptr(), bytes.len()) }
    }

    pub fn read_bytes(self, address: Address, length: u32) -> Vec<u8> {
        let mut bytes = vec![0; length as usize];
        self.read_into(address, &mut bytes);
        bytes
    }

    pub fn write_bytes(self, address: Address, bytes: &[u8]) {
        // SAFETY: the range is inside the memory, and `bytes` is not.
        unsafe { self.range(address, bytes.len() as u32).copy_from(bytes.as_ptr(), bytes.len()) }
    }

    #[inline]
    fn range(self, address: Address, length: u32) -> *mut u8 {
        assert!(address.checked_add(length).is_some(), "a range runs past the end of linear memory");
        self.pointer(address).0
    }
}

/// An address with the base already added, which saves the interpreter an addition on every access.
#[derive(Clone, Copy)]
pub(crate) struct Pointer(*mut u8);

impl Pointer {
    #[inline(always)]
    pub fn offset(self, bytes: isize) -> Pointer {
        Pointer(self.0.wrapping_offset(bytes))
    }

    #[inline(always)]
    pub fn read<T: Plain>(self, offset: usize) -> T {
        // SAFETY: the pointer is inside the memory (see `Memory::new`), and any bits are a `T`.
        unsafe { self.0.add(offset).cast::<T>().read_unaligned() }
    }

    #[inline(always)]
    pub fn write<T: Plain>(self, offset: usize, value: T) {
        // SAFETY: the pointer is inside the memory, into which no Rust reference points.
        unsafe { self.0.add(offset).cast::<T>().write_unaligned(value) }
    }

    /// Reads the operation of a decoded instruction. Checking it would cost a branch on every dispatch.
    #[inline(always)]
    pub fn read_operation(self, offset: usize) -> crate::interpreter::Op {
        // SAFETY: callers point at decoded instructions, whose operation bytes are only ever written from
        // an `Op`.
        unsafe { self.0.add(offset).cast::<crate::interpreter::Op>().read() }
    }
}
