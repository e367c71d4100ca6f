//! What the VM is made with. A crate that links this one may choose other plug-ins, as the course does for work in Rust.

use std::cell::Cell;

use siphon_core::{PlugIns, Vm};

/// It gets the system properties on the command line.
type Choice = fn(&[(String, String)]) -> PlugIns;

thread_local!(static CHOICE: Cell<Option<Choice>> = const { Cell::new(None) });

/// For a program's VM. Call it before that starts.
pub fn choose_plug_ins(choice: Choice) {
    CHOICE.set(Some(choice));
}

/// javac always runs on the built-in tiers.
pub(crate) fn forget_choice() {
    CHOICE.set(None);
}

/// Unless the plug-ins may be a student's, or a test's, which may keep what they know of a class.
#[expect(unsafe_code, reason = "only this module knows whose code runs")]
pub(crate) fn reuse_names(vm: &mut Vm, is_sitting: bool) {
    if CHOICE.get().is_none() && !is_sitting {
        // SAFETY: only Siphon's code runs, and it keeps no text of a class that it does not keep loaded.
        unsafe { vm.reuse_names() }
    }
}

/// By default they are the built-in tiers, with what an exercise's test needs if the properties ask for one.
pub(crate) fn chosen(properties: &[(String, String)]) -> PlugIns {
    CHOICE.get().map_or_else(|| siphon_kit::plug_ins(&[], properties), |choice| choice(properties))
}
