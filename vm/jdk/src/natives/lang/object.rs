//! `java.lang.Object`, apart from `wait` and `notify`.

use siphon_core::{Cx, Handle, Natives, Ref, Result, Throw, Vm};

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("java/lang/Object")
        .native("getClass", |vm: &mut Vm, this: Ref| vm.mirror(vm.class_of(this)))
        .native("hashCode", Vm::identity_hash)
        .task_with_shortcut("clone", clone_with_finalizer, clone_without_finalizer);
}

fn clone_without_finalizer(vm: &mut Vm, this: Ref) -> Option<Result<Ref>> {
    (!vm[vm.class_of(this)].has_finalizer()).then(|| copy(vm, this))
}

async fn clone_with_finalizer(mut cx: Cx, this: Handle) -> Result<Ref> {
    let copy = copy(&mut cx, this.get())?;
    cx.register_finalizer(copy).await
}

fn copy(vm: &mut Vm, original: Ref) -> Result<Ref> {
    let class = vm.class_of(original);
    if !vm.is_cloneable(class) {
        return Err(Throw::new("java/lang/CloneNotSupportedException", vm[class].java_name()));
    }
    vm.allocate_copy(original)
}
