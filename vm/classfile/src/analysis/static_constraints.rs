//! The rules that each instruction must keep by itself, whatever runs before it (JVMS 4.9.1).
//!
//! Invariant: an instruction that passes names only local variables that exist and constants of the right
//! tag.

use crate::{ClassFile, Code, Constant, Instruction, InvokeKind, Kind, VerifyError, descriptor};

const LDC2_W: u8 = 0x14;

pub(crate) fn check(
    class: &ClassFile,
    code: &Code,
    bci: u16,
    instruction: &Instruction,
) -> Result<(), VerifyError> {
    use Instruction::*;
    let pool = &class.constant_pool;
    let encoded = &code.bytecode[usize::from(bci)..];
    let dimensions = |index| {
        expect_constant(pool.is_class(index), index, "a class")?;
        Ok(pool.class_name(index).bytes().take_while(|&byte| byte == b'[').count())
    };
    match *instruction {
        Load(kind, slot) | Store(kind, slot) => check_local(code, slot, kind),
        Increment(slot, _) => check_local(code, slot, Kind::Int),
        Jsr(_) | Ret(_) if class.major_version >= 51 => {
            Err(VerifyError::new("Bad instruction", "Subroutines need a class file older than version 51."))
        }
        Switch(_)
            if class.major_version < 51
                && encoded[1..4 - usize::from(bci % 4)].iter().any(|&byte| byte != 0) =>
        {
            Err(VerifyError::new(
                "Nonzero padding byte in lookupswitch or tableswitch",
                "Before version 51 it must be zero.",
            ))
        }
        Ret(slot) => check_local(code, slot, Kind::Reference),
        Ldc(index) => {
            let (slots, expected) = if encoded[0] == LDC2_W {
                (2, "a long or a double")
            } else {
                (1, "a loadable constant of one slot")
            };
            expect_constant(pool.loadable_kind(index).map(Kind::slots) == Some(slots), index, expected)?;
            expect_constant(class.major_version >= 49 || !pool.is_class(index), index, "a number or a string")
        }
        GetStatic(index) | PutStatic(index) | GetField(index) | PutField(index) => {
            expect_constant(matches!(pool.get(index), Constant::Fieldref { .. }), index, "a field")?;
            expect_constant(
                dimensions(pool.member(index).class)? == 0,
                index,
                "a field of a class, not of an array",
            )
        }
        Invoke(kind, index) => check_call(class, kind, index, encoded),
        CheckCast(index) | InstanceOf(index) => dimensions(index).map(drop),
        New(index) => expect_constant(dimensions(index)? == 0, index, "a class that is not an array"),
        NewReferenceArray(index) => expect_constant(
            dimensions(index)? < descriptor::MAX_DIMENSIONS,
            index,
            "fewer than 255 dimensions",
        ),
        NewMultiArray(index, count) => match dimensions(index)? {
            limit if (1..=limit).contains(&count.into()) => Ok(()),
            limit => Err(VerifyError::new(
                "Illegal dimension in multianewarray instruction",
                format!("Expected from 1 to {limit} dimensions, found {count}."),
            )),
        },
        _ => Ok(()),
    }
}

fn check_local(code: &Code, slot: u16, kind: Kind) -> Result<(), VerifyError> {
    if kind.slots() <= code.max_locals.saturating_sub(slot) {
        return Ok(());
    }
    let reason = format!("No {kind} fits at local index {slot}, since max_locals is {}.", code.max_locals);
    Err(VerifyError::new("Illegal local variable number", reason))
}

fn check_call(class: &ClassFile, kind: InvokeKind, index: u16, encoded: &[u8]) -> Result<(), VerifyError> {
    use InvokeKind::*;
    let fits = match class.constant_pool.get(index) {
        Constant::Methodref { .. } => matches!(kind, Virtual | Special | Static),
        Constant::InterfaceMethodref { .. } => {
            kind == Interface || (matches!(kind, Special | Static) && class.major_version >= 52)
        }
        Constant::InvokeDynamic { .. } => kind == Dynamic,
        _ => false,
    };
    expect_constant(fits, index, "a method that this instruction can call")?;
    let method = class.constant_pool.member(index);
    let is_constructor_call = || {
        kind == Special && method.name == "<init>" && !method.is_interface && method.descriptor.ends_with('V')
    };
    if method.name.starts_with('<') && !is_constructor_call() {
        let reason = format!("This instruction cannot call {}{}.", method.name, method.descriptor);
        return Err(VerifyError::new("Illegal call to internal method", reason));
    }
    if kind == Interface {
        let expected = descriptor::parameter_slots(method.descriptor) + 1;
        let found = encoded[3];
        if expected != found.into() {
            let reason = format!("Expected {expected}, found {found}.");
            return Err(VerifyError::new("Inconsistent args count operand in invokeinterface", reason));
        }
    }
    Ok(())
}

fn expect_constant(fits: bool, index: u16, expected: &str) -> Result<(), VerifyError> {
    if fits {
        return Ok(());
    }
    Err(VerifyError::new(
        "Illegal type at constant pool entry",
        format!("Expected {expected} at index {index}."),
    ))
}
