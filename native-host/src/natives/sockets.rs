//! `sun.nio.ch.Net` and `SocketDispatcher`: opening, connecting and using sockets, for `Socket` and for the channels.
//!
//! Invariant: no call waits. For the sake of virtual threads the library takes "try again" even from a socket that it
//! has left blocking: it waits in `Net.poll`, and calls again.

use std::net::{Ipv6Addr, Shutdown, SocketAddr, UdpSocket};
use std::time::Duration;
use std::{fs, io};

use siphon_core::{Cx, Handle, JavaAddress, Natives, Ref, Result, Throw, Vm, arguments};
use siphon_jdk::native_support::{
    Patience, Span, Transfer, UNAVAILABLE, descriptor, inet_address, socket_address, status,
};
use siphon_jdk::os::{self, Descriptor, Errno};
use socket2::{Domain, SockAddr, SockRef, Socket, Type};

use crate::system::{Kind, System, descriptors};

pub(super) fn register(natives: &mut Natives) {
    let net = natives.class("sun/nio/ch/Net");
    net.task("isIPv6Available0", has_ipv6)
        .native("isReusePortAvailable0", |_: &mut Vm| true)
        .native("shouldSetBothIPv4AndIPv6Options0", |_: &mut Vm| cfg!(target_os = "linux"))
        .native("canUseIPv6OptionsWithIPv4LocalAddress0", |_: &mut Vm| true)
        .native("socket0", open)
        .native("bind0", bind)
        .native("listen", |vm: &mut Vm, file: Ref, backlog: i32| {
            with(descriptor(vm, file), |socket| socket.listen(backlog))
        })
        .native("connect0", connect)
        .native("pollConnect", poll_connect)
        .task("accept", accept)
        .native("poll", |vm: &mut Vm, file: Ref, events: i32, millis: i64| {
            poll(vm, file, events as i16, millis)
        })
        .native("shutdown", shut_down)
        .native("available", |vm: &mut Vm, file: Ref| {
            with(descriptor(vm, file), |socket| Ok(rustix::io::ioctl_fionread(socket)? as i32))
        })
        .native("sendOOB", send_urgent_byte);
    for (end, address) in [("local", Socket::local_addr as End), ("remote", Socket::peer_addr)] {
        net.native(&format!("{end}Port"), move |vm: &mut Vm, file: Ref| {
            Ok(i32::from(address_of(descriptor(vm, file), address)?.port()))
        });
        net.task(&format!("{end}InetAddress"), move |mut cx: Cx, file: Handle| async move {
            let address = address_of(descriptor(&cx, file.get()), address)?;
            nameless_address(&mut cx, address).await.map(|address| address.get())
        });
    }
    natives
        .class("sun/nio/ch/UnixAsynchronousSocketChannelImpl")
        .native("checkConnect", |_: &mut Vm, file: i32| check_connection(Descriptor(file)));
    register_transfers(
        natives,
        "sun/nio/ch/SocketDispatcher",
        |outcome| match outcome {
            Err(Errno::CONNRESET) => Err(Throw::new("sun/net/ConnectionResetException", "Connection reset")),
            _ => status(outcome),
        },
        status,
    );
    natives
        .class("sun/net/PortConfig")
        .native("getLower0", |_: &mut Vm| automatic_port(0))
        .native("getUpper0", |_: &mut Vm| automatic_port(1));
}

/// Turns the outcome of a transfer into what the library expects.
type Status = fn(os::Result<u32>) -> Result<i32>;

pub(super) fn register_transfers(
    natives: &mut Natives,
    class: &'static str,
    of_read: Status,
    of_write: Status,
) {
    let transfer = |vm: &Vm, file: Handle| Transfer::new(descriptor(vm, file.get()), Patience::Channel);
    natives
        .class(class)
        .task("read0", move |mut cx: Cx, file: Handle, to: JavaAddress, length: i32| async move {
            of_read(transfer(&cx, file).read(&mut cx, &[Span::off_heap(to, length)]).await)
        })
        .task("readv0", move |mut cx: Cx, file: Handle, array: JavaAddress, count: i32| async move {
            let spans = Span::list(&cx, array, count);
            of_read(transfer(&cx, file).read(&mut cx, &spans).await).map(i64::from)
        })
        .task("write0", move |mut cx: Cx, file: Handle, from: JavaAddress, length: i32| async move {
            of_write(transfer(&cx, file).write(&mut cx, &[Span::off_heap(from, length)]).await)
        })
        .task("writev0", move |mut cx: Cx, file: Handle, array: JavaAddress, count: i32| async move {
            let spans = Span::list(&cx, array, count);
            of_write(transfer(&cx, file).write(&mut cx, &spans).await).map(i64::from)
        });
}

