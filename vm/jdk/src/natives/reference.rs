//! The natives of `java.lang.ref`. The collector does the real work, and leaves a list of cleared references.

use siphon_core::{Natives, Ref, Vm};

pub(crate) fn register(natives: &mut Natives) {
    natives
        .class("java/lang/ref/Reference")
        // Only the later updates of JDK 25 have it.
        .native("get0", |vm: &mut Vm, this: Ref| vm.referent(this))
        .native("getAndClearReferencePendingList", Vm::take_pending_references)
        .native("hasReferencePendingList", |vm: &mut Vm| vm.heap().has_pending_references())
        .native("waitForReferencePendingList", Vm::await_pending_references);
    for class in ["java/lang/ref/Reference", "java/lang/ref/PhantomReference"] {
        natives
            .class(class)
            .native("refersTo0", |vm: &mut Vm, this: Ref, object: Ref| vm.referent(this) == object)
            .native("clear0", |vm: &mut Vm, this: Ref| vm.clear_referent(this));
    }
    natives
        .class("java/lang/ref/Finalizer")
        .native("isFinalizationEnabled", |vm: &mut Vm| vm.options().finalization)
        .nothing(&["reportComplete"]);
}
