//! Translates bytecode into the interpreter's instructions, in one pass.
//!
//! Loads and constants merge into the instruction that uses them (see [`operand_stack`](super::operand_stack)),
//! and a store merges into the one that makes its value. Nothing is resolved here: what needs that starts as
//! [`Op::Link`].
//!
//! Invariant: where a block starts, every operand is in its own slot.

use siphon_classfile::{BasicType, Condition, Instruction, Kind, Switch, descriptor};
use siphon_jit::Body;
use siphon_layout::Address;

use super::instruction::{Decoded, SCATTERED_ARGUMENTS};
use super::operand_stack::Emitter;
use super::{Op, SIZE};

/// What translation needs to know of the VM and the method, apart from the code.
pub(super) struct Context {
    /// With the link.
    pub frame_slots: u16,
    pub result: BasicType,
    /// The instruction that locks, if the method is synchronized.
    pub lock: Option<Decoded>,
    pub loop_countdown: u32,
    pub boolean_array: Address,
    /// The bcis that have a probe.
    pub probes: Vec<u16>,
    /// Whether to merge nothing, so that a debugger sees every bytecode, and to allow pre-emption.
    pub is_literal: bool,
}

pub(super) struct Translation {
    pub emitter: Emitter,
    /// The offset at which each block starts, in order of bci.
    pub blocks: Vec<(u16, u32)>,
    pub jumps: Vec<Jump>,
}

/// A distance that is still to be filled in. The offsets are from the first instruction.
pub(super) struct Jump {
    pub instruction: u32,
    pub word: u32,
    pub target: u16,
}

struct Translator<'a> {
    body: &'a Body,
    context: &'a Context,
    output: Emitter,
    jumps: Vec<Jump>,
    next_bci: u16,
}

/// Translates the whole method, or with `from` only the rest of the block that has that bci.
pub(super) fn translate(body: &Body, context: &Context, from: Option<u16>) -> Translation {
    let output = Emitter::new(body.code.max_locals);
    let mut translator = Translator { body, context, output, jumps: Vec::new(), next_bci: from.unwrap_or(0) };
    let mut blocks = Vec::new();
    if from.is_some() {
        if translator.translate_block() {
            translator.jump(Decoded::new(Op::Goto), translator.next_bci);
        }
    } else {
        if !body.types.has_structured_locking() {
            translator.output.emit(Decoded::new(Op::NoteLocks));
        }
        if let Some(lock) = context.lock {
            translator.output.emit(lock);
        }
        while let bci = translator.next_bci
            && bci < body.code.end()
        {
            if body.types.stack_height(bci).is_none() {
                translator.next_bci = body.code.instruction_at(bci).1;
                continue;
            }
            blocks.push((bci, translator.offset()));
            if body.types.is_loop_header(bci) {
                translator.start_at(bci);
                translator.output.emit(Decoded { y: context.loop_countdown, ..Decoded::new(Op::Loop) });
            }
            translator.translate_block();
        }
    }
    Translation { emitter: translator.output, blocks, jumps: translator.jumps }
}

