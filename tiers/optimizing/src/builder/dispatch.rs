//! Devirtualization: finding out which method a call runs.
//!
//! In order of preference: the receiver's class is known; only one method exists in the classes loaded so far,
//! which costs nothing but an assumption; or the profile has seen one or two classes, which are tested for. If it has
//! seen more, the call is watched, and a later compilation tests for those that samples have found most often.

use siphon_classfile::{Condition, Kind};
use siphon_jit::{CallSite, Check, ClassId, Dispatch, MethodId, Reason, Receivers, Speculation};

use super::calls::Invocation;
use super::paths::Path;
use super::{Builder, Step, Stop};
use crate::ir::{Op, Value};

/// A rarer call is not watched.
const MIN_FREQUENCY_FOR_SAMPLES: f32 = 0.05;
/// The share of the receivers that is left for classes which have not been seen.
const UNSEEN: f32 = 0.01;

/// A class that is worth testing for.
struct Target {
    class: ClassId,
    method: MethodId,
    /// Of all receivers.
    share: f32,
}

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
        if let Some(method) = self.only_target(resolved, call.arguments[0])? {
            return self.call_method(method, call);
        }
        let (classes, bet) = self.likely_classes(resolved, call.arguments[0]);
        let target = |(class, share)| Some(Target { class, method: self.vm.select(class, resolved)?, share });
        let targets: Vec<Target> = classes.into_iter().filter_map(target).collect();
        if targets.is_empty() {
            self.await_profile()?;
            self.vm.report_inlining(
                self.method(),
                self.scope().bci,
                resolved,
                Err("its receiver may have too many classes"),
            );
        }
        let mut paths = Vec::new();
        let outcome = self.switch_on_class(&targets, call, bet, &mut paths);
        match outcome
            .and_then(|is_done| if is_done { Ok(()) } else { self.call_indirectly(site, call, member) })
        {
            Ok(()) => paths.push(self.path.clone()),
            Err(Stop::Ended) => {}
            Err(declined) => return Err(declined),
        }
        self.join(paths)
    }

    // ANCHOR: only_target
    fn only_target(&mut self, resolved: MethodId, receiver: Value) -> Step<Option<MethodId>> {
        let fact = self.fact(receiver);
        let holder = self.vm.method(resolved).class;
        let known = fact.class.filter(|&class| self.vm.is_subtype(class, holder));
        // No array class overrides anything.
        if let Some(class) = known.filter(|_| fact.is_exact || self.component(receiver).is_some()) {
            return Ok(self.vm.select(class, resolved));
        }
        let Some(answer) = self.vm.unique_concrete_method(known.unwrap_or(holder), resolved) else {
            return Ok(None);
        };
        if known.is_none() && self.vm.class(holder).is_interface {
            // The verifier lets anything pass for an interface. One comparison with a class is the cheaper test.
            if matches!(self.scope().flow.profile.receivers(self.scope().bci), Receivers::One(_)) {
                return Ok(None);
            }
            let implements = self.instance_of(receiver, holder);
            self.guard(Check::Interface, implements, true, Reason::Exception)?;
        }
        Ok(Some(self.vm.assume(answer)))
    }
    // ANCHOR_END: only_target

    /// The classes worth testing for, each with its share, and the bet that no other comes, if that may be made.
    fn likely_classes(
        &mut self,
        resolved: MethodId,
        receiver: Value,
    ) -> (Vec<(ClassId, f32)>, Option<Speculation>) {
        let holder = self.vm.method(resolved).class;
        let known = self.fact(receiver).class;
        let receivers = self.scope().flow.profile.receivers(self.scope().bci);
        let (mut classes, bet) = match receivers {
            Receivers::One(class) => (vec![class], Some(Speculation::ReceiverClass)),
            Receivers::Two(first, second) => (vec![first, second], Some(Speculation::ReceiverPair)),
            _ => (Vec::new(), None),
        };
        // The profile is shared by all callers, so it may have classes that cannot come here.
        classes.retain(|&class| known.is_none_or(|known| self.vm.is_subtype(class, known)));
        let bet = bet.filter(|&bet| !classes.is_empty() && self.may_bet(bet));
        if bet.is_none() && receivers != Receivers::None && self.frequency() >= MIN_FREQUENCY_FOR_SAMPLES {
            let mut sampled = self.watch(receiver);
            sampled.retain(|&(class, _)| {
                known.into_iter().chain([holder]).all(|bound| self.vm.is_subtype(class, bound))
            });
            if !sampled.is_empty() {
                return (sampled, None);
            }
        }
        let share = 0.9 / classes.len() as f32;
        (classes.into_iter().map(|class| (class, share)).collect(), bet)
    }

    /// Has the VM sample the current call's receivers, and gives the classes that it has found so far.
    fn watch(&mut self, receiver: Value) -> Vec<(ClassId, f32)> {
        let calls: Vec<_> = self.scopes.iter().map(|scope| (scope.flow.method, scope.bci)).collect();
        let samples = self.vm.sampled_receivers(&calls);
        if let Some(cell) = samples.cell {
            let record = self.class_of(receiver);
            self.emit(Op::Watch(cell), &[record], None, None);
        }
        samples
            .classes
            .into_iter()
            .map(|(class, percent)| (class, percent as f32 / 100.0 * (1.0 - UNSEEN)))
            .collect()
    }

    /// Tests for each class in turn, and collects the paths after their calls. With a bet, the last test is a
    /// guard, and the result says that the current path has made its call too.
    fn switch_on_class(
        &mut self,
        targets: &[Target],
        call: &Invocation,
        bet: Option<Speculation>,
        paths: &mut Vec<Path>,
    ) -> Step<bool> {
        let mut left = 1.0;
        for (index, &Target { class, method, share }) in targets.iter().enumerate() {
            let records = [self.class_of(call.arguments[0]), self.class_record(class)];
            let is_match = self.compute(Op::Test(Condition::Equal), &records, Kind::Int);
            if let Some(bet) = bet.filter(|_| index + 1 == targets.len()) {
                self.drop_implied_cast(call.arguments[0], class);
                self.guard_receiver(
                    is_match,
                    targets[..index].iter().map(|target| target.class).collect(),
                    bet,
                )?;
                return self.call_method(method, call).map(|()| true);
            }
            self.fork(is_match, false, 1.0 - share / left, |builder| {
                builder.call_method(method, call)?;
                paths.push(builder.path.clone());
                Err(Stop::Ended)
            })?;
            left -= share;
        }
        Ok(false)
    }
}
