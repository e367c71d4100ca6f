//! The end of a block, where a pass adds pure nodes. Each is folded as it is added.

use siphon_classfile::{BasicType, Condition, Kind, Operator};

use super::fold;
use crate::ir::{Block, Graph, Node, Op, Origin, Value};

#[derive(Clone, Copy)]
pub struct Cursor {
    pub block: Block,
    pub origin: Origin,
}

impl Cursor {
    pub fn compute(self, graph: &mut Graph, op: Op, arguments: &[Value], kind: Kind) -> Value {
        fold::append(graph, self.block, Node::new(op, arguments, Some(kind), self.origin))
    }

    pub fn binary(self, graph: &mut Graph, operator: Operator, left: Value, right: Value) -> Value {
        self.compute(graph, Op::Binary(operator), &[left, right], graph.kind(left))
    }

    /// With a constant on the right.
    pub fn binary_with(self, graph: &mut Graph, operator: Operator, left: Value, bits: i64) -> Value {
        let right = graph.constant(if operator.is_shift() { Kind::Int } else { graph.kind(left) }, bits);
        self.binary(graph, operator, left, right)
    }

    pub fn test(self, graph: &mut Graph, condition: Condition, left: Value, right: Value) -> Value {
        self.compute(graph, Op::Test(condition), &[left, right], Kind::Int)
    }

    pub fn not(self, graph: &mut Graph, condition: Value) -> Value {
        let zero = graph.int(0);
        self.test(graph, Condition::Equal, condition, zero)
    }

    pub fn select(self, graph: &mut Graph, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.compute(graph, Op::Select, &[condition, if_true, if_false], graph.kind(if_true))
    }

    /// Gives an int or a long as a long.
    pub fn widen(self, graph: &mut Graph, value: Value) -> Value {
        match graph.kind(value) {
            Kind::Long => value,
            _ => self.compute(graph, Op::Convert(BasicType::Long), &[value], Kind::Long),
        }
    }

    /// Gives an int or a long as an int.
    pub fn narrow(self, graph: &mut Graph, value: Value) -> Value {
        match graph.kind(value) {
            Kind::Int => value,
            _ => self.compute(graph, Op::Convert(BasicType::Int), &[value], Kind::Int),
        }
    }
}
