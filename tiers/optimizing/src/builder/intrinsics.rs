//! Intrinsics. Most rows of the table become one node. Some are *special*: they mean something that the graph can
//! already say, and then passes see through them.

use siphon_classfile::{Condition, Kind, Operator};
use siphon_intrinsics::{Access, Intrinsic, Special, recognize};
use siphon_jit::{Check, ClassId, Constant, MethodId, Reason, Speculation};

use super::calls::Invocation;
use super::facts::Fact;
use super::{Builder, Step};
use crate::ir::{Op, Source, Value};

impl Builder<'_, '_> {
    /// Says whether it has dealt with the call.
    pub(super) fn expand_intrinsic(&mut self, method: MethodId, call: &Invocation) -> Step<bool> {
        let caller = self.method();
        let bci = self.scope().bci;
        let Some(row) = recognize(self.vm, caller, bci, method) else { return Ok(false) };
        let decision = self.expand_row(row, method, call)?;
        self.vm.report_intrinsic(caller, bci, method, decision);
        Ok(decision.is_ok())
    }

    /// Gives how it has dealt with the call, or why it has not.
    fn expand_row(
        &mut self,
        row: &'static Intrinsic,
        method: MethodId,
        call: &Invocation,
    ) -> Step<Result<&'static str, &'static str>> {
        let row = row.bolder.filter(|_| self.may_bet(Speculation::FastPath)).unwrap_or(row);
        if row.needs_frame_state() && !self.may_bet(Speculation::FastPath) {
            return Ok(Err("it has met a case here that it does not cover"));
        }
        if let Some(Special::Box(basic_type)) = row.special
            && let Err(reason) = siphon_intrinsics::box_layout(self.vm, basic_type)
        {
            return Ok(Err(reason));
        }
        if let Some(special) = row.special
            && self.expand_special(special, call)?
        {
            return Ok(Ok("the graph says what it means"));
        }
        if !row.has_code() {
            return Ok(Err("too little is known about its arguments"));
        }
        let row = match row.special {
            Some(Special::Accessor(..)) => self.confine(row, call.arguments[1], call.arguments[2])?,
            Some(Special::ArrayCopy) if let Some(element) = self.element_type(call.arguments[2]) => {
                row.confined_to(Access::Elements(element), false)
            }
            _ => row,
        };
        let state = row.needs_frame_state().then(|| self.checkpoint());
        let info = self.vm.method(method);
        let kind = siphon_classfile::descriptor::return_kind(&info.descriptor);
        let result = self.emit(Op::Intrinsic(row), &call.arguments, kind, state);
        self.finish_intrinsic(call, Some(result));
        Ok(Ok("its code replaces the call"))
    }

    fn finish_intrinsic(&mut self, call: &Invocation, result: Option<Value>) {
        self.discard(call.operands);
        if let Some(result) = result.filter(|_| call.result.is_some()) {
            self.push(result);
        }
    }

    /// For an object of whose class no more is known than this.
    fn allocate_like(&mut self, op: Op, arguments: &[Value], fact: Fact) -> Value {
        let state = self.checkpoint();
        let object = self.emit(op, arguments, Some(Kind::Reference), Some(state));
        self.facts[object] = Fact { is_object: true, ..fact };
        object
    }

    /// All handles that test something share one bytecode, so the library counts the outcomes for each by itself. If one
    /// has never come, the code leaves it to the interpreter, which counts it for the next version.
    fn profiled_boolean(&mut self, arguments: &[Value]) -> Step<Value> {
        let counts = arguments.get(1).and_then(|&array| self.vm.library_counts(self.root(array)?));
        let outcome = match counts.as_deref() {
            _ if self.truth(arguments[0]).is_some() => return Ok(arguments[0]),
            Some([0, (1..)]) => true,
            Some([(1..), 0]) => false,
            _ => return Ok(arguments[0]),
        };
        self.guard(Check::Branch, arguments[0], outcome, Reason::Unlinked)?;
        Ok(self.graph.int(outcome))
    }

    /// With a constant factor, such as a layout's size, there is no overflow if the other is inside a range. That check is
    /// like one of bounds, and goes the same way.
    fn scale_exactly(&mut self, factors: &[Value]) -> Step<Option<Value>> {
        let [value, scale] = match self.graph.bits(factors[0]) {
            Some(_) => [factors[1], factors[0]],
            None => [factors[0], factors[1]],
        };
        let Some(bits @ 2..) = self.graph.bits(scale) else { return Ok(None) };
        let most = i64::MAX / bits;
        let [most, span] = [most, 2 * most + 1].map(|bits| self.graph.constant(Kind::Long, bits));
        let shifted = self.compute(Op::Binary(Operator::Add), &[value, most], Kind::Long);
        let fits = self.compute(Op::Below, &[shifted, span], Kind::Int);
        self.guard(Check::Intrinsic, fits, true, Reason::Speculation(Speculation::FastPath))?;
        Ok(Some(self.compute(Op::Binary(Operator::Multiply), &[value, scale], Kind::Long)))
    }

