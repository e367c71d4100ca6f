//! Runs emitted Wasm on the engine's own memory and function table.
//!
//! On wasm32 a Rust function pointer is an index in that table. So Rust calls emitted code, and emitted code
//! calls the helpers, with no JavaScript in between.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::hint::black_box;

use js_sys::WebAssembly::{Instance, Module, Table};
use js_sys::{Object, Uint8Array};
use siphon_core::compiler::Helper;
use siphon_core::{Engine, Memory, Options, layout};
use wasm_bindgen::prelude::*;

use crate::browser::{describe, monotonic_millis, object};
use crate::claim::claim;
use crate::debugger::watching;
use crate::fuel;
use crate::system::clock;

/// A browser takes far longer over a module than over one more function in it. So each module is held back this
/// many milliseconds, in which the methods for the next one gather.
const GATHERING_TIME: f64 = 8.0;

type HelperFunction = extern "C" fn(u32, u32, u32, u32) -> i64;

pub struct BrowserEngine {
    table: Table,
    imports: Object,
    submitted: RefCell<Option<Submitted>>,
    meters_fuel: bool,
    is_watched: Cell<bool>,
    /// Until then, a repeatable run keeps its modules.
    unwatched: RefCell<Vec<Vec<u8>>>,
}

struct Submitted {
    module: Vec<u8>,
    table_size: u32,
    due: f64,
}

impl BrowserEngine {
    /// Claims the memory map, which can be done only once, and only before Rust has allocated much.
    pub fn new(options: &Options) -> Result<BrowserEngine, String> {
        claim(options).map_err(|denial| denial.explain(options))?;
        let table: Table = wasm_bindgen::function_table().unchecked_into();
        assert!(table.length() <= layout::FIRST_TABLE_INDEX, "the engine has more functions than its share");
        let helpers = Helper::ALL.iter().map(|&helper| {
            let function =
                table.get(helper_function(helper) as usize as u32).expect("a pointer is in the table");
            (helper.name(), function.into())
        });
        let shared = [("memory", wasm_bindgen::memory()), ("table", table.clone().into())];
        let imports = object([("siphon", object(helpers.chain(shared)).into())]);
        let (submitted, is_watched, unwatched) = Default::default();
        Ok(BrowserEngine {
            table,
            imports,
            submitted,
            meters_fuel: options.meter_fuel,
            is_watched,
            unwatched,
        })
    }

    /// Replaces all that the tiers have compiled with code that has steps, as it will do from now on.
    pub fn watch(&self) {
        self.is_watched.set(true);
        for module in self.unwatched.take() {
            self.install_compiled(module, 0).expect("the module was valid before");
        }
    }

    fn install_compiled(&self, module: Vec<u8>, table_size: u32) -> Result<(), JsValue> {
        // An invalid module must get the same message either way.
        if self.is_watched.get()
            && let Ok(watched) = watching::rewrite(&module)
            && self.install(&watched, table_size).is_ok()
        {
            return Ok(());
        }
        self.install(&module, table_size)?;
        if clock::is_recorded() && !self.is_watched.get() {
            self.unwatched.borrow_mut().push(module);
        }
        Ok(())
    }

    fn install(&self, module: &[u8], table_size: u32) -> Result<(), JsValue> {
        if table_size > self.table.length() {
            // Each growth costs time for every module that shares the table, so grow it seldom.
            self.table.grow(table_size.next_multiple_of(8192) - self.table.length())?;
        }
        Instance::new(&Module::new(&Uint8Array::from(module))?, &self.imports).map(drop)
    }
}

impl Engine for BrowserEngine {
    fn memory(&self) -> Memory {
        // LLVM would take an access through a pointer that it knows to be null for dead code.
        let base = std::ptr::with_exposed_provenance_mut(black_box(0));
        // SAFETY: Wasm's memory starts at address zero, never moves or shrinks, and traps past its end.
        unsafe { Memory::new(base) }
    }

    fn submit(&self, module: Vec<u8>, table_size: u32) {
        self.submitted.replace(Some(Submitted {
            module,
            table_size,
            due: monotonic_millis() + GATHERING_TIME,
        }));
    }

    fn finish(&self, wait: bool) -> Option<Result<(), String>> {
        let ready =
            self.submitted.borrow_mut().take_if(|submitted| wait || submitted.due <= monotonic_millis())?;
        // An invalid module must get the same message either way.
        if self.meters_fuel
            && let Ok(metered) = fuel::meter(&ready.module)
            && self.install_compiled(metered, ready.table_size).is_ok()
        {
            return Some(Ok(()));
        }
        Some(self.install_compiled(ready.module, ready.table_size).map_err(describe))
    }

    fn install_precompiled(&self, code: &[u8], table_size: u32) -> Result<(), String> {
        self.install(code, table_size).map_err(describe)
    }

    /// The table has the only references to an instance, so the browser's collector does the rest.
    fn release(&self, entries: &[u32]) {
        let is_released =
            |module: &[u8]| watching::first_entry(module).is_some_and(|first| entries.contains(&first));
        self.unwatched.borrow_mut().retain(|module| !is_released(module));
        for &entry in entries {
            // An invalid module may not have grown the table this far.
            self.table.set(entry, JsValue::NULL.unchecked_ref()).ok();
        }
    }

    fn call(&self, index: u32, first: u32, second: u32) -> i64 {
        // SAFETY: the index is not zero, and Wasm traps if the entry is absent or has another type.
        let function: extern "C" fn(u32, u32) -> i64 = unsafe { std::mem::transmute(index as usize) };
        function(first, second)
    }

    fn disassemble(&self, module: &[u8]) -> String {
        let helpers: Vec<String> = Helper::ALL.iter().map(|helper| helper.name().into()).collect();
        siphon_history::wasm_text::module(module, &helpers).unwrap_or_else(|error| error.to_string())
    }

    fn fuel_used(&self) -> Option<u64> {
        self.meters_fuel.then(fuel::used)
    }

    fn calls_are_costly(&self) -> bool {
        false
    }

    fn fuses_multiply_add(&self) -> bool {
        crate::fusing::is_fused()
    }
}

/// An import cannot be told which helper it is, so each needs a function of its own.
fn helper_function(helper: Helper) -> HelperFunction {
    extern "C" fn call<const INDEX: usize>(a: u32, b: u32, c: u32, d: u32) -> i64 {
        Helper::ALL.get(INDEX).map_or(0, |helper| siphon_core::call_helper(*helper, a, b, c, d))
    }
    macro_rules! functions {
        ($($index:literal)*) => { [$(call::<$index>),*] };
    }
    // There are some to spare, for helpers yet to be written.
    const FUNCTIONS: &[HelperFunction] =
        &functions!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23);
    const { assert!(Helper::ALL.len() <= FUNCTIONS.len()) };
    FUNCTIONS[helper.function_index() as usize]
}
