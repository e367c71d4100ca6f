//! Longs that are made of a counted loop's [linear](super::linear) ints, as offsets into a memory segment are.
//!
//! Invariant: if none of those ints wraps round, the long moves steadily and by less than 2^63 in all. So it is inside
//! a range throughout if it is at both ends.

use siphon_classfile::{BasicType, Kind, Operator};

use super::counted_loop::CountedLoop;
use super::linear::Linear;
use crate::ir::{Graph, Op, Value};

const MAX_DEPTH: u32 = 6;
/// An int moves by less than 2^32.
const MAX_WEIGHT: i64 = 1 << 30;

/// The ints that have been widened to make the value, if it is such a long.
pub fn widened_ints(graph: &Graph, counted: &CountedLoop, value: Value) -> Option<Vec<Value>> {
    let mut ints = Vec::new();
    (weight(graph, counted, value, MAX_DEPTH, &mut ints)? > 0).then_some(ints)
}

/// How far the value moves at most if each of its ints moves by one.
fn weight(
    graph: &Graph,
    counted: &CountedLoop,
    value: Value,
    depth: u32,
    ints: &mut Vec<Value>,
) -> Option<i64> {
    let mut of = |part: Value| weight(graph, counted, part, depth.checked_sub(1)?, ints);
    let total = match (graph[value].op, &graph[value].arguments[..]) {
        _ if !counted.is_variant[value] => 0,
        (Op::Convert(BasicType::Long), &[int]) if Linear::is_linear(graph, counted, int) => {
            ints.push(int);
            1
        }
        (Op::Binary(Operator::Add | Operator::Subtract), &[left, right]) => of(left)? + of(right)?,
        (Op::Binary(Operator::Multiply), &[left, right]) => {
            of(left)?.checked_mul(graph.bits(right)?.checked_abs()?)?
        }
        (Op::Binary(Operator::ShiftLeft), &[left, right]) => {
            of(left)? << graph.bits(right).filter(|distance| (0..32).contains(distance))?
        }
        _ => return None,
    };
    (total <= MAX_WEIGHT).then_some(total)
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
