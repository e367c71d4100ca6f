//! Keeps the Wasm that the tier under test makes, to say what is in it and where it is invalid.
//!
//! An engine names a fault by its offset in a module that the tier never sees. So the function is validated again, in a
//! module that has only what it may refer to.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use siphon_classfile::{Instruction, InvokeKind};
use siphon_core::MethodId;
use siphon_core::compiler::{Compiled, CompilerInterface, Declined, Helper, Request, Signature, Tier};
use wasm_encoder::{
    CodeSection, EntityType, Function, FunctionSection, ImportSection, MemoryType, Module, RefType,
    TableType, TypeSection, ValType,
};
use wasmparser::{Parser, Payload, Validator};

/// How many instructions are shown before the faulty one.
const CONTEXT: usize = 12;

thread_local! {
    static MODULES: RefCell<HashMap<MethodId, Vec<u8>>> = RefCell::default();
    /// They are put into words at once, so that only a VM with a tier in Rust links a validator.
    static FAULTS: RefCell<HashMap<MethodId, Option<String>>> = RefCell::default();
}

pub(crate) struct Recorded<T>(pub T);

impl<T: Tier> Tier for Recorded<T> {
    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn passes(&self) -> Vec<&'static str> {
        self.0.passes()
    }

    fn compile(&self, vm: &mut CompilerInterface, request: Request) -> Result<Compiled, Declined> {
        MODULES.with_borrow_mut(|modules| modules.remove(&request.method));
        FAULTS.with_borrow_mut(|faults| faults.remove(&request.method));
        let compiled = self.0.compile(vm, request)?;
        let module = enclose(vm, request, &compiled.function);
        FAULTS.with_borrow_mut(|faults| faults.insert(request.method, show_fault(&module)));
        MODULES.with_borrow_mut(|modules| modules.insert(request.method, module));
        Ok(compiled)
    }
}

/// The signature of the function itself, and then those of the calls in its method.
fn signatures(vm: &mut CompilerInterface, request: Request) -> Vec<Signature> {
    let info = vm.method(request.method);
    let mut own = Signature::of(&info.descriptor, !info.access_flags.is_static());
    if request.osr_bci.is_some() {
        own.parameters.clear();
    }
    let body = vm.body(request.method).expect("the method was compiled");
    let calls = body.code.instructions().filter_map(|(_, instruction)| match instruction {
        Instruction::Invoke(kind, index) if kind != InvokeKind::Dynamic => {
            Some(Signature::of(body.class_file.constant_pool.descriptor_of(index), kind.has_receiver()))
        }
        _ => None,
    });
    [own].into_iter().chain(calls).collect()
}

fn enclose(vm: &mut CompilerInterface, request: Request, function: &Function) -> Vec<u8> {
    let known: Vec<(u32, Signature)> =
        signatures(vm, request).into_iter().map(|signature| (vm.call_type(&signature), signature)).collect();
    let own_type = known[0].0;
    let known = BTreeMap::from_iter(known);
    let mut types = TypeSection::new();
    for index in 0..=known.keys().copied().max().unwrap_or(0) {
        match known.get(&index) {
            Some(signature) => types
                .ty()
                .function([&[ValType::I32; 2], &signature.parameters[..]].concat(), signature.result),
            None => types.ty().function([ValType::I32; 4], [ValType::I64]),
        }
    }
    let memory =
        MemoryType { minimum: 1, maximum: None, memory64: false, shared: false, page_size_log2: None };
    let table = TableType {
        element_type: RefType::FUNCREF,
        minimum: 1,
        maximum: None,
        table64: false,
        shared: false,
    };
    let mut imports = ImportSection::new();
    imports.import("", "", memory).import("", "", table);
    for index in 0..vm.own_function_index() as usize {
        imports.import("", "", EntityType::Function(if index < Helper::ALL.len() { 0 } else { own_type }));
    }
    let mut module = Module::new();
    module.section(&types).section(&imports).section(FunctionSection::new().function(own_type));
    module.section(CodeSection::new().function(function));
    module.finish()
}

/// Each instruction with its offset in the module.
fn listing(module: &[u8]) -> Vec<(usize, String)> {
    let bodies = Parser::new(0).parse_all(module).filter_map(|payload| match payload {
        Ok(Payload::CodeSectionEntry(body)) => body.get_operators_reader().ok(),
        _ => None,
    });
    let operators = bodies.flat_map(|reader| reader.into_iter_with_offsets().map_while(Result::ok));
    operators.map(|(operator, offset)| (offset, format!("{operator:?}"))).collect()
}

pub(crate) fn instructions(method: MethodId) -> Vec<String> {
    let module = MODULES.with_borrow(|modules| modules.get(&method).cloned()).unwrap_or_default();
    listing(&module).into_iter().map(|(_, text)| text).collect()
}

/// Lines that end at the faulty instruction, if the latest function for this method is invalid.
pub(crate) fn fault_in(method: MethodId) -> Option<String> {
    FAULTS.with_borrow(|faults| faults.get(&method).cloned())?
}

fn show_fault(module: &[u8]) -> Option<String> {
    let fault = Validator::new().validate_all(module).err()?;
    let mut lines = listing(module);
    lines.retain(|&(offset, _)| offset <= fault.offset());
    let (_, faulty) = lines.pop()?;
    let before =
        lines[lines.len().saturating_sub(CONTEXT)..].iter().map(|(_, text)| format!("\n      {text}"));
    Some(format!("{}\n  --> {faulty}    {}", before.collect::<String>(), fault.message()))
}
