//! `InetAddress.isReachable`: a ping if this user may send one, and otherwise a knock at TCP's echo port.

use std::io::{self, Read};
use std::net::{SocketAddr, SocketAddrV6};
use std::process;
use std::time::{Duration, Instant};

use siphon_core::{Cx, Handle, Natives, Result, Vm};
use siphon_jdk::native_support::{in_background, ip_address};
use socket2::{Domain, Protocol, Socket, Type};

use super::sockets::exception;

const ECHO_PORT: u16 = 7;

struct Probe {
    target: SocketAddr,
    source: Option<SocketAddr>,
    /// Zero is the system's default.
    hops: i32,
    timeout: Duration,
}

pub(super) fn register(natives: &mut Natives) {
    natives.class("java/net/Inet4AddressImpl").task(
        "isReachable0",
        |cx: Cx, this: Handle, target: Handle, millis: i32, source: Handle, hops: i32| {
            is_reachable(cx, this, target, 0, millis, source, hops, 0)
        },
    );
    natives.class("java/net/Inet6AddressImpl").task("isReachable0", is_reachable);
}

#[expect(clippy::too_many_arguments, reason = "the library declares them")]
async fn is_reachable(
    mut cx: Cx,
    _this: Handle,
    target: Handle,
    target_scope: i32,
    millis: i32,
    source: Handle,
    hops: i32,
    source_scope: i32,
) -> Result<bool> {
    let probe = Probe {
        target: address(&cx, &target, target_scope),
        source: source.get().to_option().map(|_| address(&cx, &source, source_scope)),
        hops,
        timeout: Duration::from_millis(millis.max(1) as u64),
    };
    let outcome = in_background(&mut cx, move || probe.ping().or_else(|_| probe.knock())).await?;
    outcome.map_err(exception)
}

fn address(vm: &Vm, bytes: &Handle, scope: i32) -> SocketAddr {
    match SocketAddr::new(ip_address(&vm.elements::<u8>(bytes.get())), 0) {
        SocketAddr::V6(address) => SocketAddrV6::new(*address.ip(), 0, 0, scope.max(0) as u32).into(),
        address => address,
    }
}

impl Probe {
    fn open(&self, kind: Type, protocol: Option<Protocol>) -> io::Result<Socket> {
        let socket = Socket::new(Domain::for_address(self.target), kind, protocol)?;
        match self.hops as u32 {
            0 => {}
            hops if self.target.is_ipv4() => socket.set_ttl_v4(hops)?,
            hops => socket.set_unicast_hops_v6(hops)?,
        }
        if let Some(source) = self.source {
            socket.bind(&source.into())?;
        }
        Ok(socket)
    }

    /// A refusal is an answer too.
    fn knock(&self) -> io::Result<bool> {
        let mut port = self.target;
        port.set_port(ECHO_PORT);
        let outcome = self.open(Type::STREAM, None)?.connect_timeout(&port.into(), self.timeout);
        Ok(outcome.err().is_none_or(|error| error.kind() == io::ErrorKind::ConnectionRefused))
    }

    fn ping(&self) -> io::Result<bool> {
        const RETRY: Duration = Duration::from_secs(1);
        let is_ipv4 = self.target.is_ipv4();
        let (protocol, request, reply) =
            if is_ipv4 { (Protocol::ICMPV4, 8, 0) } else { (Protocol::ICMPV6, 128, 129) };
        let mut socket = self.open(Type::RAW, Some(protocol))?;
        socket.connect(&self.target.into())?;
        // The words of the header. The checksum makes their sum all ones; for IPv6 the system works it out.
        let identifier = process::id() as u16 & 0x3fff;
        let packet = [request << 8, !((request << 8) + identifier), identifier, 0].map(u16::to_be_bytes);
        let deadline = Instant::now() + self.timeout;
        let mut next_request = Instant::now();
        while Instant::now() < deadline {
            if Instant::now() >= next_request {
                socket.send(packet.as_flattened())?;
                next_request += RETRY;
            }
            let patience = deadline.min(next_request).saturating_duration_since(Instant::now());
            socket.set_read_timeout(Some(patience.max(Duration::from_millis(1))))?;
            let mut answer = [0; 128];
            let is_answered = socket.read(&mut answer).is_ok();
            // For IPv4 the packet comes with the header of IP.
            let answer = &answer[if is_ipv4 { usize::from(answer[0] & 15) * 4 } else { 0 }..];
            if is_answered && answer[0] == reply && answer[4..6] == packet[2] {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
