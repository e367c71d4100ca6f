//! The process's memory outside the linear memory: what `malloc` gives, and mapped files.
//!
//! The class library vouches for each address, as it does to HotSpot. A program that gives `Unsafe` a wrong one crashes.
#![allow(unsafe_code)]

use std::ptr;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use siphon_core::{HostAddress, HostMemory, JavaAddress};

use super::mapped_files::MappedFiles;

#[derive(Default)]
pub(super) struct ProcessMemory {
    pub mapped_files: MappedFiles,
}

pub(super) fn pointer<T>(address: JavaAddress) -> *mut T {
    ptr::with_exposed_provenance_mut(address as usize)
}

/// Evaluates `$action` with the atomic of that size at the address, if there is one and it is aligned.
macro_rules! atomically {
    ($address:expr, $size:expr, |$cell:ident, $word:ident| $action:expr) => {
        atomically!($address, $size, |$cell, $word| $action, AtomicU8 u8, AtomicU16 u16, AtomicU32 u32, AtomicU64 u64)
    };
    ($address:expr, $size:expr, |$cell:ident, $word:ident| $action:expr, $($atomic:ident $type:ty),*) => {
        $(if $size == size_of::<$type>() && ($address as usize).is_multiple_of($size) {
            type $word = $type;
            // SAFETY: the library vouches for the address, and it is aligned.
            let $cell = unsafe { $atomic::from_ptr(pointer($address)) };
            return $action;
        })*
    };
}

impl HostMemory for ProcessMemory {
    fn read(&self, address: HostAddress, buffer: &mut [u8]) {
        atomically!(address.get(), buffer.len(), |cell, Word| buffer
            .copy_from_slice(&Word::to_le_bytes(cell.load(SeqCst))));
        // SAFETY: the library vouches for the range.
        unsafe { buffer.as_mut_ptr().copy_from(pointer(address.get()), buffer.len()) }
    }

    fn write(&self, address: HostAddress, bytes: &[u8]) {
        atomically!(address.get(), bytes.len(), |cell, Word| cell
            .store(Word::from_le_bytes(bytes.as_chunks().0[0]), SeqCst));
        // SAFETY: the library vouches for the range.
        unsafe { bytes.as_ptr().copy_to(pointer(address.get()), bytes.len()) }
    }

    #[expect(clippy::useless_conversion, reason = "only the largest word needs none")]
    fn compare_and_exchange(&self, address: HostAddress, size: usize, expected: u64, value: u64) -> u64 {
        atomically!(address.get(), size, |cell, Word| {
            let (Ok(found) | Err(found)) =
                cell.compare_exchange(expected as Word, value as Word, SeqCst, SeqCst);
            u64::from(found)
        });
        let mut found = [0; 8];
        self.read(address, &mut found[..size]);
        if found == expected.to_le_bytes() {
            self.write(address, &value.to_le_bytes()[..size]);
        }
        u64::from_le_bytes(found)
    }

    fn take_fault(&self) -> bool {
        self.mapped_files.take_fault()
    }
}

pub(super) fn reallocate(block: JavaAddress, size: u64) -> Option<JavaAddress> {
    // SAFETY: the library vouches that the block is null, or has come from `malloc`.
    let block = unsafe { libc::realloc(pointer(block), size.max(1) as usize) };
    (!block.is_null()).then(|| block.expose_provenance() as JavaAddress)
}

pub(super) fn free(block: JavaAddress) {
    // SAFETY: as above.
    unsafe { libc::free(pointer(block)) }
}
