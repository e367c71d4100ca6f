//! The machine's network interfaces.

use std::fs;
use std::net::IpAddr;

use nix::ifaddrs;
use nix::net::if_::{InterfaceFlags, if_nametoindex};
use nix::sys::socket::SockaddrStorage;
use siphon_jdk::os::{InterfaceAddress, NetworkInterface, Result};

use super::errno;

pub(super) fn list() -> Result<Vec<NetworkInterface>> {
    let mut interfaces: Vec<NetworkInterface> = Vec::new();
    // There is an entry for each address, and one for the link itself.
    for entry in ifaddrs::getifaddrs().map_err(errno)? {
        let known = interfaces.iter().position(|interface| interface.name == entry.interface_name);
        let index = known.unwrap_or_else(|| {
            interfaces.push(describe(&entry));
            interfaces.len() - 1
        });
        let interface = &mut interfaces[index];
        if let Some(link) = entry.address.as_ref().and_then(SockaddrStorage::as_link_addr) {
            interface.hardware_address = link.addr().filter(|&bytes| bytes != [0; 6]);
        }
        interface.addresses.extend(address(&entry));
    }
    // Programs take the first that fits, so the choice and the order are OpenJDK's.
    interfaces.retain(|interface| !interface.addresses.is_empty());
    interfaces.reverse();
    for interface in &mut interfaces {
        interface.addresses.reverse();
    }
    Ok(interfaces)
}

fn describe(entry: &ifaddrs::InterfaceAddress) -> NetworkInterface {
    let device = entry.interface_name.split(':').next().unwrap_or_default();
    let largest_packet = fs::read_to_string(format!("/sys/class/net/{device}/mtu"));
    NetworkInterface {
        name: entry.interface_name.clone(),
        index: if_nametoindex(device).unwrap_or(0),
        is_up: entry.flags.contains(InterfaceFlags::IFF_UP | InterfaceFlags::IFF_RUNNING),
        is_loopback: entry.flags.contains(InterfaceFlags::IFF_LOOPBACK),
        is_point_to_point: entry.flags.contains(InterfaceFlags::IFF_POINTOPOINT),
        supports_multicast: entry.flags.contains(InterfaceFlags::IFF_MULTICAST),
        largest_packet: largest_packet.ok().and_then(|text| text.trim().parse().ok()).unwrap_or(-1),
        ..NetworkInterface::default()
    }
}

fn address(entry: &ifaddrs::InterfaceAddress) -> Option<InterfaceAddress> {
    let prefix_length = match ip(entry.netmask?)? {
        IpAddr::V4(mask) => mask.to_bits().count_ones(),
        IpAddr::V6(mask) => mask.to_bits().count_ones(),
    };
    let broadcast = entry.broadcast.and_then(|address| Some(address.as_sockaddr_in()?.ip()));
    Some(InterfaceAddress { address: ip(entry.address?)?, prefix_length, broadcast })
}

fn ip(address: SockaddrStorage) -> Option<IpAddr> {
    let version_4 = address.as_sockaddr_in().map(|address| address.ip().into());
    version_4.or_else(|| Some(address.as_sockaddr_in6()?.ip().into()))
}
