//! Puts the probe into the VM, with the natives of stand-ins/Profiler.java, by which java/Tests.java reaches it.

use siphon_core::compiler::{LiveFrame, Probe};
use siphon_core::{MethodId, PlugIns, Ref, Result, Value, Vm};
use siphon_kit::{Java, Meter};

use super::work::Profiler;

thread_local!(static PROFILER: Profiler = Profiler::default());

/// Shows the work the classes that the tests run, and not the tests themselves.
struct OnlySubjects;

impl Probe for OnlySubjects {
    fn name(&self) -> &'static str {
        PROFILER.with(Probe::name)
    }

    fn watches(&self, vm: &Vm, method: MethodId, bci: u16) -> bool {
        Meter.watches(vm, method, bci) && PROFILER.with(|profiler| profiler.watches(vm, method, bci))
    }

    fn may_watch_library(&self) -> bool {
        false
    }

    fn fire(&self, vm: &Vm, frame: &LiveFrame) {
        PROFILER.with(|profiler| profiler.fire(vm, frame));
    }
}

pub fn plug_ins() -> PlugIns {
    PlugIns::default().probe(OnlySubjects).probe(Meter).natives(|natives| {
        natives
            .class("Profiler")
            .native("branchCounts", branch_counts)
            .native("classesAndCalls", classes_and_calls)
            .native("usualArgument", usual_argument)
            .native("watches", watches);
    })
}

fn branch_counts(vm: &mut Vm, method: Ref, bci: i32) -> Result<Ref> {
    let method = MethodId::from_java(vm, method.into())?;
    let (taken, not_taken) = PROFILER.with(|profiler| profiler.branch(method, bci as u16));
    Ok(vm.new_array_from(&[taken as i64, not_taken as i64]))
}

fn classes_and_calls(vm: &mut Vm, method: Ref, bci: i32) -> Result<Ref> {
    let method = MethodId::from_java(vm, method.into())?;
    let mut parts = Vec::new();
    for (class, calls) in PROFILER.with(|profiler| profiler.receivers(method, bci as u16)) {
        parts.push(class.to_java(vm).reference());
        parts.push(vm.box_value(Value::Long(calls as i64)));
    }
    Ok(vm.new_array_from(&parts))
}

fn usual_argument(vm: &mut Vm, _: Ref, method: Ref) -> Result<Ref> {
    let method = MethodId::from_java(vm, method.into())?;
    Ok(PROFILER.with(|profiler| profiler.usual_argument(method)).to_java(vm).reference())
}

fn watches(vm: &mut Vm, _: Ref, _: Ref, method: Ref, bci: i32) -> Result<bool> {
    let method = MethodId::from_java(vm, method.into())?;
    Ok(PROFILER.with(|profiler| profiler.watches(vm, method, bci as u16)))
}
