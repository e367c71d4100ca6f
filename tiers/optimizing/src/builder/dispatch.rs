//! Devirtualization: finding out which method a call runs.
//!
//! In order of preference: the receiver's class is known; only one method exists in the classes loaded so far,
//! which costs nothing but an assumption; or the profile has seen one or two classes, which are tested for.

use siphon_classfile::{Condition, Kind};
use siphon_core::compiler::{CallSite, Dispatch, Reason, Receivers, Speculation};
use siphon_core::{ClassId, MethodId};

use super::calls::Invocation;
use super::{Builder, Step, Stop};
use crate::ir::{Op, Value};

impl Builder<'_, '_> {
    pub(super) fn dispatch(&mut self, site: CallSite, mut call: Invocation) -> Step {
        match site.dispatch {
            Dispatch::Direct => self.call_method(site.method, &call),
            Dispatch::Virtual(_) | Dispatch::Interface => self.call_virtual(site, site.method, &call, None),
            Dispatch::MethodHandle => match self.root(call.arguments[0]) {
                Some(handle) => self.call_method(self.vm.method_handle_target(handle), &call),
                None => self.call_indirectly(site, &call, None),
            },
            Dispatch::Member { selects, .. } => {
                let member = call.arguments.pop();
                match member.and_then(|member| self.root(member)).map(|member| self.vm.member_target(member))
                {
                    Some(method) if selects => self.call_virtual(site, method, &call, member),
                    Some(method) => self.call_method(method, &call),
                    None => self.call_indirectly(site, &call, member),
                }
            }
        }
    }

    fn call_virtual(
        &mut self,
        site: CallSite,
        resolved: MethodId,
        call: &Invocation,
        member: Option<Value>,
    ) -> Step {
        let (receiver, holder) = (call.arguments[0], self.vm.method(resolved).class);
        let fact = self.fact(receiver);
        // The verifier lets anything pass for an interface.
        let class = fact.class.filter(|&class| self.vm.is_subtype(class, holder)).or((!self
            .vm
            .class(holder)
            .is_interface)
            .then_some(holder));
        let certain = match class {
            Some(class) if fact.is_exact => self.vm.select(class, resolved),
            Some(class) => {
                self.vm.unique_concrete_method(class, resolved).map(|answer| self.vm.assume(answer))
            }
            None => None,
        };
        if let Some(method) = certain {
            return self.call_method(method, call);
        }

        let may_bet = self.may_bet(Speculation::ReceiverClass);
        let seen = match self.scope().flow.profile.receivers(self.scope().bci) {
            Receivers::One(class) => vec![class],
            Receivers::Two(first, second) => vec![first, second],
            _ => Vec::new(),
        };
        // The profile is shared by all callers, so it may have classes that cannot come here.
        let seen: Vec<ClassId> = seen
            .into_iter()
            .filter(|&seen| fact.class.is_none_or(|known| self.vm.is_subtype(seen, known)))
            .collect();
        let targets: Vec<(ClassId, MethodId)> =
            seen.into_iter().filter_map(|class| Some((class, self.vm.select(class, resolved)?))).collect();
        if let (true, None, true) = (targets.is_empty(), class, may_bet)
            && let Some(answer) = self.vm.unique_concrete_method(holder, resolved)
        {
            let method = self.vm.assume(answer);
            let implements = self.instance_of(receiver, holder);
            self.guard(implements, true, Reason::Speculation(Speculation::ReceiverClass))?;
            return self.call_method(method, call);
        }
        if targets.is_empty() {
            self.vm.report_inlining(
                self.method(),
                self.scope().bci,
                resolved,
                Err("the receiver has too many classes, or none has been seen"),
            );
        }

        let mut paths = Vec::new();
        let outcome =
            self.switch_on_class(&targets, call, may_bet, &mut paths).and_then(|is_done| match is_done {
                true => Ok(()),
                false => self.call_indirectly(site, call, member),
            });
        match outcome {
            Ok(()) => paths.push(self.path.clone()),
            Err(Stop::Ended) => {}
            Err(declined) => return Err(declined),
        }
        self.join(paths)
    }

    /// Tests for each class in turn, and collects the paths after their calls. If it may bet, the last test is a
    /// guard, and the result says that the current path has made its call too.
    fn switch_on_class(
        &mut self,
        targets: &[(ClassId, MethodId)],
        call: &Invocation,
        may_bet: bool,
        paths: &mut Vec<super::Path>,
    ) -> Step<bool> {
        for (index, &(class, method)) in targets.iter().enumerate() {
            let records = [self.class_of(call.arguments[0]), self.graph.int(self.class(class).record as i32)];
            let is_match = self.compute(Op::Test(Condition::Equal), &records, Kind::Int);
            let is_last = index + 1 == targets.len();
            if is_last && may_bet {
                self.guard(is_match, true, Reason::Speculation(Speculation::ReceiverClass))?;
                return self.call_method(method, call).map(|()| true);
            }
            self.fork(is_match, false, if is_last { 0.2 } else { 0.5 }, |builder| {
                builder.call_method(method, call)?;
                paths.push(builder.path.clone());
                Err(Stop::Ended)
            })?;
        }
        Ok(false)
    }
}
