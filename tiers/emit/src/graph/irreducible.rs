//! Gives every cycle a single entry, since a Wasm `loop` can be entered only at its top.
//!
//! A graph with a cycle that has several entries is *irreducible*. Java source makes none, but bytecode can,
//! and so can on-stack replacement, which starts in the middle of a nest of loops. The remedy is a
//! dispatcher: an edge to one of the entries now puts that entry's number in a local, and goes to a block
//! that switches on it.

use wasm_encoder::InstructionSink;

use super::{Block, Exit, Graph, Label, PerBlock};
use crate::ControlFlow;

/// `selector` is an `i32` local that nothing else uses. Gives the flow of the result.
pub(super) fn make_reducible(graph: &mut Graph, selector: u32) -> ControlFlow<Label> {
    loop {
        let flow = graph.control_flow();
        let Some(block) = flow.second_entry_to_loop() else { return flow };
        add_dispatcher(graph, &flow, entries_of_cycle(graph, &flow, block), selector);
    }
}

/// The entries of the largest cycle through `block` that stays below its dominator.
fn entries_of_cycle(graph: &Graph, flow: &ControlFlow<Label>, block: Label) -> Vec<Label> {
    let top = flow.dominators.parent(block);
    let mut is_below = graph.per_block(false);
    for &label in &flow.order[1..] {
        is_below[label] = flow.dominators.parent(label) == top || is_below[flow.dominators.parent(label)];
    }
    let after = reachable(block, is_below, |label| graph[label].exit.targets());
    let cycle = reachable(block, after, |label| &flow.predecessors[label]);
    let is_entry = |&label: &Label| cycle[label] && flow.predecessors[label].iter().any(|&from| !cycle[from]);
    flow.order.iter().copied().filter(is_entry).collect()
}

fn reachable<'a>(
    start: Label,
    within: PerBlock<bool>,
    next: impl Fn(Label) -> &'a [Label],
) -> PerBlock<bool> {
    let mut is_reached = PerBlock(vec![false; within.0.len()]);
    let mut pending = vec![start];
    while let Some(label) = pending.pop() {
        if within[label] && !std::mem::replace(&mut is_reached[label], true) {
            pending.extend(next(label));
        }
    }
    is_reached
}

fn add_dispatcher(graph: &mut Graph, flow: &ControlFlow<Label>, entries: Vec<Label>, selector: u32) {
    let mut code = Vec::new();
    InstructionSink::new(&mut code).local_get(selector);
    let dispatcher = graph.add(Block { code, exit: Exit::Table(entries.clone()), marks: Vec::new() });
    for (number, entry) in (0..).zip(entries) {
        // An ordinary loop that starts at the entry keeps its direct way back.
        for &from in flow.predecessors[entry].iter().filter(|&&from| !flow.dominators.dominates(entry, from))
        {
            // If edges shared this block, it would be an entry in turn.
            let mut code = Vec::new();
            InstructionSink::new(&mut code).i32_const(number).local_set(selector);
            let detour = graph.add(Block { code, exit: Exit::Jump(dispatcher), marks: Vec::new() });
            let targets = graph[from].exit.targets_mut().iter_mut();
            for target in targets.filter(|target| **target == entry) {
                *target = detour;
            }
        }
    }
}
