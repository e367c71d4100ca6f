//! What becomes of what a tier tells: sites go to the code cache, types to the batch, and reports to the listeners.

use siphon_jit::{
    Assumption, Declined, Directive, InlinedCall, MethodId, NodeOrigin, Output, Reason, Remark, Resume,
    Signature, Site, SourceMark,
};

use super::Answers;
use crate::events::Event;
use crate::frames::fail;
use crate::jit::whereabouts;
use crate::jit::whereabouts::Position;
use crate::threads::Link;
use crate::values::Result;

/// Writing a larger graph after each pass takes longer than compiling it, so that has to be asked for.
const MAX_NODES_FOR_EACH_PASS: usize = 400;

impl Answers<'_> {
    /// Whether the flags that print apply to this compilation.
    fn may_be_printed(&self) -> bool {
        !self.vm.watch.is_muted && !self.vm.is_hidden_from_print(self.work.request.method)
    }
}

impl Output for Answers<'_> {
    fn add_site(&mut self, mut site: Site) -> u32 {
        if self.checks_tier() {
            self.vm.check_site(&site).unwrap_or_else(|mistake| fail(mistake));
        }
        if site.resume == Resume::Reexecute(Reason::Unlinked)
            && site.frames.last().is_some_and(|state| self.vm.asks_to_deoptimize(state.method, state.bci))
        {
            site.resume = Resume::Reexecute(Reason::Requested);
        }
        Link::Site(self.vm.code.add_site(self.work.compilation, site)).word()
    }

    fn call_type(&mut self, signature: &Signature) -> u32 {
        self.batch.need_adapters(&mut self.vm.code.table, signature);
        self.batch.method_type(signature)
    }

    fn interpreter_entry(&mut self, signature: &Signature) -> u32 {
        self.batch.need_adapters(&mut self.vm.code.table, signature)
    }

    fn own_function_index(&self) -> u32 {
        self.batch.next_function_index()
    }

    fn depend_on(&mut self, assumption: Assumption) {
        self.work.assumptions.push(assumption);
    }

    fn note_position(&self, method: MethodId, bci: u16) {
        let position = |method, bci| Position::new(self.vm, self.tier_name(), method, bci);
        whereabouts::enter_tier(position(self.work.request.method, 0), position(method, bci));
        assert!(
            bci == 0 || u32::from(bci) != self.vm.options.crash_tier_at,
            "-XX:CrashTierAt has asked for this"
        );
    }

    fn mark(&self, method: MethodId, bci: u16) -> Option<u32> {
        self.note_position(method, bci);
        self.checks_tier().then(|| self.vm.marks.add(Position::new(self.vm, self.tier_name(), method, bci)))
    }

    fn mistake(&self, reason: String) -> Declined {
        let method = self.work.request.method;
        assert!(
            !self.vm.options.check_tiers,
            "-XX:+CheckTiers: in {}, {reason}",
            self.vm.method_name(method)
        );
        Declined(reason)
    }

    fn report_inlining(
        &mut self,
        caller: MethodId,
        bci: u16,
        target: MethodId,
        decision: Result<&'static str, &'static str>,
    ) {
        let (Ok(reason) | Err(reason)) = decision;
        self.batch.callees.considered.extend(self.vm.options.rehearsal.map(|_| target));
        self.vm.emit_about(
            self.work.compilation,
            Event::Inline {
                request: self.work.request,
                tier: self.tier_name(),
                caller,
                bci,
                target,
                is_inlined: decision.is_ok(),
                reason,
            },
        );
    }

    fn report_intrinsic(
        &mut self,
        caller: MethodId,
        bci: u16,
        target: MethodId,
        decision: Result<&'static str, &'static str>,
    ) {
        let (Ok(reason) | Err(reason)) = decision;
        let is_used = decision.is_ok();
        let request = self.work.request;
        let tier = self.tier_name();
        self.batch.callees.replaced.extend(self.vm.options.rehearsal.filter(|_| is_used).map(|_| target));
        self.work.notes.intrinsic_calls.extend(is_used.then_some((caller, bci)));
        self.vm.emit_about(
            self.work.compilation,
            Event::Intrinsic { request, tier, caller, bci, target, is_used, reason },
        );
    }

    fn wants_graphs(&self) -> bool {
        self.work.notes.is_whole || self.vm.options.print_ir && self.may_be_printed()
    }

    fn wants_each_pass(&self, node_count: usize) -> bool {
        self.vm.options.print_ir && self.may_be_printed()
            || self.work.notes.is_whole
                && (node_count <= MAX_NODES_FOR_EACH_PASS
                    || self.vm.has_directive(self.work.request.method, Directive::Log))
    }

    fn report_graph(&mut self, pass: &'static str, text: String) {
        let tier = self.tier_name();
        self.vm
            .emit_about(self.work.compilation, Event::Graph { request: self.work.request, tier, pass, text });
    }

    fn wants_remarks(&self) -> bool {
        let options = &self.vm.options;
        self.work.notes.is_whole || options.prints_remarks() && self.may_be_printed()
    }

    fn report_remarks(&mut self, remarks: Vec<Remark>) {
        let event = Event::Remarks { request: self.work.request, tier: self.tier_name(), remarks };
        self.vm.emit_about(self.work.compilation, event);
    }

    fn report_nodes(&mut self, nodes: Vec<NodeOrigin>) {
        self.work.notes.nodes = nodes;
    }

    fn report_inlined_calls(&mut self, calls: Vec<InlinedCall>) {
        self.work.notes.inlined_calls = calls;
    }

    fn report_source_map(&mut self, marks: Vec<SourceMark>) {
        self.work.notes.source_map = marks;
    }
}
