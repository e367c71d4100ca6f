//! This process: its environment and its number. Siphon starts no others, and knows of none.

use siphon_core::{Natives, Ref, Result, Throw, Vm};

use crate::Environment;
use crate::environment::os;

pub(super) fn register(natives: &mut Natives) {
    natives.class("java/lang/ProcessEnvironment").native("environ", environment);
    natives
        .class("java/lang/ProcessHandleImpl")
        .nothing(&["initNative"])
        .native("getCurrentPid0", |vm: &mut Vm| i64::from(os(vm).facts().process_id))
        .native("isAlive0", start_time);
    natives.class("java/lang/ProcessImpl").nothing(&["init"]);
}

/// Names and values by turns.
fn environment(vm: &mut Vm) -> Ref {
    let os = os(vm);
    let texts = os.facts().environment.iter().flat_map(|(name, value)| [name, value]);
    let arrays: Vec<Ref> = texts.map(|text| vm.new_array_from(text)).collect();
    let byte_array = vm.library_class("[B");
    vm.new_array_of(byte_array, &arrays)
}

fn start_time(vm: &mut Vm, process: i64) -> Result<i64> {
    if process != i64::from(os(vm).facts().process_id) {
        return Err(Throw::new("java/lang/UnsupportedOperationException", "Siphon knows of no other process"));
    }
    Ok(vm.extension::<Environment>().started.millis())
}
