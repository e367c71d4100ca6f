//! The address space of the linear memory. It outlives any one store, which only borrows it.
//!
//! Invariant: it starts on a multiple of 4 GiB. The first `size` bytes can be read and written, and the rest of the reservation faults.
#![allow(unsafe_code)]

use std::{io, ptr};

use wasmtime::{LinearMemory, MemoryCreator, MemoryType};

/// With every address reserved, no access needs a bounds check.
pub const RESERVATION: u64 = 1 << 32;
/// This must be larger than any constant offset, such as that of the card table.
pub const GUARD_SIZE: u64 = 1 << 28;
const LENGTH: usize = (RESERVATION + GUARD_SIZE) as usize;

pub struct Mapping(Loan);

#[derive(Clone, Copy)]
struct Loan {
    base: usize,
    size: usize,
}

impl Mapping {
    /// The system commits a page only when it is first used.
    pub fn new(size: usize) -> io::Result<Mapping> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_NORESERVE;
        let alignment = RESERVATION as usize;
        // SAFETY: a new anonymous mapping touches nothing that exists.
        let start = unsafe { libc::mmap(ptr::null_mut(), LENGTH + alignment, libc::PROT_NONE, flags, -1, 0) };
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        let excess = start.addr().next_multiple_of(alignment) - start.addr();
        let base = start.wrapping_byte_add(excess);
        // SAFETY: both ranges are the ends of the new mapping.
        unsafe {
            libc::munmap(start, excess);
            libc::munmap(base.wrapping_byte_add(LENGTH), alignment - excess);
        }
        let mapping = Mapping(Loan { base: base.expose_provenance(), size });
        // SAFETY: a 32-bit memory is shorter than the mapping.
        match unsafe { libc::mprotect(base, size, libc::PROT_READ | libc::PROT_WRITE) } {
            0 => Ok(mapping),
            _ => Err(io::Error::last_os_error()),
        }
    }

    pub fn base(&self) -> *mut u8 {
        self.0.as_ptr()
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: wasmtime's engine owns the mapping, and every store owns that engine.
        unsafe { libc::munmap(self.base().cast(), LENGTH) };
    }
}

// SAFETY: the mapping has the reservation and the guard of the configuration. It is not zero for a later store, but
// only Siphon's code reads it, which expects just that.
unsafe impl MemoryCreator for Mapping {
    fn new_memory(
        &self,
        _: MemoryType,
        _: usize,
        _: Option<usize>,
        _: Option<usize>,
        _: usize,
    ) -> Result<Box<dyn LinearMemory>, String> {
        Ok(Box::new(self.0))
    }
}

// SAFETY: the base is page-aligned and never moves, and a guard follows.
unsafe impl LinearMemory for Loan {
    fn byte_size(&self) -> usize {
        self.size
    }

    fn byte_capacity(&self) -> usize {
        RESERVATION as usize
    }

    fn grow_to(&mut self, _: usize) -> wasmtime::Result<()> {
        wasmtime::bail!("the memory has a fixed size")
    }

    fn as_ptr(&self) -> *mut u8 {
        ptr::with_exposed_provenance_mut(self.base)
    }
}
