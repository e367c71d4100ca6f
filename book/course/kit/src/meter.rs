//! Counts the bytecodes that the interpreter runs in the classes that the tests run.
//!
//! That is how a test knows that compiled code did the work. The meter is a probe, so a VM without it pays nothing.

use std::cell::RefCell;
use std::collections::BTreeMap;

use siphon_core::compiler::{LiveFrame, Probe};
use siphon_core::{MethodId, Vm};

use crate::sitting;

/// The classes beside those, with any that are nested in them.
const NOT_SUBJECTS: [&str; 3] = ["Tests", "HiddenTests", "FailingCase"];

pub struct Meter;

/// What the interpreter has done of one method.
#[derive(Clone, Copy)]
pub struct Interpreted {
    pub method: MethodId,
    pub first_bci: u16,
    pub count: u64,
}

thread_local!(static COUNTS: RefCell<BTreeMap<u32, Interpreted>> = const { RefCell::new(BTreeMap::new()) });

thread_local!(static TRACE: RefCell<Option<(MethodId, Vec<i32>)>> = const { RefCell::new(None) });

impl Meter {
    pub(crate) fn begin_trace(method: MethodId) {
        TRACE.set(Some((method, Vec::new())));
    }

    /// Gives the bci of each instruction of that method.
    pub(crate) fn end_trace() -> Vec<i32> {
        TRACE.take().map(|(_, bcis)| bcis).unwrap_or_default()
    }

    /// What has been interpreted since the last reading.
    pub fn read() -> Vec<Interpreted> {
        COUNTS.take().into_values().collect()
    }

    /// Likewise, as one number.
    pub fn total() -> u64 {
        Meter::read().iter().map(|interpreted| interpreted.count).sum()
    }
}

impl Probe for Meter {
    fn name(&self) -> &'static str {
        "meter"
    }

    fn watches(&self, vm: &Vm, method: MethodId, _: u16) -> bool {
        let class = vm[method].class;
        let outermost = vm[class].name.as_str().split('$').next().unwrap_or_default();
        sitting::is_examiners(vm, class) && !NOT_SUBJECTS.contains(&outermost)
    }

    fn may_watch_library(&self) -> bool {
        false
    }

    fn keeps_interpreted(&self) -> bool {
        false
    }

    fn fire(&self, _: &Vm, frame: &LiveFrame) {
        TRACE.with_borrow_mut(|trace| match trace {
            Some((method, bcis)) if *method == frame.method => bcis.push(frame.bci.into()),
            _ => {}
        });
        let first = Interpreted { method: frame.method, first_bci: frame.bci, count: 0 };
        COUNTS.with_borrow_mut(|counts| counts.entry(frame.method.as_u32()).or_insert(first).count += 1);
    }
}
