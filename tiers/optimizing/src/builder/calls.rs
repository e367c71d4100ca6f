//! Calls and returns. Once its method is known, a call becomes an intrinsic, the callee's own code, or a real call.

use siphon_classfile::{BasicType, Condition, InvokeKind, Kind, descriptor};
use siphon_jit::{CallSite, Check, Constant, Dispatch, MethodId, Reason};

use super::{Builder, Step, Stop};
use crate::ir::{Call, Exit, OnThrow, Op, Value};

/// A call whose operands are still on the stack.
pub(super) struct Invocation {
    /// What is passed, which for a method handle is not just the operands.
    pub arguments: Vec<Value>,
    pub operands: usize,
    pub result: Option<Kind>,
}

impl Builder<'_, '_> {
    pub(super) fn invoke(&mut self, kind: InvokeKind, index: u16) -> Step {
        let flow = self.flow();
        let bci = self.scope().bci;
        let site = self.vm.call_at(flow.method, bci);
        let site = self.linked(site)?;
        let descriptor = flow.body.class_file.constant_pool.descriptor_of(index);
        let operands = usize::from(kind.has_receiver()) + descriptor::parameters(descriptor).count();
        let mut call = Invocation {
            arguments: self.peek_many(operands),
            operands,
            result: descriptor::return_kind(descriptor),
        };
        if let Some(class) = site.initializes {
            self.check_initialized(class)?;
        }
        if site.has_receiver || matches!(site.dispatch, Dispatch::Member { checks_null: true, .. }) {
            self.check_null(call.arguments[0])?;
        }
        call.arguments.extend(site.appendix.map(|root| self.constant(Constant::Root(root))));
        self.dispatch(site, call)?;
        if let (Some(Kind::Reference), Some(&Some(result))) =
            (descriptor::return_kind(descriptor), self.path.slots.last())
            && let Some(class) =
                self.vm.trusted_class(self.vm.method(flow.method).class, descriptor::return_type(descriptor))
        {
            self.path.facts.insert(result, self.narrowed(result, class));
        }
        Ok(())
    }

    /// Calls exactly this method.
    pub(super) fn call_method(&mut self, method: MethodId, call: &Invocation) -> Step {
        if self.expand_intrinsic(method, call)? {
            return Ok(());
        }
        match self.inlinable(method) {
            Some((flow, None)) => self.inline(flow, call),
            Some((flow, Some(general))) => self.inline_base_case(flow, general, call),
            None => self.call_without_inlining(method, call),
        }
    }

    pub(super) fn call_without_inlining(&mut self, method: MethodId, call: &Invocation) -> Step {
        if !self.vm.has_run(method) && self.vm.inlinable_body(method).is_some() {
            self.await_profile()?;
        }
        let info = self.vm.method(method);
        let is_recursive = method == self.request.method && self.request.osr_bci.is_none();
        let record = self.method_record(method);
        self.call(
            if is_recursive { Call::Recursive } else { Call::Plain },
            record,
            call,
            descriptor::return_kind(&info.descriptor),
        )
    }

    /// Leaves a call that has never been made to the interpreter, as one after a long loop may be. Compiled code gathers
    /// no profile, so a real call would stay one for good, however hot it became.
    pub(super) fn await_profile(&mut self) -> Step {
        let is_untried = self.vm.untried_instructions(self.method()).contains(&self.scope().bci);
        self.linked((!is_untried).then_some(()))
    }

    /// Finds the method when the call is made. `member` is the last operand of `linkToStatic` and its kin.
    pub(super) fn call_indirectly(
        &mut self,
        site: CallSite,
        call: &Invocation,
        member: Option<Value>,
    ) -> Step {
        self.graph.call_sites.push(site);
        let receiver = call
            .arguments
            .first()
            .copied()
            .filter(|_| !matches!(site.dispatch, Dispatch::Member { selects: false, .. }));
        let operands: Vec<Value> = receiver.into_iter().chain(member).collect();
        let record = self.compute(Op::Target(self.graph.call_sites.len() as u32 - 1), &operands, Kind::Int);
        if matches!(site.dispatch, Dispatch::Interface | Dispatch::Member { selects: true, .. }) {
            self.guard(Check::Interface, record, true, Reason::Exception)?;
        }
        if matches!(site.dispatch, Dispatch::Virtual(_))
            && siphon_intrinsics::find(self.vm, site.method).is_some_and(|row| row.has_code())
        {
            return self.call_unless_inherited(site.method, record, call);
        }
        self.call(
            if member.is_some() && call.result.is_none() { Call::IgnoringResult } else { Call::Plain },
            record,
            call,
            call.result,
        )
    }

    /// Many classes inherit `Object.hashCode`, so its intrinsic is worth a test of the selected record.
    fn call_unless_inherited(&mut self, method: MethodId, record: Value, call: &Invocation) -> Step {
        let records = [record, self.method_record(method)];
        let is_inherited = self.compute(Op::Test(Condition::Equal), &records, Kind::Int);
        let mut paths = Vec::new();
        self.fork(is_inherited, true, 0.3, |builder| {
            builder.call(Call::Plain, record, call, call.result)?;
            paths.push(builder.path.clone());
            Err(Stop::Ended)
        })?;
        match self.call_method(method, call) {
            Ok(()) => paths.push(self.path.clone()),
            Err(Stop::Ended) => {}
            Err(declined) => return Err(declined),
        }
        self.join(paths)
    }

    fn call(&mut self, kind: Call, record: Value, call: &Invocation, result: Option<Kind>) -> Step {
        self.discard(call.operands);
        let state = self.current_state();
        let on_throw = self.on_throw();
        let value = self.emit(
            Op::Call(kind, on_throw),
            &[&[record], &call.arguments[..]].concat(),
            result,
            Some(state),
        );
        if on_throw == OnThrow::Continue {
            self.catch_from_call()?;
        }
        if call.result.is_some() {
            self.push(value);
        }
        Ok(())
    }

    pub(super) fn return_(&mut self, kind: Option<Kind>) -> Step {
        let info = self.vm.method(self.method());
        let result = kind.map(|_| {
            self.narrow(self.peek::<1>()[0], BasicType::of(descriptor::return_type(&info.descriptor)))
        });
        if self.scopes.len() > 1 {
            if let Some(object) = self.scope().lock {
                self.unlock(object)?;
            }
            self.path.slots = vec![result];
            let path = self.path.clone();
            self.scope_mut().returns.push(path);
        } else if self.path.locks.is_empty() {
            if info.access_flags.is_synchronized() {
                self.emit(Op::UnlockMethod, &[], None, None);
            }
            self.graph[self.path.block].exit = Exit::Return(result);
        } else {
            return Err(Stop::Declined("it may return without unlocking"));
        }
        Err(Stop::Ended)
    }
}
