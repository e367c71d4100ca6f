//! Finds the source behind a lambda's class.
//!
//! The library makes that class, with the fields `arg$1`, `arg$2` and so on. Its method passes them to the method that
//! javac has made of the lambda's body, whose first parameters so have the captured variables' names.

use siphon_classfile::{Instruction, InvokeKind, MemberRef};
use siphon_core::{ClassId, Vm};

use super::values::short_type;

pub struct Lambda {
    /// Its line, or the method that it refers to.
    pub source: String,
    /// The name of each field.
    pub captures: Vec<String>,
}

impl Lambda {
    /// `None` for any other class.
    pub fn of(vm: &Vm, id: ClassId) -> Option<Lambda> {
        let class = &vm[id];
        let (host_name, _) = class.name.split_once("$$Lambda").filter(|_| class.is_hidden)?;
        let file = class.file.as_ref()?;
        let target = target(vm, id)?;
        let kinds = class.fields().map(|field| &vm[field]).filter(|field| !field.access_flags.is_static());
        let kinds = kinds.map(|field| field.basic_type.kind());
        if !target.name.starts_with("lambda$") {
            let holder = short_type(&format!("L{};", file.constant_pool.class_name(target.class)));
            let source = format!("{holder}::{}", target.name.replace("<init>", "new"));
            return Some(Lambda { source, captures: kinds.map(|_| "receiver".into()).collect() });
        }
        let is_host = |&host: &ClassId| vm[host].name == host_name && vm[host].loader == class.loader;
        let host = vm.loaded_classes().rev().find(is_host)?;
        let mut methods = vm[host].methods().map(|method| &vm[method]);
        let body =
            methods.find(|method| method.name == target.name && method.descriptor == target.descriptor)?;
        let host_file = vm[host].class_file();
        let code = host_file.code(&body.declaration)?;
        let mut captures = Vec::new();
        let mut slot = 0;
        for kind in kinds {
            captures.push(match code.local_variable_name(slot, 0) {
                Some(name) => host_file.constant_pool.utf8(name).into(),
                None if slot == 0 && !body.access_flags.is_static() => "this".into(),
                None => format!("capture {}", captures.len() + 1),
            });
            slot += kind.slots();
        }
        let source = code.line_number(0).map_or(target.name.into(), |line| format!("line {line}"));
        Some(Lambda { source, captures })
    }
}

/// The method that a lambda's class calls. Before and after that call it may box and unbox.
fn target(vm: &Vm, class: ClassId) -> Option<MemberRef<'_>> {
    let file = vm[class].class_file();
    let method =
        vm[class].methods().map(|method| &vm[method]).find(|method| !method.name.starts_with('<'))?;
    let code = file.code(&method.declaration)?;
    let decode = |bci| code.decode(bci).ok().filter(|_| bci < code.end());
    let instructions = std::iter::successors(decode(0), |&(_, next)| decode(next));
    let calls = instructions.filter_map(|(instruction, _)| match instruction {
        Instruction::Invoke(kind, index) if kind != InvokeKind::Dynamic => {
            Some(file.constant_pool.member(index))
        }
        _ => None,
    });
    let is_conversion = |call: &MemberRef| {
        let is_of_box = file.constant_pool.class_name(call.class).starts_with("java/lang/");
        is_of_box && (call.name == "valueOf" || call.name.ends_with("Value"))
    };
    calls.min_by_key(is_conversion)
}
