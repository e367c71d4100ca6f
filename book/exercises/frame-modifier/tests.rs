use siphon_core::compiler::FrameModifier;
use siphon_core::{MethodId, Natives, PlugIns, Ref, Result, Vm};
use siphon_kit::{Java, built_in_tiers};

use super::work::Updater;

pub fn plug_ins() -> PlugIns {
    built_in_tiers().frame_modifier(Updater).natives(register)
}

fn register(natives: &mut Natives) {
    natives.class("Updater").native("concerns", concerns);
}

fn concerns(vm: &mut Vm, _this: Ref, _questions: Ref, method: Ref) -> Result<bool> {
    Ok(Updater.concerns(vm, MethodId::from_java(vm, method.into())?))
}
