//! Checks the rules that every pass must keep:
//!
//! * A value is defined once, and its definition dominates its uses, those in states included.
//! * A jump passes one argument of the right kind for each parameter.
//! * Only jumps lead to a block that has parameters or several predecessors.
//! * A loop is entered once, at its header.
//! * A guard or a store check has a state.
//! * No node moves above a test that it [depends on](super::dependence). One graph cannot show that, so a
//!   [`Schedule`] remembers the order from before the pass.

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::{Block, Cfg, Dependences, Exit, Graph, Op, Precedence, Test, Tests, Value};

/// Checks the rules that one graph can show. The error describes the first that is broken.
pub fn verify(graph: &Graph) -> Result<(), String> {
    let cfg = Cfg::of(graph);
    let mut homes = SecondaryMap::<Value, Option<Block>>::new();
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
            let is_check = matches!(graph[value].op.contract().tests, Tests::Condition | Tests::Element);
            if is_check && graph[value].state.is_none() {
                return Err(format!("{value} has no state to leave at if its test fails"));
            }
        }
        graph[block].exit.arguments().iter().try_for_each(|&used| check_use(&homes, used))?;
        verify_edges(graph, &cfg, block)?;
    }
    Ok(())
}

fn verify_edges(graph: &Graph, cfg: &Cfg, block: Block) -> Result<(), String> {
    let kinds = |values: &[Value]| {
        Vec::from_iter(values.iter().map(|&value| (graph[value].kind, graph.lanes(value))))
    };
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

/// Where the nodes and the branches of a graph were at some moment.
pub struct Schedule {
    precedence: Precedence,
    /// The block of each, and its rank among all of them.
    positions: FxHashMap<Test, (Block, usize)>,
    targets: SecondaryMap<Block, Vec<Block>>,
}

impl Schedule {
    /// Notes where each node and test is. Take it before a pass, and [verify](Self::verify_moves) after.
    pub fn of(graph: &Graph) -> Schedule {
        let cfg = Cfg::of(graph);
        let ranked = steps(graph, &cfg).into_iter().enumerate();
        let mut targets = SecondaryMap::new();
        for &block in &cfg.order {
            targets[block] = graph[block].exit.targets().to_vec();
        }
        Schedule {
            targets,
            precedence: Precedence::of(graph, &cfg),
            positions: ranked.map(|(rank, (block, step))| (step, (block, rank))).collect(),
        }
    }

    /// Checks that no node has overtaken a test that it depends on. A test that is gone is taken to be settled.
    pub fn verify_moves(&self, graph: &Graph) -> Result<(), String> {
        let cfg = Cfg::of(graph);
        let precedence = Precedence::of(graph, &cfg);
        let dependences = Dependences::of(graph, &cfg);
        // What now comes after the current step, by its old rank.
        let mut later: BTreeMap<usize, (Block, Test)> = BTreeMap::new();
        for (block, step) in steps(graph, &cfg).into_iter().rev() {
            let Some(&(old_block, old_rank)) = self.positions.get(&step) else { continue };
            // A block that has been joined with others may end in a later branch on the same value.
            let was_target = |target: &Block| self.targets[block].contains(target);
            if matches!(step, Test::Exit(..)) && !graph[block].exit.targets().iter().any(was_target) {
                continue;
            }
            if let Test::Node(node) = step {
                let needed = dependences.needed_by(graph, node);
                for (_, &(test_block, test)) in later.range(..old_rank) {
                    let is_overtaken = precedence.leads(block, test_block)
                        && self.precedence.leads(self.positions[&test].0, old_block);
                    if is_overtaken && test.claims(graph).iter().any(|claim| needed.contains(claim)) {
                        return Err(format!(
                            "{node} has moved above {}, which it depends on",
                            name(graph, test)
                        ));
                    }
                }
            }
            if !step.claims(graph).is_empty() {
                later.insert(old_rank, (block, step));
            }
        }
        Ok(())
    }
}

/// Every node, whether or not it tests anything, and every branch, in order.
fn steps(graph: &Graph, cfg: &Cfg) -> Vec<(Block, Test)> {
    let mut steps = Vec::new();
    for &block in &cfg.order {
        steps.extend(graph[block].body.iter().map(|&node| (block, Test::Node(node))));
        steps.extend(Test::at_end_of(graph, block).map(|test| (block, test)));
    }
    steps
}

fn name(graph: &Graph, test: Test) -> String {
    match test {
        Test::Node(node) => format!("the {} {node}", graph[node].op),
        Test::Exit(block, _) => format!("the branch of {block}"),
    }
}
