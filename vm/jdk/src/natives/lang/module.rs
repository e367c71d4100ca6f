//! `java.lang.Module`. The library has checked each read and export, and the VM only takes note.

use siphon_core::{Natives, Ref, Result, Vm};

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("java/lang/Module")
        .native("defineModule0", define_module)
        .native("addReads0", Vm::add_reads)
        .native("addExports0", |vm: &mut Vm, from: Ref, package: Ref, to: Ref| {
            vm.add_exports(from, &package_name(vm, package), to, false)
        })
        .native("addExportsToAll0", |vm: &mut Vm, from: Ref, package: Ref| {
            vm.add_exports(from, &package_name(vm, package), Ref::NULL, false)
        })
        .native("addExportsToAllUnnamed0", |vm: &mut Vm, from: Ref, package: Ref| {
            vm.add_exports(from, &package_name(vm, package), Ref::NULL, true)
        });
}

fn define_module(
    vm: &mut Vm,
    module: Ref,
    is_open: bool,
    version: Ref,
    location: Ref,
    packages: Ref,
) -> Result<()> {
    let [version, location] = [version, location].map(|text| text.to_option().map(|text| vm.string(text)));
    let packages: Vec<Ref> = packages.to_option().map_or(Vec::new(), |packages| vm.elements(packages));
    let packages: Vec<String> = packages.into_iter().map(|package| package_name(vm, package)).collect();
    vm.define_module(module, is_open, version, location, &packages)
}

fn package_name(vm: &Vm, dotted: Ref) -> String {
    vm.string(dotted).replace('.', "/")
}
