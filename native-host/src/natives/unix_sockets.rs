//! `sun.nio.ch.UnixDomainSockets`: sockets whose address is a path. They are read and written like any other.

use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use siphon_core::{Cx, Handle, Natives, Ref, Result, Throw, Vm};
use siphon_jdk::native_support::{UNAVAILABLE, descriptor};
use siphon_jdk::os::OperatingSystem;
use socket2::{Domain, SockAddr, Socket, Type};

use super::sockets::{exception, take_connection, unless_busy, with, without_waiting};
use crate::system::{Kind, System, as_path};

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("sun/nio/ch/UnixDomainSockets")
        .native("init", |_: &mut Vm| true)
        .native("socket0", |vm: &mut Vm| {
            let socket = Socket::new(Domain::UNIX, Type::STREAM, None).map_err(exception)?;
            Ok(System::of(vm).adopt(socket, Kind::Socket).0)
        })
        .native("bind0", |vm: &mut Vm, file: Ref, path: Ref| {
            let address = address(vm, path)?;
            with(descriptor(vm, file), |socket| socket.bind(&address))
        })
        .task("connect0", connect)
        .native("accept0", accept)
        .native("localAddress0", |vm: &mut Vm, file: Ref| {
            let address = with(descriptor(vm, file), Socket::local_addr)?;
            Ok(path(vm, &address))
        });
}

fn address(vm: &Vm, path: Ref) -> Result<SockAddr> {
    let too_long = || Throw::new("java/net/SocketException", "Unix domain path too long");
    let path = vm.elements::<u8>(path);
    // The library wants room for one more byte than the system does.
    SockAddr::unix(as_path(&[&path[..], b"."].concat())).map_err(|_| too_long())?;
    SockAddr::unix(as_path(&path)).map_err(|_| too_long())
}

/// It is empty if the socket has no name.
pub(super) fn path(vm: &mut Vm, address: &SockAddr) -> Ref {
    vm.new_array_from(address.as_pathname().map_or(&[][..], |path| path.as_os_str().as_bytes()))
}

/// Nothing tells when a listener's queue has room again, so a blocking socket tries from time to time.
async fn connect(mut cx: Cx, file: Handle, path: Handle) -> Result<i32> {
    const PAUSE: Duration = Duration::from_millis(5);
    let address = address(&cx, path.get())?;
    let file = descriptor(&cx, file.get());
    loop {
        let attempt = |socket: &Socket| without_waiting(socket, || socket.connect(&address));
        if !System::of(&cx).is_blocking(file) {
            return with(file, attempt).and(Ok(1));
        }
        if with(file, |socket| unless_busy(attempt(socket)))?.is_some() {
            return Ok(1);
        }
        System::of(&cx).pause_until_ready(&mut cx, Vec::new(), Some(PAUSE));
        cx.await_turn().await;
    }
}

fn accept(vm: &mut Vm, listener: Ref, new_file: Ref, peers: Ref) -> Result<i32> {
    let Some(peer) = take_connection(vm, listener, new_file)? else { return Ok(UNAVAILABLE) };
    let peer = path(vm, &peer);
    vm.set_element(peers, 0, peer);
    Ok(1)
}
