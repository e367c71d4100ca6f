//! Survives an access to the part of a mapped file that has been cut off, for which the system sends `SIGBUS`.
//!
//! The handler moves the rest of the mapping aside and puts fresh pages in its place, so that the access can end. The
//! VM then throws an `InternalError`, and the file's pages move back.

use std::ffi::{c_int, c_void};
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::SeqCst;

use nix::sys::signal::{self, SaFlags, SigAction, SigHandler, SigSet, Signal};
use rustix::io::Result;
use rustix::mm::{self, MapFlags, MremapFlags, ProtFlags};
use siphon_core::JavaAddress;

use super::{Mapping, mappings, pointer, put_fresh_pages};

/// The end of a mapping, at a spare address.
pub(super) struct SetAside {
    spare: JavaAddress,
    length: usize,
}

static FORMER_ACTION: OnceLock<nix::Result<SigAction>> = OnceLock::new();

pub(super) fn catch() {
    let action = SigAction::new(SigHandler::SigAction(handle), SaFlags::SA_ONSTACK, SigSet::empty());
    // SAFETY: the handler allocates nothing, and a thread that faults does not hold the lock that it takes.
    FORMER_ACTION.get_or_init(|| unsafe { signal::sigaction(Signal::SIGBUS, &action) });
}

extern "C" fn handle(_: c_int, fault: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the system has filled the structure.
    let address = unsafe { (*fault).si_addr() }.addr() as JavaAddress;
    let mut mappings = mappings();
    let mapping = mappings.range_mut(..=address).next_back().filter(|(_, mapping)| address < mapping.end);
    if mapping.is_none_or(|(_, mapping)| set_aside(mapping, address).is_err())
        && let Some(Ok(former)) = FORMER_ACTION.get()
    {
        // SAFETY: that action was in place before. The access faults again, and reaches it.
        let _ = unsafe { signal::sigaction(Signal::SIGBUS, former) };
    }
}

fn set_aside(mapping: &mut Mapping, address: JavaAddress) -> Result<()> {
    put_back(mapping);
    let start = address - address % rustix::param::page_size() as JavaAddress;
    let length = (mapping.end - start) as usize;
    // SAFETY: the pages move to a range that is new, and others take their place at once.
    unsafe {
        let spare = mm::mmap_anonymous(ptr::null_mut(), length, ProtFlags::empty(), MapFlags::PRIVATE)?;
        mm::mremap_fixed(pointer(start), length, length, MremapFlags::MAYMOVE, spare)?;
        mapping.set_aside = Some(SetAside { spare: spare.expose_provenance() as JavaAddress, length });
        put_fresh_pages(start, length)?;
    }
    mapping.has_faulted.store(true, SeqCst);
    Ok(())
}

pub(super) fn put_back(mapping: &mut Mapping) {
    let Some(aside) = mapping.set_aside.take() else { return };
    let place = pointer(mapping.end - aside.length as JavaAddress);
    // SAFETY: the pages return to where they were, in place of the fresh ones.
    let moved = unsafe {
        mm::mremap_fixed(pointer(aside.spare), aside.length, aside.length, MremapFlags::MAYMOVE, place)
    };
    if moved.is_ok() {
        std::mem::forget(aside);
    }
}

impl Drop for SetAside {
    fn drop(&mut self) {
        // SAFETY: nothing else knows the spare address.
        let _ = unsafe { mm::munmap(pointer(self.spare), self.length) };
    }
}
