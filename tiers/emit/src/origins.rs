//! Which instruction, and which inlined call, each piece of Wasm was written for.

use siphon_jit::{CompilerInterface, InlinedCall, MethodId, SourceMark};

use crate::{Assembler, Mark};

#[derive(Default)]
pub(crate) struct Origins {
    /// By tag.
    instructions: Vec<Instruction>,
    calls: Vec<InlinedCall>,
    /// The position of the one whose code is being written.
    current_call: Option<usize>,
}

struct Instruction {
    method: MethodId,
    bci: u16,
    call: Option<usize>,
}

impl Assembler {
    /// The instructions that are marked from now on are inlined for this call.
    pub fn begin_inlined_call(&mut self, caller: MethodId, bci: u16) {
        let origins = &mut self.origins;
        origins.calls.push(InlinedCall::new(caller, bci, origins.current_call));
        origins.current_call = Some(origins.calls.len() - 1);
    }

    /// Ends the latest call that is still open.
    pub fn end_inlined_call(&mut self) {
        let origins = &mut self.origins;
        origins.current_call = origins.current_call.and_then(|call| origins.calls[call].inside);
    }
}

impl Origins {
    /// A new tag for an instruction.
    pub fn tag(&mut self, method: MethodId, bci: u16) -> u32 {
        self.instructions.push(Instruction { method, bci, call: self.current_call });
        self.instructions.len() as u32 - 1
    }

    /// The marks are in ascending order, in a function of `size` bytes.
    pub fn report(mut self, vm: &mut CompilerInterface, marks: &[Mark], size: usize) {
        let instruction = |mark: &Mark| self.instructions.get(mark.tag as usize);
        let locate = |mark: &Mark| SourceMark {
            offset: mark.offset as u32,
            origin: instruction(mark).map(|instruction| (instruction.method, instruction.bci)),
            node: None,
        };
        vm.report_source_map(marks.iter().map(locate).collect());
        if !vm.wants_graphs() {
            return;
        }
        let ends = marks.iter().skip(1).map(|mark| mark.offset).chain([size]);
        for (mark, end) in marks.iter().zip(ends).filter(|(mark, end)| mark.offset < *end) {
            let Some(call) = instruction(mark).and_then(|instruction| instruction.call) else { continue };
            let wasm = &mut self.calls[call].wasm;
            let adjoining = wasm.pop_if(|last| last.end as usize == mark.offset);
            wasm.push(adjoining.map_or(mark.offset as u32, |last| last.start)..end as u32);
        }
        vm.report_inlined_calls(self.calls);
    }
}
