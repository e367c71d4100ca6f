//! Builds the graph, by running the bytecode on SSA values in place of numbers and objects.
//!
//! Each block of bytecode is run once, after all that lead to it. A call that is inlined is simply run too. So
//! constants and types flow from callers into callees, where they decide the next branches and calls.
//!
//! Invariant: the `path` describes the end of its block, and its checkpoint is a state since which nothing has
//! had a side effect.

mod accessors;
mod base_cases;
mod calls;
mod checks;
mod copies;
mod dispatch;
mod exceptions;
mod facts;
mod flow;
mod inlining;
mod instructions;
mod intrinsics;
mod locks;
mod memory;
mod objects;
mod paths;

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use siphon_classfile::{Kind, descriptor};
use siphon_jit::{Check, CompilerInterface, Declined, MethodId, Reason, Request};

use self::facts::Fact;
use self::flow::Flow;
use self::paths::{Header, Path};
use crate::ir::{self, Block, FrameState, Graph, Node, Op, Origin, State, Value};
use crate::passes::fold;

/// Inlining stops long before this. Only a huge method gets here.
const MAX_NODES: usize = 12_000;

/// Why the path that is being built does not go on.
enum Stop {
    /// It has jumped, returned, thrown or deoptimized.
    Ended,
    Declined(&'static str),
}

type Step<T = ()> = Result<T, Stop>;

struct Builder<'a, 'vm> {
    vm: &'a mut CompilerInterface<'vm>,
    request: Request,
    graph: Graph,
    path: Path,
    /// The compiled method, and then those being inlined into it.
    scopes: Vec<Scope>,
    /// What is known of each value wherever it exists.
    facts: SecondaryMap<Value, Fact>,
    flows: FxHashMap<MethodId, Option<Rc<Flow>>>,
}

/// One method that is being run.
struct Scope {
    flow: Rc<Flow>,
    /// Its index in the graph's scopes.
    number: u16,
    /// The state of its caller, which is waiting for it.
    caller: Option<State>,
    /// Its slots, while a callee's are in the path.
    slots: Vec<Option<Value>>,
    /// That of the call.
    frequency: f32,
    /// What it has locked because it is synchronized and inlined.
    lock: Option<Value>,
    /// The current block's index in the flow.
    block: usize,
    bci: u16,
    /// The paths to each block that has not been run yet.
    waiting: Vec<Vec<Path>>,
    headers: FxHashMap<usize, Header>,
    returns: Vec<Path>,
    /// A block that is not run. The paths to it stay waiting.
    left_out: Option<usize>,
}

pub fn build(vm: &mut CompilerInterface, request: Request) -> Result<Graph, Declined> {
    let flow =
        Flow::new(vm, request.method, request.osr_bci).map_err(|reason| Declined(reason.to_owned()))?;
    let mut graph = Graph::default();
    let path = Path::new(graph.add_block(1.0));
    let mut builder = Builder {
        vm,
        request,
        graph,
        path,
        scopes: Vec::new(),
        facts: SecondaryMap::new(),
        flows: FxHashMap::default(),
    };
    builder.push_scope(Rc::new(flow), None, None);
    match request.osr_bci {
        Some(bci) => builder.take_interpreter_frame(bci),
        None => builder.take_arguments(),
    }
    match builder.run_method() {
        Err(Stop::Declined(reason)) => Err(Declined(reason.to_owned())),
        _ => Ok(builder.graph),
    }
}

impl Builder<'_, '_> {
    fn take_arguments(&mut self) {
        let method = self.vm.method(self.request.method);
        if !method.access_flags.is_static() {
            let receiver = self.graph.add_parameter(Block::ENTRY, Kind::Reference);
            self.facts[receiver] = Fact { is_object: true, ..self.fact_of_class(method.class) };
            self.push(receiver);
        }
        for parameter in descriptor::parameters(&method.descriptor) {
            let argument = self.graph.add_parameter(Block::ENTRY, Kind::of(parameter));
            self.declare(argument, method.class, parameter);
            self.push(argument);
        }
        self.path.slots.resize(self.max_locals(), None);
    }

    fn take_interpreter_frame(&mut self, bci: u16) {
        let flow = self.flow();
        let frame = flow.body.types.frame_at(&flow.body.class_file, &flow.body.code, bci);
        for (slot, kind) in (0..).zip(frame.locals.into_iter().chain(frame.stack)) {
            let kind = kind.filter(|_| flow.is_live(bci, slot));
            self.path.slots.push(kind.map(|kind| self.graph.add_parameter(Block::ENTRY, kind)));
            self.graph.osr_slots.extend(kind.map(|_| slot));
        }
    }

    fn push_scope(&mut self, flow: Rc<Flow>, caller: Option<State>, lock: Option<Value>) {
        self.graph.scopes.push(ir::Scope { method: flow.method, call: caller.map(|_| self.origin()) });
        self.scopes.push(Scope {
            number: self.graph.scopes.len() as u16 - 1,
            caller,
            slots: Vec::new(),
            frequency: self.frequency(),
            lock,
            block: 0,
            bci: 0,
            waiting: vec![Vec::new(); flow.blocks.len()],
            headers: FxHashMap::default(),
            returns: Vec::new(),
            left_out: None,
            flow,
        });
    }

