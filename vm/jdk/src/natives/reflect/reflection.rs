//! `jdk.internal.reflect.Reflection`: the facts on which the library bases its access checks.

use siphon_core::{Cx, Handle, Natives, Ref, Result, Vm};

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("jdk/internal/reflect/Reflection")
        .native("getCallerClass", caller_class)
        .native("getClassAccessFlags", |vm: &mut Vm, mirror: Ref| {
            i32::from(vm[vm.class_of_mirror(mirror)].access_flags.0)
        })
        .task("areNestMates", are_nest_mates);
}

/// The first frame is this native's, and the second is that of the method which wants to know its caller.
fn caller_class(vm: &mut Vm) -> Ref {
    let mut methods = vm.frames(vm.current_thread()).skip(2).map(|frame| frame.method);
    methods.find(|&method| !vm.only_forwards(method)).map_or(Ref::NULL, |method| vm.mirror(vm[method].class))
}

async fn are_nest_mates(mut cx: Cx, first: Handle, second: Handle) -> Result<bool> {
    let first = cx.class_of_mirror(first.get());
    let second = cx.class_of_mirror(second.get());
    Ok(cx.nest_host(first).await? == cx.nest_host(second).await?)
}
