//! Why a method was compiled, and which guard has failed: what both the printed events and the log say of that.

use siphon_classfile::descriptor;
use siphon_core::compiler::{FailedGuard, Request};
use siphon_core::{ClassId, CompileCause, Vm};
use siphon_log::record::Guard;

/// What has led to the compilation that a listener is hearing of.
pub(crate) fn trigger(vm: &Vm, request: Request) -> Option<String> {
    let is_loop = request.osr_bci.is_some();
    let times = |count: u32| if count == 1 { "once".into() } else { format!("{count} times") };
    Some(match vm.compile_cause(request)? {
        CompileCause::Count(0) if is_loop => "the loop was reached for the first time".into(),
        CompileCause::Count(0) => "it was called for the first time".into(),
        CompileCause::Count(count) if is_loop => format!("the interpreter had run the loop {}", times(count)),
        CompileCause::Count(count) => format!("the interpreter had called it {}", times(count)),
        CompileCause::HotLoop => "one of its loops was hot".into(),
        CompileCause::Samples(count) if is_loop => {
            format!("the loop had been sampled {} in compiled code", times(count))
        }
        CompileCause::Samples(count) => format!("its compiled code had been sampled {}", times(count)),
        CompileCause::Invalidation => "it was still hot after its code had been invalidated".into(),
        CompileCause::UnlinkedExits(count) => {
            format!("its code had left {} at instructions that were not linked", times(count))
        }
        CompileCause::Demand => "the program asked for it".into(),
        other => format!("{other:?}"),
    })
}

/// That of the deoptimization that a listener is hearing of.
pub(crate) fn failed_guard(vm: &Vm) -> Option<Guard> {
    let FailedGuard { guard, seen, .. } = vm.heard_guard()?;
    let name = |class: ClassId| match vm[class].component() {
        Some(_) => descriptor::java_name(&vm[class].descriptor()),
        None => vm[class].java_name(),
    };
    let mut record = Guard { check: guard.check.to_string(), node: guard.node, ..Guard::default() };
    if let Some(test) = &guard.class_test {
        record.expected = test.classes.iter().copied().map(name).collect();
        record.negated = test.is_negated;
        record.seen = Some(seen.map_or("null".into(), name));
    }
    Some(record)
}
