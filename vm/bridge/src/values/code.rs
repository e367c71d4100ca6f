//! Bytecode as Java sees it, and what the assembler takes.

use std::sync::Arc;

use cranelift_entity::EntityRef;
use siphon_classfile::{
    BasicType, Condition, ExceptionHandler, Frame, Instruction, InvokeKind, Kind, Operator,
};
use siphon_core::compiler::{Helper, Signature};
use siphon_core::{Body, MethodId, Result, Throw, Value, Vm};
use siphon_emit::{Label, Likelihood, Local, Operand};
use siphon_intrinsics::Access;
use wasm_encoder::ValType;

use super::interface::answers;
use super::{
    Fields, Java, class_of, constant_of, enumerations, indices, misfit, never_read, new_record, ordinal_of,
    records, sealed, tuples,
};
use crate::bridge;

enumerations! {
    Kind "Kind" [Int, Long, Float, Double, Reference]
    BasicType "BasicType" [Boolean, Byte, Char, Short, Int, Long, Float, Double, Reference]
    Operator "Operator" [
        Add, Subtract, Multiply, Divide, Remainder, ShiftLeft, ShiftRight, ShiftRightUnsigned, And, Or, Xor
    ]
    Condition "Condition" [Equal, NotEqual, Less, GreaterOrEqual, Greater, LessOrEqual]
    InvokeKind "InvokeKind" [Virtual, Special, Static, Interface, Dynamic]
    Likelihood "Likelihood" [Unknown, Likely, Unlikely]
    ValType "ValType" [I32, I64, F32, F64, V128]
}

sealed!(Instruction "Instruction" {
    Nop, Null, Int(value), Ldc(index), Load(kind, slot), Store(kind, slot), Increment(slot, amount),
    ArrayLoad(element), ArrayStore(element), Pop, Pop2, Dup, DupX1, DupX2, Dup2, Dup2X1, Dup2X2, Swap,
    Binary(kind, operator), Negate(kind), Convert(from, to), Compare { kind, nan },
    IfZero(kind, condition, target), IfCompare(kind, condition, target), Goto(target), Return(kind),
    GetStatic(index), PutStatic(index), GetField(index), PutField(index), Invoke(kind, index),
    New(index), NewArray(element), NewReferenceArray(index), NewMultiArray(index, dimensions), ArrayLength, Throw,
    CheckCast(index), InstanceOf(index), MonitorEnter, MonitorExit,
} else other_instruction, |_, _| never_read::<Result<Instruction>>());

fn other_instruction(instruction: Instruction, vm: &mut Vm) -> Value {
    match instruction {
        Instruction::Long(value) => new_record(vm, "siphon/jit/Instruction$LongConstant", &[value.into()]),
        Instruction::Float(value) => new_record(vm, "siphon/jit/Instruction$FloatConstant", &[value.into()]),
        Instruction::Double(value) => {
            new_record(vm, "siphon/jit/Instruction$DoubleConstant", &[value.into()])
        }
        Instruction::Switch(switch) => {
            let fields = [switch.default.to_java(vm), switch.cases.to_java(vm)];
            new_record(vm, "siphon/jit/Instruction$Switch", &fields)
        }
        _ => unreachable!("subroutines have been inlined"),
    }
}

sealed!(Access "Access" { Nothing, Elements(element), AllElements, Anything });

pub(crate) type At = (u16, Instruction, u16);
pub(crate) type Case = (i32, Label);
/// The class's name, the member's, and the descriptor.
pub(crate) type Member = (String, String, String);
/// A row of the table of local variables, with its name and its descriptor spelt out.
pub(crate) type Variable = (u16, u16, String, String, u16);

tuples! {
    (bci: u16, instruction: Instruction, next: u16) "Code$At"
    (key: i32, target: u16) "Instruction$Switch$Case"
    (index: u16, kind: Kind) "Frame$Slot"
    (class: String, name: String, descriptor: String) "ConstantPool$Member"
    (start: u16, end: u16, name: String, descriptor: String, slot: u16) "Code$LocalVariable"
    (key: i32, target: Label) "Assembler$Case"
}

records! {
    ExceptionHandler "Code$ExceptionHandler" { start, end, handler, catch_type }
    Signature "Signature" { parameters, result }
}

pub(crate) struct JavaBody(pub MethodId, pub Arc<Body>);

pub(crate) struct JavaFrame(pub Frame);

answers! {
    JavaBody, "Body", |JavaBody(method, body), vm| {
        let method = method.to_java(vm);
        let sizes = [body.code.max_stack, body.code.max_locals, body.code.end()].map(|size| size.to_java(vm));
        let handlers = body.code.exception_table.clone().to_java(vm);
        [
            new_record(vm, "siphon/jit/Code", &[method, sizes[0], sizes[1], sizes[2], handlers]),
            new_record(vm, "siphon/jit/FrameTypes", &[method]),
            new_record(vm, "siphon/jit/ConstantPool", &[method]),
        ]
    };
    JavaFrame, "Frame", |JavaFrame(Frame { locals, stack }), vm| {
        let slots = |first: usize, kinds: &[Option<Kind>]| -> Vec<(u16, Kind)> {
            kinds.iter().zip(first..).filter_map(|(&kind, slot)| Some((slot as u16, kind?))).collect()
        };
        [slots(0, &locals).to_java(vm), slots(locals.len(), &stack).to_java(vm)]
    };
}

indices! {
    Local "Local", "this function has no local {}", |vm, index| bridge(vm).work.borrow().writing()?.asm.local_at(index);
    // The first is the entry, which belongs to the frame protocol.
    Label "Label", "this function has no label {}", |vm, index| {
        (1..bridge(vm).work.borrow().writing()?.asm.label_count()).contains(&index).then(|| Label::new(index))
    };
}

impl Java for Operand {
    fn to_java(self, vm: &mut Vm) -> Value {
        match self {
            Operand::Local(local) => local.to_java(vm),
            Operand::Constant(kind, bits) => {
                let fields = [kind.to_java(vm), bits.into()];
                new_record(vm, "siphon/jit/Operand$Constant", &fields)
            }
        }
    }

    fn from_java(vm: &Vm, value: Value) -> Result<Operand> {
        if class_of(vm, value, "Operand")? == "siphon/jit/Local" {
            return Local::from_java(vm, value).map(Operand::Local);
        }
        let mut fields = Fields::of(vm, value, "siphon/jit/Operand$Constant")?;
        Ok(Operand::Constant(fields.next()?, fields.next()?))
    }
}

impl Java for Helper {
    fn from_java(vm: &Vm, value: Value) -> Result<Helper> {
        Ok(Helper::ALL[ordinal_of(vm, value, "siphon/jit/Helper")?])
    }
}

/// A `byte[]`.
pub(crate) struct Bytes(pub Vec<u8>);

impl Java for Bytes {
    fn from_java(vm: &Vm, value: Value) -> Result<Bytes> {
        Ok(Bytes(vm.elements(value.reference().non_null()?)))
    }
}
