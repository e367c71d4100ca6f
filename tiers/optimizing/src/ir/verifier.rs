//! Checks the rules that every pass must keep:
//!
//! * A value is defined once, and its definition dominates its uses, those in states included.
//! * A jump passes one argument of the right kind for each parameter.
//! * Only jumps lead to a block that has parameters or several predecessors.
//! * A loop is entered once, at its header.

use cranelift_entity::SecondaryMap;

use super::{Block, Cfg, Exit, Graph, Op, Value};

pub fn verify(graph: &Graph) -> Result<(), String> {
    let (cfg, mut homes) = (Cfg::of(graph), SecondaryMap::<Value, Option<Block>>::new());
    for &block in &cfg.order {
        let check_use = |homes: &SecondaryMap<Value, Option<Block>>, value: Value| match (
            graph[value].op,
            homes[value],
        ) {
            (Op::Constant(_) | Op::Root(_), _) => Ok(()),
            (_, Some(home)) if cfg.dominates(home, block) && graph[value].kind.is_some() => Ok(()),
            _ => Err(format!("{block} uses {value}, which is not defined on every path to it")),
        };
        for &value in graph[block].parameters.iter().chain(&graph[block].body) {
            let in_state = graph[value].state.map(|state| graph.state_values(state));
            graph[value]
                .arguments
                .iter()
                .chain(in_state.iter().flatten())
                .try_for_each(|&used| check_use(&homes, used))?;
            if homes[value].replace(block).is_some() {
                return Err(format!("{value} is defined twice"));
            }
        }
        graph[block].exit.arguments().iter().try_for_each(|&used| check_use(&homes, used))?;
        verify_edges(graph, &cfg, block)?;
    }
    Ok(())
}

fn verify_edges(graph: &Graph, cfg: &Cfg, block: Block) -> Result<(), String> {
    let kinds = |values: &[Value]| values.iter().map(|&value| graph[value].kind).collect::<Vec<_>>();
    let predecessors = &cfg.predecessors[block];
    for (index, &from) in predecessors.iter().enumerate() {
        let passed = match &graph[from].exit {
            Exit::Jump(_, arguments) => &arguments[..],
            _ if predecessors.len() > 1 => {
                return Err(format!("{from} branches to {block}, where paths meet"));
            }
            _ => &[],
        };
        if kinds(passed) != kinds(&graph[block].parameters) {
            return Err(format!("what {from} passes does not fit the parameters of {block}"));
        }
        if index > 0 && cfg.is_header(block) && !cfg.dominates(block, from) {
            return Err(format!("the loop at {block} has a second way in, from {from}"));
        }
    }
    Ok(())
}
