//! Call sites whose targets compiled code takes for constants.
//!
//! A `MutableCallSite`, and so a `SwitchPoint`, costs nothing until its target is set. That invalidates the code which
//! is *bound* to the site. The site counts its bindings and their ends in an added field, so an odd count says that
//! there may be such code.
//!
//! Invariant: no compiled frame that has read a target goes on after the target has changed.

use siphon_jit::well_known::{TARGET, VM_BINDINGS};

use crate::Vm;
use crate::code::Compilation;
use crate::ids::CompilationId;
use crate::values::Ref;

/// A site that has invalidated code this often is read each time, like any other object.
const MAX_BINDINGS: i32 = 6;

impl Vm {
    /// Says whether the compilation under way may take the site's target for a constant.
    pub(in crate::jit) fn bind_to_call_site(&mut self, site: Ref) -> bool {
        let count: i32 = self.get(site, &VM_BINDINGS);
        // A boot image has no way to invalidate its code.
        let may_bind = count < 2 * MAX_BINDINGS && self.options.rehearsal.is_none();
        if may_bind {
            self.set(site, &VM_BINDINGS, count | 1);
        }
        may_bind
    }

    /// What `CallSite.setTarget` does, once it has checked the type.
    pub fn set_call_site_target(&mut self, site: Ref, target: Ref) {
        let count: i32 = self.get(site, &VM_BINDINGS);
        if count % 2 == 1 && self.get::<Ref>(site, &TARGET) != target {
            self.set(site, &VM_BINDINGS, count + 1);
            self.invalidate_code_bound_to(site);
        }
        self.set(site, &TARGET, target);
    }

    fn invalidate_code_bound_to(&mut self, site: Ref) {
        let is_bound = |code: &Compilation| {
            !code.health.is_orphan
                && code.holdings.call_sites.iter().any(|&root| self.read::<Ref>(root) == site)
        };
        let written = self.code.compilations().filter(|(_, code)| is_bound(code)).map(|(id, _)| id);
        // A tier in Java has not finished saying what it reads.
        let doomed: Vec<CompilationId> = written.chain(self.errands.drafts()).collect();
        for id in doomed {
            self.code[id].health.is_broken = true;
            self.invalidate(id, "a call site was given another target".into());
            self.scheduler.request_unwind();
        }
    }
}
