//! Removes branches whose outcome is known, everywhere or on one way in.
//!
//! The second kind is *jump threading*. An inlined method that returns a boolean, the result of a comparison, the
//! number of a pattern or perhaps null leaves paths that meet only to part again. Each can go straight to where its
//! constant would send it, if the code from there on has no other use for the value.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::fold::{self, truth};
use crate::ir::{Block, Cfg, Exit, Graph, Op, Value};

/// For each value, the block of each use.
type Uses = SecondaryMap<Value, SmallVec<[Block; 2]>>;

pub fn run(graph: &mut Graph) {
    remove_impossible_paths(graph);
    let cfg = Cfg::of(graph);
    let uses = find_uses(graph, &cfg);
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
fn only_passes_on(graph: &Graph, cfg: &Cfg, uses: &Uses, block: Block) -> bool {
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
    is_direct && (used == parameter || uses[used].len() == 1) && !cfg.is_header(block)
}

fn thread(graph: &mut Graph, cfg: &Cfg, uses: &Uses, block: Block) {
    let mut is_threaded = false;
    let mut pending = cfg.predecessors[block].clone();
    let others = graph[block].exit.targets().to_vec();
    let parameter = graph[block].parameters[0];
    let does_without = |target: &Block| {
        let is_elsewhere =
            |&user: &Block| others.iter().any(|other| other != target && cfg.dominates(*other, user));
        uses[parameter].iter().all(|user| *user == block || is_elsewhere(user))
    };
    while let Some(from) = pending.pop() {
        let passed = graph[from].exit.arguments()[0];
        let target = tested_for(graph, block, passed).and_then(|tested| chosen(graph, block, tested));
        if let Some(target) = target.filter(does_without) {
            graph[from].exit = Exit::Jump(target, Vec::new());
            is_threaded = true;
        } else if graph[from].body.is_empty()
            && only_passes_on(graph, cfg, uses, from)
            && uses[passed].len() == 1
        {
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

fn find_uses(graph: &Graph, cfg: &Cfg) -> Uses {
    let mut uses = Uses::new();
    let mut latest_user = SecondaryMap::<_, Option<Block>>::new();
    for &block in &cfg.order {
        for node in graph[block].body.iter().map(|&value| &graph[value]) {
            let state = node.state.filter(|&state| latest_user[state].replace(block) != Some(block));
            let in_state = state.map(|state| graph.state_values(state));
            for &used in node.arguments.iter().chain(in_state.iter().flatten()) {
                uses[used].push(block);
            }
        }
        for &used in graph[block].exit.arguments() {
            uses[used].push(block);
        }
    }
    uses
}
