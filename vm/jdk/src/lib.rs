//! Boots the OpenJDK 25 class library on Siphon, and supplies its natives.
//!
//! A host parses a [`CommandLine`], hands it to [`launch`] with its [operating system](os), and runs the VM
//! that it gets. This crate knows no tier, no browser and no real operating system.
#![warn(missing_docs)]

mod agents;
mod api;
mod boot;
pub mod boot_image;
mod command_line;
mod environment;
mod image;
mod launcher;
mod natives;
pub mod os;
mod properties;
mod raw;
pub mod release;

pub use api::API_CLASSES;
pub use command_line::{Action, CommandLine, Error, LateProgram, Shell};
pub(crate) use environment::Environment;
pub use environment::os as operating_system;
pub use launcher::{deliver_signal, finish, launch, launch_from, load_plug_ins};

/// What a host needs to write [natives of its own](os::OperatingSystem::add_natives).
pub mod native_support {
    pub use crate::agents::define_class;
    pub use crate::natives::files::{close, descriptor, finish, in_background};
    pub use crate::natives::kernels::{PIECE, in_pieces};
    pub use crate::natives::misc::off_heap::{allocate, free};
    pub use crate::natives::nio::file_dispatcher::{INTERRUPTED, UNAVAILABLE, status};
    pub use crate::natives::nio::unix_native_dispatcher::{OrThrow, fill_attributes, new_listing, open_at};
    pub use crate::natives::platform::addresses::{inet_address, ip_address, socket_address};
    pub use crate::natives::span::{Span, c_string};
    pub use crate::natives::transfer::{Patience, Transfer};
    pub use crate::natives::zip::checksums::{Checksum, update_checksum, update_checksum_in_pieces};
    pub use crate::raw::{copy_bytes, slice};
}
