//! `mmap`. A file is mapped into linear memory if there is room, since compiled code reaches that directly.
//!
//! Invariant: linear memory never has a hole. Fresh pages replace a mapping that ends.
#![allow(unsafe_code)]

#[cfg(target_os = "linux")]
mod faults;

use std::collections::BTreeMap;
use std::fs;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use rustix::mm::{self, Advice, MapFlags, MsyncFlags, ProtFlags};
use siphon_core::{Address, JavaAddress, Vm};
use siphon_jdk::os::{Descriptor, Errno, Result};

use super::memory::pointer;
use super::{descriptors, errno};
use crate::raw;

/// How many ranges the system lets a process have. Garbage mappings must leave some for compiled code and `malloc`.
static MAX_RANGES: LazyLock<usize> = LazyLock::new(|| {
    let limit = fs::read_to_string("/proc/sys/vm/max_map_count").ok();
    limit.and_then(|limit| limit.trim().parse().ok()).unwrap_or(usize::MAX)
});
const VM_RANGES: usize = 8192;
/// Each of these splits a range, and so takes two.
const MAX_IN_LINEAR_MEMORY: usize = 2048;

/// Those of one VM.
#[derive(Default)]
pub struct MappedFiles {
    has_faulted: Arc<AtomicBool>,
}

struct Mapping {
    end: JavaAddress,
    /// The block of linear memory that it lies in.
    block: Option<Address>,
    has_faulted: Arc<AtomicBool>,
    #[cfg(target_os = "linux")]
    set_aside: Option<faults::SetAside>,
}

/// All of the process's, by their start. No mapped page is touched while this is locked.
fn mappings() -> MutexGuard<'static, BTreeMap<JavaAddress, Mapping>> {
    static MAPPINGS: Mutex<BTreeMap<JavaAddress, Mapping>> = Mutex::new(BTreeMap::new());
    MAPPINGS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl MappedFiles {
    pub fn map(
        &self,
        vm: &mut Vm,
        file: Descriptor,
        position: u64,
        length: u64,
        (protection, mut flags): (ProtFlags, MapFlags),
    ) -> Result<JavaAddress> {
        let page = rustix::param::page_size() as u64;
        let length = length.next_multiple_of(page);
        let count = mappings().len();
        if count + VM_RANGES >= *MAX_RANGES {
            return Err(Errno::NOMEM);
        }
        let block = if count < MAX_IN_LINEAR_MEMORY {
            raw::native_area(vm).allocate_for_program(length + page)
        } else {
            None
        };
        let place = block.map_or(0, |block| vm.java_address(block.next_multiple_of(page as u32)));
        flags.set(MapFlags::FIXED, block.is_some());
        let start = descriptors::with(file, |file| {
            // SAFETY: this replaces only pages of the block, to which Rust holds no reference.
            Ok(unsafe { mm::mmap(pointer(place), length as usize, protection, flags, file, position) }?)
        });
        if let (Err(_), Some(block)) = (start, block) {
            release(vm, block, place, length as usize);
        }
        let start = start?.expose_provenance() as JavaAddress;
        let mapping = Mapping {
            end: start + length as JavaAddress,
            block,
            has_faulted: self.has_faulted.clone(),
            #[cfg(target_os = "linux")]
            set_aside: None,
        };
        mappings().insert(start, mapping);
        #[cfg(target_os = "linux")]
        faults::catch();
        Ok(start)
    }

    pub fn unmap(&self, vm: &mut Vm, start: JavaAddress) -> Result<()> {
        let mapping = mappings().remove(&start).ok_or(Errno::INVAL)?;
        let length = (mapping.end - start) as usize;
        match mapping.block {
            Some(block) => release(vm, block, start, length),
            // SAFETY: the range is a mapping of this module, which the library no longer uses.
            None => unsafe { mm::munmap(pointer(start), length) }.map_err(errno)?,
        }
        Ok(())
    }

    pub(super) fn take_fault(&self) -> bool {
        if !self.has_faulted.load(SeqCst) {
            return false;
        }
        #[cfg(target_os = "linux")]
        for mapping in mappings().values_mut().filter(|mapping| self.owns(mapping)) {
            faults::put_back(mapping);
        }
        self.has_faulted.swap(false, SeqCst)
    }

    fn owns(&self, mapping: &Mapping) -> bool {
        Arc::ptr_eq(&mapping.has_faulted, &self.has_faulted)
    }
}

impl Drop for MappedFiles {
    /// Those in linear memory go when that does.
    fn drop(&mut self) {
        for (start, mapping) in mappings().extract_if(.., |_, mapping| self.owns(mapping)) {
            if mapping.block.is_none() {
                // SAFETY: the range is a mapping of this module, and its VM has gone.
                let _ = unsafe { mm::munmap(pointer(start), (mapping.end - start) as usize) };
            }
        }
    }
}

/// If the system refuses fresh pages, the block stays taken.
fn release(vm: &mut Vm, block: Address, start: JavaAddress, length: usize) {
    // SAFETY: the range lies in the block, which the library no longer uses.
    if unsafe { put_fresh_pages(start, length) }.is_ok() {
        raw::native_area(vm).free(block);
    }
}

/// # Safety
/// The range must be that of a mapping of this module.
unsafe fn put_fresh_pages(start: JavaAddress, length: usize) -> rustix::io::Result<()> {
    let flags = MapFlags::PRIVATE | MapFlags::FIXED | MapFlags::NORESERVE;
    // SAFETY: the caller's promise.
    unsafe { mm::mmap_anonymous(pointer(start), length, ProtFlags::READ | ProtFlags::WRITE, flags) }.map(drop)
}

/// Ends when what was stored in the pages has reached the device.
pub fn flush(start: JavaAddress, length: usize) -> Result<()> {
    // SAFETY: the call changes no memory.
    unsafe { mm::msync(pointer(start), length, MsyncFlags::SYNC) }.map_err(errno)
}

/// Says whether the pages will be needed soon.
pub fn advise(start: JavaAddress, length: usize, are_needed: bool) -> Result<()> {
    let advice = if are_needed { Advice::WillNeed } else { Advice::DontNeed };
    // SAFETY: neither advice changes what the pages hold.
    unsafe { mm::madvise(pointer(start), length, advice) }.map_err(errno)
}

pub fn is_resident(start: JavaAddress, length: usize) -> Result<bool> {
    let mut pages = vec![0u8; length.div_ceil(rustix::param::page_size())];
    // SAFETY: the call writes one byte for each page.
    let status = unsafe { libc::mincore(pointer(start), length, pages.as_mut_ptr().cast()) };
    nix::errno::Errno::result(status).map_err(errno)?;
    Ok(pages.iter().all(|page| page & 1 == 1))
}
