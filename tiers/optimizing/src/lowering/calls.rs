//! The nodes that may leave this function for a while: calls, allocations and polls.

use siphon_classfile::{BasicType, Condition, Kind, Operator};
use siphon_emit::{Assembler, Label, Likelihood, Operand};
use siphon_jit::{BoxCache, ClassInfo, Helper, Reason, Resume, Signature, Speculation};
use siphon_layout::{array, global};
use wasm_encoder::Instruction::*;

use super::Lowering;
use crate::ir::{Call, Class, OnThrow, Value};

/// A loop that is charged more ticks than this would keep other threads, and a browser, waiting too long.
const MAX_TICKS_OF_SHORT_LOOP: i32 = 1 << 21;

impl Lowering<'_, '_> {
    pub(super) fn call(&mut self, value: Value, call: Call, on_throw: OnThrow) {
        let node = &self.graph[value];
        let operands: Vec<Operand> = node.arguments.iter().map(|&argument| self.operand(argument)).collect();
        let parameters = node.arguments[1..]
            .iter()
            .map(|&argument| Signature::value_type(self.graph.kind(argument)))
            .collect();
        let signature = Signature { parameters, result: node.kind.map(Signature::value_type) };

        let mut after = self.live.clone();
        self.liveness.step(value, &mut after);
        let kept: Vec<Value> = super::members(&after).filter(|&kept| kept != value).collect();
        for &kept in kept.iter().chain(&self.liveness.in_state[node.state.expect("a call has a state")]) {
            self.store(kept);
        }
        let site = self.site(value, Resume::AfterCall, &kept);
        let frame = &mut self.frame;
        let asm = &mut self.asm;
        let record = operands[0];
        let arguments = &operands[1..];
        match call {
            Call::Plain => frame.call(asm, self.vm, site, record, &signature, arguments),
            Call::Recursive => frame.call_itself(asm, self.vm, site, arguments),
            Call::IgnoringResult => {
                frame.call_ignoring_result(asm, self.vm, site, record, &signature, arguments)
            }
        }
        self.places.in_local.clear();
        if node.kind.is_some() {
            self.define(value);
        }
        match on_throw {
            OnThrow::Propagate => self.frame.propagate_if_thrown(&mut self.asm),
            OnThrow::Deoptimize => self.frame.leave_if_thrown(&mut self.asm),
            OnThrow::Continue => {}
        }
    }

    /// Leaves the object on Wasm's stack. `inline` allocates, or escapes to the label.
    pub(super) fn allocate(
        &mut self,
        value: Value,
        record: Operand,
        length: Operand,
        inline: impl FnOnce(&mut Assembler, Label) -> Operand,
    ) {
        let object = self.temporary();
        let done = self.asm.label();
        let common = self.places.clone();
        let slow = self.aside(|lowering| {
            let live = lowering.store_live();
            let site = lowering.site(value, Resume::Reexecute(Reason::Exception), &live);
            let made = lowering.frame.call_allocator_for(&mut lowering.asm, site, record, length);
            lowering.asm.push(made).set(object);
            lowering.restore(&common);
            lowering.asm.jump(done);
        });
        let made = inline(&mut self.asm, slow);
        self.asm.push(made).set(object).continue_in(done).push(object);
    }

    pub(super) fn clone_array(&mut self, value: Value, element: BasicType, source: Operand) {
        let [record, length, copy] = [self.temporary(), self.temporary(), self.temporary()];
        self.asm.class_of(source).set(record).array_length(source).set(length);
        let record = record.into();
        let length = length.into();
        self.allocate(value, record, length, |asm, slow| {
            asm.allocate_any_array(record, Some(element), length, slow)
        });
        self.asm.set(copy);
        // The source may have moved.
        let source = self.operand(self.graph[value].arguments[0]);
        siphon_intrinsics::copy_all_elements(&mut self.asm, source, copy.into(), element);
        self.asm.push(copy);
    }

