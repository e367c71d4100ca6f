//! Direct buffers. Java's addresses are the process's own, so both sides use the same bytes.

use siphon_core::{JavaAddress, Ref, Vm, arguments};

use super::Env;
use super::foreign::Pointer;
use super::values::Object;
use crate::call::{Outcome, wrong};

pub extern "C" fn new_direct_byte_buffer(env: &Env, start: Pointer, capacity: i64) -> Object {
    env.in_task("NewDirectByteBuffer", move |cx, env| {
        Box::pin(async move {
            // The constructor refuses a capacity that is no `int`.
            let arguments = arguments![start.address() as JavaAddress, capacity];
            let buffer = cx.construct("java/nio/DirectByteBuffer", "(JJ)V", arguments).await?;
            if start.address() == 0 && capacity > 0 {
                return wrong("the address is NULL");
            }
            Ok(env.add_local(buffer))
        })
    })
}

pub extern "C" fn get_direct_buffer_address(env: &Env, buffer: Object) -> JavaAddress {
    env.with_vm("GetDirectBufferAddress", move |vm, env| {
        let address = direct_buffer(vm, env, buffer)?.map_or(0, |buffer| vm.get(buffer, "address"));
        // A boot image's buffer has only the low half of its address.
        Ok(vm.linear_address(address).filter(|_| address != 0).map_or(address, |low| vm.java_address(low)))
    })
}

pub extern "C" fn get_direct_buffer_capacity(env: &Env, buffer: Object) -> i64 {
    env.with_vm("GetDirectBufferCapacity", move |vm, env| {
        Ok(direct_buffer(vm, env, buffer)?.map_or(-1, |buffer| vm.get::<i32>(buffer, "capacity").into()))
    })
}

fn direct_buffer(vm: &mut Vm, env: &Env, buffer: Object) -> Outcome<Option<Ref>> {
    let class = vm.library_class("sun/nio/ch/DirectBuffer");
    Ok(Some(env.object(vm, buffer)?).filter(|&buffer| vm.is_instance(buffer, class)))
}
