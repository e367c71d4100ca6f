//! The natives of the class library that only a real operating system or processor can serve. They are here and not
//! in `vm/jdk`, so that a browser need not download them.

mod datagrams;
#[cfg(target_os = "linux")]
mod directories;
#[cfg(target_os = "linux")]
mod extended_attributes;
mod inherited_channel;
mod kernels;
mod machine;
mod mappings;
mod multicast;
mod names;
#[cfg(target_os = "linux")]
mod processes;
mod reachability;
mod selectors;
mod socket_options;
mod sockets;
mod unix_sockets;
mod users;

use siphon_core::Natives;

pub fn register(natives: &mut Natives) {
    datagrams::register(natives);
    inherited_channel::register(natives);
    kernels::register(natives);
    machine::register(natives);
    mappings::register(natives);
    multicast::register(natives);
    names::register(natives);
    reachability::register(natives);
    selectors::register(natives);
    socket_options::register(natives);
    sockets::register(natives);
    unix_sockets::register(natives);
    users::register(natives);
    #[cfg(target_os = "linux")]
    {
        directories::register(natives);
        extended_attributes::register(natives);
        processes::register(natives);
    }
}
