//! The engine's half of the debugger: runs a repeatable VM a turn at a time, and describes it.
//!
//! Going back means putting an earlier copy of this instance's memory in place, Rust's heap and all. So whatever
//! must be remembered across that is kept by the other half, `js/engine/debugger.js`.
//!
//! Invariant: what a turn does and reports depends only on the turns and the input before it.

mod classes;
mod collections;
mod literals;
mod objects;
mod occupancy;
mod snapshot;
mod values;
pub mod watching;

use std::cell::Cell;
use std::hint::black_box;
use std::rc::Rc;

use serde::Serialize;
use siphon_core::{Event, Outcome, Vm};
use siphon_inspect::debugger::{self as stepping, Moment, Pause, Spot};
use siphon_protocol::debugger::Focus;
use siphon_protocol::moves::{SEED_OPTION, Standing};
use siphon_protocol::{Report, Stream};
use wasm_bindgen::prelude::*;

use self::occupancy::Occupancy;
use crate::program::Program;
use crate::system::clock;
use crate::{Host, Role, browser, crash};

/// The shortest turn, in nanoseconds of the virtual clock. A step in compiled code replays up to one.
pub const TURN: u64 = 8_000_000;
/// More JavaScript values than Rust ever holds at once.
const JS_VALUES: u32 = 1024;

#[derive(Default)]
pub struct Debugger {
    /// Only a repeatable run has these two.
    clock: Option<Rc<Cell<u64>>>,
    stepper: Option<Rc<stepping::Debugger>>,
    /// What the clock jumps to before the next turn, unless input comes first.
    idle_until: Option<u64>,
    turns: u32,
    printed: u64,
    input_given: u64,
    /// How many were loaded before the program came.
    earlier_classes: usize,
    occupancy: Option<Occupancy>,
}

/// `Turn` in `turns.d.ts` says what these mean.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Turn {
    number: u32,
    moment: Moment,
    events: u64,
    pause: Option<Stop>,
    latest_match: Option<Moment>,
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
    is_spoiled: bool,
    spot: Option<Spot>,
    cause: Option<String>,
}

/// Takes the seed out of a VM's options.
pub fn split_seed(options: &[String]) -> Result<(Option<u32>, Vec<String>), String> {
    let seed = options.iter().rev().find_map(|option| option.strip_prefix(SEED_OPTION));
    let seed =
        seed.map(str::parse).transpose().map_err(|_| format!("Write the seed as {SEED_OPTION}NUMBER."))?;
    Ok((seed, options.iter().filter(|option| !option.starts_with(SEED_OPTION)).cloned().collect()))
}

impl Debugger {
    pub fn make_repeatable(&mut self, vm: &mut Vm, seed: u32, clock: Rc<Cell<u64>>) {
        self.stepper = Some(stepping::Debugger::attach(vm, seed, clock.clone()));
        self.clock = Some(clock);
        // wasm-bindgen's table of values must not grow once there are copies of its bookkeeping.
        drop(black_box((0..JS_VALUES).map(JsValue::from).collect::<Vec<_>>()));
    }

    fn stepper(&self) -> Rc<stepping::Debugger> {
        self.stepper.clone().expect("only a repeatable run can be stepped")
    }

    /// The program has arrived.
    pub fn attach(&mut self, vm: &mut Vm) {
        self.earlier_classes = vm.loaded_class_count();
        self.occupancy = Some(Occupancy::attach(vm));
    }

    pub fn sample_heap(&self, vm: &Vm) {
        if let Some(occupancy) = &self.occupancy {
            occupancy.sample(vm);
        }
    }

    pub fn inspect(&self, vm: &Vm, focus: &Focus, standing: Standing) {
        let entered_tier = self.stepper.as_ref().and_then(|stepper| stepper.pause(vm)?.entered_tier);
        let mut snapshot = snapshot::take(vm, focus, self.earlier_classes, entered_tier);
        snapshot.standing = standing;
        snapshot.printed = self.printed;
        snapshot.input_given = self.input_given;
        if let (Some(heap), Some(occupancy)) = (&mut snapshot.heap, &self.occupancy) {
            (heap.samples, heap.collections) = occupancy.history(vm);
        }
        browser::report(&Report::Snapshot(Box::new(snapshot)));
    }
}

impl Program {
    fn take_turn(&mut self) -> Turn {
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
        let stop =
            |pause: &Pause| Stop { is_spoiled: pause.is_spoiled, spot: pause.spot, cause: cause(vm, pause) };
        let stepper = debugger.stepper();
        Turn {
            number: debugger.turns,
            moment: stepper.moment(),
            events: vm.event_number(),
            pause: stepper.pause(vm).as_ref().map(stop),
            latest_match: stepper.latest_match(),
            exit_code: if let Outcome::Exited(code) = outcome { Some(code & 0xFF) } else { None },
            is_idle,
            sleep,
            wants_input: vm.scheduler().has_io_waiters() || streams.is_polled(),
            output,
            reports,
        }
    }
}

