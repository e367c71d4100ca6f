//! Longs that are made of a counted loop's [linear](super::linear) ints, as offsets into a memory segment are.
//!
//! Invariant: if none of those ints wraps round, the long moves steadily and by less than 2^63 in all. So it is inside
//! a range throughout if it is at both ends.

use siphon_classfile::{BasicType, Kind, Operator};

use super::counted_loop::CountedLoop;
use super::linear::Linear;
use crate::ir::{Graph, Op, Value};

/// Together these keep the product of all factors at 2^30 or less.
const MAX_DEPTH: u32 = 3;
const MAX_SHIFT: i64 = 10;

/// The ints that have been widened to make the value, if it is such a long.
pub fn widened_ints(graph: &Graph, counted: &CountedLoop, value: Value) -> Option<Vec<Value>> {
    let mut ints = Vec::new();
    (counted.is_variant[value] && gather(graph, counted, value, MAX_DEPTH, &mut ints)).then_some(ints)
}

fn gather(graph: &Graph, counted: &CountedLoop, value: Value, depth: u32, ints: &mut Vec<Value>) -> bool {
    let is_at_most =
        |value: Value, most: i64| graph.bits(value).is_some_and(|bits| (0..=most).contains(&bits));
    let parts = match (graph[value].op, &graph[value].arguments[..]) {
        _ if !counted.is_variant[value] => return true,
        (Op::Convert(BasicType::Long), &[int]) => {
            ints.push(int);
            return graph.kind(int) == Kind::Int && Linear::is_linear(graph, counted, int);
        }
        (Op::Binary(Operator::Add | Operator::Subtract), parts) => parts,
        (Op::Binary(Operator::Multiply), parts) if is_at_most(parts[1], 1 << MAX_SHIFT) => parts,
        (Op::Binary(Operator::ShiftLeft), parts) if is_at_most(parts[1], MAX_SHIFT) => parts,
        _ => return false,
    };
    depth > 0 && parts.iter().all(|&part| gather(graph, counted, part, depth - 1, ints))
}

/// Computes, before the loop, what such a long or a linear int is when the counter has this value, which is a long.
pub fn value_at(graph: &mut Graph, counted: &CountedLoop, value: Value, counter: Value) -> Value {
    let before = counted.before;
    match (graph[value].op, &graph[value].arguments[..]) {
        _ if !counted.is_variant[value] => value,
        _ if graph.kind(value) == Kind::Int => {
            let Linear { scale, offset } = Linear::of(graph, counted, value);
            let [scale, offset] = [scale, offset].map(|part| before.widen(graph, part));
            let scaled = before.binary(graph, Operator::Multiply, counter, scale);
            before.binary(graph, Operator::Add, offset, scaled)
        }
        (Op::Binary(operator), &[left, right]) => {
            let [left, right] = [left, right].map(|part| value_at(graph, counted, part, counter));
            before.binary(graph, operator, left, right)
        }
        (_, arguments) => value_at(graph, counted, arguments[0], counter),
    }
}
