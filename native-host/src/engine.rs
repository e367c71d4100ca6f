//! Runs emitted Wasm with wasmtime, whose Cranelift turns it into machine code on a second thread.
//!
//! Calls nest: Rust calls Wasm, which calls a helper, which calls Wasm again. The outermost call has borrowed
//! the store, so an inner one must reach it through the `Caller` that wasmtime gave to the helper.
//!
//! Invariant: `CALLER` is null, or points to the `Caller` of the innermost helper that is running.
#![allow(unsafe_code)]

pub mod arguments;
mod instances;
mod mapping;
pub mod precompiled;

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::{env, ptr, thread};

use siphon_core::compiler::{Helper, MachineCode, trapped_instruction};
use siphon_core::{AssemblyTarget, Engine, Memory, call_helper};
use wasmtime::{
    AsContextMut, Caller, Config, Func, Linker, Module, ProfilingStrategy, Store, StoreContextMut,
    StoreLimits, ValRaw, WasmBacktrace,
};

use self::arguments::Moves;
use self::instances::Instances;
use self::mapping::Mapping;

/// Wasm traps beyond this depth, which counts the Rust frames in between. The VM's thread must have more.
const MAX_WASM_STACK: usize = 256 << 20;

const DISGUISES_ARGUMENTS: bool = cfg!(target_arch = "x86_64");

