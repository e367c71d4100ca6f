//! A batch: compiled functions on their way into one Wasm module. A module costs time and memory, so methods share one.
//!
//! Its functions are the imported helpers, then the methods, then any adapters that did not exist yet. Element
//! segments put them in the shared table, so instantiating the module is all that a host has to do.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use siphon_jit::{Compiled, Helper, MethodId, Signature};
use wasm_encoder::{
    BranchHint, BranchHints, CodeSection, ConstExpr, ElementSection, Elements, EntityType, Function,
    FunctionSection, ImportSection, MemoryType, Module, NameMap, NameSection, RefType, TableType,
    TypeSection, ValType,
};

use super::{FunctionTable, adapters};

const HELPER_TYPE: u32 = 0;
const ADAPTER_TYPE: u32 = 1;

#[derive(Default)]
pub(crate) struct Batch {
    /// The index of a type is its position here, after the two above.
    signatures: Vec<Signature>,
    types: FxHashMap<Signature, u32>,
    functions: Vec<Entry>,
    /// Each with the table index of the first of its two adapters.
    pub new_adapters: Vec<(Signature, u32)>,
    /// In a rehearsal, what the tier has decided about since this was last taken.
    pub callees: Callees,
}

/// The methods whose calls a tier has decided about. Options that name none of them would not change its code.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Callees {
    /// Those that it has inlined, or has chosen not to.
    pub considered: BTreeSet<MethodId>,
    /// Those whose intrinsics it has used.
    pub replaced: BTreeSet<MethodId>,
}

struct Entry {
    /// What profilers and a browser's developer tools show.
    name: String,
    function: Function,
    branch_hints: Vec<BranchHint>,
    function_type: u32,
    table_index: u32,
}

impl Batch {
    pub fn method_type(&mut self, signature: &Signature) -> u32 {
        if let Some(&index) = self.types.get(signature) {
            return index;
        }
        self.signatures.push(signature.clone());
        *self.types.entry(signature.clone()).or_insert(ADAPTER_TYPE + self.signatures.len() as u32)
    }

    /// The table index of the adapter to the interpreter. The one to compiled code is the next.
    pub fn need_adapters(&mut self, table: &mut FunctionTable, signature: &Signature) -> u32 {
        let adapters = table.adapters_for(signature);
        if !adapters.are_installed && self.new_adapters.iter().all(|&(_, index)| index != adapters.index) {
            self.new_adapters.push((signature.clone(), adapters.index));
        }
        adapters.index
    }

    pub fn next_function_index(&self) -> u32 {
        (Helper::ALL.len() + self.functions.len()) as u32
    }

    pub fn add(&mut self, name: String, compiled: Compiled, signature: &Signature, table_index: u32) {
        let Compiled { function, branch_hints, .. } = compiled;
        let function_type = self.method_type(signature);
        self.functions.push(Entry { name, function, branch_hints, function_type, table_index });
    }

    fn add_adapter(&mut self, name: &str, function: Function, function_type: u32, table_index: u32) {
        self.functions.push(Entry {
            name: name.into(),
            function,
            branch_hints: Vec::new(),
            function_type,
            table_index,
        });
    }

    /// Gives the module, and the offset in it of each function's body.
    pub fn encode(mut self) -> (Vec<u8>, Vec<u32>) {
        for (signature, index) in std::mem::take(&mut self.new_adapters) {
            let method_type = self.method_type(&signature);
            self.add_adapter("to the interpreter", adapters::to_interpreter(&signature), method_type, index);
            self.add_adapter(
                "to compiled code",
                adapters::to_compiled_code(&signature, method_type),
                ADAPTER_TYPE,
                index + 1,
            );
        }

        let mut types = TypeSection::new();
        types.ty().function([ValType::I32; 4], [ValType::I64]);
        types.ty().function([ValType::I32; 2], [ValType::I64]);
        for signature in &self.signatures {
            types.ty().function([&[ValType::I32; 2], &signature.parameters[..]].concat(), signature.result);
        }

        let mut imports = ImportSection::new();
        let memory =
            MemoryType { minimum: 1, maximum: None, memory64: false, shared: false, page_size_log2: None };
        let table = TableType {
            element_type: RefType::FUNCREF,
            minimum: 1,
            maximum: None,
            table64: false,
            shared: false,
        };
        imports.import("siphon", "memory", memory).import("siphon", "table", table);
        for helper in Helper::ALL {
            imports.import("siphon", helper.name(), EntityType::Function(HELPER_TYPE));
        }

        let mut functions = FunctionSection::new();
        let mut elements = ElementSection::new();
        let mut code = CodeSection::new();
        let mut hints = BranchHints::new();
        let mut function_names = NameMap::new();
        let mut starts = Vec::new();
        for (index, entry) in (Helper::ALL.len() as u32..).zip(self.functions) {
            functions.function(entry.function_type);
            elements.active(
                None,
                &ConstExpr::i32_const(entry.table_index as i32),
                Elements::Functions([index][..].into()),
            );
            hints.function_hints(index, entry.branch_hints);
            code.function(&entry.function);
            starts.push(code.byte_len() - entry.function.byte_len());
            function_names.append(index, &entry.name);
        }
        let mut names = NameSection::new();
        names.functions(&function_names);

        let mut module = Module::new();
        module.section(&types).section(&imports).section(&functions).section(&elements);
        let first = module.section(&hints).section(&code).len() - code.byte_len();
        module.section(&names);
        (module.finish(), starts.into_iter().map(|start| (first + start) as u32).collect())
    }
}
