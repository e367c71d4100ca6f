//! Removes the nodes and parameters that nothing needs.
//!
//! It marks from what has an effect, as a collector marks from its roots. So values that only feed each other
//! around a loop go too.

use cranelift_entity::SecondaryMap;

use super::blocks::remove_parameter;
use crate::ir::{Block, Cfg, Exit, Graph, Op, Tests, Value};

pub fn run(graph: &mut Graph) {
    let cfg = Cfg::of(graph);
    let mut pending = Vec::new();
    let mut owners: SecondaryMap<Value, Option<(Block, usize)>> = SecondaryMap::new();
    for &block in &cfg.order {
        for (index, &parameter) in graph[block].parameters.iter().enumerate() {
            owners[parameter] = Some((block, index));
        }
        pending.extend(graph[block].body.iter().filter(|&&value| !is_removable(graph, value)));
        if !matches!(graph[block].exit, Exit::Jump(..)) {
            pending.extend(graph[block].exit.arguments());
        }
    }

    let mut is_live = SecondaryMap::<Value, bool>::new();
    let mut is_marked = SecondaryMap::<_, bool>::new();
    while let Some(value) = pending.pop() {
        if std::mem::replace(&mut is_live[value], true) {
            continue;
        }
        pending.extend(&graph[value].arguments);
        if let Some(state) =
            graph[value].state.filter(|&state| !std::mem::replace(&mut is_marked[state], true))
        {
            pending.extend(graph.state_values(state));
        }
        if let Some((block, index)) = owners[value] {
            pending.extend(cfg.predecessors[block].iter().map(|&from| graph[from].exit.arguments()[index]));
        }
    }

    for &block in &cfg.order {
        graph[block].body.retain(|&value| is_live[value]);
        for index in (0..graph[block].parameters.len()).rev() {
            if block != Block::ENTRY && !is_live[graph[block].parameters[index]] {
                remove_parameter(graph, &cfg, block, index);
            }
        }
    }
}

pub fn is_removable(graph: &Graph, value: Value) -> bool {
    match graph[value].op {
        // Other lengths may throw.
        Op::NewArray(..) => {
            graph.bits(graph[value].arguments[0]).is_some_and(|length| (0..=1024).contains(&length))
        }
        op if op.contract().tests != Tests::Nothing => false,
        op @ (Op::Load(_) | Op::LoadVector(_) | Op::New(_) | Op::Box(..) | Op::Intrinsic(_)) => {
            !op.has_side_effect()
        }
        op => op.is_pure(),
    }
}
