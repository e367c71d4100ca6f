//! The options of sockets, standard and extended. The library names them by Linux's numbers.

use std::ffi::c_int;
use std::io;
use std::time::Duration;

use siphon_core::{Natives, Ref, Result, Vm};
use siphon_jdk::native_support::descriptor;
use siphon_jdk::os::Descriptor;

use super::sockets::with;
use crate::system::posix;

/// Linux's level and number.
type SocketOption = (i32, i32);

const LINGER: SocketOption = (1, 13);
const SEND_BUFFER: SocketOption = (1, 7);
const RECEIVE_BUFFER: SocketOption = (1, 8);
const TYPE_OF_SERVICE: SocketOption = (0, 1);
const QUICK_ACK: SocketOption = (6, 12);
const INCOMING_NAPI_ID: SocketOption = (1, 56);
const IS_LINUX: bool = cfg!(target_os = "linux");

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("sun/nio/ch/Net")
        .native("getIntOption0", |vm: &mut Vm, file: Ref, converts: bool, level: i32, name: i32| {
            let value = get(descriptor(vm, file), (level, name))?;
            // Linux reports twice what it was given, for its own overhead.
            let is_doubled = converts && IS_LINUX && matches!((level, name), SEND_BUFFER | RECEIVE_BUFFER);
            Ok(if is_doubled { value / 2 } else { value })
        })
        .native(
            "setIntOption0",
            |vm: &mut Vm, file: Ref, converts: bool, level: i32, name: i32, value: i32, _is_ipv6: bool| {
                let value = match (level, name) {
                    TYPE_OF_SERVICE if converts => value & 0xfe,
                    RECEIVE_BUFFER if converts => value.max(1024),
                    _ => value,
                };
                set(descriptor(vm, file), (level, name), value)
            },
        );

    let extended = natives.class("jdk/net/LinuxSocketOptions");
    for (name, number) in [("Time", 4), ("Intvl", 5), ("Probes", 6)] {
        extended.native(&format!("getTcpKeepAlive{name}0"), move |_: &mut Vm, file: i32| {
            get(Descriptor(file), (6, number))
        });
        extended.native(&format!("setTcpKeepAlive{name}0"), move |_: &mut Vm, file: i32, value: i32| {
            set(Descriptor(file), (6, number), value)
        });
    }
    for feature in ["keepAliveOptions", "quickAck", "incomingNapiId"] {
        extended.native(&format!("{feature}Supported0"), |_: &mut Vm| IS_LINUX);
    }
    extended
        .native("getQuickAck0", |_: &mut Vm, file: i32| Ok(get(Descriptor(file), QUICK_ACK)? != 0))
        .native("setQuickAck0", |_: &mut Vm, file: i32, on: bool| set(Descriptor(file), QUICK_ACK, on.into()))
        .native("getIncomingNapiId0", |_: &mut Vm, file: i32| get(Descriptor(file), INCOMING_NAPI_ID))
        .native("getIpDontFragment0", forbids_fragments)
        .native("setIpDontFragment0", forbid_fragments);
    #[cfg(target_os = "linux")]
    extended.native("getSoPeerCred0", |_: &mut Vm, file: i32| {
        let peer = with(Descriptor(file), |socket| {
            Ok(nix::sys::socket::getsockopt(socket, nix::sys::socket::sockopt::PeerCredentials)?)
        })?;
        if peer.uid() == u32::MAX {
            return Err(siphon_core::Throw::new(
                "java/net/SocketException",
                "get option SO_PEERCRED failed: Transport endpoint is not connected",
            ));
        }
        Ok(i64::from(peer.uid()) << 32 | i64::from(peer.gid()))
    });
}

/// Linux's options for finding the largest packet that a path takes, and the value with which it does so.
const DISCOVERY_IPV4: SocketOption = (0, 10);
const DISCOVERY_IPV6: SocketOption = (41, 23);
const DISCOVER: i32 = 2;

fn forbids_fragments(_: &mut Vm, file: i32, is_ipv6: bool) -> Result<bool> {
    Ok(get(Descriptor(file), if is_ipv6 { DISCOVERY_IPV6 } else { DISCOVERY_IPV4 })? == DISCOVER)
}

fn forbid_fragments(_: &mut Vm, file: i32, forbids: bool, is_ipv6: bool) -> Result<()> {
    let value = if forbids { DISCOVER } else { 0 };
    if is_ipv6 {
        set(Descriptor(file), DISCOVERY_IPV6, value)?;
    }
    set(Descriptor(file), DISCOVERY_IPV4, value)
}

/// This system's level and number.
fn translate(option: SocketOption) -> io::Result<(c_int, c_int)> {
    Ok(match option {
        _ if IS_LINUX => option,
        (1, 2) => (libc::SOL_SOCKET, libc::SO_REUSEADDR),
        (1, 6) => (libc::SOL_SOCKET, libc::SO_BROADCAST),
        SEND_BUFFER => (libc::SOL_SOCKET, libc::SO_SNDBUF),
        RECEIVE_BUFFER => (libc::SOL_SOCKET, libc::SO_RCVBUF),
        (1, 9) => (libc::SOL_SOCKET, libc::SO_KEEPALIVE),
        (1, 10) => (libc::SOL_SOCKET, libc::SO_OOBINLINE),
        (1, 15) => (libc::SOL_SOCKET, libc::SO_REUSEPORT),
        (6, 1) => (libc::IPPROTO_TCP, libc::TCP_NODELAY),
        TYPE_OF_SERVICE => (libc::IPPROTO_IP, libc::IP_TOS),
        (0, 33) => (libc::IPPROTO_IP, libc::IP_MULTICAST_TTL),
        (0, 34) => (libc::IPPROTO_IP, libc::IP_MULTICAST_LOOP),
        (41, 18) => (libc::IPPROTO_IPV6, libc::IPV6_MULTICAST_HOPS),
        (41, 19) => (libc::IPPROTO_IPV6, libc::IPV6_MULTICAST_LOOP),
        (41, 67) => (libc::IPPROTO_IPV6, libc::IPV6_TCLASS),
        _ => return Err(io::Error::from_raw_os_error(libc::ENOPROTOOPT)),
    })
}

fn get(file: Descriptor, option: SocketOption) -> Result<i32> {
    with(file, |socket| match option {
        LINGER => Ok(socket.linger()?.map_or(-1, |time| time.as_secs() as i32)),
        _ => posix::get_option(socket, translate(option)?),
    })
}

fn set(file: Descriptor, option: SocketOption, value: i32) -> Result<()> {
    with(file, |socket| match option {
        LINGER => socket.set_linger(u64::try_from(value).ok().map(Duration::from_secs)),
        _ => posix::set_option(socket, translate(option)?, &value),
    })
}
