//! Addresses as Java has them: the `long`s of `Unsafe`, of direct buffers and of memory segments.
//!
//! They are the process's own, so that they mean the same to C. Linear memory starts on a multiple of 4 GiB, its
//! *origin*, so the low half of an address inside it is its `Address`. Any other address is the host's to read
//! and write: what C has allocated, or a mapped file.
//!
//! An address whose high half is zero is in linear memory too. Static fields and a boot image have those.

/// An address that the class library holds in a `long`.
pub type JavaAddress = i64;

/// An address outside linear memory. Only the VM makes one, of what the class library has vouched for.
#[derive(Clone, Copy, Debug)]
pub struct HostAddress(pub(crate) JavaAddress);

impl HostAddress {
    /// As Java has it.
    pub fn get(self) -> JavaAddress {
        self.0
    }
}

/// The memory at the addresses whose high half is not zero. Another processor may be using it meanwhile, so an aligned
/// access of 1, 2, 4 or 8 bytes is atomic.
pub trait HostMemory {
    /// Fills the buffer.
    fn read(&self, address: HostAddress, buffer: &mut [u8]);
    /// Stores the bytes.
    fn write(&self, address: HostAddress, bytes: &[u8]);

    /// An unsigned number of `size` bytes.
    fn load(&self, address: HostAddress, size: usize) -> u64 {
        let mut bytes = [0; 8];
        self.read(address, &mut bytes[..size]);
        u64::from_le_bytes(bytes)
    }

    /// Gives what was there.
    fn compare_and_exchange(&self, address: HostAddress, size: usize, expected: u64, value: u64) -> u64 {
        let found = self.load(address, size);
        if found == expected {
            self.write(address, &value.to_le_bytes()[..size]);
        }
        found
    }

    /// Whether the part of a mapped file that was cut off has been touched, since this was last asked.
    fn take_fault(&self) -> bool;
}
