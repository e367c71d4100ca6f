//! What the exercises' tests are written with.
//!
//! A test is an `async fn` that runs inside the VM, as the native method `Exam.run`. So it can load classes, call Java,
//! ask for compilations and read the heap, and it is the same on both hosts.
//!
//! Invariant: each test has a VM of its own, in a process or a Worker that can be ended from outside.

mod exam;
pub mod graphs;
mod meter;
mod tiers;
mod wasm;

use std::cell::Cell;
use std::pin::Pin;
use std::rc::Rc;

pub use exam::{Check, Exam, Outcome, activity};
pub use meter::{Interpreted, Meter};
use siphon_core::compiler::{LiveFrame, Probe};
use siphon_core::{Cx, Handle, MethodId, PlugIns, Ref, Vm};
pub use tiers::{built_in_tiers, compile_loops_of, for_the_program, with_tier};

/// The system property that names the [`Exercise`] to plug in.
pub const PROPERTY: &str = "siphon.exercise";

pub type Test = fn(&mut Exam) -> Pin<Box<dyn Future<Output = Check> + Send + '_>>;

/// One version of an exercise's code, with the tests. `./x course` writes the list of them.
pub struct Exercise {
    pub name: &'static str,
    pub plug_ins: fn() -> PlugIns,
    pub playground: Option<fn() -> PlugIns>,
    pub tests: &'static [(&'static str, Test)],
}

thread_local!(static TESTS: Cell<&'static [(&'static str, Test)]> = const { Cell::new(&[]) });

/// What a VM needs for the tests of the named exercise. With no name it is for the playground, if that has an exercise.
pub fn plug_ins(exercises: &'static [Exercise], name: Option<&str>) -> PlugIns {
    let Some(name) = name else {
        return exercises.iter().find_map(|exercise| exercise.playground).unwrap_or(built_in_tiers)();
    };
    let exercise = exercises.iter().find(|exercise| exercise.name == name).expect("the exercise was built");
    TESTS.set(exercise.tests);
    (exercise.plug_ins)()
        .policy(tiers::OnRequest)
        .natives(|natives| _ = natives.class("Exam").task("run", run))
}

async fn run(cx: Cx, main_class: Handle, name: Handle, seed: i64) -> Ref {
    let name = cx.string(name.get());
    let (_, test) = TESTS.get().iter().find(|test| test.0 == name).expect("the test was built");
    let mut exam = Exam::new(cx, &main_class, seed as u64);
    let report = match test(&mut exam).await {
        Ok(()) => exam.score.map_or("passed".into(), |score| format!("passed with the score {score}")),
        Err(reason) => format!("failed: {reason}"),
    };
    // The report is to be the last line, even if the student's code has left one unfinished.
    println!();
    exam.new_string(&report)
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

    fn fire(&self, vm: &Vm, frame: &LiveFrame) {
        self.0.fire(vm, frame);
    }
}
