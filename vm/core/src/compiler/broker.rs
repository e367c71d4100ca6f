//! The broker: takes requests from the counters, has a tier compile them, and installs the results.
//!
//! One module is with the engine at a time. Requests queue up meanwhile, and then share the next.
//!
//! Invariant: a method record's `ENTRY` is always an index that is reserved for a function of its signature, and
//! that function is installed before any code that could call it.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use siphon_classfile::Kind;

use super::assumptions::Hierarchy;
use super::module::Batch;
use super::tiering::Unit;
use super::{
    CompilerInterface, Declined, Engine, FrameModifier, Policy, Probe, Reason, Request, Signature, Site,
    Speculation, Tier, whereabouts,
};
use crate::layout::{FIRST_TABLE_INDEX, method};
use crate::stack::Link;
use crate::{Address, Event, MethodId, Options, PlugIns, Symbol, Vm};

/// More methods in a module would save little, and make the first of them wait longer.
const MAX_BATCH: usize = 32;

pub(crate) struct Compiler {
    pub engine: Rc<dyn Engine>,
    pub(super) tiers: Vec<Rc<dyn Tier>>,
    /// With those that the options leave out.
    pub(super) tier_names: Vec<&'static str>,
    pub(super) policy: Rc<dyn Policy>,
    pub(super) probes: Vec<Rc<dyn Probe>>,
    pub(super) frame_modifiers: Vec<Rc<dyn FrameModifier>>,
    /// The sites of deoptimized frames that a modifier will see when their call returns, each with the reason.
    pub(super) held_back: FxHashMap<u32, Reason>,
    pub(super) units: FxHashMap<Request, Unit>,
    pub(super) hierarchy: Hierarchy,
    /// The bets that have been lost, by method and bci.
    pub losses: FxHashSet<(MethodId, u16, Speculation)>,
    /// For the lowest tier, whose code is wanted soonest.
    queue: VecDeque<Request>,
    /// These get a module each. Either their tier is a higher one, or they shared a module that was invalid.
    singles: Vec<(Request, usize)>,
    submitted: Option<Submitted>,
    pub(super) compilations: Vec<Compilation>,
    /// Each with the index of its compilation.
    pub(super) sites: Vec<(Site, usize)>,
    adapters: FxHashMap<Signature, Adapters>,
    /// By descriptor and whether there is a receiver.
    interpreter_entries: FxHashMap<(Symbol, bool), u32>,
    table_size: u32,
}

pub(super) struct Compilation {
    pub request: Request,
    pub tier: &'static str,
    /// The index of its tier.
    pub level: usize,
    pub is_valid: bool,
    /// Whether an assumption has been broken, so that even its running frames must not go on.
    pub is_broken: bool,
    /// How many compilations of this request it replaces, one after the other.
    pub version: u32,
    /// How often it has met an instruction that it could not link.
    pub unlinked_exits: u32,
    /// For any reason but to yield.
    pub exits: u32,
    pub table_index: u32,
    pub size: usize,
    pub target: Target,
}

/// How the interpreter calls compiled code.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub adapter: u32,
    /// The record whose `ENTRY` is the code. An OSR function has one of its own.
    pub record: Address,
    pub frame_size: u32,
    pub result: Option<Kind>,
}

#[derive(Clone, Copy)]
pub(super) struct Adapters {
    pub index: u32,
    pub are_installed: bool,
}

struct Submitted {
    compilations: std::ops::Range<usize>,
    adapters: Vec<(Signature, u32)>,
}

impl Compiler {
    pub fn new(engine: Rc<dyn Engine>, plug_ins: PlugIns, options: &Options) -> Compiler {
        let tier_names = plug_ins.tiers.iter().map(|tier| tier.name()).collect();
        let PlugIns { tiers, policies, probes, frame_modifiers } = plug_ins.chosen(options);
        Compiler {
            engine,
            tiers,
            tier_names,
            policy: policies[0].clone(),
            probes,
            frame_modifiers,
            held_back: FxHashMap::default(),
            units: FxHashMap::default(),
            hierarchy: Hierarchy::default(),
            losses: FxHashSet::default(),
            queue: VecDeque::new(),
            singles: Vec::new(),
            submitted: None,
            compilations: Vec::new(),
            sites: Vec::new(),
            adapters: FxHashMap::default(),
            interpreter_entries: FxHashMap::default(),
            table_size: FIRST_TABLE_INDEX,
        }
    }

    pub fn installed(&self, request: Request) -> Option<(Target, &'static str)> {
        let compilation = &self.compilations[self.units.get(&request)?.installed?];
        Some((compilation.target, compilation.tier))
    }

    pub fn site(&self, index: u32) -> &Site {
        &self.sites[index as usize].0
    }

    pub fn tier_of(&self, site: u32) -> &'static str {
        self.compilations[self.sites[site as usize].1].tier
    }

    pub(super) fn add_site(&mut self, compilation: usize, site: Site) -> u32 {
        self.sites.push((site, compilation));
        Link::Site(self.sites.len() as u32 - 1).word()
    }

    pub fn interpreter_entry_for(&mut self, descriptor: Symbol, has_receiver: bool) -> u32 {
        if let Some(&index) = self.interpreter_entries.get(&(descriptor, has_receiver)) {
            return index;
        }
        let index = self.adapters_for(&Signature::of(&descriptor, has_receiver)).index;
        *self.interpreter_entries.entry((descriptor, has_receiver)).or_insert(index)
    }

    pub(super) fn adapters_for(&mut self, signature: &Signature) -> Adapters {
        if let Some(&adapters) = self.adapters.get(signature) {
            return adapters;
        }
        let adapters = Adapters { index: self.reserve_table(2), are_installed: false };
        *self.adapters.entry(signature.clone()).or_insert(adapters)
    }

    fn reserve_table(&mut self, entries: u32) -> u32 {
        self.table_size += entries;
        self.table_size - entries
    }
}

