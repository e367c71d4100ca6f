//! Writes the graph as Wasm.
//!
//! Each value has a *home*: a Wasm local, and a place in the frame. At any point it is in one of them, or in both.
//! It is stored when a site first needs it, and after a call it is loaded again only when it is used.
//! No site needs a vector, so that stays in its local.
//!
//! Invariant: rare paths put everything back as they found it, so they cost the common path nothing.

mod addresses;
mod calls;
mod homes;
mod instructions;
mod liveness;
mod sites;

use cranelift_entity::{EntityRef, SecondaryMap};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use siphon_classfile::Kind;
use siphon_emit::{Assembler, FrameProtocol, Label, Likelihood, Local, Mark, Operand};
use siphon_jit::{Compiled, CompilerInterface, Request, Site};
use siphon_layout::{global, status};
use wasm_encoder::{Instruction, ValType};

use self::homes::Homes;
pub(crate) use self::liveness::Liveness;
use self::liveness::members;
use crate::ir::{Block, Cfg, Exit, Graph, Op, State, Value};

/// One side of a branch is moved out of the way if it has less than this share.
const UNLIKELY: f32 = 0.03;
/// Likewise if it is one short block that comes back. Then the usual path runs straight on, with no jump over it.
const UNUSUAL: f32 = 0.25;
const MAX_DETOUR_NODES: usize = 16;
/// Values wait in the frame during a loop that makes a call in at least this share of its iterations.
const FREQUENT_CALLS: f32 = 0.5;
/// With fewer, such as along a hash table's chain, a loop is not worth moving values for.
const FEW_ITERATIONS: f32 = 2.5;

const MAX_REPEATED_NODES: usize = 4;

/// Where the live values are.
#[derive(Clone)]
struct Places {
    in_local: FixedBitSet,
    in_frame: FixedBitSet,
}

/// The end of a Wasm block from which control goes to another block of the graph.
#[derive(Clone)]
struct Edge {
    from: Block,
    label: Label,
    places: Places,
}

struct Lowering<'a, 'vm> {
    graph: &'a Graph,
    vm: &'a mut CompilerInterface<'vm>,
    cfg: &'a Cfg,
    liveness: &'a Liveness,
    homes: Homes,
    locals: Vec<Local>,
    asm: Assembler,
    frame: FrameProtocol,
    places: Places,
    live: FixedBitSet,
    /// The edges to each block that has not been written yet.
    waiting: SecondaryMap<Block, Vec<Edge>>,
    headers: FxHashMap<Block, (Label, Places)>,
    /// Where the branch at the end of each short loop header goes.
    loop_tests: FxHashMap<Block, [Label; 2]>,
    /// Code that stores these values and leaves at the site in the local `site`.
    exits: FxHashMap<Vec<Value>, Label>,
    site: Local,
    descriptions: FxHashMap<State, Site>,
    /// For roots that are operands of the current node.
    temporaries: Vec<Local>,
    used_temporaries: usize,
    /// The latest new object, if no collection can have happened since. Storing into it needs no barrier.
    fresh: Option<Value>,
}

/// Each mark's tag is the number of a node.
pub fn lower(graph: &Graph, vm: &mut CompilerInterface, request: Request) -> (Compiled, Vec<Mark>) {
    let cfg = &Cfg::of(graph);
    let liveness = &Liveness::of(graph, cfg);
    let homes = Homes::assign(graph, cfg, liveness);
    let (frame, mut asm) = FrameProtocol::begin(vm, request, homes.frame_size);
    asm.mark_slow_paths();
    let empty = FixedBitSet::with_capacity(graph.nodes.len());
    let mut lowering = Lowering {
        locals: homes.types.iter().map(|&value_type| asm.local(value_type)).collect(),
        site: asm.local(ValType::I32),
        places: Places { in_local: empty.clone(), in_frame: empty.clone() },
        live: empty,
        waiting: SecondaryMap::new(),
        headers: FxHashMap::default(),
        loop_tests: FxHashMap::default(),
        exits: FxHashMap::default(),
        descriptions: FxHashMap::default(),
        temporaries: Vec::new(),
        used_temporaries: 0,
        fresh: None,
        graph,
        vm,
        cfg,
        liveness,
        homes,
        asm,
        frame,
    };
    lowering.take_parameters(request);
    for &block in &cfg.order {
        lowering.write_block(block);
    }
    lowering.frame.finish_with_marks(lowering.asm, lowering.vm)
}

