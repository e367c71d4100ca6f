//! Gives every cycle a single entry, since a Wasm `loop` can be entered only at its top.
//!
//! A graph with a cycle that has several entries is *irreducible*. Java source makes none, but bytecode can,
//! and so can on-stack replacement, which starts in the middle of a nest of loops. The remedy is a
//! dispatcher: an edge to one of the entries now puts that entry's number in a local, and goes to a block
//! that switches on it.

use wasm_encoder::InstructionSink;

use super::analysis::Analysis;
use super::{Block, Exit, Graph, Label, PerBlock};

/// `selector` is an `i32` local that nothing else uses. Gives the analysis of the result.
pub(super) fn make_reducible(graph: &mut Graph, selector: u32) -> Analysis {
    loop {
        let analysis = Analysis::of(graph);
        let is_shared_entry = |&block: &Label| {
            let mut sources = analysis.predecessors[block].iter();
            sources.any(|&from| analysis.is_backward(from, block) && !analysis.dominates(block, from))
        };
        let Some(block) = analysis.order.iter().copied().find(is_shared_entry) else { return analysis };
        add_dispatcher(graph, &analysis, entries_of_cycle(graph, &analysis, block), selector);
    }
}

/// The entries of the largest cycle through `block` that stays below its dominator.
fn entries_of_cycle(graph: &Graph, analysis: &Analysis, block: Label) -> Vec<Label> {
    let top = analysis.dominator[block];
    let mut is_below = graph.per_block(false);
    for &label in &analysis.order[1..] {
        is_below[label] = analysis.dominator[label] == top || is_below[analysis.dominator[label]];
    }
    let after = reachable(block, is_below, |label| graph[label].exit.targets());
    let cycle = reachable(block, after, |label| &analysis.predecessors[label]);
    let is_entry =
        |&label: &Label| cycle[label] && analysis.predecessors[label].iter().any(|&from| !cycle[from]);
    analysis.order.iter().copied().filter(is_entry).collect()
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

fn add_dispatcher(graph: &mut Graph, analysis: &Analysis, entries: Vec<Label>, selector: u32) {
    let mut code = Vec::new();
    InstructionSink::new(&mut code).local_get(selector);
    let dispatcher = graph.add(Block { code, exit: Exit::Table(entries.clone()), marks: Vec::new() });
    for (number, entry) in (0..).zip(entries) {
        // An ordinary loop that starts at the entry keeps its direct way back.
        for &from in analysis.predecessors[entry].iter().filter(|&&from| !analysis.dominates(entry, from)) {
            // If edges shared this block, it would be an entry in turn.
            let mut code = Vec::new();
            InstructionSink::new(&mut code).i32_const(number).local_set(selector);
            let detour = graph.add(Block { code, exit: Exit::Jump(dispatcher), marks: Vec::new() });
            let targets = graph[from].exit.targets_mut().iter_mut();
            targets.filter(|target| **target == entry).for_each(|target| *target = detour);
        }
    }
}