    /// Runs the innermost method, from the current path.
    fn run_method(&mut self) -> Step {
        let flow = self.flow();
        self.queue(self.scopes.len() - 1, 0)?;
        let left_out = self.scope().left_out;
        for (index, block) in flow.blocks.iter().enumerate().filter(|&(index, _)| Some(index) != left_out) {
            let scope = self.scope_mut();
            scope.block = index;
            scope.bci = block.bci;
            let paths = std::mem::take(&mut scope.waiting[index]);
            if let Err(Stop::Declined(reason)) = self.join(paths).and_then(|()| self.run_block(&flow, index))
            {
                return Err(Stop::Declined(reason));
            }
            if self.graph.nodes.len() > MAX_NODES {
                return Err(Stop::Declined("its graph is too large"));
            }
        }
        Ok(())
    }

    fn run_block(&mut self, flow: &Flow, index: usize) -> Step {
        if let Some(repeated) = &flow.blocks[index].repeated {
            self.enter_loop(index, repeated);
        }
        loop {
            let (instruction, next) = flow.body.code.instruction_at(self.scope().bci);
            self.vm.note_position(flow.method, self.scope().bci);
            if self.vm.needs_exact_state(flow.method, self.scope().bci) {
                self.path.checkpoint = None;
            }
            if self.vm.has_breakpoint(flow.method, self.scope().bci) {
                let never = self.graph.int(0);
                return self.guard(Check::Breakpoint, never, true, Reason::Breakpoint);
            }
            self.run(&instruction, next)?;
            if flow.body.types.is_block_start(next) {
                return self.jump(next);
            }
            self.scope_mut().bci = next;
        }
    }

    fn scope(&self) -> &Scope {
        self.scopes.last().expect("the compiled method's scope stays")
    }

    fn scope_mut(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("the compiled method's scope stays")
    }

    fn flow(&self) -> Rc<Flow> {
        self.scope().flow.clone()
    }

    fn method(&self) -> MethodId {
        self.scope().flow.method
    }

    fn max_locals(&self) -> usize {
        self.scope().flow.body.code.max_locals.into()
    }

    fn origin(&self) -> Origin {
        Origin { scope: self.scope().number, bci: self.scope().bci }
    }

    fn frequency(&self) -> f32 {
        self.graph[self.path.block].frequency
    }
}

/// Making nodes.
impl Builder<'_, '_> {
    /// Gives a result, which may turn out to be a value that exists already.
    fn compute(&mut self, op: Op, arguments: &[Value], kind: Kind) -> Value {
        let node = Node::new(op, arguments, Some(kind), self.origin());
        fold::append(&mut self.graph, self.path.block, node)
    }

    fn emit(&mut self, op: Op, arguments: &[Value], kind: Option<Kind>, state: Option<State>) -> Value {
        if op.has_side_effect() {
            self.path.checkpoint = None;
            self.note_writes(op, arguments);
        }
        self.graph.append(self.path.block, Node { state, ..Node::new(op, arguments, kind, self.origin()) })
    }

    /// A state from which the interpreter can take over. Guards share it until the next side effect, so that they
    /// can share their exit too. The current instruction's operands must still be on the stack.
    fn checkpoint(&mut self) -> State {
        let state = self.path.checkpoint.unwrap_or_else(|| self.current_state());
        *self.path.checkpoint.insert(state)
    }

    fn current_state(&mut self) -> State {
        let scope = self.scope();
        let values = (0..).zip(&self.path.slots).filter(|&(slot, _)| scope.flow.is_live(scope.bci, slot));
        let values = values.filter_map(|(slot, value)| Some((slot, (*value)?))).collect();
        let state = FrameState {
            method: self.method(),
            bci: scope.bci,
            values,
            locks: self.path.locks.clone(),
            caller: scope.caller,
        };
        self.graph.states.push(state)
    }
}

/// The operand stack. The second slot of a long or a double is `None`.
impl Builder<'_, '_> {
    fn push(&mut self, value: Value) {
        self.path.slots.push(Some(value));
        if self.graph.kind(value).slots() == 2 {
            self.path.slots.push(None);
        }
    }

    /// The top operands, the deepest first.
    fn peek_many(&self, count: usize) -> Vec<Value> {
        let mut operands: Vec<Value> = self.path.slots.iter().rev().flatten().copied().take(count).collect();
        operands.reverse();
        operands
    }

    fn peek<const COUNT: usize>(&self) -> [Value; COUNT] {
        self.peek_many(COUNT).try_into().expect("the analysis has shown that the operands are there")
    }

    fn discard(&mut self, count: usize) {
        for _ in 0..count {
            while self.path.slots.pop() == Some(None) {}
        }
    }

    fn pop<const COUNT: usize>(&mut self) -> [Value; COUNT] {
        let operands = self.peek();
        self.discard(COUNT);
        operands
    }

    /// Replaces the top operands by a result.
    fn replace(&mut self, count: usize, result: Value) {
        self.discard(count);
        self.push(result);
    }
}