pub(super) async fn has_ipv6(mut cx: Cx) -> Result<bool> {
    let arguments = arguments![cx.new_string("java.net.preferIPv4Stack")];
    let is_unwanted =
        cx.call_static("java/lang/Boolean", "getBoolean", "(Ljava/lang/String;)Z", arguments).await?;
    Ok(is_unwanted.int() == 0 && UdpSocket::bind((Ipv6Addr::LOCALHOST, 0)).is_ok())
}

pub(super) fn with<T>(file: Descriptor, mut call: impl FnMut(&Socket) -> io::Result<T>) -> Result<T> {
    descriptors::lend(file, |file| call(&SockRef::from(file))).map_err(exception)
}

pub(super) fn exception(error: io::Error) -> Throw {
    let class = match error.raw_os_error() {
        Some(libc::ECONNREFUSED | libc::ETIMEDOUT | libc::ENOTCONN) => "java/net/ConnectException",
        Some(libc::EHOSTUNREACH) => "java/net/NoRouteToHostException",
        Some(libc::EADDRINUSE | libc::EADDRNOTAVAIL | libc::EACCES) => "java/net/BindException",
        Some(libc::EPROTO) => "java/net/ProtocolException",
        _ => "java/net/SocketException",
    };
    Throw::new(class, error.to_string().split(" (os error").next().unwrap_or_default())
}

/// `None` if the caller should try again.
pub(super) fn unless_busy<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome.as_ref().err().and_then(io::Error::raw_os_error) {
        Some(libc::EAGAIN | libc::EINPROGRESS | libc::ECONNABORTED) => Ok(None),
        _ => outcome.map(Some),
    }
}

/// For the calls that take no flag to say so.
pub(super) fn without_waiting<T>(socket: &Socket, call: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    if socket.nonblocking()? {
        return call();
    }
    socket.set_nonblocking(true)?;
    let outcome = call();
    socket.set_nonblocking(false).and(outcome)
}

fn open(
    vm: &mut Vm,
    is_ipv6: bool,
    is_stream: bool,
    reuses_address: bool,
    _fast_loopback: bool,
) -> Result<i32> {
    let domain = if is_ipv6 { Domain::IPV6 } else { Domain::IPV4 };
    let socket =
        Socket::new(domain, if is_stream { Type::STREAM } else { Type::DGRAM }, None).map_err(exception)?;
    if is_ipv6 {
        socket.set_only_v6(false).map_err(exception)?;
    }
    if !is_stream {
        super::multicast::set_defaults(&socket, is_ipv6);
    }
    socket.set_reuse_address(reuses_address).map_err(exception)?;
    Ok(System::of(vm).adopt(socket, Kind::Socket).0)
}

fn bind(vm: &mut Vm, file: Ref, is_ipv6: bool, _exclusive: bool, address: Ref, port: i32) -> Result<()> {
    let address = socket_address(vm, address, port, is_ipv6)?;
    with(descriptor(vm, file), |socket| socket.bind(&usable(address, is_ipv6)?))
}

fn connect(vm: &mut Vm, is_ipv6: bool, file: Ref, address: Ref, port: i32) -> Result<i32> {
    let address = socket_address(vm, address, port, is_ipv6)?;
    let connected = with(descriptor(vm, file), |socket| {
        unless_busy(without_waiting(socket, || socket.connect(&usable(address, is_ipv6)?)))
    })?;
    Ok(connected.map_or(UNAVAILABLE, |()| 1))
}

