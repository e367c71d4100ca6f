//! Writes the event log. `siphon-log` has its records.

mod code;
mod counters;
mod description;
mod frames;

use serde::Serialize;
use serde_json::{Map, Value};
use siphon_core::compiler::Request;
use siphon_core::{Event, MethodId, Vm};
use siphon_log::record::{self, About, Envelope, Happening, Kind};

pub use self::counters::CounterLog;
use crate::causes;

/// The first two lines: the header, and what the VM is made of. Like every other line, each ends with a newline.
pub fn opening(vm: &Vm) -> String {
    let header = record::Header { format: record::FORMAT.into(), version: record::VERSION };
    untimed(Kind::Header, header) + &timed(vm, Kind::Vm, None, description::record(vm))
}

/// An event's line, if it has one. Only a listener that is hearing the event may ask.
pub fn line(vm: &Vm, event: &Event) -> Option<String> {
    let number = (!event.is_detail()).then(|| vm.event_number());
    Some(match *event {
        Event::ClassLoad { class } => {
            timed(vm, Kind::ClassLoad, number, record::ClassLoad { class: vm[class].java_name() })
        }
        Event::ClassUnload { class } => {
            timed(vm, Kind::ClassUnload, number, record::ClassLoad { class: vm[class].java_name() })
        }
        Event::Redefine { class } => {
            timed(vm, Kind::Redefine, number, record::ClassLoad { class: vm[class].java_name() })
        }
        Event::PlugIns => timed(vm, Kind::Vm, None, description::record(vm)),
        Event::Code(ref report) => timed(vm, Kind::Code, number, code::record(vm, report)),
        Event::Thaw(ref thaw) => timed(vm, Kind::Frames, number, frames::thaw(vm, thaw)),
        Event::FrameModified { deoptimization, ref frame } => {
            let record = record::ModifiedFrame { deopt: deoptimization, frame: frames::frame(vm, frame) };
            timed(vm, Kind::ModifiedFrame, number, record)
        }
        Event::Collection { is_full, before, after, nanos } => {
            let (cause, generations) =
                causes::collection(vm).map(|(cause, spaces)| (cause.into(), spaces)).unzip();
            timed(
                vm,
                Kind::Gc,
                number,
                record::Collection { full: is_full, before, after, nanos, cause, generations },
            )
        }
        Event::ThreadSwitch { to } => {
            timed(vm, Kind::ThreadSwitch, number, record::ThreadSwitch { thread: vm.running_name(to) })
        }
        Event::Exit { code } => timed(vm, Kind::Exit, number, record::Exit { code }),
        _ => {
            let (kind, happening) = happening(vm, event)?;
            timed(vm, kind, number, happening)
        }
    })
}

/// Says that the event with this number has happened so many more times.
pub fn repeats(of: u64, count: u64) -> String {
    untimed(Kind::Repeats, record::Repeats { of, count })
}