    pub(super) fn allocate_multi_array(&mut self, value: Value, class: Class, lengths: &[Operand]) {
        let whole = self.vm.class(class.id);
        let array = self.temporary();
        let done = self.asm.label();
        let common = self.places.clone();
        let slow = self.aside(|lowering| {
            let live = lowering.store_live();
            let site = lowering.site(value, Resume::Reexecute(Reason::Exception), &live);
            lowering.frame.new_multi_array(&mut lowering.asm, site, &whole, lengths);
            lowering.asm.set(array);
            lowering.restore(&common);
            lowering.asm.jump(done);
        });
        let component =
            |class: &ClassInfo| self.vm.class(class.component.expect("it has so many dimensions"));
        if let &[rows, columns] = lengths {
            let row = component(&whole);
            let matrix =
                self.asm.allocate_matrix([&whole, &row], component(&row).basic_type, [rows, columns], slow);
            self.asm.push(matrix).set(array).jump(done);
        } else {
            self.asm.jump(slow);
        }
        self.asm.switch_to(done).push(array);
    }

    pub(super) fn make_box(
        &mut self,
        value: Value,
        class: Class,
        field: (BasicType, u32),
        cache: Option<BoxCache>,
        content: Operand,
    ) {
        let object = self.temporary();
        let done = self.asm.label();
        let info = self.vm.class(class.id);
        if let Some(BoxCache { root, low, high }) = cache {
            let kind = field.0.kind();
            let index = self.temporary();
            let cached = self.asm.aside(|asm| {
                asm.push(content)
                    .convert(kind, BasicType::Int)
                    .int(low)
                    .op(I32Sub)
                    .int(2)
                    .op(I32Shl)
                    .set(index);
                asm.constant_object(self.vm, root)
                    .push(index)
                    .op(I32Add)
                    .load_word(array::ELEMENTS)
                    .set(object)
                    .jump(done);
            });
            self.asm.binary(kind, Operator::Subtract, content, Operand::Constant(kind, low.into()));
            self.asm.push(Operand::Constant(kind, i64::from(high) - i64::from(low)));
            self.asm.op(if kind == Kind::Long { I64LeU } else { I32LeU }).branch(cached, Likelihood::Unknown);
        }
        self.allocate(value, Operand::word(class.record), Operand::int(0), |asm, slow| {
            asm.allocate_instance(&info, slow)
        });
        self.asm.set(object).store_field(field.0, object.into(), field.1, content);
        self.asm.continue_in(done).push(object);
    }

    pub(super) fn poll(&mut self, value: Value) {
        let resume = self.asm.label();
        let common = self.places.clone();
        let due = self.aside(|lowering| {
            lowering.store_live();
            let site = lowering.site(value, Resume::Reexecute(Reason::Yield), &[]);
            let restore = lowering.asm.label();
            lowering.frame.charge(&mut lowering.asm, site, restore);
            lowering.asm.switch_to(restore);
            lowering.restore(&common);
            lowering.asm.jump(resume);
        });
        self.frame.count_iteration(&mut self.asm, due);
        self.asm.continue_in(resume);
    }

    pub(super) fn charge(&mut self, value: Value, ticks: Operand) {
        let left = self.temporary();
        let resume = self.asm.label();
        let common = self.places.clone();
        let due = self.aside(|lowering| {
            lowering.store_live();
            let too_long = lowering.exit(value, Reason::Speculation(Speculation::ShortLoop));
            lowering
                .asm
                .test(Kind::Int, Condition::Greater, ticks, Operand::int(MAX_TICKS_OF_SHORT_LOOP))
                .escape_if(too_long);
            let site = lowering.site(value, Resume::Reexecute(Reason::Yield), &[]);
            let yields = lowering.aside(|lowering| lowering.frame.leave(&mut lowering.asm, site));
            lowering.asm.word(site).call_helper(Helper::Tick, 1).op(I32WrapI64).escape_if(yields);
            lowering.restore(&common);
            lowering.asm.jump(resume);
        });
        self.asm.int(0).load_global(global::TICKS).push(ticks).op(I32Sub).tee(left).store_word(global::TICKS);
        self.asm.push(left).int(0).op(I32LtS).escape_if(due).continue_in(resume);
    }
}
