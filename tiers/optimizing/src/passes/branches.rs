//! Removes branches whose outcome is known, everywhere or on one way in.
//!
//! The second kind is *jump threading*. An inlined method that returns a boolean leaves paths that meet only to
//! part again. Each can go straight to where its constant would send it.

use cranelift_entity::SecondaryMap;

use super::fold::truth;
use crate::ir::{Block, Cfg, Exit, Graph, Op, Value};

pub fn run(graph: &mut Graph) {
    remove_impossible_paths(graph);
    let cfg = Cfg::of(graph);
    let uses = count_uses(graph, &cfg);
    for &block in &cfg.order[1..] {
        if let (&[parameter], [], &Exit::Branch(condition, targets)) =
            (&graph[block].parameters[..], &graph[block].body[..], &graph[block].exit)
            && condition == parameter
            && uses[parameter] == 1
            && !cfg.is_header(block)
        {
            thread(graph, &cfg.predecessors[block], block, parameter, targets);
        }
    }
}

pub fn remove_impossible_paths(graph: &mut Graph) {
    for block in Cfg::of(graph).order {
        decide(graph, block);
    }
}

fn decide(graph: &mut Graph, block: Block) {
    let always_fails = |&value: &Value| match (graph[value].op, &graph[value].arguments[..]) {
        (Op::Guard(expected, _), &[condition]) => truth(graph, condition) == Some(!expected),
        _ => false,
    };
    if let Some(index) = graph[block].body.iter().position(always_fails) {
        graph[block].body.truncate(index + 1);
        graph[block].exit = Exit::Unreachable;
    }
    let target = match graph[block].exit {
        Exit::Branch(condition, targets) => truth(graph, condition).map(|truth| targets[usize::from(!truth)]),
        Exit::Switch(key, ref cases, ref targets) => graph
            .bits(key)
            .map(|key| targets[cases.iter().find(|case| i64::from(case.0) == key).map_or(0, |case| case.1)]),
        _ => None,
    };
    if let Some(target) = target {
        graph[block].exit = Exit::Jump(target, Vec::new());
    }
}

fn thread(graph: &mut Graph, predecessors: &[Block], block: Block, condition: Value, targets: [Block; 2]) {
    let mut is_threaded = false;
    for &from in predecessors {
        if let Some(truth) = truth(graph, graph[from].exit.arguments()[0]) {
            graph[from].exit = Exit::Jump(targets[usize::from(!truth)], Vec::new());
            is_threaded = true;
        }
    }
    if is_threaded {
        // Paths now meet at the targets, so only jumps may lead there.
        let detours = targets.map(|target| {
            let detour = graph.add_block(graph[target].frequency);
            graph[detour].exit = Exit::Jump(target, Vec::new());
            detour
        });
        graph[block].exit = Exit::Branch(condition, detours);
    }
}

fn count_uses(graph: &Graph, cfg: &Cfg) -> SecondaryMap<Value, u32> {
    let mut uses = SecondaryMap::new();
    let mut is_counted = SecondaryMap::<_, bool>::new();
    for &block in &cfg.order {
        for node in graph[block].body.iter().map(|&value| &graph[value]) {
            let state = node.state.filter(|&state| !std::mem::replace(&mut is_counted[state], true));
            let in_state = state.map(|state| graph.state_values(state));
            for &used in node.arguments.iter().chain(in_state.iter().flatten()) {
                uses[used] += 1;
            }
        }
        for &used in graph[block].exit.arguments() {
            uses[used] += 1;
        }
    }
    uses
}
