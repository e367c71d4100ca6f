//! The intermediate representation: a control-flow graph in static single assignment form.
//!
//! Every [`Value`] is defined once, by a [`Node`]. Where paths meet, a block has parameters in place of φ
//! functions. A node that may deoptimize names a [`State`]: the interpreter's frames at some earlier point from
//! which running again is harmless.
//!
//! Invariants: only a jump passes arguments, and only jumps lead to a block with several predecessors. A loop has
//! one way in, from its *preheader*. Constants and virtual objects are in no block.

mod cfg;
mod dependence;
mod names;
mod notes;
mod op;
mod text;
mod verifier;

pub use cfg::{Cfg, Loop, Precedence};
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
pub use dependence::{Claim, Contract, Dependences, Needs, Question, Test, Tests};
pub(crate) use names::{MAX_LITERAL_LENGTH, Names, class_name};
pub(crate) use notes::{LoopNote, Record, Source};
pub use op::{Call, Class, OnThrow, Op, Place};
use rustc_hash::FxHashMap;
use siphon_classfile::{BasicType, Kind};
pub use siphon_emit::{Lanes, Lanewise};
use siphon_jit::{BoxCache, CallSite, ClassId, MethodId};
use smallvec::SmallVec;
pub use verifier::{Schedule, verify};

/// Names a [`Node`], and also its result. It prints as `v3`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "v");

/// Names a basic block, whose contents are a [`BlockData`]. It prints as `b3`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "b");

/// Names a [`FrameState`]. It prints as `s3`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct State(u32);
entity_impl!(State, "s");

/// A list that needs no allocation for up to three values.
pub type Values = SmallVec<[Value; 3]>;

/// One operation in the graph. `graph[value]` is the node that defines a value.
#[derive(Clone)]
pub struct Node {
    /// What it does.
    pub op: Op,
    /// The values that it uses, in the order that its [`Op`] lists them.
    pub arguments: Values,
    /// `None` if it gives no result. For a [vector](Graph::lanes), it is that of each lane.
    pub kind: Option<Kind>,
    /// The frames to rebuild if it deoptimizes.
    pub state: Option<State>,
    /// The instruction that it was built for.
    pub origin: Origin,
}

/// The bytecode that a node comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// An index into [`Graph::scopes`].
    pub scope: u16,
    /// In the method of that scope.
    pub bci: u16,
}

/// The compiled method, or one inlined call.
#[derive(Clone, Copy)]
pub struct Scope {
    /// The one whose bytecode the scope's bcis refer to.
    pub method: MethodId,
    /// The call that was inlined. `None` for the compiled method itself.
    pub call: Option<Origin>,
}

/// A basic block: nodes that run one after another, and one way to end.
#[derive(Clone, Default)]
pub struct BlockData {
    /// The values that each jump to the block supplies. They stand in for φ functions.
    pub parameters: Vec<Value>,
    /// The nodes, in the order in which they run.
    pub body: Vec<Value>,
    /// Where control goes after the last node.
    pub exit: Exit,
    /// How often it is expected to run in one call.
    pub frequency: f32,
}

/// How a block ends.
#[derive(Clone, Default)]
pub enum Exit {
    /// The last node always deoptimizes.
    #[default]
    Unreachable,
    /// With one value for each parameter of the target.
    Jump(Block, Vec<Value>),
    /// To the first block if the value is not zero or null.
    Branch(Value, [Block; 2]),
    /// Each key in ascending order, with an index into the blocks. The first block is the default.
    Switch(Value, Vec<(i32, usize)>, Vec<Block>),
    /// With the result, unless the method is void.
    Return(Option<Value>),
    /// To the caller.
    Throw(Value),
}

/// One interpreter frame, as deoptimization would rebuild it.
#[derive(Clone)]
pub struct FrameState {
    /// The compiled method, or one that was inlined into it.
    pub method: MethodId,
    /// The instruction that the frame is at. In a caller's frame, that is the call.
    pub bci: u16,
    /// The live locals and the operands, by slot.
    pub values: Vec<(u16, Value)>,
    /// All that the compiled code has locked, oldest first. Only an innermost state has them.
    pub locks: Vec<Value>,
    /// The frame that this one was inlined into. `None` for the compiled method's.
    pub caller: Option<State>,
}

/// What deoptimization needs to know of a virtual object, apart from the values of its fields.
#[derive(Clone)]
pub struct Shape {
    /// That of the object or the array to allocate.
    pub class: ClassId,
    /// The number of elements, or 0 if it is no array.
    pub length: u32,
    /// Offsets, with their types.
    pub fields: Vec<(u32, BasicType)>,
    /// For a box, the cache that `valueOf` would have looked in first.
    pub cache: Option<BoxCache>,
}

