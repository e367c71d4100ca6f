//! Quickening: the first time an instruction runs, it is linked and rewritten into one that needs no lookup.
//!
//! Invariant: an instruction that needs a class initialized is only rewritten for good once it is. Until then it
//! is [`Op::Guarded`], so that other threads wait.

use siphon_classfile::{Instruction, Kind};
use siphon_jit::{ClassId, Constant, Dispatch, MethodId};
use siphon_layout::Address;

use crate::Vm;
use crate::classes::{Linked, Missing};
use crate::interpreter::{Fp, Op, Pc};
use crate::threads::Control;
use crate::values::{Ref, Value};

impl Vm {
    pub(super) fn quicken(&mut self, fp: Fp, address: Address) -> Control {
        let routine = self.interpreter.routine_at(address);
        let pc = Pc::at(self.memory, address);
        let method = routine.method;
        let bci = routine.position(address).bci;
        // A test of null needs no class, so it must not load one.
        if matches!(pc.deferred(), Op::CheckCast | Op::InstanceOf) && fp.get::<Ref>(pc.b()).is_null() {
            return Control::Return(Value::Int(0));
        }
        // ANCHOR: quicken
        match self.link_instruction(method, bci, pc) {
            Ok(Some(class)) if !self[class].is_initialized() => {
                pc.set_op(Op::Guarded);
                pc.set_y(self[class].record);
                if self.initializing_thread(class) == Some(self.current_thread()) {
                    return Control::Resume;
                }
                self.spawn(|mut cx| async move { cx.initialize(class).await.map(Value::from) })
            }
            Ok(_) => {
                pc.set_op(pc.deferred());
                Control::Resume
            }
            Err(Missing::Error(throw)) => self.raise(throw),
            Err(missing) => self.spawn(|mut cx| async move { cx.supply(missing).await.map(Value::from) }),
        }
        // ANCHOR_END: quicken
    }

    /// Fills in the instruction's constants and its deferred operation. Gives the class that it initializes.
    fn link_instruction(&mut self, method: MethodId, bci: u16, pc: Pc) -> Linked<Option<ClassId>> {
        let from = self.version_of(method);
        let class = match self.classes.body(method)?.code.instruction_at(bci).0 {
            Instruction::Ldc(index) => {
                match self.link_constant(from, index)? {
                    Constant::Primitive(kind, bits) => become_constant(pc, kind, bits),
                    Constant::Root(root) => pc.set_x(root),
                }
                return Ok(None);
            }
            Instruction::GetField(_) | Instruction::PutField(_) => {
                pc.set_x(self.link_field(method, bci)?.offset);
                return Ok(None);
            }
            Instruction::GetStatic(_) | Instruction::PutStatic(_) => {
                let field = self.link_field(method, bci)?;
                match field.constant {
                    Some(bits) => become_constant(pc, field.basic_type.kind(), bits),
                    None => pc.set_x(field.offset),
                }
                return Ok(Some(field.class));
            }
            Instruction::Invoke(..) => return self.link_call_instruction(method, bci, pc),
            Instruction::New(index) => {
                let class = self.link_new(from, index)?;
                pc.set_x(self[class].record);
                pc.set_deferred(if self[class].has_finalizer { Op::NewFinalizable } else { Op::New });
                return Ok(Some(class));
            }
            Instruction::NewArray(element) => self.array_class(self.class_for(element)),
            Instruction::NewReferenceArray(index) => {
                self.link_class(from, index).map(|class| self.array_class(class))?
            }
            Instruction::NewMultiArray(index, _)
            | Instruction::CheckCast(index)
            | Instruction::InstanceOf(index) => self.link_class(from, index)?,
            other => unreachable!("{other:?} needs no linking"),
        };
        pc.set_x(self[class].record);
        Ok(None)
    }

    fn link_call_instruction(&mut self, caller: MethodId, bci: u16, pc: Pc) -> Linked<Option<ClassId>> {
        let call = self.link_call(caller, bci)?;
        let record = self[call.method].record;
        // The records of `invokeBasic` and the `linkTo` methods do their own dispatch.
        let (op, x) = match (call.dispatch, call.has_receiver, call.appendix) {
            (Dispatch::Virtual(offset), ..) => (Op::CallVirtual, offset),
            (Dispatch::Interface, ..) => (Op::CallInterface, record),
            (_, true, None) => (Op::CallDirect, record),
            (_, false, None) => (Op::CallStatic, record),
            (_, true, Some(_)) => (Op::CallDirectWithAppendix, record),
            (_, false, Some(_)) => (Op::CallStaticWithAppendix, record),
        };
        pc.set_deferred(op);
        pc.set_x(x);
        pc.set_y(call.appendix.unwrap_or(0));
        Ok(call.initializes)
    }
}

fn become_constant(pc: Pc, kind: Kind, bits: i64) {
    pc.set_deferred(if kind.slots() == 2 { Op::Constant64 } else { Op::Constant32 });
    pc.set_x(bits as u32);
    pc.set_y((bits >> 32) as u32);
}
