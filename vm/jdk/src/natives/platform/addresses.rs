//! Between `java.net.InetAddress` and Rust's addresses.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV6};

use siphon_core::{Cx, Handle, Ref, Result, Vm, arguments};

/// An IPv6 socket speaks IPv4 too, by addresses that are mapped into IPv6.
pub fn socket_address(vm: &Vm, address: Ref, port: i32, is_for_ipv6: bool) -> Result<SocketAddr> {
    const IPV4: i32 = 1;
    let holder = vm.get::<Ref>(address.non_null()?, "holder");
    let port = port as u16;
    if vm.get::<i32>(holder, "family") != IPV4 {
        let holder: Ref = vm.get(address, "holder6");
        let ip = ip_address(&vm.elements::<u8>(vm.get(holder, "ipaddress")));
        let IpAddr::V6(ip) = ip else { return Ok((ip, port).into()) };
        return Ok(SocketAddrV6::new(ip, port, 0, vm.get::<i32>(holder, "scope_id") as u32).into());
    }
    Ok(match Ipv4Addr::from_bits(vm.get::<i32>(holder, "address") as u32) {
        ip if !is_for_ipv6 => (ip, port).into(),
        Ipv4Addr::UNSPECIFIED => (Ipv6Addr::UNSPECIFIED, port).into(),
        ip => (ip.to_ipv6_mapped(), port).into(),
    })
}

/// The library gives 4 bytes or 16.
pub fn ip_address(bytes: &[u8]) -> IpAddr {
    let number = bytes.iter().fold(0, |number, &byte| number << 8 | u128::from(byte));
    if bytes.len() == 4 {
        Ipv4Addr::from_bits(number as u32).into()
    } else {
        Ipv6Addr::from_bits(number).into()
    }
}

/// `host` is its name, or null.
pub async fn inet_address(cx: &mut Cx, host: &Handle, address: SocketAddr) -> Result<Handle> {
    match (address.ip().to_canonical(), address) {
        (IpAddr::V4(ip), _) => {
            let arguments = arguments![host, ip.to_bits() as i32];
            cx.construct("java/net/Inet4Address", "(Ljava/lang/String;I)V", arguments).await
        }
        (IpAddr::V6(ip), address) => {
            let scope = match address {
                SocketAddr::V6(address) if address.scope_id() != 0 => address.scope_id() as i32,
                _ => -1,
            };
            let arguments = arguments![host, cx.new_array_from(&ip.octets()), scope];
            cx.construct("java/net/Inet6Address", "(Ljava/lang/String;[BI)V", arguments).await
        }
    }
}
