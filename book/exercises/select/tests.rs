//! The natives of stand-ins/Selection.java, by which java/Tests.java reaches the work.

use siphon_core::{MethodId, PlugIns, Ref, Symbol, Vm};
use siphon_kit::Java;

use super::work;

pub fn plug_ins() -> PlugIns {
    PlugIns::default().natives(|natives| {
        natives.class("Selection").native("chosen", chosen).native("overriddenBy", overridden_by);
    })
}

fn chosen(vm: &mut Vm, receiver: Ref, resolved: Ref) -> Ref {
    let method = work::choose(vm, vm.class_of_mirror(receiver), from_parts(vm, resolved));
    to_parts(vm, method)
}

fn overridden_by(vm: &mut Vm, method: Ref) -> Ref {
    let methods = work::overridden(vm, from_parts(vm, method));
    let methods = Vec::from_iter(methods.into_iter().map(|method| to_parts(vm, method)));
    methods.to_java(vm).reference()
}

fn from_parts(vm: &Vm, parts: Ref) -> MethodId {
    let class = vm.class_of_mirror(vm.element(parts, 0));
    let [name, descriptor] = [1, 2].map(|index| Symbol::new(&vm.string(vm.element(parts, index))));
    vm.declared_method(class, name, descriptor).expect("the tests have it from the VM")
}

fn to_parts(vm: &mut Vm, method: MethodId) -> Ref {
    let [name, descriptor] = [vm[method].name, vm[method].descriptor].map(|text| vm.new_string(&text));
    let mirror = vm.mirror(vm[method].class);
    vm.new_array_from(&[mirror, name, descriptor])
}
