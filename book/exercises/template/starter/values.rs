//! Where the values are: the operand stack, the locals, and the sites that tell the VM.
//!
//! Invariant: an operand is a constant, or is in a Java local's slot, in its own, or in that of an operand below it.

use siphon_classfile::{Instruction, Kind};
use siphon_core::compiler::{Reason, Resume};
use siphon_emit::{Label, Local, Operand};

use super::translator::{Translator, fits};

pub fn translate(t: &mut Translator, instruction: &Instruction) -> bool {
    match *instruction {
        Instruction::Int(value) => t.stack.push(Operand::int(value)),
        Instruction::Load(kind, slot) if fits(kind) => t.stack.push(t.slots[usize::from(slot)].into()),
        Instruction::Store(kind, slot) if fits(kind) => {
            let [value] = t.pop();
            t.asm.push(value);
            t.assign(slot);
        }
        // Part 1: add Ldc, Increment, Pop and Dup.
        Instruction::Return(kind) if kind.is_none_or(fits) => {
            let result = kind.and_then(|_| t.stack.pop());
            t.asm.push_all(result.as_slice()).return_();
            t.is_open = false;
        }
        _ => return false,
    }
    true
}

impl Translator<'_, '_> {
    /// The slot of the operand with this index.
    pub fn home(&self, index: usize) -> Local {
        self.slots[usize::from(self.body.code.max_locals) + index]
    }

    /// The top is last.
    pub fn peek<const N: usize>(&self) -> [Operand; N] {
        *self.stack.last_chunk().expect("the code has been verified")
    }

    pub fn pop<const N: usize>(&mut self) -> [Operand; N] {
        let operands = self.peek();
        self.stack.truncate(self.stack.len() - N);
        operands
    }

    /// Makes what is on Wasm's stack the top operand.
    pub fn push_result(&mut self) {
        let home = self.home(self.stack.len());
        self.asm.set(home);
        self.stack.push(home.into());
    }

    /// Stores what is on Wasm's stack in a Java local. An operand that was loaded from there must keep the old value.
    pub fn assign(&mut self, slot: u16) {
        let local = self.slots[usize::from(slot)];
        self.settle(|operand| operand == local.into());
        self.asm.set(local);
    }

    /// Copies some operands into their own slots.
    pub fn settle(&mut self, must_move: impl Fn(Operand) -> bool) {
        for index in 0..self.stack.len() {
            let (operand, home) = (self.stack[index], self.home(index));
            if operand != home.into() && must_move(operand) {
                self.asm.push(operand).set(home);
                self.stack[index] = home.into();
            }
        }
    }

    /// The live locals and the operands, each with its slot.
    pub fn live_values(&self) -> Vec<(u16, Kind, Operand)> {
        let types = self.body.types.frame_at(&self.body.class_file, &self.body.code, self.bci);
        let locals = (0..).zip(types.locals).filter(|&(slot, _)| self.liveness.is_live(self.bci, slot));
        let locals = locals.map(|(slot, kind)| (slot, kind, self.slots[usize::from(slot)].into()));
        let operands = (self.body.code.max_locals..).zip(types.stack).zip(&self.stack);
        let all = locals.chain(operands.map(|((slot, kind), &operand)| (slot, kind, operand)));
        all.filter_map(|(slot, kind, operand)| Some((slot, kind?, operand))).collect()
    }

    /// Stores the live values in the frame, and gives the site that says where they are.
    pub fn save(&mut self, resume: Resume) -> u32 {
        // Part 2. The frame has four bytes for each slot.
        todo!("write `save` in values.rs, for {resume:?}")
    }

    /// Writes a block that is off the main path.
    pub fn aside(&mut self, write: impl FnOnce(&mut Self)) -> Label {
        let (current, label) = (self.asm.current(), self.asm.label());
        self.asm.switch_to(label);
        write(self);
        self.asm.switch_to(current);
        label
    }

    /// A block that leaves the current instruction to the interpreter. Its operands must still be on the stack.
    pub fn exit(&mut self, reason: Reason) -> Label {
        self.aside(|t| {
            let site = t.save(Resume::Reexecute(reason));
            t.frame.leave(&mut t.asm, site);
        })
    }
}