/// For an event about one method.
fn happening(vm: &Vm, event: &Event) -> Option<(Kind, Happening)> {
    let of = |method: MethodId, tier: &str| Happening {
        about: about(vm, method),
        tier: tier.into(),
        id: vm.heard_compilation(),
        ..Happening::default()
    };
    let of_entry =
        |request: Request, tier: &str| Happening { entry: request.osr_bci, ..of(request.method, tier) };
    let of_compilation = |request: Request, tier: &str| Happening {
        line: request.osr_bci.and_then(|bci| line_number(vm, request.method, bci)),
        trigger: causes::trigger(vm, request),
        ..of_entry(request, tier)
    };
    let at = |method: MethodId, bci: u16, rest: Happening| Happening {
        bci: Some(bci),
        line: line_number(vm, method, bci),
        ..rest
    };
    let decision = |caller: MethodId, bci: u16, target: MethodId, reason: &str, rest: Happening| Happening {
        caller: Some(vm.qualified_name(caller)),
        target: Some(vm.qualified_name(target)),
        target_descriptor: Some(vm[target].descriptor.to_string()),
        reason: Some(reason.into()),
        ..at(caller, bci, rest)
    };
    Some(match *event {
        Event::Compile { request, tier, size, is_from_image } => {
            let happening = Happening {
                installed: Some(true),
                size: Some(size as u64),
                reason: is_from_image
                    .then(|| "it was compiled ahead of time, and comes from the boot image".into()),
                ..of_compilation(request, tier)
            };
            (Kind::Compile, happening)
        }
        Event::CompileFailure { request, tier, ref reason } => (
            Kind::Compile,
            Happening {
                installed: Some(false),
                reason: Some(reason.clone()),
                ..of_compilation(request, tier)
            },
        ),
        Event::Invalidate { request, tier, ref reason } => {
            (Kind::Invalidate, Happening { reason: Some(reason.clone()), ..of_entry(request, tier) })
        }
        Event::Inline { request, tier, caller, bci, target, is_inlined, reason } => {
            let verdict = Happening { inlined: Some(is_inlined), ..of(request.method, tier) };
            (Kind::Inline, decision(caller, bci, target, reason, verdict))
        }
        Event::Intrinsic { request, tier, caller, bci, target, is_used, reason } => {
            let verdict = Happening { used: Some(is_used), ..of(request.method, tier) };
            (Kind::Intrinsic, decision(caller, bci, target, reason, verdict))
        }
        Event::Osr { method, bci, tier } => {
            let frame = vm.top_frame();
            let prologue = frame.as_ref().map(|frame| frame.prologue(vm));
            let values = frame.map(|frame| frames::live_values(vm, &frame));
            (Kind::Osr, Happening { prologue, values, ..at(method, bci, of(method, tier)) })
        }
        Event::Deoptimize { method, bci, tier, reason } => {
            let instruction = instruction_text(vm, method, bci);
            (
                Kind::Deopt,
                Happening {
                    reason: Some(reason.to_string()),
                    instruction,
                    guard: causes::failed_guard(vm),
                    ..at(method, bci, of(method, tier))
                },
            )
        }
        Event::Receivers { method, bci, ref classes } => {
            let classes = Some(classes.iter().map(|&class| causes::class_name(vm, class)).collect());
            let instruction = instruction_text(vm, method, bci);
            (
                Kind::Receivers,
                Happening { classes, instruction, ..at(method, bci, of(method, "interpreter")) },
            )
        }
        Event::Remarks { request, tier, ref remarks } if !remarks.is_empty() => {
            let remarks = Some(remarks.iter().map(|remark| causes::remark(vm, remark)).collect());
            (Kind::Remarks, Happening { remarks, ..of(request.method, tier) })
        }
        Event::Graph { request, tier, pass, ref text } => {
            let text = Some(text.clone()).filter(|text| !text.is_empty());
            (Kind::Graph, Happening { pass: Some(pass.into()), text, ..of(request.method, tier) })
        }
        Event::Assembly(ref assembly) => {
            let lines = Some(code::assembly(vm, assembly));
            (
                Kind::Assembly,
                Happening {
                    target: Some(assembly.target.into()),
                    lines,
                    ..of_entry(assembly.request, assembly.tier)
                },
            )
        }
        _ => return None,
    })
}

fn about(vm: &Vm, method: MethodId) -> About {
    About {
        class: vm[vm[method].class].java_name(),
        method: vm.qualified_name(method),
        descriptor: vm[method].descriptor.to_string(),
        library: Some(vm.is_library_method(method)),
    }
}

fn line_number(vm: &Vm, method: MethodId, bci: u16) -> Option<u32> {
    vm.line_number(method, bci).map(u32::from)
}

fn instruction_text(vm: &Vm, method: MethodId, bci: u16) -> Option<String> {
    vm.body_of(method).map(|body| body.code.instruction_text(&body.class_file.constant_pool, bci))
}

fn timed(vm: &Vm, kind: Kind, number: Option<u64>, record: impl Serialize) -> String {
    join([keys(Envelope { kind, time: Some(vm.uptime() / 1000), number }), keys(record)])
}

fn untimed(kind: Kind, record: impl Serialize) -> String {
    join([keys(Envelope { kind, time: None, number: None }), keys(record)])
}

fn keys(record: impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(record) {
        Ok(Value::Object(keys)) => keys,
        _ => unreachable!("a record is a struct of plain data"),
    }
}

/// A key that does not apply is left out.
fn join(parts: [Map<String, Value>; 2]) -> String {
    let keys: Value = parts.into_iter().flatten().filter(|(_, value)| !value.is_null()).collect();
    format!("{keys}\n")
}
