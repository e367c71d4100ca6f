//! The instances of emitted modules, and how to be rid of dead ones.
//!
//! A wasmtime store never frees an instance. So the live modules are instantiated again in a new store, over the
//! same memory, and the old store is dropped. That compiles nothing.
//!
//! Invariant: the linker and the table belong to the store that is in use.

use std::collections::HashSet;

use wasmparser::{ElementKind, Operator, Parser, Payload};
use wasmtime::{
    AsContextMut, FrameInfo, Linker, Module, Ref, RefType, Store, StoreLimits, StoreLimitsBuilder, Table,
    TableType,
};

use super::arguments::Moves;

/// `(module (memory (export "m") 1))`. Only a memory that a module defines comes from our own mapping.
const MEMORY_MODULE: &[u8] = b"\0asm\x01\0\0\0\x05\x03\x01\0\x01\x07\x05\x01\x01m\x02\0";

pub struct Instances {
    linker: Linker<StoreLimits>,
    pub table: Table,
    memory_module: Module,
    /// Each with the first table entry that it fills, unless it is to stay for good.
    modules: Vec<(Module, Moves, Option<u32>)>,
}

impl Instances {
    pub fn new(engine: &wasmtime::Engine) -> wasmtime::Result<(Instances, Store<StoreLimits>)> {
        Self::in_new_store(Module::new(engine, MEMORY_MODULE)?)
    }

    fn in_new_store(memory_module: Module) -> wasmtime::Result<(Instances, Store<StoreLimits>)> {
        let engine = memory_module.engine();
        let mut store = Store::new(engine, StoreLimitsBuilder::new().instances(usize::MAX).build());
        store.limiter(|limits| limits);
        // This fails unless fuel is metered.
        store.set_fuel(u64::MAX).ok();
        let mut linker = Linker::new(engine);
        let memory = linker.instantiate(&mut store, &memory_module)?.get_memory(&mut store, "m");
        linker.define(&store, "siphon", "memory", memory.expect("the module exports it"))?;
        let table = Table::new(&mut store, TableType::new(RefType::FUNCREF, 0, None), Ref::Func(None))?;
        linker.define(&store, "siphon", "table", table)?;
        super::define_helpers(&mut linker, &mut store)?;
        Ok((Instances { linker, table, memory_module, modules: Vec::new() }, store))
    }

    pub fn add(
        &mut self,
        mut store: impl AsContextMut<Data = StoreLimits>,
        module: &Module,
        moves: Moves,
        first_entry: Option<u32>,
        table_size: u64,
    ) -> wasmtime::Result<()> {
        let missing = table_size.saturating_sub(self.table.size(&store));
        self.table.grow(&mut store, missing, Ref::Func(None))?;
        self.linker.instantiate(&mut store, module)?;
        self.modules.push((module.clone(), moves, first_entry));
        Ok(())
    }

    /// Where a frame is in the module as the VM has submitted it.
    pub fn original_offset(&self, frame: &FrameInfo) -> Option<u32> {
        let (_, moves, _) = self.modules.iter().find(|(module, ..)| Module::same(module, frame.module()))?;
        Some(moves.original_offset(frame.module_offset()? as u32))
    }

    /// The next move leaves the modules that fill these entries behind.
    pub fn forget(&mut self, entries: &[u32]) {
        let entries: HashSet<u32> = entries.iter().copied().collect();
        self.modules.retain(|(.., first)| !first.is_some_and(|first| entries.contains(&first)));
    }

    /// If this fails, all is as it was.
    pub fn move_to_new_store(&mut self, store: &mut Store<StoreLimits>) -> wasmtime::Result<()> {
        let (mut moved, mut new_store) = Self::in_new_store(self.memory_module.clone())?;
        for (module, moves, first_entry) in &self.modules {
            moved.add(&mut new_store, module, moves.clone(), *first_entry, self.table.size(&*store))?;
        }
        *self = moved;
        *store = new_store;
        Ok(())
    }
}

/// Where a module puts its first function.
pub fn first_entry(module: &[u8]) -> Option<u32> {
    let segment = Parser::new(0).parse_all(module).find_map(|payload| match payload {
        Ok(Payload::ElementSection(segments)) => segments.into_iter().next()?.ok(),
        _ => None,
    })?;
    let ElementKind::Active { offset_expr, .. } = segment.kind else { return None };
    match offset_expr.get_operators_reader().read() {
        Ok(Operator::I32Const { value }) => Some(value as u32),
        _ => None,
    }
}
