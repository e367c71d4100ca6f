//! The natives of `java.io`.

mod console;
mod file_descriptor;
mod file_streams;
mod object_stream_class;
mod unix_file_system;

use siphon_core::Natives;

pub(crate) fn register(natives: &mut Natives) {
    console::register(natives);
    file_descriptor::register(natives);
    file_streams::register(natives);
    object_stream_class::register(natives);
    unix_file_system::register(natives);
}
