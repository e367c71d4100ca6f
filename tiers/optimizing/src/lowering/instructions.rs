//! The Wasm for each operation.

use siphon_classfile::{BasicType, Kind, Operator};
use siphon_emit::{Label, Likelihood, Operand};
use siphon_jit::{Helper, Reason, Resume, Speculation};
use siphon_layout::{class, global};
use wasm_encoder::Instruction::*;

use super::Lowering;
use crate::ir::{Op, Place, Value};

/// A larger instance may be born in the old space.
const MAX_SURELY_YOUNG_SIZE: u32 = 1024;

impl Lowering<'_, '_> {
    pub(super) fn write_node(&mut self, value: Value) {
        let graph = self.graph;
        let node = &self.graph[value];
        if let Some(mark) = self.vm.mark(graph.scopes[usize::from(node.origin.scope)].method, node.origin.bci)
        {
            self.asm.store_global(global::MARK, Operand::word(mark));
        }
        if node.op.allocates() || matches!(node.op, Op::Call(..)) {
            self.fresh = None;
        }
        if let Op::Call(call, on_throw) = node.op {
            return self.call(value, call, on_throw);
        }
        let (operands, element_offset) = super::addresses::operands(graph, value);
        let x: Vec<Operand> = operands.iter().map(|&argument| self.operand(argument)).collect();
        let kind = || graph.kind(node.arguments[0]);
        let asm = &mut self.asm;
        match node.op {
            Op::Parameter | Op::Constant(_) | Op::Root(_) | Op::Virtual(_) | Op::Call(..) => {
                unreachable!("{:?} is not written here", node.op)
            }
            Op::Binary(Operator::Remainder) if matches!(kind(), Kind::Float | Kind::Double) => {
                self.frame.remainder(asm, kind(), x[0], x[1])
            }
            Op::Binary(operator) => _ = asm.binary(kind(), operator, x[0], x[1]),
            Op::Negate => _ = asm.negate(kind(), x[0]),
            Op::Convert(to) => _ = asm.push(x[0]).convert(kind(), to),
            Op::Compare(nan) => _ = asm.compare(kind(), nan, x[0], x[1]),
            Op::Test(condition) => _ = asm.test(kind(), condition, x[0], x[1]),
            Op::Below => _ = asm.push_all(&x).op(if kind() == Kind::Long { I64LtU } else { I32LtU }),
            Op::Select => _ = asm.push_all(&[x[1], x[2], x[0]]).op(Select),

            Op::ClassOf => _ = asm.class_of(x[0]),
            Op::Length => _ = asm.array_length(x[0]),
            Op::InstanceOf(class) => _ = asm.is_instance(x[0], &self.vm.class(class)),
            Op::Mirror => _ = asm.push(x[0]).load_word(class::MIRROR).load_word(0),
            Op::IsInitialized(id) => {
                let initializer = self.vm.class(id).record + class::INITIALIZER;
                asm.load_global(initializer)
                    .op(I32Eqz)
                    .load_global(initializer)
                    .load_global(global::THREAD_NUMBER)
                    .op(I32Eq)
                    .op(I32Or);
            }

            Op::Load(Place::Field(_, basic_type, offset)) => _ = asm.push(x[0]).load(basic_type, offset),
            Op::Load(Place::Element(element)) => {
                _ = asm.shifted_array(element, x[0], x[1]).load(element, element_offset)
            }
            Op::Store(Place::Field(_, basic_type, offset))
                if self.fresh == Some(node.arguments[0]) || basic_type != BasicType::Reference =>
            {
                asm.push_all(&x).store(basic_type, offset);
            }
            Op::Store(Place::Field(_, basic_type, offset)) => asm.store_field(basic_type, x[0], offset, x[1]),
            Op::Store(Place::Element(element @ BasicType::Reference)) => {
                asm.store_element(element, x[0], x[1], x[2])
            }
            Op::Store(Place::Element(element)) => {
                _ = asm.shifted_array(element, x[0], x[1]).push(x[2]).store(element, element_offset)
            }
            Op::New(class) => {
                let info = self.vm.class(class.id);
                self.allocate(value, Operand::word(class.record), Operand::int(0), |asm, slow| {
                    asm.allocate_instance(&info, slow)
                });
                self.fresh = (info.instance_size <= MAX_SURELY_YOUNG_SIZE).then_some(value);
            }
            Op::NewArray(class, element) => {
                let info = self.vm.class(class.id);
                self.allocate(value, Operand::word(class.record), x[0], |asm, slow| {
                    asm.allocate_array(&info, element, x[0], slow)
                });
            }
            Op::ArrayClass => {
                asm.push(x[0]).load_word(self.vm.mirror_record_offset());
                asm.call_helper(Helper::ArrayClass, 1).op(I32WrapI64);
            }
            Op::NewAnyArray => {
                self.allocate(value, x[0], x[1], |asm, slow| asm.allocate_any_array(x[0], None, x[1], slow))
            }
            Op::CloneArray(element) => self.clone_array(value, element, x[0]),
            Op::NewMultiArray(class) => self.allocate_multi_array(value, class, &x),
            Op::Box(class, basic_type, offset, cache) => {
                self.make_box(value, class, (basic_type, offset), cache, x[0])
            }
            Op::NewException(exception) => {
                // The helper reads only the methods and bcis of the site.
                let site = self.site(value, Resume::Reexecute(Reason::Exception), &[]);
                self.frame.new_exception(&mut self.asm, site, exception, [x[0], x[1]]);
            }

            Op::Lock => {
                let blocked = self.exit(value, Reason::Runtime);
                self.asm.lock(x[0], blocked);
            }
            Op::Unlock if node.state.is_some() => {
                let throws = self.exit(value, Reason::Exception);
                self.asm.unlock(x[0], throws);
            }
            Op::Unlock => self.without_failure(|lowering, failed| lowering.asm.unlock(x[0], failed)),
            Op::UnlockMethod => self.without_failure(|lowering, failed| lowering.asm.unlock_latest(failed)),
            Op::KeepAlive => {}

            Op::Guard(expected, reason) => self.guard(value, expected, reason, &x),
            Op::CheckStore => self.check_store(value, &x),
            Op::Poll { .. } => self.poll(value),
            Op::Charge => self.charge(value, x[0]),

            Op::Watch(cell) => _ = asm.store_global(cell, x[0]),
            Op::Target(site) => {
                let record = asm.select_method(self.vm, &graph.call_sites[site as usize], &x, None);
                asm.push(record);
            }
            Op::Threw => _ = asm.load_global(global::STATUS),
            Op::Catch => {
                self.frame.return_if_unwinding(asm);
                self.frame.catch(asm);
                asm.load_global(global::EXCEPTION);
            }
            Op::Rethrow => {
                self.put_in_flight(node.arguments[0]);
                let exit = self.exit(value, Reason::Unlinked);
                self.asm.jump(exit);
                let unreachable = self.asm.label();
                self.asm.switch_to(unreachable);
            }
            Op::Intrinsic(row) => {
                let otherwise =
                    node.state.map(|_| self.exit(value, Reason::Speculation(Speculation::FastPath)));
                row.emit(&mut self.asm, self.vm, &x, otherwise);
            }

            Op::Vector(op, lanes) => {
                let first = node.arguments.first().and_then(|&first| graph.lanes(first));
                asm.lanewise(op, first.unwrap_or(lanes).element, lanes.element, &x);
            }
            Op::Lane(lane) => {
                let lanes = graph.lanes(node.arguments[0]).expect("only a vector has lanes");
                asm.push(x[0]).lane(lanes.element, lane);
            }
            Op::LoadVector(lanes) => {
                _ = asm.shifted_array(lanes.element, x[0], x[1]).load_vector(lanes, element_offset)
            }
            Op::StoreVector(lanes) => {
                asm.shifted_array(lanes.element, x[0], x[1]).push(x[2]).store_vector(lanes, element_offset);
            }
        }
        if node.kind.is_some() {
            self.define(value);
        }
    }

