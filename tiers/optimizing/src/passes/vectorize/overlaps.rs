//! Whether vectors would change what a loop's loads and stores see of each other.
//!
//! Take two accesses to one array, of which one is a store. In `a[i + 1] = a[i]`, the later one touches what the earlier
//! one is to touch an iteration on. A vector would do the earlier one for both iterations first. If they are at least a
//! vector apart, or the other way round, nothing changes.
//!
//! Two variables may hold one array, so most of this is tested just before the loop. If it fails, the old loop does all the work.

use siphon_classfile::{Condition, Kind, Operator};

use super::Obstacle;
use super::plan::Plan;
use crate::ir::{Graph, Op, Value};
use crate::passes::counted_loop::CountedLoop;
use crate::passes::linear::Linear;

pub const SCATTERED: &str = "an index does not go up or down with the counter";
/// The tests are for pairs, so there are soon a great many.
const MAX_ACCESSES: usize = 16;

#[derive(Clone, Copy)]
struct Access {
    node: Value,
    array: Value,
    /// Whether the index is the counter plus `offset`. If not, it is just that, and it is a load's.
    moves: bool,
    offset: Value,
}

/// Gives a value, computed before the loop, that is 1 if vectors change nothing.
pub(super) fn test(graph: &mut Graph, counted: &CountedLoop, plan: &Plan) -> Result<Value, Obstacle> {
    let mut accesses = Vec::new();
    for &node in &plan.nodes {
        if graph[node].op.element().is_some() {
            let Linear { scale, offset } = Linear::of(graph, counted, graph[node].arguments[1]);
            let moves = counted.is_variant[graph[node].arguments[1]];
            if moves && graph.bits(scale) != Some(1) {
                return Err(Obstacle::at(SCATTERED, node));
            }
            accesses.push(Access { node, array: graph[node].arguments[0], moves, offset });
        }
    }
    if accesses.len() > MAX_ACCESSES {
        return Err(Obstacle::new("it has too many loads and stores to compare"));
    }

    let before = counted.before;
    let mut clashes = graph.int(0);
    for (position, &later) in accesses.iter().enumerate() {
        for &earlier in &accesses[..position] {
            let ops = [graph[earlier.node].op, graph[later.node].op];
            if ops[0].element() != ops[1].element() || !ops.iter().any(|op| op.writes_memory()) {
                continue;
            }
            let is_same = before.test(graph, Condition::Equal, earlier.array, later.array);
            let is_near = is_near(graph, counted, plan, earlier, later);
            let clash = before.binary(graph, Operator::And, is_same, is_near);
            if graph.bits(clash) == Some(1) {
                return Err(Obstacle::at(
                    "an iteration uses an element that one just before it stores",
                    later.node,
                ));
            }
            clashes = before.binary(graph, Operator::Or, clashes, clash);
        }
    }
    Ok(before.not(graph, clashes))
}

/// Whether the two would clash if they were in one array.
fn is_near(graph: &mut Graph, counted: &CountedLoop, plan: &Plan, earlier: Access, later: Access) -> Value {
    let before = counted.before;
    if earlier.moves && later.moves {
        let [behind, ahead] = if counted.goes_up { [earlier, later] } else { [later, earlier] };
        let distance = before.binary(graph, Operator::Subtract, ahead.offset, behind.offset);
        let gap = before.binary_with(graph, Operator::Subtract, distance, 1);
        let other_lanes = graph.int(plan.count - 1);
        return before.compute(graph, Op::Below, &[gap, other_lanes], Kind::Int);
    }
    // The fixed element is loaded only once, so no iteration may store it.
    let [fixed, store] = if later.moves { [earlier, later] } else { [later, earlier] };
    let counter = before.binary(graph, Operator::Subtract, fixed.offset, store.offset);
    let [low, high] =
        if counted.goes_up { [counted.start, counted.limit] } else { [counted.limit, counted.start] };
    let is_below = before.test(graph, Condition::Less, counter, low);
    let is_above = before.test(graph, Condition::Less, high, counter);
    let is_outside = before.binary(graph, Operator::Or, is_below, is_above);
    before.not(graph, is_outside)
}
