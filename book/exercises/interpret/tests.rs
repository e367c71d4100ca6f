//! The native of stand-ins/Interpreter.java, by which java/Tests.java reaches the work.

use siphon_core::{MethodId, PlugIns, Ref, Result, Vm};
use siphon_kit::{Java, Meter, built_in_tiers};

use super::work;

pub fn plug_ins() -> PlugIns {
    built_in_tiers().probe(Meter).natives(|natives| {
        natives.class("Interpreter").native("run(Lsiphon/jit/MethodId;[I)[J", run);
    })
}

fn run(vm: &mut Vm, method: Ref, arguments: Ref) -> Result<Ref> {
    let method = &vm[MethodId::from_java(vm, method.into())?];
    let run = work::run(vm[method.class].class_file(), &method.declaration, &vm.elements(arguments));
    let mut parts = vec![run.steps as i64, run.depth as i64];
    parts.extend(run.result.map(i64::from));
    Ok(vm.new_array_from(&parts))
}