impl Lowering<'_, '_> {
    /// For OSR they are in the interpreter's frame, which this one is about to overwrite.
    fn take_parameters(&mut self, request: Request) {
        let arguments: Vec<Local> = self.asm.arguments().collect();
        for (index, &parameter) in self.graph[Block::ENTRY].parameters.iter().enumerate() {
            match request.osr_bci {
                Some(_) => self.frame.load(
                    &mut self.asm,
                    self.graph.kind(parameter),
                    4 * u32::from(self.graph.osr_slots[index]),
                ),
                None => _ = self.asm.push(arguments[index]),
            }
            self.define(parameter);
        }
    }

    fn write_block(&mut self, block: Block) {
        self.asm.mark(Mark::NOTHING);
        self.live.clone_from(&self.liveness.on_entry[block]);
        if block != Block::ENTRY {
            self.enter_block(block);
        }
        self.write_body(block);
        let tested =
            if let Exit::Branch(condition, _) = self.graph[block].exit { Some(condition) } else { None };
        self.asm.mark(tested.map_or(Mark::NOTHING, Value::as_u32));
        self.write_exit(block);
    }

    fn write_body(&mut self, block: Block) {
        self.fresh = None;
        for &value in &self.graph[block].body {
            self.used_temporaries = 0;
            self.asm.mark(value.as_u32());
            self.write_node(value);
            self.liveness.step(value, &mut self.live);
        }
        self.used_temporaries = 0;
    }

    fn enter_block(&mut self, block: Block) {
        let mut edges = std::mem::take(&mut self.waiting[block]);
        if edges.len() == 1 && self.graph[block].parameters.is_empty() && !self.cfg.is_header(block) {
            let edge = edges.remove(0);
            self.asm.switch_to(edge.label);
            self.places = edge.places;
            return;
        }
        // The most frequent way in has nothing to do.
        let frequency = |edge: &&Edge| self.graph[edge.from].frequency;
        let mut places = edges
            .iter()
            .max_by(|a, b| frequency(a).total_cmp(&frequency(b)))
            .expect("the block is reachable")
            .places
            .clone();
        if self.cfg.is_header(block) {
            self.choose_places_in_loop(block, &mut places);
        }
        places.in_local.intersect_with(&self.live);
        places.in_frame.intersect_with(&self.live);
        for parameter in &self.graph[block].parameters {
            places.in_local.insert(parameter.index());
            places.in_frame.remove(parameter.index());
        }
        let label = self.asm.label();
        for edge in edges {
            self.asm.switch_to(edge.label);
            self.places = edge.places;
            self.complete_edge(edge.from, block, &places);
            self.asm.jump(label);
        }
        self.asm.switch_to(label);
        self.headers.insert(block, (label, places.clone()));
        self.places = places;
    }

