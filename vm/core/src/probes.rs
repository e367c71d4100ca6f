//! Probes, after Wizard's: Rust code that runs before chosen bytecode instructions.
//!
//! The interpreter's translation puts in an instruction for each, so code without a probe pays nothing.
//! Invariant: a method with a probe is neither compiled nor inlined, unless the probe allows that.

use siphon_jit::MethodId;

use crate::Vm;
use crate::frames::LiveFrame;

/// Watches chosen instructions.
pub trait Probe {
    /// What `-XX:Probes` calls it.
    fn name(&self) -> &'static str;

    /// Whether to fire before this instruction. The answer must never change.
    fn watches(&self, vm: &Vm, method: MethodId, bci: u16) -> bool;

    /// If not, a method that it watches may be compiled, and then it sees only what is left to the interpreter.
    fn keeps_interpreted(&self) -> bool {
        true
    }

    /// If not, the VM can start from a boot image, whose methods have been translated without probes.
    fn may_watch_library(&self) -> bool {
        true
    }

    /// Called each time that the interpreter is about to run an instruction that it watches.
    fn fire(&self, vm: &Vm, frame: &LiveFrame);
}

impl Vm {
    /// In ascending order.
    pub(crate) fn probed_instructions(&self, method: MethodId) -> Vec<u16> {
        let probes = &self.probes;
        let Some(body) = self[method].body.as_ref().filter(|_| !probes.is_empty()) else { return Vec::new() };
        let all = body.code.instructions().map(|(bci, _)| bci);
        all.filter(|&bci| probes.iter().any(|probe| probe.watches(self, method, bci))).collect()
    }

    pub(crate) fn is_kept_interpreted(&self, method: MethodId) -> bool {
        self.probes.iter().filter(|probe| probe.keeps_interpreted()).any(|probe| {
            let mut instructions = self[method].body.iter().flat_map(|body| body.code.instructions());
            instructions.any(|(bci, _)| probe.watches(self, method, bci))
        })
    }

    pub(crate) fn fire_probes(&self) {
        let frame = self.top_frame().expect("a probe is an instruction of the top frame");
        let probes = self.probes.iter().filter(|probe| probe.watches(self, frame.method, frame.bci));
        for probe in probes {
            probe.fire(self, &frame);
        }
    }
}