    /// That of the method which has called the current one, if it is part of this compilation.
    fn caller_class(&self) -> Option<ClassId> {
        let mut callers = self.scopes.iter().rev().skip(1).map(|scope| scope.flow.method);
        callers.find(|&method| !self.vm.only_forwards(method)).map(|method| self.vm.method(method).class)
    }

    fn expand_special(&mut self, special: Special, call: &Invocation) -> Step<bool> {
        let arguments = &call.arguments[..];
        let class_in =
            |builder: &Self, index: usize| builder.vm.class_of_mirror(builder.root(arguments[index])?);
        // These push their result themselves, so they are not for a call that ignores it.
        let allocates = call.result.is_some();
        let result = match special {
            Special::GetClass => match self.fact(arguments[0]).exact_class() {
                Some(class) => self.constant(Constant::Root(self.vm.class(class).mirror)),
                None => {
                    let record = self.class_of(arguments[0]);
                    let mirror = self.compute(Op::Mirror, &[record], Kind::Reference);
                    self.facts[mirror] = Fact { is_object: true, ..Fact::default() };
                    mirror
                }
            },
            Special::IsInstance if let Some(class) = class_in(self, 0) => {
                self.instance_of(arguments[1], class)
            }
            Special::IsCompileConstant => {
                self.graph.int(matches!(self.graph[arguments[0]].op, Op::Root(_) | Op::Constant(_)))
            }
            Special::CallerClass if let Some(class) = self.caller_class() => {
                self.constant(Constant::Root(self.vm.class(class).mirror))
            }
            Special::Accessor(accessor, basic_type)
                if let Some(field) = self.accessed_field(arguments[1], arguments[2], basic_type) =>
            {
                self.access_field(accessor, arguments[1], field, &arguments[3..])
            }
            Special::ArrayCopy if let Some((element, count)) = self.short_copy(arguments) => {
                self.copy_elements(element, arguments, count)?;
                arguments[0]
            }
            Special::MultiplyExact if let Some(product) = self.scale_exactly(arguments)? => product,
            Special::FirstArgument => self.profiled_boolean(arguments)?,
            Special::KeepAlive => self.emit(Op::KeepAlive, arguments, None, None),
            Special::CheckIndex => {
                let zero = self.graph.constant(self.graph.kind(arguments[1]), 0);
                for (op, operands, truth) in [
                    (Op::Test(Condition::Less), [arguments[1], zero], false),
                    (Op::Below, [arguments[0], arguments[1]], true),
                ] {
                    let condition = self.compute(op, &operands, Kind::Int);
                    self.guard(Check::Bounds, condition, truth, Reason::Speculation(Speculation::FastPath))?;
                }
                arguments[0]
            }
            Special::Box(basic_type)
                if allocates && let Ok(layout) = siphon_intrinsics::box_layout(self.vm, basic_type) =>
            {
                let cached = layout.cache.zip(self.graph.bits(arguments[0]));
                match cached.and_then(|(cache, bits)| Some((self.vm.cached_box(cache, bits)?, bits))) {
                    Some((constant, bits)) => self.constant_from(constant, Source::Box(bits)),
                    None => {
                        self.allocate(
                            Op::Box(self.class(layout.class), basic_type, layout.offset, layout.cache),
                            arguments,
                            call.operands,
                        );
                        return Ok(true);
                    }
                }
            }
            Special::AllocateInstance
                if allocates
                    && let Some(class) =
                        class_in(self, 1).filter(|&class| self.vm.class(class).is_instantiable) =>
            {
                return self.new_instance(class, call.operands).map(|()| true);
            }
            Special::NewArray
                if allocates
                    && let Some(class) =
                        class_in(self, 0).filter(|&class| self.vm.class(class).can_be_component) =>
            {
                self.new_array(class, arguments[1], call.operands);
                return Ok(true);
            }
            Special::NewArray if self.may_bet(Speculation::FastPath) => {
                let record = self.emit(Op::ArrayClass, &arguments[..1], Some(Kind::Int), None);
                self.guard(Check::Intrinsic, record, true, Reason::Speculation(Speculation::FastPath))?;
                self.allocate_like(Op::NewAnyArray, &[record, arguments[1]], Fact::default())
            }
            Special::Clone if let Some(component) = self.component(arguments[0]) => {
                let op = Op::CloneArray(self.vm.class(component).basic_type);
                self.allocate_like(op, arguments, self.fact(arguments[0]))
            }
            Special::Clone if allocates && let Some(class) = self.cloned_class(arguments[0]) => {
                return self.clone_instance(arguments[0], class, call.operands).map(|()| true);
            }
            _ => return Ok(false),
        };
        self.finish_intrinsic(call, Some(result));
        Ok(true)
    }
}
