//! Tidies blocks: drops parameters that always get the same value, and joins blocks that always run together.
//!
//! A parameter that gets only one value and itself is that value (Braun et al., "Simple and Efficient Construction
//! of Static Single Assignment Form", 2013).

use crate::ir::{Block, Cfg, Exit, Graph, Replacements};

pub fn run(graph: &mut Graph) {
    let cfg = Cfg::of(graph);
    let mut replacements = Replacements::default();
    while cfg.order[1..]
        .iter()
        .filter(|&&block| drop_trivial_parameters(graph, &cfg, block, &mut replacements))
        .count()
        > 0
    {}
    replacements.apply(graph);
    for &block in &cfg.order {
        while let Exit::Jump(next, _) = graph[block].exit
            && cfg.predecessors[next].len() == 1
        {
            let next = std::mem::take(&mut graph[next]);
            graph[block].body.extend(next.body);
            graph[block].exit = next.exit;
        }
    }
}

fn drop_trivial_parameters(
    graph: &mut Graph,
    cfg: &Cfg,
    block: Block,
    replacements: &mut Replacements,
) -> bool {
    let count = graph[block].parameters.len();
    for index in (0..count).rev() {
        let parameter = graph[block].parameters[index];
        let passed =
            cfg.predecessors[block].iter().map(|&from| replacements.get(graph[from].exit.arguments()[index]));
        let mut others = passed.filter(|&value| value != parameter);
        if let Some(only) = others.next().filter(|&first| others.all(|value| value == first)) {
            replacements.insert(parameter, only);
            remove_parameter(graph, cfg, block, index);
        }
    }
    graph[block].parameters.len() < count
}

pub fn remove_parameter(graph: &mut Graph, cfg: &Cfg, block: Block, index: usize) {
    graph[block].parameters.remove(index);
    for &from in &cfg.predecessors[block] {
        graph[from].exit.passed().remove(index);
    }
}
