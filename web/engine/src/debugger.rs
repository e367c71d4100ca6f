//! The engine's half of the debugger: runs a repeatable VM a turn at a time, and describes it.
//!
//! Going back means putting an earlier copy of this instance's memory in place, Rust's heap and all. So whatever
//! must be remembered across that is kept by the other half, `js/engine/debugger.js`.
//!
//! Invariant: what a turn does and reports depends only on the turns and the input before it.

mod atoms;
mod big_numbers;
mod classes;
mod dates;
mod dispatch;
mod history;
mod lambdas;
mod literals;
mod members;
mod objects;
mod occupancy;
mod rows;
mod snapshot;
mod text;
mod turn;
mod unloaded;
mod values;
pub mod watching;

use std::cell::Cell;
use std::hint::black_box;
use std::rc::Rc;

use siphon_core::{Strand, Vm};
use siphon_inspect::debugger::{self as stepping, Landmark, Variable};
use siphon_protocol::Report;
use siphon_protocol::debugger::Focus;
use siphon_protocol::moves::{Home, SEED_OPTION, Standing};
use wasm_bindgen::prelude::*;

use self::occupancy::Occupancy;
use self::unloaded::Unloaded;
use crate::program::Program;
use crate::system::clock;
use crate::{Host, Role, browser, crash};

/// The shortest turn, in nanoseconds of the run's clock. A step in compiled code replays up to one.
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
    unloaded: Unloaded,
    occupancy: Option<Occupancy>,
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
        let stepper = stepping::Debugger::attach(vm, seed, clock.clone());
        clock::watch_for_detour(stepper.clone());
        self.stepper = Some(stepper);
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
        self.unloaded = Unloaded::attach(vm);
        self.occupancy = Some(Occupancy::attach(vm));
    }

    pub fn sample_heap(&self, vm: &Vm) {
        if let Some(occupancy) = &self.occupancy {
            occupancy.sample(vm);
        }
    }

    pub fn inspect(&self, vm: &Vm, focus: &Focus, standing: Standing) {
        let entered_tier = self.stepper.as_ref().and_then(|stepper| stepper.pause(vm)?.entered_tier);
        let mut snapshot = snapshot::take(vm, focus, self.earlier_classes, &self.unloaded, entered_tier);
        snapshot.standing = standing;
        snapshot.printed = self.printed;
        snapshot.input_given = self.input_given;
        if let (Some(heap), Some(occupancy)) = (&mut snapshot.heap, &self.occupancy) {
            (heap.samples, heap.collections) = occupancy.history(vm);
        }
        browser::report(&Report::Snapshot(Box::new(snapshot)));
    }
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

    /// What a goal calls the variable that a snapshot of the VM, as it stands, has at a [`Home`].
    #[wasm_bindgen(js_name = variableAt)]
    pub fn variable_at(&mut self, home: JsValue) -> Result<JsValue, JsError> {
        let vm = &self.program().machine.vm;
        let variable = match serde_wasm_bindgen::from_value(home)? {
            Home::Local { thread, frame, slot } => Variable::local(vm, Strand(thread), frame as usize, slot),
            Home::Memory { object, offset, size } => Some(Variable::memory(vm, object, offset, size.into())),
        };
        Ok(serde_wasm_bindgen::to_value(&variable)?)
    }

    /// Whether the VM has paused at a [`Landmark`].
    #[wasm_bindgen(js_name = isAt)]
    pub fn is_at(&mut self, landmark: JsValue) -> Result<bool, JsError> {
        let landmark: Landmark = serde_wasm_bindgen::from_value(landmark)?;
        Ok(landmark.is_reached(&self.program().machine.vm))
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
