//! Why a method was compiled, a guard has failed, a check has stayed or a collection has run: what both the printed
//! events and the log say of that.

use siphon_classfile::descriptor;
use siphon_core::compiler::{FailedGuard, Fate, Remark, Request, Topic};
use siphon_core::{ClassId, CollectionCause, CollectionReport, CompileCause, Vm};
use siphon_log::record::{self, Generations, Guard};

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
        CompileCause::Receivers => "samples had shown which classes of receiver its calls have".into(),
        CompileCause::Demand => "the program asked for it".into(),
        other => format!("{other:?}"),
    })
}

/// That of the deoptimization that a listener is hearing of.
pub(crate) fn failed_guard(vm: &Vm) -> Option<Guard> {
    let FailedGuard { guard, seen, .. } = vm.heard_guard()?;
    let name = |class: ClassId| class_name(vm, class);
    let mut record = Guard { check: guard.check.to_string(), node: guard.node, ..Guard::default() };
    if let Some(test) = &guard.class_test {
        record.expected = test.classes.iter().copied().map(name).collect();
        record.negated = test.is_negated;
        record.seen = Some(seen.map_or("null".into(), name));
    }
    Some(record)
}

/// As Java's source has it, also for an array.
pub(crate) fn class_name(vm: &Vm, class: ClassId) -> String {
    match vm[class].component() {
        Some(_) => descriptor::java_name(&vm[class].descriptor()),
        None => vm[class].java_name(),
    }
}

/// The cause and the spaces of the collection that a listener is hearing of.
pub(crate) fn collection(vm: &Vm) -> Option<(&'static str, Generations)> {
    let CollectionReport { cause, tally } = vm.heard_collection()?;
    let cause = match cause {
        CollectionCause::EdenFull => "eden was full",
        CollectionCause::OldSpaceFull => "the old space had reached its threshold",
        CollectionCause::LargeObject => "a large object needed room in the old space",
        CollectionCause::HeapFull => "the heap was still full, so soft references had to go",
        CollectionCause::Classes => "classes had grown, and dead ones had to be found",
        CollectionCause::Request => "it was asked for",
        CollectionCause::Testing => "-XX:+ScavengeALot makes some collections full ones",
    };
    let generations = Generations {
        eden: [tally.before.eden, tally.after.eden],
        survivors: [tally.before.survivors, tally.after.survivors],
        old: [tally.before.old, tally.after.old],
        promoted: tally.promoted,
        dirty_cards: tally.dirty_cards,
    };
    Some((cause, generations))
}

pub(crate) fn remark(vm: &Vm, remark: &Remark) -> record::Remark {
    let cause = remark.cause.map(|(method, bci)| {
        let place = vm.line_number(method, bci).map_or(format!("bci {bci}"), |line| format!("line {line}"));
        let owner = (method != remark.method).then(|| format!(" of {}", vm.qualified_name(method)));
        format!(", at {place}{}", owner.unwrap_or_default())
    });
    let fate = match remark.fate {
        Fate::Removed => "removed",
        Fate::Moved => "moved",
        Fate::Kept => "kept",
        Fate::Unrolled => "unrolled",
        Fate::Vectorized => "vectorized",
    };
    let topic = match remark.topic {
        Topic::Allocation => "allocation",
        Topic::Check => "check",
        Topic::Loop => "loop",
    };
    record::Remark {
        topic: topic.into(),
        subject: remark.subject.clone(),
        method: vm.qualified_name(remark.method),
        library: vm.is_library_method(remark.method),
        bci: remark.bci,
        line: vm.line_number(remark.method, remark.bci).map(u32::from),
        fate: fate.into(),
        reason: format!("{}{}", remark.reason, cause.unwrap_or_default()),
    }
}
