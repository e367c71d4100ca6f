//! Moves a deoptimized frame to its method's new version.

use siphon_classfile::{Code, ConstantPool, Instruction, InvokeKind, LocalVariable};
use siphon_core::compiler::{FrameModifier, LiveFrame, Reason};
use siphon_core::{MethodId, Value, Vm};

pub struct Updater;

impl FrameModifier for Updater {
    fn name(&self) -> &'static str {
        "updater"
    }

    fn concerns(&self, vm: &Vm, method: MethodId) -> bool {
        new_version(vm, method).is_some()
    }

    fn modify(&self, vm: &mut Vm, _: Reason, _: &[LiveFrame], frame: &mut LiveFrame) {
        if let Some(updated) = update(vm, frame) {
            *frame = updated;
        }
    }
}

fn new_version(vm: &Vm, old: MethodId) -> Option<MethodId> {
    let is_new = |method: MethodId| vm[method].name.strip_suffix("$new") == Some(&vm[old].name);
    vm[vm[old].class].methods().find(|&method| is_new(method) && vm[method].descriptor == vm[old].descriptor)
}

/// The calls of `Vm.deoptimize`.
fn stages(code: &Code, pool: &ConstantPool) -> Vec<u16> {
    let is_stage = |index| {
        pool.member(index).name == "deoptimize" && pool.class_name(pool.member(index).class) == "siphon/Vm"
    };
    let calls = code.instructions().filter(|(_, instruction)| matches!(*instruction, Instruction::Invoke(InvokeKind::Static, index) if is_stage(index)));
    calls.map(|(bci, _)| bci).collect()
}

fn in_scope(code: &Code, bci: u16) -> impl Iterator<Item = &LocalVariable> {
    code.local_variables.iter().filter(move |local| (local.start..local.end).contains(&bci))
}

/// `None` if the frame cannot move.
fn update(vm: &Vm, frame: &LiveFrame) -> Option<LiveFrame> {
    let (method, class) = (new_version(vm, frame.method)?, vm.class_file_of(frame.method));
    let (old, new, pool) = (
        class.code(&vm[frame.method].declaration)?,
        class.code(&vm[method].declaration)?,
        &class.constant_pool,
    );
    let stage = stages(&old, pool).iter().position(|&bci| bci == frame.bci)?;
    let bci = *stages(&new, pool).get(stage)?;
    let mut values = Vec::new();
    for to in in_scope(&new, bci) {
        let Some(from) = in_scope(&old, frame.bci).find(|from| pool.utf8(from.name) == pool.utf8(to.name))
        else {
            continue;
        };
        // A local that the old version would not read again has no value.
        let Some(&(_, value)) = frame.values.iter().find(|value| value.0 == from.slot) else { continue };
        let value = match (pool.utf8(from.descriptor), pool.utf8(to.descriptor)) {
            ("I", "J") => Value::Long(value.int().into()),
            ("I", "D") => Value::Double(value.int().into()),
            (from, to) if from == to => value,
            _ => return None,
        };
        values.push((to.slot, value));
    }
    Some(LiveFrame { method, bci, values })
}