impl Vm {
    pub(super) fn enqueue(&mut self, request: Request, level: usize) {
        let compiler = &mut self.compiler;
        if std::mem::replace(&mut compiler.units.entry(request).or_default().is_pending, true) {
            return;
        }
        match level {
            0 => compiler.queue.push_back(request),
            _ => compiler.singles.push((request, level)),
        }
        self.advance_compiler();
    }

    /// Installs what the engine has finished, and gives it more. Without background compilation, finishes all.
    pub(crate) fn advance_compiler(&mut self) {
        self.run_compiler(!self.options.background_compilation);
    }

    pub(super) fn run_compiler(&mut self, waits: bool) {
        loop {
            if self.compiler.submitted.is_some() {
                let Some(outcome) = self.compiler.engine.finish(waits) else {
                    return;
                };
                let submitted = self.compiler.submitted.take().expect("it was there just now");
                self.conclude(submitted, outcome);
            }
            if self.compiler.queue.is_empty() && self.compiler.singles.is_empty() {
                return;
            }
            self.submit_batch();
        }
    }

    fn submit_batch(&mut self) {
        let compiler = &mut self.compiler;
        let mut tasks: Vec<(Request, usize)> =
            compiler.queue.drain(..compiler.queue.len().min(MAX_BATCH)).map(|request| (request, 0)).collect();
        if tasks.is_empty() {
            let hottest = (0..compiler.singles.len())
                .rev()
                .max_by_key(|&index| compiler.units[&compiler.singles[index].0].samples);
            tasks.extend(hottest.map(|index| compiler.singles.remove(index)));
        }
        let (mut batch, first) = (Batch::default(), compiler.compilations.len());
        for (request, level) in tasks {
            self.compile(request, level, &mut batch);
        }
        let compiler = &mut self.compiler;
        if compiler.compilations.len() > first {
            let adapters = batch.new_adapters.clone();
            compiler.submitted =
                Some(Submitted { compilations: first..compiler.compilations.len(), adapters });
            let module = batch.encode();
            if self.options.print_wasm {
                self.emit(Event::Wasm { text: self.compiler.engine.disassemble(&module) });
            }
            self.compiler.engine.submit(module, self.compiler.table_size);
        }
    }

    fn compile(&mut self, request: Request, level: usize, batch: &mut Batch) {
        let (tier, compilation) = (self.compiler.tiers[level].clone(), self.compiler.compilations.len());
        let previous = self.compiler.units[&request].installed.map(|old| &self.compiler.compilations[old]);
        let version = previous.filter(|old| old.level == level).map_or(0, |old| old.version + 1);
        let (constants, assumptions) = Default::default();
        let mut interface = CompilerInterface {
            vm: self,
            batch,
            request,
            level,
            compilation,
            version,
            constants,
            assumptions,
        };
        interface.note_position(request.method, request.osr_bci.unwrap_or(0));
        let outcome = tier.compile(&mut interface, request);
        whereabouts::leave_tier();
        let compiled = match outcome {
            Ok(compiled) => compiled,
            Err(Declined(reason)) => return self.note_failure(request, level, reason),
        };
        for assumption in interface.assumptions {
            self.compiler.hierarchy.depend(assumption, compilation);
        }
        let (id, result, mut record) =
            (request.method, self[request.method].result_kind, self[request.method].record);
        let mut signature = Signature::of(&self[id].descriptor, !self[id].access_flags.is_static());
        if request.osr_bci.is_some() {
            signature.parameters.clear();
            record = self.allocate_metadata(method::SIZE, 16);
            self.memory.write(record + method::ID, id.as_u32());
        }
        let compiler = &mut self.compiler;
        let (adapter, table_index) =
            (batch.need_adapters(compiler, &signature) + 1, compiler.reserve_table(1));
        compiler.compilations.push(Compilation {
            request,
            tier: tier.name(),
            level,
            is_valid: true,
            is_broken: false,
            version,
            unlinked_exits: 0,
            exits: 0,
            table_index,
            size: compiled.function.byte_len(),
            target: Target { adapter, record, frame_size: compiled.frame_size, result },
        });
        let entry = request.osr_bci.map(|bci| format!(" from {bci}")).unwrap_or_default();
        let name = format!("{} code of {}{entry}", tier.name(), self.qualified_name(id));
        batch.add(name, compiled, &signature, table_index);
    }

    fn conclude(&mut self, submitted: Submitted, outcome: Result<(), String>) {
        let compiler = &mut self.compiler;
        match (outcome, &compiler.compilations[submitted.compilations.clone()]) {
            (Ok(()), _) => {
                compiler.adapters.extend(
                    submitted
                        .adapters
                        .into_iter()
                        .map(|(signature, index)| (signature, Adapters { index, are_installed: true })),
                );
                submitted.compilations.for_each(|compilation| self.install(compilation));
            }
            (Err(reason), &[Compilation { request, level, tier, .. }]) => {
                // Unlike declining, this is a mistake, so it is told unasked.
                let method = self.qualified_name(request.method);
                self.host.report(&format!(
                    "Siphon warning: the {tier} tier's Wasm for {method} is invalid: {reason}\n"
                ));
                self.note_failure(request, level, format!("its Wasm is invalid: {reason}"));
            }
            (Err(_), failed) => compiler
                .singles
                .extend(failed.iter().map(|compilation| (compilation.request, compilation.level))),
        }
    }
}
