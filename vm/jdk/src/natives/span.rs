//! The bytes that a native reads or fills: a part of a `byte[]`, or memory off the heap.
//!
//! Invariant: a span stays right while its task waits, although the array may move.

use siphon_core::layout::array::ELEMENTS;
use siphon_core::{Handle, JavaAddress, Result, Vm};

use crate::raw;

/// A range of bytes. One in an array holds a handle, which keeps the array alive.
#[derive(Clone)]
pub struct Span {
    array: Option<Handle>,
    /// The offset in the array, or else an address.
    start: JavaAddress,
    /// In bytes.
    pub length: u32,
}

impl Span {
    /// Checks for null, and the bounds.
    pub fn in_array(vm: &Vm, array: Handle, offset: i32, length: i32) -> Result<Span> {
        vm.byte_range(array.get(), offset, length)?;
        Ok(Span { array: Some(array), start: (ELEMENTS + offset as u32).into(), length: length as u32 })
    }

    /// A new array with these bytes.
    pub fn holding(vm: &mut Vm, bytes: &[u8]) -> Span {
        let array = vm.new_array_from(bytes);
        Span { array: Some(vm.handle(array)), start: ELEMENTS.into(), length: bytes.len() as u32 }
    }

    /// The bytes at an address, such as a direct buffer's. Nothing is checked.
    pub fn off_heap(address: JavaAddress, length: i32) -> Span {
        Span { array: None, start: address, length: length as u32 }
    }

    /// The spans in an array of `struct iovec`: an address and a length, of eight bytes each.
    pub fn list(vm: &Vm, array: JavaAddress, count: i32) -> Vec<Span> {
        let words = Span::off_heap(array, 16 * count).bytes(vm);
        let words: Vec<i64> = words.as_chunks().0.iter().copied().map(i64::from_le_bytes).collect();
        words.chunks(2).map(|entry| Span::off_heap(entry[0], entry[1] as i32)).collect()
    }

    /// `length` bytes from `offset` on. The caller keeps them inside this span.
    pub(crate) fn part(&self, offset: u32, length: u32) -> Span {
        Span { array: self.array.clone(), start: self.start + JavaAddress::from(offset), length }
    }

    /// A copy of the whole span.
    pub fn bytes(&self, vm: &Vm) -> Vec<u8> {
        let mut bytes = vec![0; self.length as usize];
        self.read(vm, 0, &mut bytes);
        bytes
    }

    /// Fills the buffer from `offset` bytes into the span. The caller keeps within its length.
    pub(crate) fn read(&self, vm: &Vm, offset: u32, buffer: &mut [u8]) {
        raw::anywhere(vm).read(self.address(offset), buffer);
    }

    /// Copies the bytes to `offset` bytes into the span. The caller keeps within its length.
    pub fn write(&self, vm: &Vm, offset: u32, bytes: &[u8]) {
        raw::anywhere(vm).write(self.address(offset), bytes);
    }

    fn address(&self, offset: u32) -> JavaAddress {
        let base = self.array.as_ref().map_or(0, |array| array.get().address());
        self.start + JavaAddress::from(base) + JavaAddress::from(offset)
    }
}

/// The bytes at an address, up to the first zero.
pub fn c_string(vm: &Vm, address: JavaAddress) -> Vec<u8> {
    let byte_at = |address| {
        let mut byte = [0];
        raw::anywhere(vm).read(address, &mut byte);
        byte[0]
    };
    (address..).map(byte_at).take_while(|&byte| byte != 0).collect()
}
