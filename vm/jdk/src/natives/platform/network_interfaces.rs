//! `java.net.NetworkInterface`. Each inquiry lists the interfaces anew, since they come and go.

use std::net::{IpAddr, SocketAddrV6};

use siphon_core::{Cx, Handle, Natives, Ref, Result, Throw, Vm};

use super::addresses::{inet_address, socket_address};
use crate::environment::os;
use crate::os::{InterfaceAddress, NetworkInterface};

const INTERFACE: &str = "java/net/NetworkInterface";
const BINDING: &str = "java/net/InterfaceAddress";

type Flag = fn(&NetworkInterface) -> bool;

pub(super) fn register(natives: &mut Natives) {
    let class = natives.class(INTERFACE);
    class
        .nothing(&["init"])
        .task("getAll", all)
        .task("getByName0", by_name)
        .task("getByIndex0", |cx: Cx, index: i32| find(cx, move |interface| interface.index == index as u32))
        .task("getByInetAddress0", |cx: Cx, address: Handle| async move {
            let has_it = has_address(&cx, address.get())?;
            find(cx, has_it).await
        })
        .native("boundInetAddress0", |vm: &mut Vm, address: Ref| {
            Ok(list(vm)?.iter().any(has_address(vm, address)?))
        })
        .native("getMTU0", |vm: &mut Vm, name: Ref, _index: i32| Ok(named(vm, name)?.largest_packet))
        .native("getMacAddr0", |vm: &mut Vm, _address: Ref, name: Ref, _index: i32| {
            Ok(named(vm, name)?.hardware_address.map_or(Ref::NULL, |bytes| vm.new_array_from(&bytes)))
        });
    let flags: [(_, Flag); 4] = [
        ("isUp0", |interface| interface.is_up),
        ("isLoopback0", |interface| interface.is_loopback),
        ("isP2P0", |interface| interface.is_point_to_point),
        ("supportsMulticast0", |interface| interface.supports_multicast),
    ];
    for (native, flag) in flags {
        class.native(native, move |vm: &mut Vm, name: Ref, _index: i32| Ok(flag(&named(vm, name)?)));
    }
}

fn list(vm: &Vm) -> Result<Vec<NetworkInterface>> {
    os(vm).network_interfaces().map_err(|errno| Throw::new("java/net/SocketException", errno.to_string()))
}

fn named(vm: &Vm, name: Ref) -> Result<NetworkInterface> {
    let name = vm.string(name);
    let found = list(vm)?.into_iter().find(|interface| interface.name == name);
    found.ok_or_else(|| Throw::new("java/net/SocketException", "No such device"))
}

fn has_address(vm: &Vm, address: Ref) -> Result<impl Fn(&NetworkInterface) -> bool + Send + use<>> {
    let wanted = socket_address(vm, address, 0, false)?.ip();
    Ok(move |interface: &NetworkInterface| interface.addresses.iter().any(|own| own.address == wanted))
}

fn parent_name(name: &str) -> Option<&str> {
    Some(name.split_once(':')?.0)
}

/// Null if there are none.
async fn all(mut cx: Cx) -> Result<Ref> {
    let interfaces = list(&cx)?;
    let mut objects = Vec::new();
    for interface in interfaces.iter().filter(|interface| parent_name(&interface.name).is_none()) {
        objects.push(new_family(&mut cx, interface, &interfaces).await?);
    }
    Ok(if objects.is_empty() { Ref::NULL } else { new_array(&mut cx, INTERFACE, &objects) })
}

/// Only by its name can a subinterface be found.
async fn by_name(mut cx: Cx, name: Handle) -> Result<Ref> {
    let name = cx.string(name.get());
    let Some(parent) = parent_name(&name) else { return find(cx, |interface| interface.name == name).await };
    let interfaces = list(&cx)?;
    let Some(parent) = interfaces.iter().find(|interface| interface.name == parent) else {
        return Ok(Ref::NULL);
    };
    let parent = new_family(&mut cx, parent, &interfaces).await?;
    let children: Vec<Ref> = cx.elements(cx.get(parent.get(), "childs"));
    Ok(children.into_iter().find(|&child| cx.string(cx.get(child, "name")) == name).unwrap_or(Ref::NULL))
}

async fn find(mut cx: Cx, fits: impl Fn(&NetworkInterface) -> bool) -> Result<Ref> {
    let interfaces = list(&cx)?;
    match interfaces.iter().find(|interface| parent_name(&interface.name).is_none() && fits(interface)) {
        Some(interface) => Ok(new_family(&mut cx, interface, &interfaces).await?.get()),
        None => Ok(Ref::NULL),
    }
}

/// The interface with its subinterfaces.
async fn new_family(cx: &mut Cx, interface: &NetworkInterface, all: &[NetworkInterface]) -> Result<Handle> {
    let parent = new_interface(cx, interface).await?;
    let mut children = Vec::new();
    for child in all.iter().filter(|other| parent_name(&other.name) == Some(&interface.name)) {
        let child = new_interface(cx, child).await?;
        cx.set(child.get(), "parent", parent.get());
        cx.set(child.get(), "virtual", true);
        children.push(child);
    }
    let children = new_array(cx, INTERFACE, &children);
    cx.set(parent.get(), "childs", children);
    Ok(parent)
}

async fn new_interface(cx: &mut Cx, interface: &NetworkInterface) -> Result<Handle> {
    let object = cx.construct(INTERFACE, "()V", []).await?;
    let mut bindings = Vec::new();
    for &address in &interface.addresses {
        bindings.push(new_binding(cx, address, interface.index, &object).await?);
    }
    let addresses: Vec<Ref> = bindings.iter().map(|binding| cx.get(binding.get(), "address")).collect();
    let address_class = cx.library_class("java/net/InetAddress");
    let name = cx.new_string(&interface.name);
    for (field, value) in [
        ("name", name),
        ("displayName", name),
        ("addrs", cx.new_array_of(address_class, &addresses)),
        ("bindings", new_array(cx, BINDING, &bindings)),
        ("childs", new_array(cx, INTERFACE, &[])),
    ] {
        cx.set(object.get(), field, value);
    }
    cx.set(object.get(), "index", interface.index as i32);
    Ok(object)
}

async fn new_binding(cx: &mut Cx, own: InterfaceAddress, index: u32, interface: &Handle) -> Result<Handle> {
    let binding = cx.construct(BINDING, "()V", []).await?;
    let no_name = cx.handle(Ref::NULL);
    let address = match own.address {
        IpAddr::V4(ip) => inet_address(cx, &no_name, (ip, 0).into()).await?,
        IpAddr::V6(ip) => {
            let address = inet_address(cx, &no_name, SocketAddrV6::new(ip, 0, 0, index).into()).await?;
            cx.set(cx.get(address.get(), "holder6"), "scope_ifname", interface.get());
            address
        }
    };
    cx.set(binding.get(), "address", address.get());
    cx.set(binding.get(), "maskLength", own.prefix_length as i16);
    if let Some(broadcast) = own.broadcast {
        let broadcast = inet_address(cx, &no_name, (broadcast, 0).into()).await?;
        cx.set(binding.get(), "broadcast", broadcast.get());
    }
    Ok(binding)
}

fn new_array(vm: &mut Vm, class: &str, objects: &[Handle]) -> Ref {
    let class = vm.library_class(class);
    vm.new_array_of(class, &objects.iter().map(Handle::get).collect::<Vec<_>>())
}