thread_local!(static CALLER: Cell<*mut Caller<'static, StoreLimits>> = const { Cell::new(ptr::null_mut()) });

pub struct WasmtimeEngine {
    store: RefCell<Store<StoreLimits>>,
    instances: RefCell<Instances>,
    engine: wasmtime::Engine,
    memory: Memory,
    /// The entries of the table that have been called since it last changed. Their types have been checked.
    entries: RefCell<Vec<Option<Func>>>,
    /// Started for the first module, so that a short program does without it.
    compiler: OnceCell<CompilerThread>,
    /// What the submitted module needs.
    table_size: Cell<u32>,
    first_entry: Cell<Option<u32>>,
    /// Not if fuel is metered, which is to count a tier's instructions alone.
    disguises_arguments: bool,
}

struct CompilerThread {
    requests: Sender<Vec<u8>>,
    modules: Receiver<wasmtime::Result<(Module, Moves)>>,
}

impl WasmtimeEngine {
    /// Reserves the address space. The system commits a page only when it is first used.
    pub fn new(memory_size: u64, meters_fuel: bool) -> Result<WasmtimeEngine, String> {
        Self::create(memory_size, meters_fuel)
            .map_err(|error| format!("cannot set up the VM's memory: {error:#}"))
    }

    fn create(memory_size: u64, meters_fuel: bool) -> wasmtime::Result<WasmtimeEngine> {
        let mapping = Mapping::new(memory_size as usize)?;
        let base = mapping.base();
        #[cfg(target_os = "linux")]
        prefer_huge_pages(base, memory_size as usize);
        let engine = wasmtime::Engine::new(
            configuration().consume_fuel(meters_fuel).with_host_memory(Arc::new(mapping)),
        )?;
        let (instances, store) = Instances::new(&engine)?;
        Ok(WasmtimeEngine {
            // SAFETY: the mapping has 4 GiB and a guard. It lasts as long as the engine, which the VM owns.
            memory: unsafe { Memory::new(base) },
            store: RefCell::new(store),
            instances: RefCell::new(instances),
            engine,
            entries: RefCell::default(),
            compiler: OnceCell::new(),
            table_size: Cell::new(0),
            first_entry: Cell::new(None),
            disguises_arguments: DISGUISES_ARGUMENTS && !meters_fuel,
        })
    }

    #[inline]
    fn with_store<T>(&self, action: impl FnOnce(StoreContextMut<StoreLimits>) -> T) -> T {
        let mut outermost;
        // SAFETY: the helper that owns the `Caller` is still running, and does not use it meanwhile.
        action(match unsafe { CALLER.get().as_mut() } {
            Some(caller) => caller.as_context_mut(),
            None => {
                outermost = self.store.borrow_mut();
                outermost.as_context_mut()
            }
        })
    }

    fn instantiate(&self, module: &Module, moves: Moves) -> wasmtime::Result<()> {
        self.entries.borrow_mut().clear();
        let first_entry = self.first_entry.take();
        let table_size = self.table_size.get().into();
        self.with_store(|store| {
            self.instances.borrow_mut().add(store, module, moves, first_entry, table_size)
        })
    }

    #[cold]
    fn look_up(&self, index: u32) -> Func {
        let function = self.with_store(|mut store| {
            let function = *self.instances.borrow().table.get(&mut store, index.into())?.as_func()??;
            function.typed::<(u32, u32), i64>(&store).is_ok().then_some(function)
        });
        let mut entries = self.entries.borrow_mut();
        let length = entries.len().max(index as usize + 1);
        entries.resize(length, None);
        *entries[index as usize]
            .insert(function.expect("the VM calls only the adapters that it has installed"))
    }
}

impl Engine for WasmtimeEngine {
    fn memory(&self) -> Memory {
        self.memory
    }

    fn submit(&self, module: Vec<u8>, table_size: u32) {
        self.table_size.set(table_size);
        self.first_entry.set(instances::first_entry(&module));
        let compiler = self
            .compiler
            .get_or_init(|| CompilerThread::start(self.engine.clone(), self.disguises_arguments));
        // If the thread has died, `finish` says so.
        compiler.requests.send(module).ok();
    }

    fn finish(&self, wait: bool) -> Option<Result<(), String>> {
        let modules = &self.compiler.get()?.modules;
        let module = match if wait { modules.recv().map_err(TryRecvError::from) } else { modules.try_recv() }
        {
            Ok(module) => module,
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => return Some(Err("Cranelift's thread has stopped".into())),
        };
        Some(
            module
                .and_then(|(module, moves)| self.instantiate(&module, moves))
                .map_err(|error| error.root_cause().to_string()),
        )
    }

    fn install_precompiled(&self, code: &[u8], table_size: u32) -> Result<(), String> {
        let add = |module| {
            self.with_store(|store| {
                self.instances.borrow_mut().add(store, &module, Moves::default(), None, table_size.into())
            })
        };
        precompiled::load(&self.engine, code).and_then(add).map_err(|error| format!("{error:#}"))
    }

    fn release(&self, entries: &[u32]) {
        let mut instances = self.instances.borrow_mut();
        instances.forget(entries);
        // While Wasm runs, or if memory is short, the dead modules wait for the next move.
        if let Ok(mut store) = self.store.try_borrow_mut() {
            self.entries.borrow_mut().clear();
            let fuel = store.get_fuel();
            instances.move_to_new_store(&mut store).ok();
            fuel.and_then(|fuel| store.set_fuel(fuel)).ok();
        }
    }

    fn call(&self, index: u32, first: u32, second: u32) -> i64 {
        let known = self.entries.borrow().get(index as usize).copied().flatten();
        let function = known.unwrap_or_else(|| self.look_up(index));
        let mut values = [ValRaw::u32(first), ValRaw::u32(second)];
        // SAFETY: `look_up` has checked that the function takes two `i32`s and gives one `i64`.
        match self.with_store(|store| unsafe { function.call_unchecked(store, &mut values) }) {
            Ok(()) => values[0].get_i64(),
            Err(trap) => {
                let frame =
                    trap.downcast_ref::<WasmBacktrace>().and_then(|backtrace| backtrace.frames().first());
                let name = frame.and_then(|frame| frame.func_name()).unwrap_or("compiled code");
                let offset = frame.and_then(|frame| self.instances.borrow().original_offset(frame));
                let instruction = offset.and_then(|offset| trapped_instruction(name, offset));
                let place = instruction.map(|instruction| format!(" at {instruction}")).unwrap_or_default();
                panic!("the {name} trapped{place}: {}", trap.root_cause())
            }
        }
    }

    fn disassemble(&self, module: &[u8]) -> String {
        let text = wasmprinter::print_bytes(module).unwrap_or_else(|error| format!("{error:#}"));
        let is_boilerplate =
            |line: &str| ["  (type", "  (import", "  (elem"].iter().any(|start| line.starts_with(start));
        text.split_inclusive('\n').filter(|line| !is_boilerplate(line)).collect()
    }

    fn machine_code(&self, module: &[u8], target: AssemblyTarget) -> Result<Option<MachineCode>, String> {
        let code = Module::validate(&self.engine, module).ok();
        let code = code.map(|()| crate::assembly::machine_code(configuration(), module, target));
        code.transpose().map_err(|error| format!("{error:#}"))
    }

    fn fuel_used(&self) -> Option<u64> {
        self.with_store(|store| store.get_fuel().ok().map(|left| u64::MAX - left))
    }

    fn calls_are_costly(&self) -> bool {
        true
    }

    fn fuses_multiply_add(&self) -> bool {
        true
    }
}

fn define_helpers(linker: &mut Linker<StoreLimits>, store: &mut Store<StoreLimits>) -> wasmtime::Result<()> {
    for &helper in Helper::ALL {
        let function = Func::wrap(&mut *store, move |mut caller: Caller<StoreLimits>, a, b, c, d| {
            let outer = CALLER.replace(ptr::from_mut(&mut caller).cast());
            let result = call_helper(helper, a, b, c, d);
            CALLER.set(outer);
            result
        });
        linker.define(&*store, "siphon", helper.name(), function)?;
    }
    Ok(())
}

impl CompilerThread {
    fn start(engine: wasmtime::Engine, disguises_arguments: bool) -> CompilerThread {
        let (requests, pending) = mpsc::channel::<Vec<u8>>();
        let (finished, modules) = mpsc::channel();
        let compile = move |bytes: Vec<u8>| {
            let (bytes, moves) = arguments::prepare(&engine, &bytes, disguises_arguments)?;
            Ok((Module::new(&engine, bytes)?, moves))
        };
        let serve = move || pending.iter().all(|bytes| finished.send(compile(bytes)).is_ok());
        // A thread that cannot start drops its channels, like one that has died.
        thread::Builder::new().name("Cranelift".into()).stack_size(64 << 20).spawn(serve).ok();
        CompilerThread { requests, modules }
    }
}

/// With small pages, much of a collection's time goes to page faults and address translation.
#[cfg(target_os = "linux")]
fn prefer_huge_pages(memory: *mut u8, size: usize) {
    // A short program never gets this far into the nursery, and so stays small.
    let start = siphon_core::layout::NURSERY as usize + (4 << 20);
    // SAFETY: the range is inside the memory, and advice changes none of its contents. It may be refused.
    unsafe { libc::madvise(memory.add(start).cast(), size - start, libc::MADV_HUGEPAGE) };
}

fn configuration() -> Config {
    let mut config = Config::new();
    config
        .memory_reservation(mapping::RESERVATION)
        .memory_guard_size(mapping::GUARD_SIZE)
        .memory_may_move(false);
    // A lazy table would cost a test in every `call_indirect`.
    config.table_lazy_init(false);
    config.max_wasm_stack(MAX_WASM_STACK).async_stack_size(MAX_WASM_STACK);
    config.wasm_branch_hinting(true);
    // Then `relaxed_madd` is fused even on a processor that has no such instruction.
    config.relaxed_simd_deterministic(true);
    // Java's stack traces come from the Java stack.
    config.native_unwind_info(cfg!(windows));
    // SAFETY: this masks table indices against speculation, which protects a sandbox. A Java program has
    // none: it may read any file that the process can.
    unsafe { config.cranelift_flag_set("enable_table_access_spectre_mitigation", "false") };
    if env::var_os("SIPHON_PERF_MAP").is_some() {
        config.profiler(ProfilingStrategy::PerfMap);
    }
    config
}