impl Translator<'_> {
    fn offset(&self) -> u32 {
        self.output.cells.len() as u32 * SIZE
    }

    fn is_probed(&self, bci: u16) -> bool {
        self.context.probes.binary_search(&bci).is_ok()
    }

    fn start_at(&mut self, bci: u16) {
        self.output.bci = bci;
        self.output.set_height(0);
        self.output.set_height(self.body.types.stack_height(bci).expect("the instruction is reachable"));
    }

    /// Says whether control runs on into the next block.
    fn translate_block(&mut self) -> bool {
        self.start_at(self.next_bci);
        loop {
            let instruction;
            (instruction, self.next_bci) = self.body.code.instruction_at(self.output.bci);
            if self.is_probed(self.output.bci) {
                self.probe(&instruction);
            }
            if self.context.is_literal {
                self.translate_literally(&instruction);
            } else {
                self.translate(&instruction);
            }
            if !instruction.falls_through() {
                return false;
            }
            self.output.bci = self.next_bci;
            if self.body.types.is_block_start(self.next_bci) {
                self.output.write(0..self.output.height());
                return true;
            }
        }
    }

    /// A probe in Java sees the frame at the instruction after its own, which must therefore be of the same bytecode.
    fn probe(&mut self, instruction: &Instruction) {
        use Instruction::*;
        self.output.write(0..self.output.height());
        self.output.emit(Decoded::new(Op::Probe));
        let is_constant = matches!(instruction, Null | Int(_) | Long(_) | Float(_) | Double(_) | Ldc(_));
        if is_constant || matches!(instruction, Load(..) | Nop | Pop | Pop2 | Dup | Dup2) {
            self.output.emit(Decoded { x: SIZE, ..Decoded::new(Op::Goto) });
        }
    }

    fn translate_literally(&mut self, instruction: &Instruction) {
        use Instruction::*;
        let is_load = matches!(instruction, GetField(_) | GetStatic(_) | ArrayLoad(_));
        let is_store = matches!(instruction, PutField(_) | PutStatic(_) | ArrayStore(_));
        let is_shared = is_load || is_store || matches!(instruction, MonitorEnter | Invoke(..));
        // A stub for a call must start with the call.
        if is_shared && self.offset() > 0 {
            self.output.emit(Decoded::new(Op::Preempt));
        }
        let start = self.offset();
        if matches!(instruction, Nop | Pop | Pop2) {
            self.output.emit(Decoded { x: SIZE, ..Decoded::new(Op::Goto) });
        }
        self.translate(instruction);
        self.output.write(0..self.output.height());
        debug_assert!(self.offset() > start, "each bytecode has an instruction");
    }

    fn translate(&mut self, instruction: &Instruction) {
        use Kind::{Int, Reference};
        let pool = &self.body.class_file.constant_pool;
        let height = self.output.height();
        let field = |index: u16| {
            let basic_type = BasicType::of(pool.descriptor_of(index));
            (Op::accesses(basic_type), basic_type.kind())
        };
        match *instruction {
            Instruction::Nop => {}
            Instruction::Null => self.output.push_constant(Reference, 0),
            Instruction::Int(value) => self.output.push_constant(Int, value.into()),
            Instruction::Long(value) => self.output.push_constant(Kind::Long, value),
            Instruction::Float(value) => self.output.push_constant(Kind::Float, value.to_bits().into()),
            Instruction::Double(value) => self.output.push_constant(Kind::Double, value.to_bits() as i64),
            Instruction::Ldc(index) => match pool.get(index) {
                siphon_classfile::Constant::Integer(value) => self.translate(&Instruction::Int(value)),
                siphon_classfile::Constant::Long(value) => self.translate(&Instruction::Long(value)),
                siphon_classfile::Constant::Float(value) => self.translate(&Instruction::Float(value)),
                siphon_classfile::Constant::Double(value) => self.translate(&Instruction::Double(value)),
                _ => self.operate(Decoded::unlinked(Op::GetStatic32), &[], pool.loadable_kind(index)),
            },
            Instruction::Load(kind, local) => self.output.push_copy(local, kind.slots()),
            Instruction::Store(kind, local) => {
                let rest = height - kind.slots();
                self.output.protect_from(local..local + kind.slots(), rest);
                self.output.emit_move(local, rest, kind.slots());
                self.output.set_height(rest);
            }
            Instruction::Increment(local, amount) => {
                self.output.protect_from(local..local + 1, height);
                self.output.emit(Decoded {
                    a: local,
                    b: local,
                    ..Decoded::new(Op::IntAddConstant).with_constant(amount.into())
                });
            }

            Instruction::Pop => self.output.set_height(height - 1),
            Instruction::Pop2 => self.output.set_height(height - 2),
            Instruction::Dup => self.output.duplicate(1),
            Instruction::Dup2 => self.output.duplicate(2),
            Instruction::DupX1 => self.duplicate_under(1, 1),
            Instruction::DupX2 => self.duplicate_under(1, 2),
            Instruction::Dup2X1 => self.duplicate_under(2, 1),
            Instruction::Dup2X2 => self.duplicate_under(2, 2),
            Instruction::Swap => {
                // On a full stack the extra slot is the link's, which is free while the frame runs.
                self.duplicate_under(1, 1);
                self.output.set_height(height);
            }

            Instruction::Binary(kind, operator) => {
                let right = if operator.is_shift() { Int } else { kind };
                let (op, with_constant) = Op::binary(kind, operator);
                match self.output.constant(height - right.slots(), right.slots()) {
                    Some(bits) => {
                        let b = self.output.slot(height - right.slots() - kind.slots(), kind.slots());
                        let instruction = Decoded { b, ..Decoded::new(with_constant).with_constant(bits) };
                        self.finish(instruction, kind.slots() + right.slots(), Some(kind));
                    }
                    None => self.operate(Decoded::new(op), &[kind, right], Some(kind)),
                }
            }
            Instruction::Negate(kind) => self.operate(Decoded::new(Op::negation(kind)), &[kind], Some(kind)),
            Instruction::Convert(from, to) => {
                self.operate(Decoded::new(Op::conversion(from, to)), &[from], Some(to.kind()))
            }
            Instruction::Compare { kind, nan } => {
                self.operate(Decoded::new(Op::comparison(kind, nan)), &[kind, kind], Some(Int))
            }

            Instruction::IfZero(_, condition, target) => self.branch(condition, height - 1, Some(0), target),
            Instruction::IfCompare(_, condition, target) => {
                self.branch(condition, height - 2, self.output.constant(height - 1, 1), target);
            }
            Instruction::Goto(target) => {
                self.output.write(0..height);
                self.jump(
                    Decoded::new(if self.body.types.is_loop_header(target) { Op::Repeat } else { Op::Goto }),
                    target,
                );
            }
            Instruction::Switch(ref switch) => self.switch(switch),
            Instruction::Jsr(_) | Instruction::Ret(_) => unreachable!("subroutines have been inlined"),
            Instruction::Return(kind) => self.leave(kind),
            Instruction::Invoke(kind, index) => self.call(pool.descriptor_of(index), kind.has_receiver()),

            Instruction::GetStatic(index) => {
                self.operate(Decoded::unlinked(field(index).0.get_static), &[], Some(field(index).1))
            }
            Instruction::PutStatic(index) => {
                self.operate(Decoded::unlinked(field(index).0.put_static), &[field(index).1], None)
            }
            Instruction::GetField(index) => {
                self.operate(Decoded::unlinked(field(index).0.get), &[Reference], Some(field(index).1))
            }
            Instruction::PutField(index) => {
                self.operate(Decoded::unlinked(field(index).0.put), &[Reference, field(index).1], None)
            }
            Instruction::ArrayLoad(element) => {
                self.operate(
                    Decoded::new(Op::accesses(element).load),
                    &[Reference, Int],
                    Some(element.kind()),
                );
            }
            Instruction::ArrayStore(element) => {
                let store =
                    Decoded { x: self.context.boolean_array, ..Decoded::new(Op::accesses(element).store) };
                self.operate(store, &[Reference, Int, element.kind()], None);
            }
            Instruction::ArrayLength => self.operate(Decoded::new(Op::ArrayLength), &[Reference], Some(Int)),

            Instruction::New(_) => self.operate(Decoded::unlinked(Op::New), &[], Some(Reference)),
            Instruction::NewArray(_) | Instruction::NewReferenceArray(_) => {
                self.operate(Decoded::unlinked(Op::NewArray), &[Int], Some(Reference));
            }
            Instruction::NewMultiArray(_, dimensions) => {
                let c = u16::from(dimensions);
                let first = height - u16::from(dimensions);
                self.output.write(first..height);
                self.finish(
                    Decoded { b: self.output.own_slot(first), c, ..Decoded::unlinked(Op::NewMultiArray) },
                    c,
                    Some(Reference),
                );
            }
            Instruction::CheckCast(_) => {
                self.operate(Decoded::unlinked(Op::CheckCast), &[Reference], Some(Reference))
            }
            Instruction::InstanceOf(_) => {
                self.operate(Decoded::unlinked(Op::InstanceOf), &[Reference], Some(Int))
            }
            Instruction::Throw => self.operate(Decoded::new(Op::Throw), &[Reference], None),
            Instruction::MonitorEnter => self.operate(Decoded::new(Op::Lock), &[Reference], None),
            Instruction::MonitorExit if !self.body.types.has_structured_locking() => {
                self.operate(Decoded::new(Op::UnlockOwn), &[Reference], None)
            }
            Instruction::MonitorExit => self.operate(Decoded::new(Op::Unlock), &[Reference], None),
        }
    }

    /// Emits an instruction whose operands are `b`, `c` and, if there is a third, `a`.
    fn operate(&mut self, mut instruction: Decoded, operands: &[Kind], result: Option<Kind>) {
        let consumed: u16 = operands.iter().map(|kind| kind.slots()).sum();
        let mut height = self.output.height() - consumed;
        for (field, kind) in
            [&mut instruction.b, &mut instruction.c, &mut instruction.a].into_iter().zip(operands)
        {
            *field = self.output.slot(height, kind.slots());
            height += kind.slots();
        }
        self.finish(instruction, consumed, result);
    }

    /// Emits an instruction. Its result goes straight to a local, if the next bytecode would store it there.
    fn finish(&mut self, mut instruction: Decoded, consumed: u16, result: Option<Kind>) {
        let rest = self.output.height() - consumed;
        let mut pushed = 0;
        if let Some(kind) = result {
            match self.body.code.instruction_at(self.next_bci) {
                (Instruction::Store(_, local), after)
                    if !self.body.types.is_block_start(self.next_bci)
                        && !self.is_probed(self.next_bci)
                        && !self.context.is_literal =>
                {
                    self.output.protect_from(local..local + kind.slots(), rest);
                    instruction.a = local;
                    self.next_bci = after;
                }
                _ => (instruction.a, pushed) = (self.output.own_slot(rest), kind.slots()),
            }
        }
        self.output.emit(instruction);
        self.output.set_height(rest);
        self.output.set_height(rest + pushed);
    }

    /// Copies the top `slots` operands to below the `depth` under them.
    fn duplicate_under(&mut self, slots: u16, depth: u16) {
        let height = self.output.height();
        let bottom = height - slots - depth;
        self.output.write(bottom..height);
        let upwards = (bottom..height).rev().map(|from| (from + slots, from));
        for (to, from) in upwards.chain((0..slots).map(|index| (bottom + index, height + index))) {
            self.output.emit(Decoded {
                a: self.output.own_slot(to),
                b: self.output.own_slot(from),
                ..Decoded::new(Op::Move32)
            });
        }
        self.output.set_height(height + slots);
    }

    fn jump(&mut self, instruction: Decoded, target: u16) {
        self.jumps.push(Jump { instruction: self.offset(), word: self.offset() + 8, target });
        self.output.emit(instruction);
    }

    /// The left operand is at height `left`, and the right one is the constant or the next.
    fn branch(&mut self, condition: Condition, left: u16, constant: Option<i64>, target: u16) {
        self.output.write(0..left);
        let a = self.output.slot(left, 1);
        let (op, with_constant) = Op::branch(condition);
        let instruction = match constant {
            Some(bits) => {
                Decoded { a, b: bits as u16, c: (bits >> 16) as u16, ..Decoded::new(with_constant) }
            }
            None => Decoded { a, b: self.output.slot(left + 1, 1), ..Decoded::new(op) },
        };
        self.jump(instruction, target);
        self.output.set_height(left);
    }

    fn switch(&mut self, switch: &Switch) {
        let key = self.output.height() - 1;
        self.output.write(0..key);
        let a = self.output.slot(key, 1);
        let cases = &switch.cases;
        let lowest = cases.first().map_or(0, |case| case.0);
        let is_dense = cases.iter().zip(i64::from(lowest)..).all(|(case, key)| i64::from(case.0) == key);
        let op = if is_dense { Op::TableSwitch } else { Op::LookupSwitch };
        let instruction = self.offset();
        let mut words = Vec::new();
        let cases = cases.iter().map(|&(key, target)| ((!is_dense).then_some(key as u32), target));
        for (key, target) in std::iter::once((None, switch.default)).chain(cases) {
            words.extend(key);
            self.jumps.push(Jump { instruction, word: instruction + SIZE + 4 * words.len() as u32, target });
            words.push(0);
        }
        self.output.emit(Decoded { a, x: lowest as u32, y: switch.cases.len() as u32, ..Decoded::new(op) });
        self.output.emit_data(&words);
    }

    fn call(&mut self, method_descriptor: &str, has_receiver: bool) {
        let words = descriptor::parameter_slots(method_descriptor) + u16::from(has_receiver);
        let height = self.output.height();
        let fifth = height.min(height - words + SCATTERED_ARGUMENTS as u16);
        self.output.write(fifth..height);
        let mut slots = [0; SCATTERED_ARGUMENTS];
        for (slot, argument) in slots.iter_mut().zip(height - words..fifth) {
            *slot = u32::from(self.output.slot(argument, 1));
        }
        let call = Decoded { b: words, c: self.context.frame_slots, ..Decoded::unlinked(Op::CallStatic) };
        self.finish(call, words, descriptor::return_kind(method_descriptor));
        self.output.emit_data(&[
            slots[0] | slots[1] << 16,
            slots[2] | slots[3] << 16,
            self.output.own_slot(fifth).into(),
        ]);
    }

    fn leave(&mut self, result: Option<Kind>) {
        if !self.body.types.has_structured_locking() {
            self.output.emit(Decoded::new(Op::CheckLocks));
        }
        if self.context.lock.is_some() {
            self.output.emit(Decoded::new(Op::UnlockLatest));
        }
        let narrow = |x: u32, y: u32| Decoded { x, y, ..Decoded::new(Op::ReturnNarrow) };
        let instruction = match (result, self.context.result) {
            (None, _) => Decoded::new(Op::ReturnVoid),
            (_, BasicType::Boolean) => narrow(0, 1),
            (_, BasicType::Byte) => narrow(24, 0xff),
            (_, BasicType::Char) => narrow(0, 0xffff),
            (_, BasicType::Short) => narrow(16, 0xffff),
            (_, BasicType::Long | BasicType::Double) => Decoded::new(Op::Return64),
            _ => Decoded::new(Op::Return32),
        };
        self.operate(instruction, result.as_slice(), None);
    }
}