    /// What a loop does not use waits in the frame, and so does everything if it keeps making calls.
    fn choose_places_in_loop(&self, header: Block, places: &mut Places) {
        let graph = self.graph;
        let repeated = self.cfg.loop_at(header);
        if graph[header].frequency < FEW_ITERATIONS * graph[repeated.preheader].frequency {
            return;
        }
        let mut used = FixedBitSet::with_capacity(graph.nodes.len());
        let mut calls = 0.0;
        for block in repeated.blocks.iter().map(|&block| &graph[block]) {
            let nodes = block.body.iter().map(|&value| &graph[value]);
            calls += block.frequency * nodes.filter(|node| matches!(node.op, Op::Call(..))).count() as f32;
            if block.frequency >= UNLIKELY * graph[header].frequency {
                let operands = block.body.iter().flat_map(|&value| addresses::operands(graph, value).0);
                used.extend(operands.chain(block.exit.arguments().iter().copied()).map(Value::index));
            }
        }
        if calls >= FREQUENT_CALLS * graph[header].frequency {
            used.clear();
        }
        places.in_frame.extend(self.live.difference(&used));
        if calls > 0.0 {
            places.in_frame.union_with(&self.live);
        }
        places.in_local = used;
    }

    /// Passes the arguments, and puts the other values where the target wants them.
    fn complete_edge(&mut self, from: Block, to: Block, wanted: &Places) {
        let parameters = &self.graph[to].parameters;
        for value in members(&wanted.in_frame) {
            self.store(value);
        }
        for value in members(&wanted.in_local).filter(|value| !parameters.contains(value)) {
            self.load(value);
        }
        // All are read before any is written, since two may have to change places.
        for &argument in self.graph[from].exit.arguments().iter().take(parameters.len()) {
            self.push(argument);
        }
        for &parameter in parameters.iter().rev() {
            self.define(parameter);
        }
    }

    /// A loop that starts with a simple test repeats that at its end, and so takes one jump per iteration, not two.
    fn repeat(&mut self, latch: Block, header: Block, start: Label, places: Places) {
        self.complete_edge(latch, header, &places);
        let (Some(&labels), &Exit::Branch(condition, targets)) =
            (self.loop_tests.get(&header), &self.graph[header].exit)
        else {
            return self.asm.jump(start);
        };
        self.places = places;
        self.live = self.liveness.on_entry[header].clone();
        self.write_body(header);
        self.branch(condition, targets, labels);
    }

    fn is_simple_test(&self, header: Block, targets: [Block; 2]) -> bool {
        let body = &self.graph[header].body;
        self.cfg.is_header(header)
            && body.len() <= MAX_REPEATED_NODES
            && body.iter().all(|&value| {
                matches!(self.graph[value].op, Op::Binary(_) | Op::Test(_) | Op::Length | Op::Load(_))
            })
            && !targets.iter().all(|target| self.cfg.loop_at(header).blocks.contains(target))
    }

    /// The rarer side is the one that takes a jump.
    fn branch(&mut self, condition: Value, targets: [Block; 2], labels: [Label; 2]) {
        let frequencies = targets.map(|target| self.graph[target].frequency);
        let rarer = usize::from(frequencies[0] > frequencies[1]);
        let limit = if self.is_short_detour(targets[rarer]) { UNUSUAL } else { UNLIKELY };
        let is_unlikely = frequencies[rarer] < limit * (frequencies[0] + frequencies[1]);
        self.push(condition);
        if rarer == 1 {
            self.asm.op(Instruction::I32Eqz);
        }
        let likelihood = if is_unlikely { Likelihood::Unlikely } else { Likelihood::Unknown };
        self.asm.branch(labels[rarer], likelihood).jump(labels[1 - rarer]);
    }

    fn is_short_detour(&self, block: Block) -> bool {
        let block = &self.graph[block];
        matches!(block.exit, Exit::Jump(join, _) if self.graph[join].frequency > 2.0 * block.frequency && !self.cfg.is_header(join))
            && block.body.len() <= MAX_DETOUR_NODES
    }

