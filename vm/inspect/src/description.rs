//! Events in words, for the flags that print.

use siphon_core::compiler::{Assembly, Request};
use siphon_core::{Event, MethodId, Vm};

use crate::causes;

/// One line for people, after the milliseconds since the start. As in HotSpot, `%` marks OSR.
pub fn describe(vm: &Vm, event: &Event) -> String {
    let name = |method: MethodId| vm.qualified_name(method);
    let unit = |request: &Request, tier: &str| match request.osr_bci {
        Some(bci) => format!("% {tier:<10} {} @ {bci}", name(request.method)),
        None => format!("  {tier:<10} {}", name(request.method)),
    };
    let text = match event {
        Event::ClassLoad { class } => format!("  loaded {}", vm[*class].java_name()),
        Event::Compile { request, tier, size, is_from_image } => {
            let origin = if *is_from_image { ", from the boot image" } else { "" };
            let trigger = causes::trigger(vm, *request).map(|trigger| format!(": {trigger}"));
            format!("{} ({size} bytes of Wasm{origin}){}", unit(request, tier), trigger.unwrap_or_default())
        }
        Event::CompileFailure { request, tier, reason } => {
            format!("{} not compiled: {reason}", unit(request, tier))
        }
        Event::Invalidate { request, tier, reason } => {
            format!("{} invalidated: {reason}", unit(request, tier))
        }
        Event::Inline { caller, bci, target, is_inlined, reason, .. } => {
            let verdict = if *is_inlined { "inlined" } else { "not inlined" };
            format!("    {} @ {bci}: {} {verdict}: {reason}", name(*caller), name(*target))
        }
        Event::Intrinsic { tier, caller, bci, target, is_used, reason, .. } => {
            let verdict = if *is_used { "used" } else { "declined" };
            let descriptor = vm[*target].descriptor;
            let caller = name(*caller);
            let target = name(*target);
            format!("  {tier:<10} {caller} @ {bci}: intrinsic {target}{descriptor} {verdict}: {reason}")
        }
        Event::Graph { request, tier, pass, text } => {
            format!("{} after {pass}:\n{}", unit(request, tier), text.trim_end())
        }
        Event::Code(report) => format!("{} is written", unit(&report.request, report.tier)),
        Event::Thaw(thaw) => format!("  {} interpreted frames are made", thaw.frames.len()),
        Event::FrameModified { frame, .. } => {
            format!("  the frame of {} is modified", name(frame.method))
        }
        Event::Exit { code } => format!("  exit with code {code}"),
        Event::Assembly(code) => {
            format!("{} for {}:\n{}", unit(&code.request, code.tier), code.target, listing(vm, code))
        }
        Event::Wasm { text } => format!("  Wasm:\n{}", text.trim_end()),
        Event::Osr { method, bci, tier } => format!("% {tier:<10} {} @ {bci} entered", name(*method)),
        Event::Deoptimize { method, bci, tier, reason } => {
            let guard = causes::failed_guard(vm).map(|guard| format!(" ({guard})")).unwrap_or_default();
            format!("  {tier:<10} {} @ {bci} deoptimized: {reason}{guard}", name(*method))
        }
        Event::Collection { is_full, before, after, nanos } => {
            let kind = if *is_full { "full" } else { "young" };
            format!("  {kind} collection: {} KiB -> {} KiB in {} µs", before >> 10, after >> 10, nanos / 1000)
        }
        Event::ThreadSwitch { to } => format!("  switched to \"{}\"", vm.thread_name(*to)),
        other => format!("  {other:?}"),
    };
    format!("{:>7} {text}", vm.uptime() / 1_000_000)
}

/// An instruction's origin stands beside it, unless the line above has the same.
fn listing(vm: &Vm, assembly: &Assembly) -> String {
    let runs = assembly.lines.chunk_by(|one, next| one.origin == next.origin);
    let lines = runs.flat_map(|run| run.iter().enumerate()).map(|(index, line)| {
        let remark = match line.origin {
            _ if index > 0 || line.address == 0 && line.origin.is_none() => String::new(),
            Some((method, bci)) => remark(vm, assembly, method, bci),
            None => "; origin unknown".to_owned(),
        };
        format!("  {:>#8x}  {:<44} {remark}", line.address, line.text).trim_end().to_owned()
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn remark(vm: &Vm, assembly: &Assembly, method: MethodId, bci: u16) -> String {
    let mut remark = "; ".to_owned();
    remark.extend((method != assembly.request.method).then(|| vm.qualified_name(method) + " "));
    remark += &format!("@ {bci}");
    remark.extend(vm.line_number(method, bci).map(|line| format!(", line {line}")));
    let body = vm.body_of(method);
    remark.extend(
        body.map(|body| format!(": {}", body.code.instruction_text(&body.class_file.constant_pool, bci))),
    );
    remark
}
