//! What has happened to a class, in words: why it was loaded, why it was initialized, and why that failed.

use siphon_core::{ClassId, MethodId, Trigger, Vm};
use siphon_inspect::fields;

use super::values::{self, class_title, method_title};

pub fn loading(vm: &Vm, class: ClassId) -> String {
    match vm.class_report(class).load_trigger {
        None => "done before the program started".into(),
        Some(Trigger::Vm) if values::is_library(vm, class) => "needed by the library or the VM".into(),
        Some(Trigger::Vm) if is_main_class(vm, class) => "needed by the launcher, as the main class".into(),
        Some(Trigger::Vm) => "needed by the launcher or the library, as a type that a method names".into(),
        Some(Trigger::Subclass(subclass)) => {
            let role = if vm[class].access_flags.is_interface() { "an interface" } else { "the superclass" };
            format!("needed as {role} of {}", class_title(vm, subclass))
        }
        Some(Trigger::Verification(user)) => {
            format!("needed by the verifier, to check that the types in {}'s code fit", class_title(vm, user))
        }
        Some(Trigger::Unloaded) => "needed by a class that has been unloaded since".into(),
        Some(Trigger::Code(method, bci)) => format!("needed by {}", instruction(vm, method, bci)),
    }
}

fn is_main_class(vm: &Vm, class: ClassId) -> bool {
    let mut methods = vm.superclasses(class).flat_map(|class| vm[class].methods());
    methods.any(|method| vm[method].name == "main")
}

pub fn initialization(vm: &Vm, class: ClassId) -> String {
    match vm.class_report(class).trigger {
        None if vm[class].is_initialized() => "done before the program started".into(),
        None => "nothing has triggered it yet".into(),
        Some(Trigger::Vm | Trigger::Verification(_)) => "triggered by the VM, to call it".into(),
        Some(Trigger::Subclass(subclass)) => {
            format!("triggered by that of its subclass {}", class_title(vm, subclass))
        }
        Some(Trigger::Unloaded) => "triggered by a class that has been unloaded since".into(),
        Some(Trigger::Code(method, bci)) => format!("triggered by {}", instruction(vm, method, bci)),
    }
}

pub fn lifetime(vm: &Vm, class: ClassId) -> &'static str {
    match vm.keeper_of(class).to_option() {
        None => "never",
        Some(keeper) if keeper == vm.mirror(class) => {
            "when it has no instance or frame, and its Class object is garbage"
        }
        Some(_) => {
            "when its loader is garbage. Each instance, frame and Class object of the loader's classes prevents that."
        }
    }
}

/// Why the class is erroneous, if it is.
pub fn failure(vm: &Vm, class: ClassId) -> Option<String> {
    const OUTLOOK: &str = "Each further use throws NoClassDefFoundError.";
    let report = vm.class_report(class);
    let error = report.failure?;
    let backtrace = fields::reference(vm, error, "backtrace").map(|backtrace| vm.read_backtrace(backtrace));
    let calls = backtrace.unwrap_or_default();
    // Supertypes are initialized first, so if one of them failed, this class's initializer never ran.
    let has_run = calls.iter().any(|&(method, _)| vm[method].class == class && vm[method].name == "<clinit>");
    let mut supertypes = vm[class].superclass.iter().chain(report.interfaces);
    let failed = supertypes.find(|&&parent| !has_run && vm.class_report(parent).failure.is_some());
    if let Some(&parent) = failed {
        return Some(format!(
            "Its supertype {} could not be initialized. {OUTLOOK}",
            class_title(vm, parent)
        ));
    }
    // The VM keeps a summary of what was thrown: `Exception java.lang.Error: message [in thread "main"]`.
    let summary = fields::reference(vm, error, "detailMessage").map(|message| vm.string(message));
    let thrown =
        summary.as_deref().and_then(|summary| summary.strip_prefix("Exception ")?.rsplit_once(" [in thread"));
    let thrown = thrown.map_or_else(|| vm[vm.class_of(error)].java_name(), |(thrown, _)| thrown.into());
    let own_call = calls.iter().find(|&&(method, _)| !vm.is_library_method(method)).or(calls.first());
    let at = own_call.map(|&(method, bci)| format!(", in {}", place(vm, method, bci))).unwrap_or_default();
    Some(format!("Its static initializer threw {thrown}{at}. {OUTLOOK}"))
}

fn instruction(vm: &Vm, method: MethodId, bci: u16) -> String {
    let text = vm.body_of(method).map(|body| body.code.instruction_text(&body.class_file.constant_pool, bci));
    text.map(|text| text + " in ").unwrap_or_default() + &place(vm, method, bci)
}

pub fn place(vm: &Vm, method: MethodId, bci: u16) -> String {
    let line = vm.line_number(method, bci).map(|line| format!(", line {line}"));
    method_title(vm, method) + &line.unwrap_or_default()
}
