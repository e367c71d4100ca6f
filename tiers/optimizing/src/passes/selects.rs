//! If-conversion: a branch that only chooses between values becomes a `select`, which cannot be mispredicted.

use siphon_classfile::Kind;

use super::fold;
use crate::ir::{Block, Cfg, Exit, Graph, Node, Op, Origin, Value};

/// A branch that goes one way more seldom than this is predicted well, and costs less than a select.
const MIN_SHARE: f32 = 0.15;
const MAX_NODES_PER_ARM: usize = 2;
const MAX_SELECTS: usize = 2;

// ANCHOR: run
pub fn run(graph: &mut Graph) {
    for block in Cfg::of(graph).order {
        let Exit::Branch(condition, arms) = graph[block].exit else { continue };
        let [Exit::Jump(target, if_true), Exit::Jump(other, if_false)] =
            arms.map(|arm| graph[arm].exit.clone())
        else {
            continue;
        };
        let choices: Vec<(Value, Value)> = if_true.into_iter().zip(if_false).collect();
        if target == other && is_worthwhile(graph, block, arms, &choices) {
            for arm in arms {
                let body = std::mem::take(&mut graph[arm].body);
                graph[block].body.extend(body);
            }
            let origin = graph[block].body.last().map_or(Origin::default(), |&last| graph[last].origin);
            let select = |(if_true, if_false)| {
                fold::append(
                    graph,
                    block,
                    Node::new(Op::Select, &[condition, if_true, if_false], graph[if_true].kind, origin),
                )
            };
            graph[block].exit = Exit::Jump(target, choices.into_iter().map(select).collect());
        }
    }
}
// ANCHOR_END: run

fn is_worthwhile(graph: &Graph, block: Block, arms: [Block; 2], choices: &[(Value, Value)]) -> bool {
    let is_cheap = |&value: &Value| {
        let op = graph[value].op;
        op.can_run_anywhere() && matches!(op, Op::Binary(_) | Op::Negate | Op::Convert(_))
    };
    let is_light =
        |arm: Block| graph[arm].body.len() <= MAX_NODES_PER_ARM && graph[arm].body.iter().all(is_cheap);
    let selects: Vec<&(Value, Value)> = choices.iter().filter(|choice| choice.0 != choice.1).collect();
    let are_constants = selects.iter().all(|choice| graph.bits(choice.0).and(graph.bits(choice.1)).is_some());
    // Processors have no conditional move for floats.
    arms.into_iter().all(is_light)
        && selects.len() <= MAX_SELECTS
        && selects.iter().all(|choice| !matches!(graph.kind(choice.0), Kind::Float | Kind::Double))
        && (are_constants
            || arms.iter().all(|&arm| graph[arm].frequency >= MIN_SHARE * graph[block].frequency))
}
