//! The natives behind `java.nio.file` and `FileChannel`.

pub(crate) mod file_dispatcher;
mod io_util;
mod mount_table;
pub(crate) mod unix_native_dispatcher;
mod watch_service;

use siphon_core::Natives;

/// The names in a directory or the lines of a mount table, which Java takes one at a time.
pub(crate) struct Listing {
    items: Vec<Vec<u8>>,
    next: usize,
}

impl Listing {
    fn next(&mut self) -> Option<&[u8]> {
        self.next += 1;
        self.items.get(self.next - 1).map(Vec::as_slice)
    }
}

pub(crate) fn register(natives: &mut Natives) {
    file_dispatcher::register(natives);
    io_util::register(natives);
    mount_table::register(natives);
    unix_native_dispatcher::register(natives);
    watch_service::register(natives);
}
