//! Addresses as Java has them: the `long`s of `Unsafe`, of direct buffers and of memory segments.
//!
//! They are the process's own, so that they mean the same to C. Linear memory starts on a multiple of 4 GiB, its
//! *origin*, so the low half of an address inside it is its [`Address`]. Any other address is the host's to read
//! and write: what C has allocated, or a mapped file.
//!
//! An address whose high half is zero is in linear memory too. Static fields and a boot image have those.

use crate::layout::global;
use crate::{Address, Result, Throw, Vm};

pub type JavaAddress = i64;

/// The memory at the addresses whose high half is not zero. Another processor may be using it meanwhile, so an aligned
/// access of 1, 2, 4 or 8 bytes is atomic.
///
/// The class library vouches for each address, as it does to HotSpot.
pub trait HostMemory {
    fn read(&self, address: JavaAddress, buffer: &mut [u8]);

    fn write(&self, address: JavaAddress, bytes: &[u8]);

    /// Gives what was there.
    fn compare_and_exchange(&self, address: JavaAddress, size: usize, expected: u64, value: u64) -> u64 {
        let found = load(self, address, size);
        if found == expected {
            self.write(address, &value.to_le_bytes()[..size]);
        }
        found
    }

    /// Whether the part of a mapped file that was cut off has been touched, since this was last asked.
    fn take_fault(&self) -> bool;
}

/// What [`Vm::access_off_heap`] can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OffHeapAccess {
    Load,
    Store,
    Exchange,
    Add,
    CompareAndExchange,
}

impl OffHeapAccess {
    pub(crate) const ALL: [OffHeapAccess; 5] =
        [Self::Load, Self::Store, Self::Exchange, Self::Add, Self::CompareAndExchange];
}

impl Vm {
    pub fn java_address(&self, address: Address) -> JavaAddress {
        let origin = if self.options.rehearsal.is_some() { 0 } else { self.memory.origin() };
        origin + JavaAddress::from(address)
    }

    /// `None` if it is outside linear memory.
    pub fn linear_address(&self, address: JavaAddress) -> Option<Address> {
        let start = address & !JavaAddress::from(Address::MAX);
        (start == 0 || start == self.memory.origin()).then_some(address as Address)
    }

    pub fn read_off_heap(&self, address: JavaAddress, buffer: &mut [u8]) {
        match self.linear_address(address) {
            Some(address) => self.memory.read_into(address, buffer),
            None => self.host.memory().read(address, buffer),
        }
    }

    pub fn write_off_heap(&self, address: JavaAddress, bytes: &[u8]) {
        match self.linear_address(address) {
            Some(address) => self.memory.write_bytes(address, bytes),
            None => self.host.memory().write(address, bytes),
        }
    }

    /// Has the host make an atomic access, with the values at [`global::OPERANDS`]. Gives the address of a copy of
    /// the old value. Making the same access there gives the right result, so the caller needs no second way.
    pub fn access_off_heap(&self, address: JavaAddress, size: u32, access: OffHeapAccess) -> Address {
        let memory = self.host.memory();
        let mask = u64::MAX >> (64 - 8 * size);
        let size = size as usize;
        let [first, second] = global::OPERANDS.map(|operand| self.memory.read::<u64>(operand) & mask);
        let update = |new_value: &dyn Fn(u64) -> u64| loop {
            let old = load(memory, address, size);
            if memory.compare_and_exchange(address, size, old, new_value(old) & mask) == old {
                break old;
            }
        };
        let old = match access {
            OffHeapAccess::Load => load(memory, address, size),
            OffHeapAccess::Store => {
                memory.write(address, &first.to_le_bytes()[..size]);
                first
            }
            OffHeapAccess::Exchange => update(&|_| first),
            OffHeapAccess::Add => update(&|old| old.wrapping_add(first)),
            OffHeapAccess::CompareAndExchange => memory.compare_and_exchange(address, size, first, second),
        };
        self.memory.write(global::OPERANDS[0], old);
        global::OPERANDS[0]
    }

    /// Throws if an access has faulted. Compiled code does not ask, and is told at the end of its turn.
    pub fn check_off_heap(&self) -> Result<()> {
        if self.host.memory().take_fault() { Err(Throw::memory_fault()) } else { Ok(()) }
    }

    pub(crate) fn publish_origin(&self) {
        self.memory.write(global::ORIGIN, (self.memory.origin() >> 32) as u32);
    }
}

fn load(memory: &(impl HostMemory + ?Sized), address: JavaAddress, size: usize) -> u64 {
    let mut bytes = [0; 8];
    memory.read(address, &mut bytes[..size]);
    u64::from_le_bytes(bytes)
}
