//! Removes branches whose outcome is known, everywhere or on one way in.
//!
//! The second kind is *jump threading*. An inlined method that returns a boolean, the result of a comparison or the
//! number of a pattern leaves paths that meet only to part again. Each can go straight to where its constant would
//! send it.

use cranelift_entity::SecondaryMap;

use super::fold::{self, truth};
use crate::ir::{Block, Cfg, Exit, Graph, Op, Value};

pub fn run(graph: &mut Graph) {
    remove_impossible_paths(graph);
    let cfg = Cfg::of(graph);
    let uses = count_uses(graph, &cfg);
    for &block in &cfg.order[1..] {
        if matches!(graph[block].exit, Exit::Branch(..) | Exit::Switch(..))
            && only_passes_on(graph, &cfg, &uses, block)
        {
            thread(graph, &cfg, &uses, block);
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
    let decided = graph[block].exit.arguments().first().and_then(|&tested| chosen(graph, block, tested));
    if let Some(target) = decided {
        graph[block].exit = Exit::Jump(target, Vec::new());
    }
}

/// Where the block's branch or switch leads for this value, if that is plain to see.
fn chosen(graph: &Graph, block: Block, tested: Value) -> Option<Block> {
    match &graph[block].exit {
        Exit::Branch(_, targets) => Some(targets[usize::from(!truth(graph, tested)?)]),
        Exit::Switch(_, cases, targets) => {
            let key = graph.bits(tested)?;
            Some(targets[cases.iter().find(|case| i64::from(case.0) == key).map_or(0, |case| case.1)])
        }
        _ => None,
    }
}

/// Whether all that the block does is to give its one parameter, or a test of it, to its exit.
fn only_passes_on(graph: &Graph, cfg: &Cfg, uses: &SecondaryMap<Value, u32>, block: Block) -> bool {
    let (&[parameter], &[used]) = (&graph[block].parameters[..], graph[block].exit.arguments()) else {
        return false;
    };
    let is_direct = match graph[block].body[..] {
        [] => used == parameter,
        [test] => {
            used == test
                && matches!(graph[test].op, Op::Test(_))
                && graph[test].arguments.contains(&parameter)
        }
        _ => false,
    };
    is_direct && uses[parameter] == 1 && uses[used] == 1 && !cfg.is_header(block)
}

fn thread(graph: &mut Graph, cfg: &Cfg, uses: &SecondaryMap<Value, u32>, block: Block) {
    let mut is_threaded = false;
    let mut pending = cfg.predecessors[block].clone();
    while let Some(from) = pending.pop() {
        let passed = graph[from].exit.arguments()[0];
        if let Some(target) = tested_for(graph, block, passed).and_then(|tested| chosen(graph, block, tested))
        {
            graph[from].exit = Exit::Jump(target, Vec::new());
            is_threaded = true;
        } else if graph[from].body.is_empty() && only_passes_on(graph, cfg, uses, from) {
            pending.extend(&cfg.predecessors[from]);
        }
    }
    if !is_threaded {
        return;
    }
    // Paths now meet at the targets, so only jumps may lead there.
    let mut exit = std::mem::take(&mut graph[block].exit);
    let targets = match &mut exit {
        Exit::Branch(_, targets) => &mut targets[..],
        Exit::Switch(_, _, targets) => targets,
        _ => unreachable!("the block has a choice"),
    };
    for target in targets {
        let detour = graph.add_block(graph[*target].frequency);
        graph[detour].exit = Exit::Jump(*target, Vec::new());
        *target = detour;
    }
    graph[block].exit = exit;
}

/// What the block's exit gets if its parameter is `passed`, unless that takes a new node.
fn tested_for(graph: &mut Graph, block: Block, passed: Value) -> Option<Value> {
    let Some(&test) = graph[block].body.first() else { return Some(passed) };
    let mut node = graph[test].clone();
    for argument in node.arguments.iter_mut().filter(|argument| **argument == graph[block].parameters[0]) {
        *argument = passed;
    }
    fold::simplify(graph, &mut node)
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
