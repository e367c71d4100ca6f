//! `java.net`, for a machine that is on no network: it knows only its own name, and can open no socket. A host with a
//! network replaces these natives.
//!
//! Programs that open no socket still come here, such as loggers that ask for the host's name.

use std::net::Ipv4Addr;

use siphon_core::{Cx, Handle, Natives, Ref, Result, Throw, Vm, arguments};

use super::addresses::ip_address;
use crate::environment::os;
use crate::os::OpenOptions;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("java/net/InetAddress")
        .nothing(&["init"])
        .native("isIPv4Available", |_: &mut Vm| true)
        .native("isIPv6Supported", |_: &mut Vm| false);
    natives.class("java/net/Inet4Address").nothing(&["init"]);
    natives.class("java/net/Inet6Address").nothing(&["init"]);
    natives
        .class("java/net/Inet4AddressImpl")
        .native("getLocalHostName", |vm: &mut Vm, _this: Ref| vm.new_string(&os(vm).facts().host_name))
        .task("lookupAllHostAddr", addresses_of)
        .native("getHostByAddr", name_of)
        .native(
            "isReachable0",
            |vm: &mut Vm, _this: Ref, address: Ref, _millis: i32, _from: Ref, _hops: i32| {
                ip_address(&vm.elements::<u8>(address)).is_loopback()
            },
        );
    // This says that there is no desktop to ask for its proxies.
    natives.class("sun/net/spi/DefaultProxySelector").native("init", |_: &mut Vm| false);

    let net = natives.class("sun/nio/ch/Net");
    // These are the same on every Unix.
    for (event, bit) in [("in", 1i16), ("out", 4), ("conn", 4), ("err", 8), ("hup", 16), ("nval", 32)] {
        net.native(&format!("poll{event}Value"), move |_: &mut Vm| bit);
    }
    net.nothing(&["initIDs"])
        // Only Windows has these two.
        .native("isExclusiveBindAvailable", |_: &mut Vm| -1)
        .native("shouldShutdownWriteBeforeClose0", |_: &mut Vm| false)
        .native("isIPv6Available0", |_: &mut Vm| false)
        .native("isReusePortAvailable0", |_: &mut Vm| false)
        .native("shouldSetBothIPv4AndIPv6Options0", |_: &mut Vm| false)
        .native("canIPv6SocketJoinIPv4Group0", |_: &mut Vm| false)
        .native("canJoin6WithIPv4Group0", |_: &mut Vm| false)
        .native("canUseIPv6OptionsWithIPv4LocalAddress0", |_: &mut Vm| false)
        .native("socket0", |_: &mut Vm, _: bool, _: bool, _: bool, _: bool| no_network::<i32>());
    natives.class("sun/nio/ch/UnixDispatcher").nothing(&["init"]);
    for feature in ["keepAliveOptions", "quickAck", "incomingNapiId"] {
        natives
            .class("jdk/net/LinuxSocketOptions")
            .native(&format!("{feature}Supported0"), |_: &mut Vm| false);
    }
    // The library copies the standard input only to learn that it is no socket.
    natives
        .class("sun/nio/ch/InheritedChannel")
        .nothing(&["initIDs", "close0"])
        .native("open0", |vm: &mut Vm, path: Ref, _mode: i32| {
            let options = OpenOptions { write: true, ..OpenOptions::read_only() };
            Ok(os(vm).open(vm.string(path).as_bytes(), options)?.0)
        })
        .native("dup", |_: &mut Vm, file: i32| file)
        .native("soType0", |_: &mut Vm, _file: i32| -1);
    natives.class("sun/nio/ch/UnixDomainSockets").native("init", |_: &mut Vm| false);
    natives
        .class("sun/nio/ch/IOUtil")
        .native("makePipe", |_: &mut Vm, _: bool| no_network::<i64>())
        // This only limits how many events are fetched at once.
        .native("fdLimit", |_: &mut Vm| i32::MAX);
    // An event is two ints: what has happened, and to which descriptor.
    natives
        .class("sun/nio/ch/EPoll")
        .native("eventSize", |_: &mut Vm| 8)
        .native("eventsOffset", |_: &mut Vm| 0)
        .native("dataOffset", |_: &mut Vm| 4)
        .native("create", |_: &mut Vm| no_network::<i32>());
    // The library writes and reads socket addresses itself. They have Linux's form on every host.
    let address = natives.class("sun/nio/ch/NativeSocketAddress");
    for (name, number) in [
        ("AFINET", 2),
        ("AFINET6", 10),
        ("sizeofSockAddr4", 16),
        ("sizeofSockAddr6", 28),
        ("sizeofFamily", 2),
        ("offsetFamily", 0),
        ("offsetSin4Port", 2),
        ("offsetSin4Addr", 4),
        ("offsetSin6Port", 2),
        ("offsetSin6FlowInfo", 4),
        ("offsetSin6Addr", 8),
        ("offsetSin6ScopeId", 24),
    ] {
        address.native(name, move |_: &mut Vm| number);
    }
}

fn no_network<T>() -> Result<T> {
    Err(Throw::new("java/net/SocketException", "Siphon has no network here"))
}

fn unknown_host(host: &str) -> Throw {
    Throw::new("java/net/UnknownHostException", format!("{host}: Siphon has no network"))
}

async fn addresses_of(mut cx: Cx, _this: Handle, host: Handle) -> Result<Ref> {
    let name = cx.string(host.get());
    if !["localhost", &os(&cx).facts().host_name].iter().any(|own| own.eq_ignore_ascii_case(&name)) {
        return Err(unknown_host(&name));
    }
    let arguments = arguments![&host, Ipv4Addr::LOCALHOST.to_bits() as i32];
    let address = cx.construct("java/net/Inet4Address", "(Ljava/lang/String;I)V", arguments).await?;
    let class = cx.library_class("java/net/InetAddress");
    Ok(cx.new_array_of(class, &[address.get()]))
}

fn name_of(vm: &mut Vm, _this: Ref, address: Ref) -> Result<Ref> {
    match vm.elements::<u8>(address) {
        bytes if bytes == Ipv4Addr::LOCALHOST.octets() => Ok(vm.new_string("localhost")),
        bytes => Err(unknown_host(&format!("{bytes:?}"))),
    }
}
