//! `java.io.ObjectStreamClass`, which needs one fact for a default `serialVersionUID` that reflection hides.

use siphon_core::{Natives, Ref, Vm};

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("java/io/ObjectStreamClass")
        .nothing(&["initNative"])
        .native("hasStaticInitializer", has_static_initializer);
}

fn has_static_initializer(vm: &mut Vm, mirror: Ref) -> bool {
    vm[vm.class_of_mirror(mirror)].methods().any(|method| vm[method].name == "<clinit>")
}
