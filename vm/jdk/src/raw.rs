//! The natives' one way to the VM's unchecked memory.
//!
//! Invariant: an address that a native uses is one that it has checked, or one that the class library has passed to it.
//! The library vouches for those, as it does to HotSpot. A program that gives `Unsafe` a wrong one crashes.
#![allow(unsafe_code)]

use siphon_core::{Memory, NativeArea, Raw, Vm};

#[inline]
pub(crate) fn anywhere(vm: &Vm) -> Raw<'_> {
    // SAFETY: the invariant above. No native keeps the result.
    unsafe { vm.raw() }
}

#[inline]
pub(crate) fn memory(vm: &Vm) -> Memory {
    anywhere(vm).memory()
}

pub(crate) fn native_area(vm: &mut Vm) -> &mut NativeArea {
    // SAFETY: the library frees only what it has allocated.
    unsafe { vm.native_area() }
}