fn usable(address: SocketAddr, has_ipv6: bool) -> io::Result<SockAddr> {
    if address.is_ipv6() && !has_ipv6 {
        return Err(io::Error::other("Protocol family unavailable"));
    }
    Ok(address.into())
}

fn poll_connect(vm: &mut Vm, file: Ref, millis: i64) -> Result<bool> {
    if poll(vm, file, libc::POLLOUT, millis) == 0 {
        return Ok(false);
    }
    check_connection(descriptor(vm, file)).map(|()| true)
}

fn check_connection(file: Descriptor) -> Result<()> {
    with(file, |socket| socket.take_error()?.map_or(Ok(()), Err))
}

/// If nothing has happened yet the thread waits, and then gets zero, as if it had been interrupted.
fn poll(vm: &mut Vm, file: Ref, events: i16, millis: i64) -> i32 {
    let file = descriptor(vm, file);
    let happened = descriptors::ready(file, events);
    if happened == 0 && millis != 0 {
        let timeout = u64::try_from(millis).ok().map(Duration::from_millis);
        System::of(vm).pause_until_ready(vm, vec![(file, events)], timeout);
    }
    happened.into()
}

/// Puts the next connection in `new_file` and gives its peer, if one is waiting.
pub(super) fn take_connection(vm: &Vm, listener: Ref, new_file: Ref) -> Result<Option<SockAddr>> {
    let accepted = descriptors::with(descriptor(vm, listener), |file| {
        let listener = SockRef::from(file);
        unless_busy(without_waiting(&listener, || listener.accept()))
    });
    let Some((socket, peer)) = accepted? else { return Ok(None) };
    // On macOS it has the listener's mode.
    socket.set_nonblocking(false).map_err(exception)?;
    vm.set(new_file, "fd", System::of(vm).adopt(socket, Kind::Socket).0);
    Ok(Some(peer))
}

async fn accept(mut cx: Cx, listener: Handle, new_file: Handle, peers: Handle) -> Result<i32> {
    let Some(peer) = take_connection(&cx, listener.get(), new_file.get())? else { return Ok(UNAVAILABLE) };
    let peer = internet(peer).map_err(exception)?;
    let address = nameless_address(&mut cx, peer).await?;
    let arguments = arguments![&address, i32::from(peer.port())];
    let peer = cx.construct("java/net/InetSocketAddress", "(Ljava/net/InetAddress;I)V", arguments).await?;
    cx.set_element(peers.get(), 0, peer.get());
    Ok(1)
}

pub(super) async fn nameless_address(cx: &mut Cx, address: SocketAddr) -> Result<Handle> {
    let no_name = cx.handle(Ref::NULL);
    inet_address(cx, &no_name, address).await
}

fn shut_down(vm: &mut Vm, file: Ref, direction: i32) -> Result<()> {
    let direction = [Shutdown::Read, Shutdown::Write, Shutdown::Both][direction as usize];
    with(descriptor(vm, file), |socket| match socket.shutdown(direction) {
        Err(error) if error.kind() == io::ErrorKind::NotConnected => Ok(()),
        outcome => outcome,
    })
}

fn send_urgent_byte(vm: &mut Vm, file: Ref, byte: i8) -> Result<i32> {
    let flags = libc::MSG_OOB | libc::MSG_DONTWAIT;
    let sent = descriptors::with(descriptor(vm, file), |file| {
        SockRef::from(file).send_with_flags(&[byte as u8], flags)
    });
    status(sent.map(|count| count as u32))
}

type End = fn(&Socket) -> io::Result<SockAddr>;

pub(super) fn address_of(file: Descriptor, end: End) -> Result<SocketAddr> {
    with(file, |socket| internet(end(socket)?))
}

fn internet(address: SockAddr) -> io::Result<SocketAddr> {
    address.as_socket().ok_or_else(|| io::Error::from_raw_os_error(libc::EAFNOSUPPORT))
}

/// The lowest or the highest port that the system picks by itself. For -1 the library assumes Linux's default.
fn automatic_port(index: usize) -> i32 {
    let range = fs::read_to_string("/proc/sys/net/ipv4/ip_local_port_range").unwrap_or_default();
    range.split_whitespace().nth(index).and_then(|port| port.parse().ok()).unwrap_or(-1)
}