    fn guard(&mut self, value: Value, expected: bool, reason: Reason, operands: &[Operand]) {
        let mut failed = self.exit(value, reason);
        let done = self.asm.label();
        if let Some(&applies) = operands.get(1) {
            failed = self.asm.aside(|asm| asm.push(applies).branch(failed, Likelihood::Unlikely).jump(done));
        }
        self.asm.push(operands[0]);
        if expected {
            self.asm.op(I32Eqz);
        }
        self.asm.escape_if(failed).continue_in(done);
    }

    fn check_store(&mut self, value: Value, operands: &[Operand]) {
        let throws = self.exit(value, Reason::Exception);
        let object = self.vm.class(self.vm.class_for(BasicType::Reference)).record;
        let &[array, stored, fitting] = operands else {
            return self.asm.check_array_store(operands[0], operands[1], object, throws);
        };
        let done = self.asm.label();
        let other = self.asm.aside(|asm| {
            asm.check_array_store(array, stored, object, throws);
            asm.jump(done);
        });
        self.asm.class_of(array).push(fitting).op(I32Ne).escape_if(other).continue_in(done);
    }

    /// For a sequence that wants a label to fail to, where the builder has shown that it will not.
    fn without_failure(&mut self, write: impl FnOnce(&mut Self, Label)) {
        let done = self.asm.label();
        write(self, done);
        self.asm.continue_in(done);
    }
}
