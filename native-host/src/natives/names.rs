//! `InetAddress`: the names of hosts. The system's resolver may take seconds, so a thread of its own asks it.

use std::io;
use std::net::{SocketAddr, ToSocketAddrs};

use siphon_core::{Cx, Handle, Natives, Ref, Result, Throw, Vm};
use siphon_jdk::native_support::{in_background, inet_address, ip_address};
use siphon_jdk::os::OperatingSystem;

use super::sockets::has_ipv6;
use crate::system::System;

/// The bits of `InetAddressResolver.LookupPolicy`.
const IPV4: i32 = 1;
const IPV6: i32 = 2;
const IPV4_FIRST: i32 = 4;
const IPV6_FIRST: i32 = 8;

pub(super) fn register(natives: &mut Natives) {
    natives.class("java/net/InetAddress").task("isIPv6Supported", has_ipv6);
    natives
        .class("java/net/Inet4AddressImpl")
        .task("lookupAllHostAddr", |cx: Cx, this: Handle, host: Handle| addresses_of(cx, this, host, IPV4))
        .task("getHostByAddr", name_of);
    natives
        .class("java/net/Inet6AddressImpl")
        .native("getLocalHostName", |vm: &mut Vm, _this: Ref| {
            vm.new_string(&System::of(vm).facts().host_name)
        })
        .task("lookupAllHostAddr", addresses_of)
        .task("getHostByAddr", name_of);
    // The resolver's own default is what follows the first dot in the machine's name.
    natives.class("sun/net/dns/ResolverConfigurationImpl").native("fallbackDomain0", |vm: &mut Vm| {
        let system = System::of(vm);
        system.facts().host_name.split_once('.').map_or(Ref::NULL, |(_, domain)| vm.new_string(domain))
    });
}

async fn addresses_of(mut cx: Cx, _this: Handle, host: Handle, policy: i32) -> Result<Ref> {
    let name = cx.string(host.get().non_null()?);
    let question = (name.clone(), 0);
    let mut found: Vec<SocketAddr> = in_background(&mut cx, move || question.to_socket_addrs())
        .await?
        .map_err(|error| unknown(&name, &error))?
        .collect();
    found.retain(|address| policy & if address.is_ipv4() { IPV4 } else { IPV6 } != 0);
    found.sort_by_key(|address| policy & if address.is_ipv4() { IPV6_FIRST } else { IPV4_FIRST } != 0);
    let mut addresses = Vec::new();
    for (index, &address) in found.iter().enumerate() {
        if !found[..index].contains(&address) {
            addresses.push(inet_address(&mut cx, &host, address).await?);
        }
    }
    let class = cx.library_class("java/net/InetAddress");
    Ok(cx.new_array_of(class, &addresses.iter().map(Handle::get).collect::<Vec<_>>()))
}

async fn name_of(mut cx: Cx, _this: Handle, bytes: Handle) -> Result<Ref> {
    let address = ip_address(&cx.elements::<u8>(bytes.get()));
    let name =
        in_background(&mut cx, move || dns_lookup::lookup_addr(&address).map_err(io::Error::from)).await?;
    Ok(cx.new_string(&name.map_err(|error| unknown(&address.to_string(), &error))?))
}

fn unknown(host: &str, error: &io::Error) -> Throw {
    let reason = error.to_string().replace("failed to lookup address information: ", "");
    Throw::new("java/net/UnknownHostException", format!("{host}: {reason}"))
}