/// One compiled method, with all that is inlined into it. Index it with a [`Value`], a [`Block`] or a [`State`].
#[derive(Default)]
pub struct Graph {
    /// Every node that was ever made, including those that passes have taken out of their blocks.
    pub nodes: PrimaryMap<Value, Node>,
    /// The first is the entry. Its parameters are the arguments or, for OSR, the values in `osr_slots`.
    pub blocks: PrimaryMap<Block, BlockData>,
    /// The frames that nodes may deoptimize to.
    pub states: PrimaryMap<State, FrameState>,
    /// The compiled method first, and then each inlined call.
    pub scopes: Vec<Scope>,
    /// What each [`Op::Virtual`] refers to.
    pub shapes: Vec<Shape>,
    /// What each [`Op::Target`] refers to.
    pub call_sites: Vec<CallSite>,
    /// For OSR, the slot of the interpreter's frame that each parameter of the entry is read from.
    pub osr_slots: Vec<u16>,
    constants: FxHashMap<(Op, Kind), Value>,
    vector_parameters: FxHashMap<Value, Lanes>,
    pub(crate) notes: notes::Notes,
}

impl Block {
    /// Where the compiled code starts.
    pub const ENTRY: Block = Block(0);
}

impl Exit {
    /// The blocks that may come next, the *successors*.
    pub fn targets(&self) -> &[Block] {
        match self {
            Exit::Jump(target, _) => std::slice::from_ref(target),
            Exit::Branch(_, targets) => targets,
            Exit::Switch(_, _, targets) => targets,
            Exit::Unreachable | Exit::Return(_) | Exit::Throw(_) => &[],
        }
    }

    /// The values that it uses: what it passes, tests, returns or throws.
    pub fn arguments(&self) -> &[Value] {
        match self {
            Exit::Jump(_, arguments) => arguments,
            Exit::Branch(value, _) | Exit::Switch(value, ..) | Exit::Throw(value) => {
                std::slice::from_ref(value)
            }
            Exit::Return(result) => result.as_slice(),
            Exit::Unreachable => &[],
        }
    }

    /// The [`arguments`](Self::arguments), for a pass to replace.
    pub fn arguments_mut(&mut self) -> &mut [Value] {
        match self {
            Exit::Jump(_, arguments) => arguments,
            Exit::Branch(value, _) | Exit::Switch(value, ..) | Exit::Throw(value) => {
                std::slice::from_mut(value)
            }
            Exit::Return(result) => result.as_mut_slice(),
            Exit::Unreachable => &mut [],
        }
    }

    /// The arguments of an exit that is known to be a jump.
    pub fn passed(&mut self) -> &mut Vec<Value> {
        let Exit::Jump(_, arguments) = self else { panic!("only jumps lead to a block with parameters") };
        arguments
    }
}

macro_rules! tables {
    ($($table:ident: $key:ty => $entry:ty,)*) => {$(
        impl std::ops::Index<$key> for Graph {
            type Output = $entry;

            fn index(&self, key: $key) -> &$entry {
                &self.$table[key]
            }
        }

        impl std::ops::IndexMut<$key> for Graph {
            fn index_mut(&mut self, key: $key) -> &mut $entry {
                &mut self.$table[key]
            }
        }
    )*};
}

tables! {
    nodes: Value => Node,
    blocks: Block => BlockData,
    states: State => FrameState,
}

impl Node {
    /// It has no state, and is in no graph yet.
    pub fn new(op: Op, arguments: &[Value], kind: Option<Kind>, origin: Origin) -> Node {
        Node { op, arguments: arguments.into(), kind, state: None, origin }
    }
}

impl Graph {
    /// Adds an empty block, whose exit is [`Exit::Unreachable`] until it is given another.
    pub fn add_block(&mut self, frequency: f32) -> Block {
        self.blocks.push(BlockData { frequency, ..BlockData::default() })
    }

    /// Adds it after the others. The caller must have each jump to the block pass one more value.
    pub fn add_parameter(&mut self, block: Block, kind: Kind) -> Value {
        let parameter = self.nodes.push(Node::new(Op::Parameter, &[], Some(kind), Origin::default()));
        self[block].parameters.push(parameter);
        parameter
    }

    /// Likewise, for values such as this one, which may be a vector.
    pub fn add_parameter_like(&mut self, block: Block, value: Value) -> Value {
        let parameter = self.add_parameter(block, self.kind(value));
        if let Some(lanes) = self.lanes(value) {
            self.vector_parameters.insert(parameter, lanes);
        }
        parameter
    }

    /// Adds a node at the end of a block, before the exit.
    pub fn append(&mut self, block: Block, node: Node) -> Value {
        let value = self.nodes.push(node);
        self[block].body.push(value);
        value
    }

    /// An int has its sign extended, and a float or a double is its bits.
    pub fn constant(&mut self, kind: Kind, bits: i64) -> Value {
        self.intern(Op::Constant(if kind.slots() == 1 { (bits as i32).into() } else { bits }), kind)
    }

    /// The `int` constant with this value. A `bool` gives 1 or 0.
    pub fn int(&mut self, value: impl Into<i32>) -> Value {
        self.constant(Kind::Int, value.into().into())
    }

