//! The native methods of the class library, arranged by the packages that declare them.
//!
//! Invariant: no native makes up a result. One that is not here throws `UnsatisfiedLinkError`, and
//! `-XX:+PrintMissingNatives` lists it.

pub(crate) mod files;
mod invoke;
mod io;
pub(crate) mod kernels;
mod lang;
pub(crate) mod management;
pub(crate) mod misc;
pub(crate) mod nio;
pub(crate) mod platform;
mod reference;
pub(crate) mod reflect;
pub(crate) mod span;
pub(crate) mod stack_traces;
pub(crate) mod threads;
pub(crate) mod transfer;
mod virtual_threads;
pub(crate) mod zip;

use siphon_core::Natives;
pub(crate) use virtual_threads::CarrierWatch;

pub(crate) fn all(os: &dyn crate::os::OperatingSystem) -> Natives {
    let mut natives = Natives::default();
    for register in [
        crate::agents::register,
        crate::api::register,
        invoke::register,
        io::register,
        kernels::register,
        lang::register,
        management::register,
        misc::register,
        nio::register,
        platform::register,
        reference::register,
        reflect::register,
        stack_traces::register,
        threads::register,
        virtual_threads::register,
        zip::register,
    ] {
        register(&mut natives);
    }
    os.add_natives(&mut natives);
    natives
}
