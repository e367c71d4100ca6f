//! The state of one compilation, and the walk over its bytecode.

use std::sync::Arc;

use siphon_classfile::{Instruction, Kind, Liveness};
use siphon_core::compiler::{CompilerInterface, Declined, Request};
use siphon_core::{Body, MethodId};
use siphon_emit::{Assembler, FrameProtocol, Local, Operand};
use wasm_encoder::ValType;

use super::FAMILIES;

/// Writes the template of an instruction, or says with `false` that it has none.
pub type Family = fn(&mut Translator, &Instruction) -> bool;

pub struct Translator<'a, 'vm> {
    pub vm: &'a mut CompilerInterface<'vm>,
    pub asm: Assembler,
    pub frame: FrameProtocol,
    request: Request,
    pub method: MethodId,
    pub body: Arc<Body>,
    pub liveness: Liveness,
    /// A Wasm local for each Java local, and then for each operand.
    pub slots: Vec<Local>,
    /// Where each operand is. A constant or a Java local is not copied until it has to be.
    pub stack: Vec<Operand>,
    pub bci: u16,
    /// The instruction to translate next.
    pub next: u16,
    /// Whether control goes on to that.
    pub is_open: bool,
}

impl<'a, 'vm> Translator<'a, 'vm> {
    pub fn new(vm: &'a mut CompilerInterface<'vm>, request: Request) -> Result<Self, Declined> {
        let method = request.method;
        let body = vm.body(method).ok_or(Declined("it has no bytecode".into()))?;
        let slot_count = u32::from(body.code.max_locals) + u32::from(body.code.max_stack);
        let (frame, mut asm) = FrameProtocol::begin(vm, request, 4 * slot_count);
        let mut slots: Vec<Local> = asm.arguments().collect();
        slots.resize_with(slot_count as usize, || asm.local(ValType::I32));
        let liveness = Liveness::analyze(&body.code, &body.types);
        let stack = Vec::new();
        Ok(Translator {
            vm,
            asm,
            frame,
            request,
            method,
            body,
            liveness,
            slots,
            stack,
            bci: 0,
            next: 0,
            is_open: true,
        })
    }

    pub fn translate_method(&mut self) -> Result<(), Declined> {
        // Part 3: decline the methods that the templates would get wrong.
        if self.request.osr_bci.is_some() {
            return Err(Declined("this tier cannot enter a loop".into()));
        }
        while self.is_open {
            self.translate_next()?;
        }
        Ok(())
    }

    fn translate_next(&mut self) -> Result<(), Declined> {
        let instruction;
        (self.bci, (instruction, self.next)) = (self.next, self.body.code.instruction_at(self.next));
        if !self.is_open {
            return Ok(());
        }
        self.frame.mark(&mut self.asm, self.vm, self.method, self.bci);
        let is_done = FAMILIES.iter().any(|family| family(self, &instruction));
        is_done.then_some(()).ok_or_else(|| Declined(format!("there is no template for {instruction:?}")))
    }
}

/// Whether a Wasm `i32` holds it.
pub fn fits(kind: Kind) -> bool {
    matches!(kind, Kind::Int | Kind::Reference)
}