fn cause(vm: &Vm, pause: &Pause) -> Option<String> {
    let name = |method| values::method_title(vm, method);
    let place = |method, bci| match vm.line_number(method, bci) {
        Some(line) => format!("line {line}"),
        None => format!("bytecode {bci}"),
    };
    Some(match pause.event {
        None => return pause.is_at_breakpoint.then(|| "At a breakpoint.".into()),
        Some(Event::Compile { request, tier, .. }) => {
            let entry =
                request.osr_bci.map(|bci| format!(", from its loop at {}", place(request.method, bci)));
            format!("The {tier} tier has compiled {}{}.", name(request.method), entry.unwrap_or_default())
        }
        Some(Event::Osr { method, bci, tier }) => {
            format!("OSR: the loop at {} of {} has moved into {tier} code.", place(method, bci), name(method))
        }
        Some(Event::Deoptimize { method, bci, tier, reason }) => {
            format!(
                "Deoptimized: {} has left its {tier} code at {}: {reason}.",
                name(method),
                place(method, bci)
            )
        }
        Some(Event::Collection { is_full, before, after, .. }) => {
            let kind = if is_full { "full" } else { "young" };
            format!("A {kind} collection has taken the heap from {} KB to {} KB.", before >> 10, after >> 10)
        }
        Some(ref event) => {
            // The line starts with the time.
            let line = siphon_inspect::describe(vm, event);
            format!("Just after: {}", line.split_whitespace().skip(1).collect::<Vec<_>>().join(" "))
        }
    })
}

/// What `debugger.js` calls.
#[wasm_bindgen]
impl Host {
    #[wasm_bindgen(js_name = isRepeatable)]
    pub fn is_repeatable(&self) -> bool {
        matches!(&self.role, Role::Program(program) if program.debugger.clock.is_some())
    }

    pub fn turn(&mut self) -> Result<JsValue, JsError> {
        Ok(serde_wasm_bindgen::to_value(&self.program().take_turn())?)
    }

    #[wasm_bindgen(js_name = setGoal)]
    pub fn set_goal(&mut self, goal: JsValue) -> Result<(), JsError> {
        let program = self.program();
        program.debugger.stepper().set_goal(&mut program.machine.vm, serde_wasm_bindgen::from_value(goal)?);
        Ok(())
    }

    /// From now on compiled code has steps.
    pub fn watch(&mut self) {
        self.program().machine.engine.watch();
    }

    /// No bytes are the end of the input.
    #[wasm_bindgen(js_name = giveInput)]
    pub fn give_input(&mut self, bytes: &[u8]) {
        let program = self.program();
        program.debugger.idle_until = None;
        program.debugger.input_given += bytes.len() as u64;
        if bytes.is_empty() { program.machine.end_input() } else { program.machine.add_input(bytes) }
    }

    pub fn inspect(&mut self, focus: JsValue, standing: JsValue) -> Result<(), JsError> {
        let focus = serde_wasm_bindgen::from_value(focus)?;
        let standing = serde_wasm_bindgen::from_value(standing)?;
        let program = self.program();
        if let Standing::Paused { .. } = standing {
            program.machine.system.report_written_files_at_pause();
        }
        program.debugger.inspect(&program.machine.vm, &focus, standing);
        Ok(())
    }

    /// Reports each method's counters as they are now.
    #[wasm_bindgen(js_name = reportCounters)]
    pub fn report_counters(&mut self) {
        let program = self.program();
        if let Some(observer) = &program.observer {
            observer.preview_counters(&program.machine.vm);
        }
    }

    /// The entries of the function table below this one are the engine's own, and never change.
    #[wasm_bindgen(js_name = firstCompiledFunction)]
    pub fn first_compiled_function(&self) -> u32 {
        siphon_core::layout::FIRST_TABLE_INDEX
    }

    /// The starts and ends of all that a copy of this instance needs of its memory.
    #[wasm_bindgen(js_name = usedMemory)]
    pub fn used_memory(&mut self) -> Vec<u32> {
        let ranges = self.program().machine.vm.used_memory().into_iter().chain(crash::rust_memory());
        ranges.flat_map(|range| [range.start, range.end]).collect()
    }
}

impl Host {
    fn program(&mut self) -> &mut Program {
        let Role::Program(program) = &mut self.role else { panic!("only a program can be debugged") };
        program
    }
}
