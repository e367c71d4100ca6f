//! `Bytecode`: a method's instructions, the kinds in its frame, and the names in its constant pool.

use std::sync::Arc;

use siphon_classfile::{BasicType, Instruction, LocalVariable, descriptor};
use siphon_core::compiler::CompilerInterface;
use siphon_core::{Body, ClassNatives, MethodId, Result, Throw};

use super::{asking, natives, reading, require};
use crate::values::{At, JavaFrame, Member, Variable};

pub(super) fn register(class: &mut ClassNatives) {
    natives!(class, asking, (vm) giving {
        "instructions"(method: MethodId) => instructions(&*body(vm, method)?);
        "instructionAt"(method: MethodId, bci: u16) => at(&*body_with(vm, method, bci)?, bci);
        "instructionText"(method: MethodId, bci: u16) => {
            let body = body_with(vm, method, bci)?;
            body.code.instruction_text(&body.class_file.constant_pool, bci)
        };
        "localVariables"(method: MethodId) => local_variables(&*body(vm, method)?);
        "stackHeight"(method: MethodId, bci: u16) => body_with(vm, method, bci)?.types.stack_height(bci).unwrap_or(0);
        "isBlockStart"(method: MethodId, bci: u16) => body(vm, method)?.types.is_block_start(bci);
        "isLoopHeader"(method: MethodId, bci: u16) => body(vm, method)?.types.is_loop_header(bci);
        "frameAt"(method: MethodId, bci: u16) => {
            let body = body_with(vm, method, bci)?;
            JavaFrame(body.types.frame_at(&body.class_file, &body.code, bci))
        };
        "className"(method: MethodId, index: u16) => class_name(vm, method, index)?;
        "member"(method: MethodId, index: u16) => member(&*body(vm, method)?, index)?;
        "descriptorOf"(method: MethodId, index: u16) => {
            let descriptor = body(vm, method)?.class_file.constant_pool.descriptor_of(index).to_owned();
            require(!descriptor.is_empty(), "that entry of the constant pool has no descriptor")?;
            descriptor
        };
        "loadableKind"(method: MethodId, index: u16) => body(vm, method)?.class_file.constant_pool.loadable_kind(index);
    });
    natives!(class, reading, (_) giving {
        "parameters"(text: String) => Vec::from_iter(descriptor::parameters(checked(&text)?).map(BasicType::of));
        "returnType"(text: String) => {
            Some(descriptor::return_type(checked(&text)?)).filter(|&result| result != "V").map(BasicType::of)
        };
    });
}

pub(super) fn body(vm: &mut CompilerInterface, method: MethodId) -> Result<Arc<Body>> {
    vm.body(method)
        .ok_or_else(|| Throw::illegal_argument(format!("{} has no bytecode", vm.method_name(method))))
}

/// Refuses a bci at which no instruction starts that can be reached.
pub(super) fn body_with(vm: &mut CompilerInterface, method: MethodId, bci: u16) -> Result<Arc<Body>> {
    Some(body(vm, method)?).filter(|body| body.types.stack_height(bci).is_some()).ok_or_else(|| {
        Throw::illegal_argument(format!(
            "{} has no instruction at {bci} that can be reached",
            vm.method_name(method)
        ))
    })
}

pub(super) fn instruction(vm: &mut CompilerInterface, method: MethodId, bci: u16) -> Result<Instruction> {
    Ok(body_with(vm, method, bci)?.code.instruction_at(bci).0)
}

pub(super) fn class_name(vm: &mut CompilerInterface, method: MethodId, index: u16) -> Result<String> {
    let name = body(vm, method)?.class_file.constant_pool.class_name(index).to_owned();
    require(!name.is_empty(), "that entry of the constant pool is no class").map(|()| name)
}

fn at(body: &Body, bci: u16) -> At {
    let (instruction, next) = body.code.instruction_at(bci);
    (bci, instruction, next)
}

fn instructions(body: &Body) -> Vec<At> {
    let reachable = (0..body.code.end()).filter(|&bci| body.types.stack_height(bci).is_some());
    reachable.map(|bci| at(body, bci)).collect()
}

fn local_variables(body: &Body) -> Vec<Variable> {
    let text = |index| body.class_file.constant_pool.utf8(index).to_owned();
    let spell_out =
        |row: &LocalVariable| (row.start, row.end, text(row.name), text(row.descriptor), row.slot);
    body.code.local_variables.iter().map(spell_out).collect()
}

fn member(body: &Body, index: u16) -> Result<Member> {
    let pool = &body.class_file.constant_pool;
    let member = pool.member(index);
    require(member.class != 0, "that entry of the constant pool is no field or method")?;
    Ok((pool.class_name(member.class).into(), member.name.into(), member.descriptor.into()))
}

fn checked(text: &str) -> Result<&str> {
    match descriptor::is_method_descriptor(text) {
        true => Ok(text),
        false => Err(Throw::illegal_argument(format!("\"{text}\" is no method descriptor"))),
    }
}