    fn write_exit(&mut self, block: Block) {
        match self.graph[block].exit {
            Exit::Unreachable => self.asm.jump(self.frame.abandon()),
            Exit::Jump(target, _) => match self.headers.get(&target).cloned() {
                Some((label, places)) => self.repeat(block, target, label, places),
                None => self.wait(block, target, self.asm.current()),
            },
            Exit::Branch(condition, targets) => {
                let labels = [self.asm.label(), self.asm.label()];
                self.branch(condition, targets, labels);
                for (target, label) in targets.into_iter().zip(labels) {
                    self.wait(block, target, label);
                }
                if self.is_simple_test(block, targets) {
                    self.loop_tests.insert(block, labels);
                }
            }
            Exit::Switch(key, ref cases, ref targets) => {
                let (key, labels): (_, Vec<Label>) =
                    (self.operand(key), targets.iter().map(|_| self.asm.label()).collect());
                self.asm.switch(
                    key,
                    &cases.iter().map(|&(value, target)| (value, labels[target])).collect::<Vec<_>>(),
                    labels[0],
                );
                for (&target, label) in targets.iter().zip(labels) {
                    self.wait(block, target, label);
                }
            }
            Exit::Return(result) => {
                if let Some(result) = result {
                    self.push(result);
                }
                self.asm.return_();
            }
            Exit::Throw(exception) => {
                self.put_in_flight(exception);
                self.frame.propagate(&mut self.asm);
            }
        }
    }

    fn put_in_flight(&mut self, exception: Value) {
        let exception = self.operand(exception);
        self.asm
            .store_global(global::EXCEPTION, exception)
            .store_global(global::STATUS, Operand::word(status::EXCEPTION));
    }

    fn wait(&mut self, from: Block, to: Block, label: Label) {
        self.waiting[to].push(Edge { from, label, places: self.places.clone() });
    }

    /// Writes a block that the current one may branch to. Where it moves values to is its own affair.
    fn aside(&mut self, write: impl FnOnce(&mut Self)) -> Label {
        let current = self.asm.current();
        let places = self.places.clone();
        let label = self.asm.label();
        self.asm.switch_to(label);
        write(self);
        self.asm.switch_to(current);
        self.places = places;
        label
    }
}

/// Moving values.
impl Lowering<'_, '_> {
    fn local(&self, value: Value) -> Local {
        self.locals[self.homes.of(value)]
    }

    /// Takes the value from Wasm's stack.
    fn define(&mut self, value: Value) {
        self.asm.set(self.local(value));
        self.places.in_local.insert(value.index());
        self.places.in_frame.remove(value.index());
    }

    fn store(&mut self, value: Value) {
        if !self.places.in_frame.put(value.index()) && self.graph.lanes(value).is_none() {
            let local = self.local(value);
            self.frame.store(&mut self.asm, self.graph.kind(value), self.homes.offset(value), local.into());
        }
    }

    fn load(&mut self, value: Value) {
        if !self.places.in_local.put(value.index()) && self.graph.lanes(value).is_none() {
            self.frame.load(&mut self.asm, self.graph.kind(value), self.homes.offset(value));
            self.asm.set(self.local(value));
        }
    }

    /// It lasts until the end of the current node, or until a collection.
    fn operand(&mut self, value: Value) -> Operand {
        match self.graph[value].op {
            Op::Constant(bits) => Operand::Constant(self.graph.kind(value), bits),
            Op::Root(root) => {
                let temporary = self.temporary();
                self.asm.constant_object(self.vm, root).set(temporary);
                temporary.into()
            }
            _ => {
                self.load(value);
                self.local(value).into()
            }
        }
    }

    fn push(&mut self, value: Value) -> &mut Assembler {
        if let Op::Root(root) = self.graph[value].op {
            return self.asm.constant_object(self.vm, root);
        }
        let operand = self.operand(value);
        self.asm.push(operand)
    }

    fn temporary(&mut self) -> Local {
        if self.used_temporaries == self.temporaries.len() {
            self.temporaries.push(self.asm.local(ValType::I32));
        }
        self.used_temporaries += 1;
        self.temporaries[self.used_temporaries - 1]
    }

    fn is_reference(&self, value: Value) -> bool {
        self.graph[value].kind == Some(Kind::Reference)
    }
}
