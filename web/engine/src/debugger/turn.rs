//! One turn of a recorded run, and what `debugger.js` is told of it.

use serde::Serialize;
use siphon_core::{Event, Outcome, Vm};
use siphon_inspect::debugger::{Findings, Landmark, Pause, Spot, Verdict};
use siphon_protocol::Stream;

use super::values;
use crate::browser;
use crate::program::Program;
use crate::system::clock;

/// `Turn` in `turns.d.ts` says what these mean.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Turn {
    number: u32,
    events: u64,
    findings: Findings,
    has_compiled: bool,
    pause: Option<Stop>,
    exit_code: Option<i32>,
    is_idle: bool,
    sleep: Option<f64>,
    wants_input: bool,
    output: Vec<(Stream, serde_bytes::ByteBuf)>,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    reports: js_sys::Array,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Stop {
    verdict: &'static str,
    is_spoiled: bool,
    is_at_end: bool,
    spot: Option<Spot>,
    landmark: Option<Landmark>,
    cause: Option<String>,
}

impl Stop {
    fn of(vm: &Vm, pause: Pause) -> Stop {
        let (verdict, cause) = match &pause.verdict {
            Verdict::Passed => ("passed", None),
            Verdict::After(event) => ("passed", Some(cause(vm, event))),
            Verdict::Breakpoint(None) => ("breakpoint", Some("At a breakpoint.".into())),
            Verdict::Breakpoint(Some(fault)) => {
                ("breakpoint", Some(format!("At a breakpoint whose condition has no value. {fault}")))
            }
            Verdict::Limit => ("limit", None),
            Verdict::Lost => ("lost", None),
        };
        let Pause { is_spoiled, is_at_end, spot, .. } = pause;
        Stop { verdict, is_spoiled, is_at_end, spot, landmark: Landmark::here(vm), cause }
    }
}

impl Program {
    pub(super) fn take_turn(&mut self) -> Turn {
        let vm = &mut self.machine.vm;
        let debugger = &mut self.debugger;
        let work = debugger.clock.as_ref().expect("only a repeatable run has turns");
        work.update(|now| now.max(debugger.idle_until.take().unwrap_or(0)));
        let outcome = clock::on_record(|| vm.run());
        let is_idle = matches!(outcome, Outcome::Waiting { .. });
        // The library's housekeepers wake now and then, but not because somebody types slowly.
        if let Outcome::Waiting { until, for_io } = outcome {
            debugger.idle_until = until.filter(|_| !for_io || vm.has_sleepers());
        }
        let sleep =
            debugger.idle_until.map(|until| until.saturating_sub(clock::scheduling_nanos()) as f64 / 1e6);
        if !vm.is_paused() {
            debugger.turns += 1;
            debugger.sample_heap(vm);
        }
        let reports = browser::collect_reports(|| {
            match &mut self.observer {
                Some(observer) if vm.is_paused() => return observer.report_events(),
                Some(observer) if outcome == Outcome::Yielded => observer.report(vm, Some(0)),
                Some(observer) => observer.report(vm, sleep.map(|millis| millis as u32)),
                None => return,
            }
            self.machine.system.report_written_files(outcome);
        });
        let mut streams = self.machine.system.streams.borrow_mut();
        let output: Vec<_> = streams.output.drain(..).map(|(stream, bytes)| (stream, bytes.into())).collect();
        debugger.printed +=
            output.iter().map(|(_, bytes): &(_, serde_bytes::ByteBuf)| bytes.len() as u64).sum::<u64>();
        let stepper = debugger.stepper();
        if is_idle {
            stepper.note_idleness();
        }
        Turn {
            number: debugger.turns,
            events: vm.event_number(),
            findings: stepper.findings(),
            has_compiled: vm.has_compiled_program(),
            pause: stepper.pause(vm).map(|pause| Stop::of(vm, pause)),
            exit_code: if let Outcome::Exited(code) = outcome { Some(code & 0xFF) } else { None },
            is_idle,
            sleep,
            wants_input: vm.scheduler().has_io_waiters() || streams.is_polled(),
            output,
            reports,
        }
    }
}

fn cause(vm: &Vm, event: &Event) -> String {
    let name = |method| values::method_title(vm, method);
    let place = |method, bci| match vm.line_number(method, bci) {
        Some(line) => format!("line {line}"),
        None => format!("bytecode {bci}"),
    };
    match *event {
        Event::Compile { request, tier, .. } => {
            let entry =
                request.osr_bci.map(|bci| format!(", from its loop at {}", place(request.method, bci)));
            format!("The {tier} tier has compiled {}{}.", name(request.method), entry.unwrap_or_default())
        }
        Event::Osr { method, bci, tier } => {
            format!("OSR: the loop at {} of {} has moved into {tier} code.", place(method, bci), name(method))
        }
        Event::Deoptimize { method, bci, tier, reason } => {
            format!(
                "Deoptimized: {} has left its {tier} code at {}: {reason}.",
                name(method),
                place(method, bci)
            )
        }
        Event::ClassUnload { class } => format!("{} has been unloaded.", values::class_title(vm, class)),
        Event::Collection { is_full, before, after, .. } => {
            let kind = if is_full { "full" } else { "young" };
            format!("A {kind} collection has taken the heap from {} KB to {} KB.", before >> 10, after >> 10)
        }
        _ => {
            // The line starts with the time.
            let line = siphon_inspect::describe(vm, event);
            format!("Just after: {}", line.split_whitespace().skip(1).collect::<Vec<_>>().join(" "))
        }
    }
}
