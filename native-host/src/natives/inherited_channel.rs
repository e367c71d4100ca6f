//! `System.inheritedChannel`: the socket that a program such as `inetd` has made the standard input.

use std::fs::File;

use siphon_core::{Cx, Natives, Ref, Result, Vm};
use siphon_jdk::native_support::{close, finish};
use siphon_jdk::os::Descriptor;
use socket2::{Domain, Socket, Type};

use super::sockets::{address_of, nameless_address, with};
use super::unix_sockets;
use crate::system::{System, descriptors};

/// The library's word for a file that is no socket, or one of a kind that it does not know.
const UNKNOWN: i32 = -1;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("sun/nio/ch/InheritedChannel")
        .native("dup", |_: &mut Vm, file: i32| {
            Ok(descriptors::give(descriptors::with(Descriptor(file), File::try_clone)?).0)
        })
        .task("dup2", replace)
        .task("close0", |mut cx: Cx, file: i32| async move { Ok(close(&mut cx, Descriptor(file)).await?) })
        .native("soType0", |_: &mut Vm, file: i32| match with(Descriptor(file), Socket::r#type) {
            Ok(Type::STREAM) => 1,
            Ok(Type::DGRAM) => 2,
            _ => UNKNOWN,
        })
        .native("addressFamily", |_: &mut Vm, file: i32| {
            match with(Descriptor(file), |socket| Ok(socket.local_addr()?.domain())) {
                Ok(Domain::IPV4) => 1,
                Ok(Domain::IPV6) => 2,
                Ok(Domain::UNIX) => 3,
                _ => UNKNOWN,
            }
        })
        .native("isConnected", |_: &mut Vm, file: i32| with(Descriptor(file), Socket::peer_addr).is_ok())
        .native("peerPort0", |_: &mut Vm, file: i32| {
            address_of(Descriptor(file), Socket::peer_addr).map_or(UNKNOWN, |peer| peer.port().into())
        })
        .task("inetPeerAddress0", internet_peer)
        .native("unixPeerAddress0", |vm: &mut Vm, file: i32| {
            with(Descriptor(file), Socket::peer_addr).map_or(Ref::NULL, |peer| unix_sockets::path(vm, &peer))
        });
}

async fn replace(mut cx: Cx, new: i32, old: i32) -> Result<()> {
    let call = descriptors::with(Descriptor(new), |new| Ok(System::of(&cx).replace(Descriptor(old), new)))?;
    Ok(finish(&mut cx, call).await?)
}

async fn internet_peer(mut cx: Cx, file: i32) -> Result<Ref> {
    let Ok(peer) = address_of(Descriptor(file), Socket::peer_addr) else { return Ok(Ref::NULL) };
    Ok(nameless_address(&mut cx, peer).await?.get())
}
