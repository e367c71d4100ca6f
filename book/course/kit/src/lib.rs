//! What runs an exercise's test, inside the VM and so alike on both hosts.
//!
//! A test is a method in Java that gets a `siphon.exam.Exam`, whose methods are `natives` over the [`Exam`] here. It may
//! also be an `async fn` that gets this one. Either can load classes, call Java, ask for compilations and read the heap.
//! It judges a tier in Java as it does one in Rust. Other work in Rust is reached through a class with native methods.
//!
//! Invariant: each test has a VM of its own, in a process or a Worker that can be ended from outside.

mod exam;
pub mod graphs;
mod meter;
mod natives;
mod rules;
mod sitting;
mod tiers;
mod wasm;

use std::pin::Pin;
use std::rc::Rc;

pub use exam::{Check, Exam, Outcome};
pub use meter::{Interpreted, Meter};
pub use siphon_bridge::lodgers::Java;
use siphon_core::compiler::{LiveFrame, Probe};
use siphon_core::{MethodId, PlugIns, Vm};
pub use sitting::{Properties, Report, activity, follow_steps, invigilate, is_sitting, property};
pub use tiers::{built_in_tiers, compile_loops_of, for_the_program, with_tier};

pub type Test = fn(&mut Exam) -> Pin<Box<dyn Future<Output = Check> + Send + '_>>;

/// One version of an exercise's work in Rust, with the tests that are in Rust too. `./x course` writes the list of them.
pub struct Exercise {
    pub name: &'static str,
    pub plug_ins: fn() -> PlugIns,
    pub playground: Option<fn() -> PlugIns>,
    pub tests: &'static [(&'static str, Test)],
}

/// What a VM needs for the test that its properties name. If they name none it is for the playground, with the work in
/// Rust that has a place there.
pub fn plug_ins(exercises: &'static [Exercise], properties: &Properties) -> PlugIns {
    if !is_sitting(properties) {
        return exercises.iter().find_map(|exercise| exercise.playground).unwrap_or(built_in_tiers)();
    }
    let name = property(properties, "exercise");
    let in_rust = exercises.iter().find(|exercise| Some(exercise.name) == name);
    sitting::prepare(properties, in_rust.map_or(&[], |exercise| exercise.tests));
    let is_in_java = property(properties, "forbidden").is_some();
    let plug_ins = match in_rust.filter(|_| !is_in_java) {
        Some(exercise) => (exercise.plug_ins)().policy(tiers::OnRequest::FOR_LOWEST_TIER),
        None => built_in_tiers().probe(Meter).policy(tiers::OnRequest::FOR_HIGHEST_TIER),
    };
    plug_ins.library_natives(natives::register)
}

/// Fails the test with a message, unless a condition holds.
#[macro_export]
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        match $condition {
            true => {}
            false => return Err(format!($($message)+)),
        }
    };
}

/// Fails the test unless a value is the expected one. The message says what was asked.
#[macro_export]
macro_rules! expect {
    ($actual:expr, $expected:expr, $($question:tt)+) => {{
        let actual = &$actual;
        let expected = &$expected;
        $crate::require!(actual == expected, "{}\n  expected: {expected:?}\n    actual: {actual:?}", format!($($question)+));
    }};
}

/// A probe that the test can still ask when the VM has it.
pub struct Shared<P>(pub Rc<P>);

impl<P: Probe> Probe for Shared<P> {
    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn watches(&self, vm: &Vm, method: MethodId, bci: u16) -> bool {
        self.0.watches(vm, method, bci)
    }

    fn may_watch_library(&self) -> bool {
        self.0.may_watch_library()
    }

    fn fire(&self, vm: &Vm, frame: &LiveFrame) {
        self.0.fire(vm, frame);
    }
}
