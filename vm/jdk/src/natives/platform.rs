//! What the library asks about the machine, the process and its own files.

mod absent_services;
pub(crate) mod addresses;
mod awt;
mod image_reader;
mod network;
mod network_interfaces;
mod perf;
mod preferences;
mod process;
mod system_props;
mod time_zone;

use siphon_core::Natives;

pub(crate) fn register(natives: &mut Natives) {
    absent_services::register(natives);
    awt::register(natives);
    image_reader::register(natives);
    network::register(natives);
    network_interfaces::register(natives);
    perf::register(natives);
    preferences::register(natives);
    process::register(natives);
    system_props::register(natives);
    time_zone::register(natives);
}
