//! Ints that are `scale * counter + offset` in each iteration of a counted loop, as most indices are.
//!
//! Invariant: both parts are invariant, and the equation holds in Java's arithmetic, which wraps round.

use siphon_classfile::{Kind, Operator};

use super::counted_loop::CountedLoop;
use crate::ir::{Graph, Op, Value};

/// An expression that is nested more deeply is not looked at.
const MAX_DEPTH: u32 = 5;

#[derive(Clone, Copy)]
pub struct Linear {
    pub scale: Value,
    pub offset: Value,
}

impl Linear {
    pub fn is_linear(graph: &Graph, counted: &CountedLoop, value: Value) -> bool {
        counted.is_variant[value] && has_form(graph, counted, value, MAX_DEPTH)
    }

    /// Computes both parts before the loop. The value must be linear or invariant.
    pub fn of(graph: &mut Graph, counted: &CountedLoop, value: Value) -> Linear {
        let before = counted.before;
        if !counted.is_variant[value] {
            return Linear { scale: graph.int(0), offset: value };
        } else if value == counted.counter {
            return Linear { scale: graph.int(1), offset: graph.int(0) };
        } else if let Some(induction) = counted.induction(value) {
            // Dividing by the counter's step of 1 or -1 is multiplying by it.
            let scale = before.binary(graph, Operator::Multiply, induction.step, counted.step);
            let at_start = before.binary(graph, Operator::Multiply, scale, counted.start);
            return Linear {
                scale,
                offset: before.binary(graph, Operator::Subtract, induction.start, at_start),
            };
        }
        let (Op::Binary(operator), &[left, right]) = (graph[value].op, &graph[value].arguments[..]) else {
            unreachable!("{value} is not linear")
        };
        let (first, second) = match operator {
            Operator::Add | Operator::Subtract => {
                (Linear::of(graph, counted, left), Linear::of(graph, counted, right))
            }
            _ if counted.is_variant[left] => {
                (Linear::of(graph, counted, left), Linear { scale: right, offset: right })
            }
            _ => (Linear::of(graph, counted, right), Linear { scale: left, offset: left }),
        };
        Linear {
            scale: before.binary(graph, operator, first.scale, second.scale),
            offset: before.binary(graph, operator, first.offset, second.offset),
        }
    }
}

fn has_form(graph: &Graph, counted: &CountedLoop, value: Value, depth: u32) -> bool {
    let is_fixed = |value: Value| !counted.is_variant[value];
    let is_linear = |value: Value| depth > 0 && has_form(graph, counted, value, depth - 1);
    match (graph[value].op, &graph[value].arguments[..]) {
        _ if graph.kind(value) != Kind::Int => false,
        _ if is_fixed(value) || value == counted.counter => true,
        (Op::Parameter, _) => counted.induction(value).is_some() && counted.steps_by_one(graph),
        (Op::Binary(Operator::Add | Operator::Subtract), &[left, right]) => {
            is_linear(left) && is_linear(right)
        }
        (Op::Binary(Operator::Multiply), &[left, right]) if is_fixed(left) => is_linear(right),
        (Op::Binary(Operator::Multiply | Operator::ShiftLeft), &[left, right]) => {
            is_fixed(right) && is_linear(left)
        }
        _ => false,
    }
}
