//! The natives of `sun.nio.ch.Net` for multicast groups. An `int` is an IPv4 address, and zero or null is "any source".

use std::net::Ipv4Addr;

use siphon_core::{Natives, Ref, Result, Vm};
use siphon_jdk::native_support::{UNAVAILABLE, descriptor, ip_address};
use socket2::Socket;

use super::datagrams::encode;
use super::sockets::with;
use crate::system::posix;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("sun/nio/ch/Net")
        .native("canIPv6SocketJoinIPv4Group0", |_: &mut Vm| true)
        .native("canJoin6WithIPv4Group0", |_: &mut Vm| cfg!(target_os = "macos"))
        .native("joinOrDrop4", join_or_drop_4)
        .native("joinOrDrop6", join_or_drop_6)
        .native(
            "blockOrUnblock4",
            |vm: &mut Vm, blocks: bool, file: Ref, group: i32, interface: i32, source: i32| {
                let option = if blocks { libc::IP_BLOCK_SOURCE } else { libc::IP_UNBLOCK_SOURCE };
                filter_4(vm, file, option, [group, interface, source])
            },
        )
        .native(
            "blockOrUnblock6",
            |vm: &mut Vm, blocks: bool, file: Ref, group: Ref, interface: i32, source: Ref| {
                filter_6(
                    vm,
                    file,
                    if blocks { BLOCK_SOURCE } else { UNBLOCK_SOURCE },
                    interface,
                    [group, source],
                )
            },
        )
        .native("setInterface4", |vm: &mut Vm, file: Ref, interface: i32| {
            with(descriptor(vm, file), |socket| socket.set_multicast_if_v4(&ipv4(interface)))
        })
        .native("getInterface4", |vm: &mut Vm, file: Ref| {
            with(descriptor(vm, file), |socket| Ok(socket.multicast_if_v4()?.to_bits() as i32))
        })
        .native("setInterface6", |vm: &mut Vm, file: Ref, interface: i32| {
            with(descriptor(vm, file), |socket| socket.set_multicast_if_v6(interface as u32))
        })
        .native("getInterface6", |vm: &mut Vm, file: Ref| {
            with(descriptor(vm, file), |socket| Ok(socket.multicast_if_v6()? as i32))
        });
}

/// Java's are to reach one hop, and to hear only the groups that the socket has joined. Old kernels lack the second.
pub(super) fn set_defaults(socket: &Socket, is_ipv6: bool) {
    if is_ipv6 {
        let _ = socket.set_multicast_hops_v6(1);
    }
    #[cfg(target_os = "linux")]
    let _ = (socket.set_multicast_all_v4(false), socket.set_multicast_all_v6(false));
}

fn ipv4(address: i32) -> Ipv4Addr {
    Ipv4Addr::from_bits(address as u32)
}

fn join_or_drop_4(
    vm: &mut Vm,
    joins: bool,
    file: Ref,
    group: i32,
    interface: i32,
    source: i32,
) -> Result<i32> {
    if source != 0 {
        let option = if joins { libc::IP_ADD_SOURCE_MEMBERSHIP } else { libc::IP_DROP_SOURCE_MEMBERSHIP };
        return filter_4(vm, file, option, [group, interface, source]);
    }
    let change = if joins { Socket::join_multicast_v4 } else { Socket::leave_multicast_v4 };
    with(descriptor(vm, file), |socket| change(socket, &ipv4(group), &ipv4(interface))).and(Ok(0))
}

fn filter_4(vm: &Vm, file: Ref, option: i32, addresses: [i32; 3]) -> Result<i32> {
    let [imr_multiaddr, imr_interface, imr_sourceaddr] =
        addresses.map(|address| libc::in_addr { s_addr: (address as u32).to_be() });
    let request = libc::ip_mreq_source { imr_multiaddr, imr_interface, imr_sourceaddr };
    with(descriptor(vm, file), |socket| posix::set_option(socket, (libc::IPPROTO_IP, option), &request))
        .and(Ok(0))
}

// Linux's options for one source of an IPv6 group.
const BLOCK_SOURCE: i32 = 43;
const UNBLOCK_SOURCE: i32 = 44;
const JOIN_SOURCE: i32 = 46;
const LEAVE_SOURCE: i32 = 47;

fn join_or_drop_6(
    vm: &mut Vm,
    joins: bool,
    file: Ref,
    group: Ref,
    interface: i32,
    source: Ref,
) -> Result<i32> {
    if source != Ref::NULL {
        return filter_6(
            vm,
            file,
            if joins { JOIN_SOURCE } else { LEAVE_SOURCE },
            interface,
            [group, source],
        );
    }
    let group = vm.elements::<u8>(group).as_chunks::<16>().0[0].into();
    let change = if joins { Socket::join_multicast_v6 } else { Socket::leave_multicast_v6 };
    with(descriptor(vm, file), |socket| change(socket, &group, interface as u32)).and(Ok(0))
}

fn filter_6(vm: &Vm, file: Ref, option: i32, interface: i32, group_and_source: [Ref; 2]) -> Result<i32> {
    const ADDRESS_SIZE: usize = 128;
    if !cfg!(target_os = "linux") {
        return Ok(UNAVAILABLE);
    }
    // Linux's `group_source_req`.
    let mut request = i64::from(interface).to_le_bytes().to_vec();
    for address in group_and_source {
        let end = request.len() + ADDRESS_SIZE;
        request.extend(encode((ip_address(&vm.elements::<u8>(address)), 0).into()));
        request.resize(end, 0);
    }
    with(descriptor(vm, file), |socket| {
        posix::set_option(socket, (libc::IPPROTO_IPV6, option), &request[..])
    })?;
    Ok(0)
}
