//! Calls and returns. A call becomes an intrinsic, the callee's own code, or a real call.

use siphon_classfile::{BasicType, InvokeKind, Kind, descriptor};
use siphon_emit::Operand;
use siphon_intrinsics::{Intrinsic, recognize};
use siphon_jit::{CallSite, Dispatch, Resume, Signature};

use super::{Flow, Scope, Translator};
use crate::plan::Plan;

impl<'a> Translator<'a, '_> {
    pub(super) fn invoke(&mut self, kind: InvokeKind, index: u16) -> Flow {
        let plan = self.plan();
        let bci = self.scope().bci;
        let Some(call) = self.vm.call_at(plan.method, bci) else { return Flow::Unlinked };
        let descriptor = plan.body.class_file.constant_pool.descriptor_of(index);
        let mut count = usize::from(kind.has_receiver()) + descriptor::parameters(descriptor).count();
        let result = descriptor::return_kind(descriptor);

        if let Some(class) = call.initializes {
            self.check_initialized(class);
        }
        match call.dispatch {
            Dispatch::Member { checks_null: true, .. } => self.check_null(count - 1, &[0]),
            _ if call.has_receiver => self.check_null(count - 1, &[]),
            _ => {}
        }
        if let Some(root) = call.appendix {
            self.asm.constant_object(self.vm, root);
            self.push_result(Kind::Reference);
            count += 1;
        }

        if let Some(callee) = plan.inlined.get(&bci) {
            return self.inline(callee, count);
        }
        let row =
            (call.dispatch == Dispatch::Direct).then(|| recognize(self.vm, plan.method, bci, call.method));
        match row.flatten().filter(|row| row.has_code()) {
            Some(row) => {
                self.vm.report_intrinsic(plan.method, bci, call.method, Ok("its code replaces the call"));
                self.expand(row, count, result);
            }
            None => self.call(&call, count, result),
        }
        Flow::Next
    }

    fn call(&mut self, call: &CallSite, count: usize, result: Option<Kind>) {
        let mut arguments = self.peek_many(count);
        let throws = match call.dispatch {
            Dispatch::Interface => Some(self.throws(&[count - 1])),
            Dispatch::Member { selects: true, .. } => Some(self.throws(&[count - 1, 0])),
            _ => None,
        };
        let record = self.asm.select_method(self.vm, call, &arguments, throws);
        let is_member = matches!(call.dispatch, Dispatch::Member { .. });
        arguments.truncate(count - usize::from(is_member));
        let kinds = self.state.slots[self.state.start_of(count)..].iter().flatten().map(|slot| slot.kind);
        let parameters = kinds.take(arguments.len()).map(Signature::value_type).collect();
        let signature = Signature { parameters, result: result.map(Signature::value_type) };

        // ANCHOR: call
        self.state.discard(count);
        self.store_for_handlers();
        let site = self.save(Resume::AfterCall);
        if is_member && result.is_none() {
            self.frame.call_ignoring_result(&mut self.asm, self.vm, site, record, &signature, &arguments);
        } else if self.frame.is_own_record(self.vm, record) && self.scopes[0].plan.is_settled() {
            self.frame.call_itself(&mut self.asm, self.vm, site, &arguments);
        } else {
            self.frame.call(&mut self.asm, self.vm, site, record, &signature, &arguments);
        }
        self.state.forget_locals();
        if let Some(kind) = result {
            self.push_result(kind);
        }
        let catcher = self.catcher();
        self.frame.test_status(&mut self.asm, catcher);
        // ANCHOR_END: call
    }

    /// The arguments become the callee's first locals where they are.
    fn inline(&mut self, callee: &'a Plan, count: usize) -> Flow {
        let base = self.state.start_of(count);
        self.state.slots.resize(base + usize::from(callee.body.code.max_locals), None);
        self.asm.begin_inlined_call(self.plan().method, self.scope().bci);
        self.scopes.push(Scope::new(callee, base));
        self.translate_from(0);
        self.asm.end_inlined_call();
        let returns = self.scopes.pop().expect("it was pushed above").returns;
        if returns.is_empty() {
            return Flow::Ended;
        }
        self.join(returns);
        Flow::Next
    }

    fn expand(&mut self, row: &Intrinsic, count: usize, result: Option<Kind>) {
        let arguments = self.peek_many(count);
        let otherwise = match row.is_partial {
            true => Some(self.needs_runtime()),
            false => row.can_throw.then(|| self.throws(&(0..count).collect::<Vec<_>>())),
        };
        self.state.discard(count);
        row.emit(&mut self.asm, self.vm, &arguments, otherwise);
        if let Some(kind) = result {
            self.push_result(kind);
        }
    }

    pub(super) fn return_(&mut self, kind: Option<Kind>) {
        let info = self.vm.method(self.plan().method);
        let declared = BasicType::of(descriptor::return_type(&info.descriptor));
        if kind == Some(Kind::Int)
            && declared != BasicType::Int
            && !matches!(self.peek(), [Operand::Constant(_, 0 | 1)])
        {
            let [value] = self.pop();
            self.asm.push(value).convert(Kind::Int, declared);
            self.push_result(Kind::Int);
        }
        if info.access_flags.is_synchronized() {
            let throws = self.throws(&[]);
            self.asm.unlock_latest(throws);
        }
        let result = kind.map(|_| self.copy(self.state.position(0)));
        if self.scopes.len() == 1 {
            return self.asm.push_all(result.and_then(|slot| slot.operand).as_slice()).return_();
        }
        self.state.slots.truncate(self.scope().base);
        if let Some(slot) = result {
            self.state.push(slot);
        }
        let edge = self.edge();
        self.scope_mut().returns.push(edge);
    }
}
