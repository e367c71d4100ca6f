//! Events in words, for the flags that print.

use siphon_core::compiler::{Assembly, Remark, Request, Topic};
use siphon_core::{Event, MethodId, Vm};

use siphon_log::record;

use crate::causes;

/// For a line that belongs to the one above.
const INDENT: &str = "            ";

/// One line for people, after the milliseconds since the start. As in HotSpot, `%` marks OSR.
pub fn describe(vm: &Vm, event: &Event) -> String {
    stamped(vm, &words(vm, event))
}

pub(crate) fn stamped(vm: &Vm, words: &str) -> String {
    format!("{:>7} {words}", vm.uptime() / 1_000_000)
}

pub(crate) fn words(vm: &Vm, event: &Event) -> String {
    let name = |method: MethodId| vm.qualified_name(method);
    let unit = |request: &Request, tier: &str| match request.osr_bci {
        Some(bci) => format!("% {tier:<10} {} @ {bci}", name(request.method)),
        None => format!("  {tier:<10} {}", name(request.method)),
    };
    match event {
        Event::ClassLoad { class } => format!("  loaded {}", vm[*class].java_name()),
        Event::ClassUnload { class } => format!("  unloaded {}", vm[*class].java_name()),
        Event::Redefine { class } => format!("  redefined {}", vm[*class].java_name()),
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
        Event::Remarks { request, tier, remarks } => {
            let printed = remarks.iter().filter(|remark| is_printed(vm, remark));
            let lines: String = printed.map(|remark| remark_line(vm, request, remark)).collect();
            format!("{}:{lines}", unit(request, tier))
        }
        Event::Receivers { method, bci, classes } => {
            let classes: Vec<String> = classes.iter().map(|&class| causes::class_name(vm, class)).collect();
            format!("  {:<10} {} @ {bci} is {}", "profile", name(*method), record::morphism(&classes))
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
            let cause =
                causes::collection(vm).map(|(cause, _)| format!(", since {cause}")).unwrap_or_default();
            let [before, after, micros] = [before >> 10, after >> 10, nanos / 1000];
            format!("  {kind} collection: {before} KiB -> {after} KiB in {micros} µs{cause}")
        }
        Event::ThreadSwitch { to } => format!("  switched to \"{}\"", vm.running_name(*to)),
        other => format!("  {other:?}"),
    }
}

/// What the collection that is being heard has done to each space, to go under its own line.
pub(crate) fn generations(vm: &Vm) -> Option<String> {
    let (_, generations) = causes::collection(vm)?;
    let spaces = generations
        .spaces()
        .map(|(name, [before, after])| format!("{name} {} -> {}", before >> 10, after >> 10));
    let (promoted, cards) = (generations.promoted >> 10, generations.dirty_cards);
    Some(format!("{INDENT}{} KiB; {promoted} KiB promoted; dirty cards: {cards}", spaces.join(", ")))
}

/// Whether the flags ask for it.
pub(crate) fn is_printed(vm: &Vm, remark: &Remark) -> bool {
    let options = vm.options();
    let is_on = match remark.topic {
        Topic::Allocation => options.print_escape_analysis,
        Topic::Check => options.print_checks,
        Topic::Loop => options.print_loops,
    };
    is_on && !vm.is_hidden_from_print(remark.method)
}

fn remark_line(vm: &Vm, request: &Request, remark: &Remark) -> String {
    let record::Remark { subject, method, bci, line, fate, reason, .. } = causes::remark(vm, remark);
    let method = if remark.method == request.method { String::new() } else { method + " " };
    let line = line.map(|line| format!(", line {line}")).unwrap_or_default();
    format!("\n{INDENT}{method}@ {bci}{line}: {subject} {fate}: {reason}")
}

/// An instruction's origin stands beside it, unless the line above has the same.
fn listing(vm: &Vm, assembly: &Assembly) -> String {
    let runs = assembly.lines.chunk_by(|one, next| one.origin == next.origin);
    let lines = runs.flat_map(|run| run.iter().enumerate()).map(|(index, line)| {
        let remark = match line.origin {
            _ if index > 0 || line.address == 0 && line.origin.is_none() => String::new(),
            Some((method, bci)) => origin(vm, assembly, method, bci),
            None => "; origin unknown".to_owned(),
        };
        format!("  {:>#8x}  {:<44} {remark}", line.address, line.text).trim_end().to_owned()
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn origin(vm: &Vm, assembly: &Assembly, method: MethodId, bci: u16) -> String {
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