    /// The graph's one node for a constant or a root, which is made on first use. It is in no block.
    pub fn intern(&mut self, op: Op, kind: Kind) -> Value {
        *self
            .constants
            .entry((op, kind))
            .or_insert_with(|| self.nodes.push(Node::new(op, &[], Some(kind), Origin::default())))
    }

    /// Those of an [`Op::Constant`], or `None` for any other node.
    pub fn bits(&self, value: Value) -> Option<i64> {
        if let Op::Constant(bits) = self[value].op { Some(bits) } else { None }
    }

    /// Panics if the node gives no result.
    pub fn kind(&self, value: Value) -> Kind {
        self[value].kind.expect("a value that is used has a kind")
    }

    /// `None` unless the value is a vector.
    pub fn lanes(&self, value: Value) -> Option<Lanes> {
        match self[value].op {
            Op::Vector(_, lanes) | Op::LoadVector(lanes) => Some(lanes),
            Op::Parameter => self.vector_parameters.get(&value).copied(),
            _ => None,
        }
    }

    /// The state itself first, the compiled method's last.
    pub fn frames(&self, state: State) -> impl Iterator<Item = &FrameState> {
        std::iter::successors(Some(&self[state]), |frame| frame.caller.map(|caller| &self[caller]))
    }

    /// The values that must exist for a state to be rebuilt, perhaps more than once each.
    pub fn state_values(&self, state: State) -> Vec<Value> {
        let mut pending: Vec<Value> =
            self.frames(state).flat_map(|frame| frame.values.iter().map(|entry| entry.1)).collect();
        pending.extend(&self[state].locks);
        let mut values = Vec::new();
        while let Some(value) = pending.pop() {
            match self[value].op {
                Op::Virtual(_) => pending.extend(&self[value].arguments),
                Op::Constant(_) | Op::Root(_) => {}
                _ => values.push(value),
            }
        }
        values
    }

    /// A copy of a state and its callers in which some values are replaced, inside virtual objects too.
    pub fn map_state(
        &mut self,
        state: State,
        map: &mut impl FnMut(&mut Graph, Value) -> Option<Value>,
    ) -> State {
        self.map_frame(state, map, &mut FxHashMap::default())
    }

    fn map_frame(
        &mut self,
        state: State,
        map: &mut impl FnMut(&mut Graph, Value) -> Option<Value>,
        done: &mut FxHashMap<Value, Value>,
    ) -> State {
        let mut frame = self[state].clone();
        frame.caller = frame.caller.map(|caller| self.map_frame(caller, map, done));
        for value in frame.values.iter_mut().map(|entry| &mut entry.1).chain(&mut frame.locks) {
            *value = self.map_value(*value, map, done);
        }
        self.states.push(frame)
    }

    fn map_value(
        &mut self,
        value: Value,
        map: &mut impl FnMut(&mut Graph, Value) -> Option<Value>,
        done: &mut FxHashMap<Value, Value>,
    ) -> Value {
        if let Some(&mapped) = done.get(&value) {
            return mapped;
        }
        let mapped = match self[value].op {
            Op::Virtual(_) => {
                let mut node = self[value].clone();
                for field in &mut node.arguments {
                    *field = self.map_value(*field, map, done);
                }
                self.nodes.push(node)
            }
            _ => map(self, value).unwrap_or(value),
        };
        *done.entry(value).or_insert(mapped)
    }
}

/// Values that a pass has found others for. It applies them all at its end, so no node needs a list of its users.
#[derive(Default)]
pub struct Replacements {
    by: SecondaryMap<Value, Option<Value>>,
    count: usize,
}

impl Replacements {
    /// Notes that each use of `old` is to become one of `new`. The graph changes only in [`apply`](Self::apply).
    pub fn insert(&mut self, old: Value, new: Value) {
        self.by[old] = Some(new);
        self.count += 1;
    }

    /// What a value ends up as, after any chain of replacements. That is itself if it has none.
    pub fn get(&self, mut value: Value) -> Value {
        while let Some(replacement) = self.by[value] {
            value = replacement;
        }
        value
    }

    /// Replaces each of the values by what it ends up as.
    pub fn update(&self, values: &mut [Value]) {
        for value in values.iter_mut() {
            *value = self.get(*value);
        }
    }

    /// Also takes the replaced nodes out of their blocks.
    pub fn apply(self, graph: &mut Graph) {
        if self.count == 0 {
            return;
        }
        for node in graph.nodes.values_mut() {
            self.update(&mut node.arguments);
        }
        for state in graph.states.values_mut() {
            for (_, value) in &mut state.values {
                *value = self.get(*value);
            }
            self.update(&mut state.locks);
        }
        for block in graph.blocks.values_mut() {
            block.body.retain(|&value| self.by[value].is_none());
            self.update(block.exit.arguments_mut());
        }
    }
}
