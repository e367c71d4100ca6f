//! Making a method ready to be called, which happens at its first call.

use siphon_classfile::BasicType;
use siphon_jit::MethodId;
use siphon_layout::Address;

use crate::Vm;
use crate::interpreter::{Instrumentation, Interpreter, Op};
use crate::values::Result;

impl Vm {
    /// Binds the method's native, or else translates its bytecode for the interpreter.
    pub(crate) fn prepare(&mut self, method: MethodId) -> Result<()> {
        let entry = self.interpreter.entry(&self[method]);
        if entry.op() != Op::EnterFirst {
            return Ok(());
        }
        if let Some(function) = self.bind_native(method)? {
            entry.set_y(self.natives.bound.add(function).as_u32());
            entry.set_is_empty_native(self.is_empty_native(method).into());
            entry.set_op(Op::EnterNative);
            return Ok(());
        }
        let body = self.classes.body(method)?;
        // A frame that 16 bits cannot address is too large for any stack.
        let frame_slots = Interpreter::frame_slots(&body).ok_or_else(|| self.stack_overflow())?;
        let instrumentation = self.instrumentation(method);
        self.interpreter.add_main_routine(&mut self.classes, method, frame_slots, instrumentation);
        if let Some(laps) = self.worlds.other_laps() {
            self.interpreter.add_laps(&self.classes[method], laps);
        }
        Ok(())
    }

    /// An instruction that runs the bytecode at `bci` in a frame whose operands are all in their own slots. If
    /// that bytecode is a call, so is the instruction. The method must have been prepared.
    pub(crate) fn stub(&mut self, method: MethodId, bci: u16) -> Address {
        self.interpreter.stub(method, bci).unwrap_or_else(|| {
            let instrumentation = self.instrumentation(method);
            self.interpreter.add_stub(&mut self.classes, method, bci, instrumentation)
        })
    }

    fn instrumentation(&mut self, method: MethodId) -> Instrumentation {
        let boolean_array = self.array_class(self.class_for(BasicType::Boolean));
        Instrumentation {
            boolean_array: self[boolean_array].record,
            probes: self.probed_instructions(method),
            is_literal: self.scheduler.is_repeatable() && !self.is_library_method(method),
        }
    }
}
