//! A small tier for ints and references. Each slot of the Java frame is one Wasm local, and what the tier does not
//! know it leaves to the interpreter.
//!
//! It can make the typical mistakes on purpose, so that the VM's messages about them are tested.

use siphon_classfile::{BasicType, Instruction, Kind, Operator};
use siphon_core::compiler::{
    Compiled, CompilerInterface, Declined, FrameState, Location, Reason, Request, Resume, Site, Tier,
};
use siphon_core::{Body, FlagValue, MethodId};
use siphon_emit::{Assembler, FrameProtocol, Label, Likelihood, Local, Operand};
use wasm_encoder::{Instruction as Wasm, ValType};

pub struct Toy {
    pub mistake: String,
}

impl Tier for Toy {
    fn name(&self) -> &'static str {
        "toy"
    }

    fn passes(&self) -> Vec<&'static str> {
        vec!["commute"]
    }

    fn compile(&self, vm: &mut CompilerInterface, request: Request) -> Result<Compiled, Declined> {
        let body = vm.body(request.method).ok_or(Declined("it has no bytecode".into()))?;
        let is_synchronized = vm.method(request.method).access_flags.is_synchronized();
        if is_synchronized || !body.code.exception_table.is_empty() {
            return Err(Declined("it has a lock or a handler".into()));
        }
        let is_reachable = |&(bci, _): &(u16, Instruction)| body.types.stack_height(bci).is_some();
        let instructions: Vec<(u16, Instruction)> = body.code.instructions().filter(is_reachable).collect();
        let mut kinds = instructions.iter().flat_map(|&(bci, _)| values_at(&body, bci)).map(|(_, kind)| kind);
        if !kinds.all(|kind| matches!(kind, Kind::Int | Kind::Reference)) {
            return Err(Declined("it has more than ints and references".into()));
        }

        let slot_count = u32::from(body.code.max_locals) + u32::from(body.code.max_stack);
        let (frame, mut asm) = FrameProtocol::begin(vm, request, 4 * slot_count);
        let slots = (0..slot_count).map(|_| asm.local(ValType::I32)).collect();
        let labels = instructions.iter().map(|&(bci, _)| (bci, asm.label())).collect();
        let (method, mistake) = (request.method, self.mistake.as_str());
        let mut translator = Translator { vm, asm, frame, method, body: &body, slots, labels, mistake };
        translator.enter(request.osr_bci);
        instructions.iter().for_each(|(bci, instruction)| translator.translate(*bci, instruction));
        Ok(translator.frame.finish(translator.asm, translator.vm))
    }
}

/// The slots that hold a value before an instruction.
fn values_at(body: &Body, bci: u16) -> impl Iterator<Item = (u16, Kind)> + use<> {
    let frame = body.types.frame_at(&body.class_file, &body.code, bci);
    frame.locals.into_iter().chain(frame.stack).zip(0..).filter_map(|(kind, slot)| Some((slot, kind?)))
}

struct Translator<'a, 'vm> {
    vm: &'a mut CompilerInterface<'vm>,
    asm: Assembler,
    frame: FrameProtocol,
    method: MethodId,
    body: &'a Body,
    slots: Vec<Local>,
    labels: std::collections::HashMap<u16, Label>,
    mistake: &'a str,
}

impl Translator<'_, '_> {
    fn enter(&mut self, osr_bci: Option<u16>) {
        match osr_bci {
            Some(bci) => self.reload(bci),
            None => {
                self.asm.arguments().zip(&self.slots).for_each(|(from, &to)| _ = self.asm.push(from).set(to))
            }
        }
        self.asm.jump(self.labels[&osr_bci.unwrap_or(0)]);
    }

