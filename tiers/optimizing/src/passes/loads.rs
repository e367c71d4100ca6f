//! Load elimination: a load gives what was last loaded from there or stored there, if nothing may have changed it.
//!
//! Java's types do the alias analysis. Two accesses can only overlap if they are to the same field, or to arrays
//! with the same type of element.
//!
//! An element has the class that its array promises. The value that replaces it has that class only after the test
//! of its store, and [`Dependences`](crate::ir::Dependences) keeps its users below that test.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Cfg, Graph, Op, Place, Replacements, Value};

/// The place, the object, and the index of an element.
type Address = (Place, Value, Option<Value>);
type Memory = FxHashMap<Address, Value>;

pub fn run(graph: &mut Graph) {
    let cfg = Cfg::of(graph);
    let mut replacements = Replacements::default();
    let mut memories: SecondaryMap<Block, Memory> = SecondaryMap::new();
    for &block in &cfg.order {
        let mut memory = memory_on_entry(graph, &cfg, &memories, block);
        for &value in &graph[block].body {
            let node = &graph[value];
            let argument = |index: usize| replacements.get(node.arguments[index]);
            let address =
                |place: Place| (place, argument(0), matches!(place, Place::Element(_)).then(|| argument(1)));
            match node.op {
                Op::Load(place) => {
                    let known = *memory.entry(address(place)).or_insert(value);
                    if known != value {
                        replacements.insert(value, known);
                    }
                }
                Op::Store(place) => {
                    let written = address(place);
                    memory.retain(|&other, _| !may_overlap(graph, written, other));
                    memory.insert(written, argument(node.arguments.len() - 1));
                }
                op if op.writes_memory() => memory.retain(|address, _| !op.may_write(address.0)),
                _ => {}
            }
        }
        memories[block] = memory;
    }
    replacements.apply(graph);
}

fn memory_on_entry(graph: &Graph, cfg: &Cfg, memories: &SecondaryMap<Block, Memory>, block: Block) -> Memory {
    let [first, others @ ..] = &cfg.predecessors[block][..] else { return Memory::default() };
    let mut memory = memories[*first].clone();
    if cfg.is_header(block) {
        let writers: FxHashSet<Op> = cfg
            .loop_at(block)
            .nodes(graph)
            .map(|value| graph[value].op)
            .filter(|op| op.writes_memory())
            .collect();
        memory.retain(|address, _| !writers.iter().any(|op| op.may_write(address.0)));
    } else {
        memory
            .retain(|address, value| others.iter().all(|&other| memories[other].get(address) == Some(value)));
    }
    memory
}

fn may_overlap(graph: &Graph, first: Address, second: Address) -> bool {
    let differ = |one: Value, other: Value| {
        let is_distinct = |value: Value| {
            matches!(graph[value].op, Op::Constant(_) | Op::Root(_) | Op::New(_) | Op::NewArray(..))
        };
        one != other && is_distinct(one) && is_distinct(other)
    };
    first.0 == second.0
        && !differ(first.1, second.1)
        && !first.2.zip(second.2).is_some_and(|(one, other)| differ(one, other))
}
