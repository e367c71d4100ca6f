//! The native of stand-ins/Inference.java, by which java/Tests.java reaches the work.

use siphon_core::{MethodId, PlugIns, Ref, Result, Vm};
use siphon_kit::{Java, built_in_tiers};

use super::given::Type;
use super::work;

pub fn plug_ins() -> PlugIns {
    built_in_tiers().natives(|natives| {
        natives.class("Inference").native("rows", rows);
    })
}

fn rows(vm: &mut Vm, method: Ref) -> Result<Ref> {
    let method = &vm[MethodId::from_java(vm, method.into())?];
    let class = vm[method.class].class_file();
    let code = class.code(&method.declaration).expect("the tests ask only about bytecode");
    let mut rows = Vec::new();
    for (bci, frame) in work::infer(class, &method.declaration, &code) {
        for row in [vec![i32::from(bci)], ordinals(&frame.locals), ordinals(&frame.stack)] {
            rows.push(vm.new_array_from(&row));
        }
    }
    Ok(rows.to_java(vm).reference())
}

/// Java's `Type` has its constants in the same order.
fn ordinals(types: &[Type]) -> Vec<i32> {
    types.iter().map(|&slot| slot as i32).collect()
}
