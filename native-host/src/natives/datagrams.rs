//! UDP: `DatagramChannelImpl` and `DatagramDispatcher`, on which `DatagramSocket` is built too.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV6};

use rustix::net::{RecvFlags, SendFlags};
use siphon_core::{Cx, Handle, JavaAddress, Natives, Ref, Result, Throw, Vm};
use siphon_jdk::native_support::{Span, UNAVAILABLE, descriptor, finish, status};
use siphon_jdk::os::{self, Errno};

use super::sockets::{exception, register_transfers, unless_busy, with};
use crate::raw;
use crate::system::{System, descriptors};

const LARGEST: i32 = 65536;
const IPV4: u16 = 2;
const IPV6: u16 = 10;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("sun/nio/ch/DatagramChannelImpl")
        .native("receive0", receive)
        .native("send0", send)
        .native("disconnect0", disconnect);
    register_transfers(natives, "sun/nio/ch/DatagramDispatcher", connected_status, connected_status);
    natives.class("sun/nio/ch/DatagramDispatcher").task("dup0", replace);
}

fn port_unreachable() -> Throw {
    Throw::without_message("java/net/PortUnreachableException")
}

fn connected_status(outcome: os::Result<u32>) -> Result<i32> {
    if outcome == Err(Errno::CONNREFUSED) { Err(port_unreachable()) } else { status(outcome) }
}

fn receive(
    vm: &mut Vm,
    file: Ref,
    to: JavaAddress,
    room: i32,
    sender: JavaAddress,
    is_connected: bool,
) -> Result<i32> {
    let mut buffer = vec![0; room.min(LARGEST) as usize];
    let received = descriptors::lend(descriptor(vm, file), |socket| {
        unless_busy(
            rustix::net::recvfrom(socket, &mut buffer[..], RecvFlags::DONTWAIT).map_err(io::Error::from),
        )
    });
    let (count, _, peer) = match received {
        Ok(Some(received)) => received,
        Err(error) if error.kind() != io::ErrorKind::ConnectionRefused => return Err(exception(error)),
        Err(_) if is_connected => return Err(port_unreachable()),
        _ => return Ok(UNAVAILABLE),
    };
    // Only a socket that is being closed gives something from nobody.
    let Some(peer) = peer.and_then(|peer| peer.try_into().ok()) else { return Ok(UNAVAILABLE) };
    raw::anywhere(vm).write(to, &buffer[..count]);
    raw::anywhere(vm).write(sender, &encode(peer));
    Ok(count as i32)
}

fn send(
    vm: &mut Vm,
    file: Ref,
    from: JavaAddress,
    length: i32,
    target: JavaAddress,
    target_size: i32,
) -> Result<i32> {
    let bytes = Span::off_heap(from, length.min(LARGEST)).bytes(vm);
    let target = decode(&Span::off_heap(target, target_size).bytes(vm));
    let sent = descriptors::lend(descriptor(vm, file), |socket| {
        unless_busy(
            rustix::net::sendto(socket, &bytes, SendFlags::DONTWAIT, &target).map_err(io::Error::from),
        )
    });
    match sent {
        Ok(count) => Ok(count.map_or(UNAVAILABLE, |count| count as i32)),
        Err(error) if error.kind() == io::ErrorKind::ConnectionRefused => Err(port_unreachable()),
        Err(error) => Err(exception(error)),
    }
}

fn disconnect(vm: &mut Vm, file: Ref, _is_ipv6: bool) -> Result<()> {
    with(descriptor(vm, file), |socket| match rustix::net::connect_unspec(socket) {
        // macOS disconnects, and complains.
        Err(rustix::io::Errno::AFNOSUPPORT | rustix::io::Errno::INVAL) => Ok(()),
        outcome => Ok(outcome?),
    })
}

async fn replace(mut cx: Cx, new: Handle, old: Handle) -> Result<()> {
    let old = descriptor(&cx, old.get());
    let call = descriptors::with(descriptor(&cx, new.get()), |new| Ok(System::of(&cx).replace(old, new)))?;
    Ok(finish(&mut cx, call).await?)
}

/// Linux's `sockaddr_in` or `sockaddr_in6`.
pub(super) fn encode(address: SocketAddr) -> Vec<u8> {
    let port = address.port().to_be_bytes();
    match address {
        SocketAddr::V4(address) => [&IPV4.to_le_bytes()[..], &port, &address.ip().octets(), &[0; 8]].concat(),
        SocketAddr::V6(address) => {
            let scope = address.scope_id().to_le_bytes();
            [&IPV6.to_le_bytes()[..], &port, &[0; 4], &address.ip().octets(), &scope].concat()
        }
    }
}

fn decode(bytes: &[u8]) -> SocketAddr {
    fn field<const SIZE: usize>(bytes: &[u8], offset: usize) -> [u8; SIZE] {
        bytes[offset..].as_chunks().0[0]
    }
    let port = u16::from_be_bytes(field(bytes, 2));
    if u16::from_le_bytes(field(bytes, 0)) == IPV4 {
        return (Ipv4Addr::from_octets(field(bytes, 4)), port).into();
    }
    let scope = u32::from_le_bytes(field(bytes, 24));
    SocketAddrV6::new(Ipv6Addr::from_octets(field(bytes, 8)), port, 0, scope).into()
}
