//! Puts the policy into the VM, with the native of stand-ins/Thrifty.java, by which java/Tests.java asks another instance.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use siphon_core::compiler::{Candidate, Policy};
use siphon_core::{MethodId, PlugIns, Ref, Result, Value, Vm};
use siphon_kit::{Java, built_in_tiers};

use super::work::Thrifty;

/// Like given/OnlyHot.java. A policy in Rust has no VM to ask for a method's name, so this one shows the work the methods
/// of the class about which the test has made up candidates.
#[derive(Default)]
struct OnlyHot {
    thrifty: Thrifty,
    shown: Rc<RefCell<HashSet<MethodId>>>,
}

impl Policy for OnlyHot {
    fn name(&self) -> &'static str {
        self.thrifty.name()
    }

    fn choose(&self, candidate: &Candidate) -> Option<usize> {
        self.shown.borrow().contains(&candidate.request.method).then(|| self.thrifty.choose(candidate))?
    }
}

pub fn plug_ins() -> PlugIns {
    let live = OnlyHot::default();
    let shown = Rc::clone(&live.shown);
    let asked = Thrifty::default();
    let choose = move |vm: &mut Vm, _: Ref, _: Ref, candidate: Ref| -> Result<Ref> {
        let candidate = read(vm, candidate)?;
        shown.borrow_mut().extend(vm[vm[candidate.request.method].class].methods());
        let choice = asked.choose(&candidate).map(|tier| i32::try_from(tier).unwrap_or(i32::MAX));
        Ok(choice.to_java(vm).reference())
    };
    built_in_tiers().policy(live).natives(|natives| {
        natives.class("Thrifty").native("choose", choose);
    })
}

fn read(vm: &Vm, candidate: Ref) -> Result<Candidate> {
    let fields: Vec<Value> = vm.components(candidate).collect();
    let number = |index: usize| match fields[index].int() {
        i32::MAX => u32::MAX,
        number => number as u32,
    };
    Ok(Candidate {
        request: Java::from_java(vm, fields[0])?,
        tier_count: Java::from_java(vm, fields[1])?,
        current_tier: Java::from_java(vm, fields[2])?,
        highest_tier: Java::from_java(vm, fields[3])?,
        count: number(4),
        threshold: number(5),
        samples: number(6),
        sample_threshold: number(7),
    })
}
