//! For other packages of Siphon's that speak in the terms of `siphon.jit`, as `siphon.exam` does. All but the last two
//! functions work in a VM that has no plug-ins in Java.

use siphon_core::{ClassId, Cx, Natives, Ref, Result, Vm};
use siphon_optimizing::ir::Graph;

pub use crate::values::Java;
use crate::{bridge, natives, values};

/// Registers the natives that only ask.
pub fn add_questions(natives: &mut Natives) {
    natives::register_questions(natives);
}

/// Call it before any value is copied to Java.
pub async fn initialize_enums(cx: &mut Cx) -> Result<()> {
    for (name, _) in values::enums() {
        let class = cx.library_class(name);
        cx.initialize(class).await?;
    }
    Ok(())
}

/// The instance that `-XX:PlugIns` has made of a class.
pub fn plug_in_of(vm: &Vm, class: ClassId) -> Option<Ref> {
    vm.bridge()?;
    let bridge = bridge(vm);
    let loaded = bridge.loaded.borrow();
    loaded.instances.iter().map(|instance| instance.get()).find(|&instance| vm.class_of(instance) == class)
}

/// Lends the graph on which a pass in Java is at work.
pub fn with_graph<T>(vm: &Vm, action: impl FnOnce(&Graph) -> T) -> Result<T> {
    Ok(action(&bridge(vm).work.borrow_mut().progress()?.graph))
}
