//! `ir.Graph`: the optimizing tier's own, which stays in Rust. Java copies only the nodes that it looks at.
//!
//! The verifier checks how the nodes fit together. Here each is checked by itself, as it is put in.

use std::ops::RangeInclusive;

use siphon_classfile::Kind;
use siphon_core::compiler::Signature;
use siphon_core::{ClassNatives, Result, Vm};
use siphon_optimizing::ir::{
    Block, BlockData, Exit, FrameState, Graph, Node, Op, Origin, Place, Replacements, State, Value,
};

use super::{compiling, natives, reading, require};
use crate::values::JavaCfg;

/// Several times what the builder ever makes.
const MAX_ENTRIES: usize = 1 << 20;

pub(super) fn register(class: &mut ClassNatives) {
    natives!(class, with_graph, (graph) giving {
        "node"(value: Value) => graph[value].clone();
        "block"(block: Block) => graph[block].clone();
        "state"(state: State) => graph[state].clone();
        "addNode"(node: Node) => check_node(graph, &node).map(|()| graph.nodes.push(node))?;
        "append"(block: Block, node: Node) => check_node(graph, &node).map(|()| graph.append(block, node))?;
        "addBlock"(frequency: f32) => graph.add_block(frequency);
        "addParameter"(block: Block, kind: Kind) => {
            require(block != Block::ENTRY, "the entry's parameters are the method's")?;
            graph.add_parameter(block, kind)
        };
        "addState"(state: FrameState) => graph.states.push(state);
        "constant"(kind: Kind, bits: i64) => {
            require(kind != Kind::Reference || bits == 0, "the only constant reference is null")?;
            graph.constant(kind, bits)
        };
        "bits"(value: Value) => graph.bits(value);
        "stateValues"(state: State) => graph.state_values(state);
        "position"(origin: Origin) => check_origin(graph, origin).map(|()| (graph.scopes[usize::from(origin.scope)].method, origin.bci))?;
        "toString"() => graph.to_string();
        "cfg"() => JavaCfg::of(graph);
    });
    natives!(class, with_graph, (graph) doing {
        "setNode"(value: Value, node: Node) => {
            require(is_placed(graph[value].op), "a constant, a parameter or a virtual object cannot be changed")?;
            require(is_placed(node.op), "to put a constant in a value's place, use Replacements")?;
            check_node(graph, &node)?;
            graph[value] = node
        };
        "setBlock"(block: Block, data: BlockData) => {
            check_block(graph, block, &data)?;
            graph[block] = data
        };
        "setState"(state: State, data: FrameState) => {
            let is_earlier = data.caller.is_none_or(|caller| caller.as_u32() < state.as_u32());
            require(is_earlier || data.caller == graph[state].caller, "a state's caller must be an earlier state")?;
            graph[state] = data
        };
        "replace"(old: Vec<Value>, new: Vec<Value>) => {
            let mut replacements = Replacements::default();
            for (old, new) in old.into_iter().zip(new) {
                require(graph[old].kind == graph[new].kind, &format!("{old} and {new} are not of the same kind"))?;
                replacements.insert(old, new);
            }
            replacements.apply(graph)
        };
    });
    natives!(class, reading, (_) giving {
        "isPure"(op: Op) => op.is_pure();
        "canRunAnywhere"(op: Op) => op.can_run_anywhere();
        "givesObject"(op: Op) => op.gives_object();
        "allocates"(op: Op) => op.allocates();
        "mayWrite"(op: Op, place: Place) => op.may_write(place);
        "writesMemory"(op: Op) => op.writes_memory();
        "hasSideEffect"(op: Op) => op.has_side_effect();
    });
}

fn with_graph<T>(vm: &mut Vm, action: impl FnOnce(&mut Graph) -> Result<T>) -> Result<T> {
    compiling(vm, |work, _| action(growing(&mut work.progress()?.graph)?))
}

fn growing(graph: &mut Graph) -> Result<&mut Graph> {
    let size = graph.nodes.len() + graph.blocks.len() + graph.states.len();
    require(size <= MAX_ENTRIES, "the graph has grown past a million entries. Is this loop endless?")
        .map(|()| graph)
}

/// Whether such a node belongs in a block's body.
fn is_placed(op: Op) -> bool {
    !matches!(op, Op::Parameter | Op::Constant(_) | Op::Root(_) | Op::Virtual(_))
}

fn check_origin(graph: &Graph, origin: Origin) -> Result<()> {
    require(usize::from(origin.scope) < graph.scopes.len(), "the graph has no such scope")
}

fn check_node(graph: &Graph, node: &Node) -> Result<()> {
    check_origin(graph, node.origin)?;
    let counts = argument_counts(graph, node.op)?;
    if !counts.contains(&node.arguments.len()) {
        return require(false, &format!("{} takes {} arguments", node.op, counts.start()));
    }
    require(!node.op.is_pure() || node.kind.is_some(), "such a node gives a result, so it needs a kind")?;
    let may_leave =
        node.op.allocates() || matches!(node.op, Op::Call(..) | Op::Guard(..) | Op::CheckStore | Op::Rethrow);
    require(!may_leave || node.state.is_some(), "such a node may deoptimize, so it needs a state")
}

fn argument_counts(graph: &Graph, op: Op) -> Result<RangeInclusive<usize>> {
    use Op::*;
    let address = |place: Place| if matches!(place, Place::Element(_)) { 2 } else { 1 };
    let count = match op {
        Parameter | Constant(_) | Root(_) => {
            return require(false, "use addParameter or constant for that").map(|()| 0..=0);
        }
        Guard(..) => return Ok(1..=2),
        CheckStore => return Ok(2..=3),
        Call(..) | NewMultiArray(_) => return Ok(1..=usize::MAX),
        Target(index) => {
            return require((index as usize) < graph.call_sites.len(), "the graph has no such call")
                .map(|()| 0..=usize::MAX);
        }
        Virtual(index) => {
            require((index as usize) < graph.shapes.len(), "the graph has no such shape")?;
            graph.shapes[index as usize].fields.len()
        }
        IsInitialized(_) | New(_) | UnlockMethod | Poll { .. } | Threw | Catch => 0,
        Binary(_) | Compare(_) | Test(_) | Below | NewAnyArray | NewException(_) => 2,
        Select => 3,
        Load(place) => address(place),
        Store(place) => address(place) + 1,
        Vector(..) => return Ok(0..=3),
        LoadVector(_) => 2,
        StoreVector(_) => 3,
        Intrinsic(row) => {
            require(row.has_code(), "the intrinsic has no code")?;
            Signature::of(row.descriptor, row.invoke.has_receiver()).parameters.len()
        }
        _ => 1,
    };
    Ok(count..=count)
}

fn check_block(graph: &Graph, block: Block, data: &BlockData) -> Result<()> {
    require(
        data.body.iter().all(|&value| is_placed(graph[value].op)),
        "a constant or a parameter is in no block's body",
    )?;
    require(
        data.parameters.iter().all(|&value| graph[value].op == Op::Parameter),
        "only addParameter makes a parameter",
    )?;
    require(
        block != Block::ENTRY || data.parameters == graph[block].parameters,
        "the entry's parameters are the method's",
    )?;
    require(!data.exit.targets().contains(&Block::ENTRY), "nothing may jump to the entry")?;
    let Exit::Switch(_, cases, targets) = &data.exit else { return Ok(()) };
    require(cases.is_sorted_by(|one, next| one.0 < next.0), "the cases must be in ascending order")?;
    require(
        !targets.is_empty() && cases.iter().all(|case| case.1 < targets.len()),
        "a case or the default has no target",
    )
}
