//! Load elimination: a load gives what was last loaded from there or stored there, if nothing may have changed it.
//!
//! Java's types do the alias analysis. Two accesses can only overlap if they are to the same field, or to arrays
//! with the same type of element.
//!
//! Where paths meet that know different values of a field, the block gets a parameter for it. So does a loop that
//! keeps a field up to date, such as a buffer's position. The stores stay, but no iteration waits for the last one's.
//!
//! An element has the class that its array promises. The value that replaces it has that class only after the test
//! of its store, and [`Dependences`](crate::ir::Dependences) keeps its users below that test.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::ir::{Block, Cfg, Exit, Graph, Op, Place, Replacements, Value};

/// The place, the object, and the index of an element.
type Address = (Place, Value, Option<Value>);
type Memory = FxHashMap<Address, Value>;

pub fn run(graph: &mut Graph) {
    let cfg = Cfg::of(graph);
    let mut replacements = Replacements::default();
    let mut memories: SecondaryMap<Block, Memory> = SecondaryMap::new();
    let mut carried: SecondaryMap<Block, Vec<Address>> = SecondaryMap::new();
    let last_loads = last_loads(graph, &cfg);
    for (rank, &block) in cfg.order.iter().enumerate() {
        let mut sources = &cfg.predecessors[block][..];
        let mut memory = sources.first().map(|&first| memories[first].clone()).unwrap_or_default();
        let mut varying = if cfg.is_header(block) {
            sources = &sources[..1];
            forget_in_loop(graph, &cfg, block, &replacements, &mut memory)
        } else {
            forget_differences(sources, &memories, &mut memory)
        };
        // A loop's end must know each field that its header has a parameter for.
        let is_carried = |address: &Address| carried.values().any(|all| all.contains(address));
        varying.retain(|address| {
            last_loads.get(&address.0).is_some_and(|&last| last >= rank) || is_carried(address)
        });
        for &address in &varying {
            for &source in sources {
                graph[source].exit.passed().push(memories[source][&address]);
            }
            memory.insert(address, graph.add_parameter(block, address.0.basic_type().kind()));
        }
        if cfg.is_header(block) {
            carried[block] = varying;
        }

        forward(graph, block, &mut memory, &mut replacements);
        if let Exit::Jump(header, _) = graph[block].exit {
            graph[block].exit.passed().extend(carried[header].iter().map(|address| memory[address]));
        }
        memories[block] = memory;
    }
    replacements.apply(graph);
}

fn forward(graph: &Graph, block: Block, memory: &mut Memory, replacements: &mut Replacements) {
    for &value in &graph[block].body {
        let node = &graph[value];
        match node.op {
            Op::Load(place) => {
                let known = *memory.entry(address(place, &node.arguments, replacements)).or_insert(value);
                if known != value {
                    replacements.insert(value, known);
                }
            }
            Op::Store(place) => {
                let written = address(place, &node.arguments, replacements);
                memory.retain(|&other, _| !may_overlap(graph, written, other));
                memory.insert(written, replacements.get(node.arguments[node.arguments.len() - 1]));
            }
            op if op.writes_memory() => memory.retain(|address, _| !op.may_write(address.0)),
            _ => {}
        }
    }
}

fn address(place: Place, arguments: &[Value], replacements: &Replacements) -> Address {
    let index = matches!(place, Place::Element(_)).then(|| replacements.get(arguments[1]));
    (place, replacements.get(arguments[0]), index)
}

/// For each field, the rank of the last block that loads it. After that it is worth no parameter.
fn last_loads(graph: &Graph, cfg: &Cfg) -> FxHashMap<Place, usize> {
    let mut ranks = FxHashMap::default();
    for (rank, &block) in cfg.order.iter().enumerate() {
        for &value in &graph[block].body {
            if let Op::Load(place @ Place::Field(..)) = graph[value].op {
                ranks.insert(place, rank);
            }
        }
    }
    ranks
}

/// Keeps what all the sources agree on, and gives the addresses for which each has some value.
fn forget_differences(
    sources: &[Block],
    memories: &SecondaryMap<Block, Memory>,
    memory: &mut Memory,
) -> Vec<Address> {
    let others = || sources.iter().skip(1).map(|&source| &memories[source]);
    let differing =
        memory.extract_if(|address, value| others().any(|other| other.get(address) != Some(value)));
    let addresses = differing.map(|(address, _)| address);
    in_order(addresses.filter(|address| others().all(|other| other.contains_key(address))))
}

/// Keeps what the loop cannot change, and gives the addresses that it changes only by storing right there.
fn forget_in_loop(
    graph: &Graph,
    cfg: &Cfg,
    header: Block,
    replacements: &Replacements,
    memory: &mut Memory,
) -> Vec<Address> {
    let mut changed = Vec::new();
    for node in cfg.loop_at(header).nodes(graph).map(|value| &graph[value]) {
        let written = match node.op {
            Op::Store(place) => Some(address(place, &node.arguments, replacements)),
            op if op.writes_memory() => None,
            _ => continue,
        };
        let is_lost = |other: Address| match written {
            Some(written) => written != other && may_overlap(graph, written, other),
            None => node.op.may_write(other.0),
        };
        memory.retain(|&other, _| !is_lost(other));
        changed.extend(written);
    }
    in_order(changed.into_iter().filter(|address| memory.remove(address).is_some()))
}

/// Only those of fields, in an order that is the same in each run.
fn in_order(addresses: impl Iterator<Item = Address>) -> Vec<Address> {
    let mut fields: Vec<Address> = addresses.filter(|address| address.2.is_none()).collect();
    fields.sort_unstable_by_key(|&(place, object, _)| match place {
        Place::Field(field, ..) => (object, field),
        Place::Element(_) => (object, 0),
    });
    fields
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
