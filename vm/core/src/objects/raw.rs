//! Unchecked access to memory, for the natives of the class library.
//!
//! `Unsafe`, direct buffers and JNI reach memory by bare addresses, for which the library or C vouches, as they do to
//! HotSpot. This is the one way in for such code, and it is `unsafe`.
#![allow(unsafe_code)]

use siphon_heap::NativeArea;
use siphon_jit::OffHeapAccess;
use siphon_layout::{Address, Memory, global};

use crate::Vm;
use crate::host::{HostAddress, JavaAddress};
use crate::values::{Result, Throw};

/// The right to read and write at any [`JavaAddress`].
#[derive(Clone, Copy)]
pub struct Raw<'a>(pub(crate) &'a Vm);

impl Vm {
    /// Unchecked access to linear memory, and to the process's.
    ///
    /// # Safety
    /// Each address that is used must be valid for that use, and a write must leave the heap's invariants intact.
    /// Nothing that comes of the result may be used once the VM has been dropped.
    pub unsafe fn raw(&self) -> Raw<'_> {
        Raw(self)
    }

    /// The allocator of off-heap memory.
    ///
    /// # Safety
    /// The threads' stacks are in it too. Only a block that was allocated through this may be freed or moved.
    pub unsafe fn native_area(&mut self) -> &mut NativeArea {
        &mut self.native_area
    }

    /// An address of linear memory as the library must have it.
    pub fn java_address(&self, address: Address) -> JavaAddress {
        let origin = if self.options.rehearsal.is_some() { 0 } else { self.origin() };
        origin + JavaAddress::from(address)
    }

    /// `None` if it is outside linear memory.
    pub fn linear_address(&self, address: JavaAddress) -> Option<Address> {
        let start = address & !JavaAddress::from(Address::MAX);
        (start == 0 || start == self.origin()).then_some(address as Address)
    }

    /// Throws if an access has faulted. Compiled code does not ask, and is told at the end of its turn.
    pub fn check_off_heap(&self) -> Result<()> {
        if self.host.memory().take_fault() { Err(Throw::memory_fault()) } else { Ok(()) }
    }

    /// Where linear memory starts in the process.
    pub(crate) fn origin(&self) -> JavaAddress {
        self.memory.pointer(0).expose_provenance() as JavaAddress
    }
}

impl Raw<'_> {
    /// Linear memory.
    #[inline]
    pub fn memory(self) -> Memory {
        self.0.memory
    }

    /// Fills the buffer.
    pub fn read(self, address: JavaAddress, buffer: &mut [u8]) {
        match self.0.linear_address(address) {
            Some(address) => self.memory().read_into(address, buffer),
            None => self.0.host.memory().read(HostAddress(address), buffer),
        }
    }

    /// Stores the bytes.
    pub fn write(self, address: JavaAddress, bytes: &[u8]) {
        match self.0.linear_address(address) {
            Some(address) => self.memory().write_bytes(address, bytes),
            None => self.0.host.memory().write(HostAddress(address), bytes),
        }
    }

    /// Has the host make an atomic access, with the values at [`global::OPERANDS`]. Gives the address of a copy of
    /// the old value. Making the same access there gives the right result, so the caller needs no second way.
    pub fn access(self, address: JavaAddress, size: u32, access: OffHeapAccess) -> Address {
        let memory = self.0.host.memory();
        let address = HostAddress(address);
        let mask = u64::MAX >> (64 - 8 * size);
        let size = size as usize;
        let [first, second] = global::OPERANDS.map(|operand| self.memory().read::<u64>(operand) & mask);
        let update = |new_value: &dyn Fn(u64) -> u64| loop {
            let old = memory.load(address, size);
            if memory.compare_and_exchange(address, size, old, new_value(old) & mask) == old {
                break old;
            }
        };
        let old = match access {
            OffHeapAccess::Load => memory.load(address, size),
            OffHeapAccess::Store => {
                memory.write(address, &first.to_le_bytes()[..size]);
                first
            }
            OffHeapAccess::Exchange => update(&|_| first),
            OffHeapAccess::Add => update(&|old| old.wrapping_add(first)),
            OffHeapAccess::CompareAndExchange => memory.compare_and_exchange(address, size, first, second),
        };
        self.memory().write(global::OPERANDS[0], old);
        global::OPERANDS[0]
    }
}