    fn translate(&mut self, bci: u16, instruction: &Instruction) {
        self.asm.switch_to(self.labels[&bci]);
        self.frame.mark(&mut self.asm, self.vm, self.method, bci);
        if self.body.types.is_loop_header(bci) && self.mistake != "poll" {
            self.poll(bci);
        }
        let top = usize::from(self.body.code.max_locals + self.body.types.stack_height(bci).unwrap_or(0));
        let slots = self.slots.clone();
        // 1 is the top operand, and 0 the slot above it.
        let operand = |depth: usize| slots[top - depth];
        let local = |slot: u16| slots[usize::from(slot)];
        let asm = &mut self.asm;
        match *instruction {
            Instruction::Int(value) => _ = asm.int(value).set(operand(0)),
            Instruction::Load(_, slot) => _ = asm.push(local(slot)).set(operand(0)),
            Instruction::Store(_, slot) => _ = asm.push(operand(1)).set(local(slot)),
            Instruction::Increment(slot, amount) => {
                asm.push(local(slot)).int(amount.into()).op(Wasm::I32Add).set(local(slot));
            }
            Instruction::Binary(_, operator @ (Operator::Add | Operator::Subtract | Operator::Multiply)) => {
                self.compute(operator, operand(2), operand(1));
            }
            Instruction::IfCompare(kind, condition, target) => {
                asm.test(kind, condition, operand(2).into(), operand(1).into());
                asm.branch(self.labels[&target], Likelihood::Likely);
            }
            Instruction::Goto(target) => return asm.jump(self.labels[&target]),
            Instruction::Return(None) => return asm.return_(),
            Instruction::Return(Some(_)) if self.vm.method(self.method).descriptor.ends_with(['I', ';']) => {
                return asm.push(operand(1)).return_();
            }
            Instruction::PutField(_) if let Some(field) = self.vm.field_at(self.method, bci) => {
                let is_null = self.aside(|translator| translator.leave(bci, Reason::Exception));
                self.asm.push(operand(2)).op(Wasm::I32Eqz).escape_if(is_null);
                // Storing an int takes no barrier.
                let basic_type = if self.mistake == "barrier" { BasicType::Int } else { field.basic_type };
                self.asm.store_field(basic_type, operand(2).into(), field.offset, operand(1).into());
            }
            Instruction::NewArray(element) => self.new_array(bci, element, operand(1)),
            _ => return self.leave(bci, Reason::Runtime),
        }
        self.asm.jump(self.labels[&self.body.code.instruction_at(bci).1]);
    }

    fn compute(&mut self, operator: Operator, left: Local, right: Local) {
        let is_pass_on = !matches!(self.vm.flag("DisablePass"), Some(FlagValue::Names(off)) if off.contains(&"commute".into()));
        let commutes = is_pass_on && (operator != Operator::Subtract || self.mistake == "swap");
        let [first, second] = if commutes { [right, left] } else { [left, right] };
        self.asm.binary(Kind::Int, operator, first.into(), second.into()).set(left);
        match (operator, self.mistake) {
            (Operator::Multiply, "invalid") => _ = self.asm.op(Wasm::Drop),
            (Operator::Multiply, "panic") => panic!("the toy cannot multiply"),
            _ => {}
        }
    }

    fn new_array(&mut self, bci: u16, element: BasicType, length: Local) {
        let class = self.vm.array_class(self.vm.class_for(element));
        let (site, array) = (self.save(bci, Reason::Runtime), self.asm.local(ValType::I32));
        self.frame.new_array(&mut self.asm, site, &self.vm.class(class), element, length.into());
        self.asm.set(array);
        if self.mistake == "trap" {
            self.asm.int(-4).load_word(0).set(array);
        }
        if self.mistake != "stale" {
            self.reload(bci);
        }
        self.asm.push(array).set(length);
    }

    fn poll(&mut self, bci: u16) {
        let resume = self.asm.label();
        let due = self.aside(|translator| {
            let site = translator.save(bci, Reason::Yield);
            translator.frame.charge(&mut translator.asm, site, resume);
        });
        self.frame.count_iteration(&mut self.asm, due);
        self.asm.continue_in(resume);
    }

    /// Stores every value in the frame, and gives the site that says where they are.
    fn save(&mut self, bci: u16, reason: Reason) -> u32 {
        let mut values = Vec::new();
        for (slot, kind) in values_at(self.body, bci) {
            let offset = 4 * u32::from(slot);
            self.frame.store(&mut self.asm, kind, offset, Operand::Local(self.slots[usize::from(slot)]));
            values.push((slot, Location::Frame { offset, kind }));
        }
        if let ("swap-in-site", [.., left, right]) = (self.mistake, &mut values[..]) {
            std::mem::swap(&mut left.1, &mut right.1);
        }
        let state = FrameState { method: self.method, bci, values };
        self.vm.add_site(Site::new(self.frame.size(), Resume::Reexecute(reason), vec![state]))
    }

    fn reload(&mut self, bci: u16) {
        for (slot, kind) in values_at(self.body, bci) {
            self.frame.load(&mut self.asm, kind, 4 * u32::from(slot));
            self.asm.set(self.slots[usize::from(slot)]);
        }
    }

    fn leave(&mut self, bci: u16, reason: Reason) {
        let site = self.save(bci, reason);
        self.frame.leave(&mut self.asm, site);
    }

    fn aside(&mut self, write: impl FnOnce(&mut Self)) -> Label {
        let (current, label) = (self.asm.current(), self.asm.label());
        self.asm.switch_to(label);
        write(self);
        self.asm.switch_to(current);
        label
    }
}
