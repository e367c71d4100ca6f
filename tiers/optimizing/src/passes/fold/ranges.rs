//! What an int or a long can be, judging by the few operations that lead to it.
//!
//! Invariant: an answer holds wherever the value exists, since it rests on no test.

use siphon_classfile::{BasicType, Condition, Kind, Operator};

use crate::ir::{Graph, Op, Place, Value};

/// How many operations back to look.
const DEPTH: u32 = 4;

/// Both ends are included.
#[derive(Clone, Copy)]
pub struct Range {
    pub low: i64,
    pub high: i64,
}

impl Range {
    fn of_type(basic_type: BasicType) -> Range {
        let (low, high) = match basic_type {
            BasicType::Boolean => (0, 1),
            BasicType::Byte => (i8::MIN.into(), i8::MAX.into()),
            BasicType::Short => (i16::MIN.into(), i16::MAX.into()),
            BasicType::Char => (0, u16::MAX.into()),
            BasicType::Int => (i32::MIN.into(), i32::MAX.into()),
            _ => (i64::MIN, i64::MAX),
        };
        Range { low, high }
    }

    pub fn is_within(self, low: i64, high: i64) -> bool {
        low <= self.low && self.high <= high
    }

    pub fn fits(self, basic_type: BasicType) -> bool {
        let Range { low, high } = Range::of_type(basic_type);
        self.is_within(low, high)
    }

    /// The outcome of the test, if it is the same for all values in the two ranges.
    pub fn compare(self, condition: Condition, other: Range) -> Option<bool> {
        match condition {
            Condition::Less if self.high < other.low => Some(true),
            Condition::Less if self.low >= other.high => Some(false),
            Condition::Equal if self.high < other.low || other.high < self.low => Some(false),
            _ => None,
        }
    }
}

pub fn range(graph: &Graph, value: Value) -> Range {
    range_at(graph, value, DEPTH)
}

fn range_at(graph: &Graph, value: Value, depth: u32) -> Range {
    let node = &graph[value];
    let widest = if node.kind == Some(Kind::Int) { BasicType::Int } else { BasicType::Long };
    let operand = |index: usize| range_at(graph, node.arguments[index], depth - 1);
    let known = match node.op {
        Op::Constant(bits) => Some(Range { low: bits, high: bits }),
        Op::Test(_) | Op::Below | Op::InstanceOf(_) => Some(Range::of_type(BasicType::Boolean)),
        Op::Intrinsic(row) if row.descriptor.ends_with(")Z") => Some(Range::of_type(BasicType::Boolean)),
        Op::Length => Some(Range { low: 0, high: i32::MAX.into() }),
        Op::Load(Place::Field(_, basic_type, _) | Place::Element(basic_type)) => {
            Some(Range::of_type(basic_type))
        }
        Op::Convert(to) if depth > 0 && matches!(graph.kind(node.arguments[0]), Kind::Int | Kind::Long) => {
            Some(operand(0)).filter(|range| range.fits(to)).or(Some(Range::of_type(to)))
        }
        Op::Convert(to) => Some(Range::of_type(to)),
        Op::Select if depth > 0 => {
            let [one, other] = [operand(1), operand(2)];
            Some(Range { low: one.low.min(other.low), high: one.high.max(other.high) })
        }
        Op::Binary(operator) if depth > 0 => combine(operator, operand(0), operand(1), widest),
        _ => None,
    };
    // One that does not fit may wrap around.
    known.filter(|range| range.fits(widest)).unwrap_or(Range::of_type(widest))
}

fn combine(operator: Operator, left: Range, right: Range, widest: BasicType) -> Option<Range> {
    let width = 8 * widest.size();
    let constant = (right.low == right.high).then_some(right.low);
    let distance = constant.map(|bits| bits as u32 % width);
    let scaled = |factor: i64| Some((left.low.checked_mul(factor)?, left.high.checked_mul(factor)?));
    let (low, high) = match operator {
        Operator::Add => (left.low.checked_add(right.low)?, left.high.checked_add(right.high)?),
        Operator::Subtract => (left.low.checked_sub(right.high)?, left.high.checked_sub(right.low)?),
        Operator::Multiply => scaled(constant.filter(|&factor| factor > 0)?)?,
        Operator::ShiftLeft => scaled(1 << distance.filter(|&distance| distance < 63)?)?,
        Operator::Divide => {
            constant.filter(|&divisor| divisor > 0).map(|by| (left.low / by, left.high / by))?
        }
        Operator::Remainder => {
            let most = constant.filter(|&divisor| divisor > 0)? - 1;
            (if left.low < 0 { -most } else { 0 }, most)
        }
        Operator::ShiftRightUnsigned if left.low < 0 => {
            (0, (u64::MAX >> (64 - width + distance.filter(|&distance| distance > 0)?)) as i64)
        }
        Operator::ShiftRight | Operator::ShiftRightUnsigned => {
            (left.low >> distance?, left.high >> distance?)
        }
        Operator::And => (0, [left, right].iter().filter(|mask| mask.low >= 0).map(|mask| mask.high).min()?),
        Operator::Or | Operator::Xor if left.low >= 0 && right.low >= 0 => {
            (0, i64::MAX >> ((left.high | right.high).leading_zeros() - 1))
        }
        Operator::Or | Operator::Xor => return None,
    };
    Some(Range { low, high })
}

/// How many of its lowest bits are surely zero.
pub fn trailing_zeros(graph: &Graph, value: Value) -> u32 {
    zeros_at(graph, value, DEPTH)
}

fn zeros_at(graph: &Graph, value: Value, depth: u32) -> u32 {
    let node = &graph[value];
    let operand = |index: usize| zeros_at(graph, node.arguments[index], depth - 1);
    match node.op {
        Op::Constant(bits) => bits.trailing_zeros(),
        _ if depth == 0 => 0,
        Op::Convert(BasicType::Long) if graph.kind(node.arguments[0]) == Kind::Int => operand(0),
        Op::Binary(Operator::Add | Operator::Subtract | Operator::Or) => operand(0).min(operand(1)),
        Op::Binary(Operator::And) => operand(0).max(operand(1)),
        Op::Binary(Operator::Multiply) => operand(0) + operand(1),
        Op::Binary(Operator::ShiftLeft) => {
            let width = 32 * u32::from(graph.kind(value).slots());
            operand(0) + graph.bits(node.arguments[1]).map_or(0, |distance| distance as u32 % width)
        }
        _ => 0,
    }
}
