//! What this host must do to the VM that Rust cannot check.
//!
//! Invariant: an address that JNI or a native uses is one that it has checked, or one that the class library or C has
//! passed to it and vouches for.
#![allow(unsafe_code)]

use siphon_core::{Memory, NativeArea, Raw, Symbol, Vm};

pub fn anywhere(vm: &Vm) -> Raw<'_> {
    // SAFETY: the invariant above. No caller keeps the result.
    unsafe { vm.raw() }
}

pub fn memory(vm: &Vm) -> Memory {
    anywhere(vm).memory()
}

pub fn native_area(vm: &mut Vm) -> &mut NativeArea {
    // SAFETY: only the blocks of mapped files are freed, which were allocated for them.
    unsafe { vm.native_area() }
}

/// Only for a VM with none but Siphon's own plug-ins, whose user cannot get at it.
pub fn reuse_names(vm: &mut Vm) {
    if !siphon_intrinsics::has_registered_rows() {
        // SAFETY: only Siphon's code runs on this thread, and it keeps no text of a class that it does not keep loaded.
        unsafe { vm.reuse_names() }
    }
}

/// The last act of the thread of an embedded VM or a rehearsal, once the VM has been dropped.
pub fn free_symbols() {
    // A row of the program's own runs on this thread, and may have kept a text.
    if !siphon_intrinsics::has_registered_rows() {
        // SAFETY: only Siphon's code has run on this thread, and it keeps texts nowhere but in the VM.
        unsafe { Symbol::free_all() }
    }
}
