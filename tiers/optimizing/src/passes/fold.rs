//! Constant folding and algebra: replaces a node by a simpler one, looking only at its arguments.
//!
//! The builder folds each node as it makes it. The pass does it again, after others have changed the arguments.

use siphon_classfile::{BasicType, Condition, Kind, Operator};

use super::IsSubtype;
use crate::ir::{Block, Cfg, Exit, Graph, Node, Op, Place, Replacements, Value};

pub fn run(graph: &mut Graph, is_subtype: IsSubtype) {
    let mut replacements = Replacements::default();
    for block in Cfg::of(graph).order {
        for value in std::mem::take(&mut graph[block].body) {
            let mut node = graph[value].clone();
            replacements.update(&mut node.arguments);
            let allocated = node.arguments.first().and_then(|&object| graph[object].op.allocated_class());
            let simpler = match (node.op, allocated) {
                (Op::InstanceOf(supertype), Some(class)) => Some(graph.int(is_subtype(class.id, supertype))),
                (Op::Guard(..), _) if simplify_guard(graph, &mut node) => continue,
                _ => simplify(graph, &mut node),
            };
            graph[value] = node;
            match simpler {
                Some(simpler) => replacements.insert(value, simpler),
                None => graph[block].body.push(value),
            }
        }
        if let Exit::Branch(condition, [first, second]) = graph[block].exit {
            let (condition, truth) = strip_negations(graph, replacements.get(condition), true);
            graph[block].exit =
                Exit::Branch(condition, if truth { [first, second] } else { [second, first] });
        }
    }
    replacements.apply(graph);
}

/// Adds a node to a block, unless it folds to a value that exists.
pub fn append(graph: &mut Graph, block: Block, mut node: Node) -> Value {
    simplify(graph, &mut node).unwrap_or_else(|| graph.append(block, node))
}

/// Whether a value is not zero or null, if that is plain to see.
pub fn truth(graph: &Graph, value: Value) -> Option<bool> {
    graph.bits(value).map(|bits| bits != 0).or(graph[value].op.gives_object().then_some(true))
}

pub fn is_boolean(graph: &Graph, value: Value) -> bool {
    graph[value].kind == Some(Kind::Int) && upper_bound(graph, value) <= 1
}

/// No less than an int, taken as unsigned.
fn upper_bound(graph: &Graph, value: Value) -> u32 {
    let constant = |index: usize| graph.bits(graph[value].arguments[index]).map(|bits| bits as u32);
    match graph[value].op {
        Op::Constant(bits) => bits as u32,
        Op::Test(_)
        | Op::Below
        | Op::InstanceOf(_)
        | Op::Convert(BasicType::Boolean)
        | Op::Load(Place::Field(_, BasicType::Boolean, _)) => 1,
        Op::Convert(BasicType::Char)
        | Op::Load(Place::Element(BasicType::Char) | Place::Field(_, BasicType::Char, _)) => 0xffff,
        Op::Length => i32::MAX as u32,
        Op::Binary(Operator::And) => constant(1).unwrap_or(u32::MAX),
        Op::Binary(Operator::ShiftRightUnsigned) => u32::MAX.wrapping_shr(constant(1).unwrap_or(0)),
        _ => u32::MAX,
    }
}

fn strip_negations(graph: &Graph, condition: Value, truth: bool) -> (Value, bool) {
    match (graph[condition].op, &graph[condition].arguments[..]) {
        (Op::Test(Condition::Equal), &[value, zero])
            if graph.bits(zero) == Some(0) && matches!(graph.kind(value), Kind::Int | Kind::Reference) =>
        {
            strip_negations(graph, value, !truth)
        }
        _ => (condition, truth),
    }
}

/// Says whether the guard always passes.
fn simplify_guard(graph: &Graph, node: &mut Node) -> bool {
    let Op::Guard(expected, reason) = node.op else { return false };
    let (condition, expected) = strip_negations(graph, node.arguments[0], expected);
    node.op = Op::Guard(expected, reason);
    node.arguments[0] = condition;
    match node.arguments.get(1).and_then(|&applies| truth(graph, applies)) {
        Some(false) => return true,
        Some(true) => node.arguments.truncate(1),
        None => {}
    }
    truth(graph, condition) == Some(expected)
}

/// Gives an equal value, or leaves the node in its standard form.
fn simplify(graph: &mut Graph, node: &mut Node) -> Option<Value> {
    let kind = node.kind?;
    let &first = node.arguments.first()?;
    match node.op {
        Op::Binary(operator) if matches!(kind, Kind::Int | Kind::Long) => {
            simplify_integer(graph, node, kind, operator)
        }
        Op::Negate if matches!(kind, Kind::Int | Kind::Long) => {
            Some(graph.constant(kind, graph.bits(first)?.wrapping_neg()))
        }
        Op::Convert(to) => simplify_conversion(graph, first, to),
        Op::Test(condition) => simplify_test(graph, node, condition).map(|holds| graph.int(holds)),
        Op::Below => {
            let limit = graph.bits(node.arguments[1])?;
            match graph.bits(first) {
                Some(bits) => Some(graph.int((bits as u64) < limit as u64)),
                None => (graph.kind(first) == Kind::Int && upper_bound(graph, first) < limit as u32)
                    .then(|| graph.int(1)),
            }
        }
        Op::Select => simplify_select(graph, node),
        Op::ClassOf => Some(graph.int(graph[first].op.allocated_class()?.record as i32)),
        Op::Length if graph[first].op == Op::NewAnyArray => Some(graph[first].arguments[1]),
        Op::Length if matches!(graph[first].op, Op::NewArray(..) | Op::NewMultiArray(_)) => {
            Some(graph[first].arguments[0])
        }
        Op::InstanceOf(_) if graph.bits(first).is_some() => Some(graph.int(0)),
        Op::Load(Place::Field(_, loaded, _)) if matches!(graph[first].op, Op::Box(_, boxed, ..) if boxed == loaded) => {
            Some(graph[first].arguments[0])
        }
        _ => None,
    }
}

fn simplify_integer(graph: &mut Graph, node: &mut Node, kind: Kind, mut operator: Operator) -> Option<Value> {
    use Operator::*;
    if matches!(operator, Add | Multiply | And | Or | Xor) {
        order_operands(graph, node);
    }
    let mut left = node.arguments[0];
    let right = node.arguments[1];
    let Some(mut bits) = graph.bits(right) else {
        return match operator {
            Subtract | Xor if left == right => Some(graph.constant(kind, 0)),
            And | Or if left == right => Some(left),
            _ => None,
        };
    };
    if let Some(left) = graph.bits(left) {
        return evaluate(kind, operator, left, bits).map(|result| graph.constant(kind, result));
    }
    if operator == Subtract {
        operator = Add;
        bits = bits.wrapping_neg();
    }
    if let (Add, Op::Binary(Add)) = (operator, graph[left].op)
        && let Some(inner) = graph.bits(graph[left].arguments[1])
    {
        left = graph[left].arguments[0];
        bits = bits.wrapping_add(inner);
    }
    let right = graph.constant(graph.kind(right), bits);
    node.op = Op::Binary(operator);
    node.arguments[0] = left;
    node.arguments[1] = right;
    match (operator, bits) {
        (Add | Or | Xor | ShiftLeft | ShiftRight | ShiftRightUnsigned, 0)
        | (Multiply | Divide, 1)
        | (And, -1) => Some(left),
        (Multiply | And, 0) => Some(right),
        _ => None,
    }
}

/// Constants go to the right, and otherwise the older value goes to the left.
fn order_operands(graph: &Graph, node: &mut Node) {
    node.arguments.sort_unstable_by_key(|&value| (graph.bits(value).is_some(), value));
}

/// An int comes with its sign extended, and only the low half of the result counts.
fn evaluate(kind: Kind, operator: Operator, left: i64, right: i64) -> Option<i64> {
    let (distance, unsigned) =
        if kind == Kind::Int { (right & 31, u64::from(left as u32)) } else { (right & 63, left as u64) };
    Some(match operator {
        Operator::Divide | Operator::Remainder if right == 0 => return None,
        Operator::Add => left.wrapping_add(right),
        Operator::Subtract => left.wrapping_sub(right),
        Operator::Multiply => left.wrapping_mul(right),
        Operator::Divide => left.wrapping_div(right),
        Operator::Remainder => left.wrapping_rem(right),
        Operator::ShiftLeft => left << distance,
        Operator::ShiftRight => left >> distance,
        Operator::ShiftRightUnsigned => (unsigned >> distance) as i64,
        Operator::And => left & right,
        Operator::Or => left | right,
        Operator::Xor => left ^ right,
    })
}

fn simplify_conversion(graph: &mut Graph, value: Value, to: BasicType) -> Option<Value> {
    let from = graph.kind(value);
    if let (Kind::Int | Kind::Long, Some(bits)) = (from, graph.bits(value)) {
        let bits = match to {
            BasicType::Boolean => bits & 1,
            BasicType::Byte => (bits as i8).into(),
            BasicType::Char => (bits as u16).into(),
            BasicType::Short => (bits as i16).into(),
            BasicType::Float => (bits as f32).to_bits().into(),
            BasicType::Double => (bits as f64).to_bits() as i64,
            _ => bits,
        };
        return Some(graph.constant(to.kind(), bits));
    }
    let inner = graph[value].arguments.first().copied();
    match graph[value].op {
        Op::Convert(earlier) if earlier == to => Some(value),
        Op::Load(place) if place.basic_type() == to => Some(value),
        Op::Convert(BasicType::Long) if to == BasicType::Int => {
            inner.filter(|&inner| graph.kind(inner) == Kind::Int)
        }
        _ if to == BasicType::Char && upper_bound(graph, value) <= 0xffff => Some(value),
        _ => (to.size() < 4 && is_boolean(graph, value)).then_some(value),
    }
}

fn simplify_test(graph: &Graph, node: &mut Node, condition: Condition) -> Option<bool> {
    if condition == Condition::Equal {
        order_operands(graph, node);
    }
    let left = node.arguments[0];
    let right = node.arguments[1];
    let is_new = |op: Op| matches!(op, Op::New(_) | Op::NewArray(..));
    let equal = match (graph.kind(left), graph[left].op, graph[right].op) {
        (Kind::Float | Kind::Double, ..) => return None,
        _ if left == right => true,
        (_, Op::Constant(left), Op::Constant(right)) if condition == Condition::Less => {
            return Some(left < right);
        }
        (Kind::Int, _, Op::Constant(0)) if condition == Condition::Less => {
            return (upper_bound(graph, left) <= i32::MAX as u32).then_some(false);
        }
        (_, Op::Constant(_), Op::Constant(_)) | (_, Op::Root(_), Op::Root(_)) => false,
        (_, object, Op::Constant(_)) if object.gives_object() => false,
        (_, one, other)
            if (is_new(one) || is_new(other))
                && one.gives_object()
                && other.gives_object()
                && ![one, other].contains(&Op::Catch) =>
        {
            false
        }
        (_, Op::Mirror, Op::Mirror) => {
            for mirror in &mut node.arguments {
                *mirror = graph[*mirror].arguments[0];
            }
            return None;
        }
        _ => return None,
    };
    Some(equal && condition == Condition::Equal)
}

fn simplify_select(graph: &mut Graph, node: &mut Node) -> Option<Value> {
    let (condition, sense) = strip_negations(graph, node.arguments[0], true);
    let (if_true, if_false) =
        if sense { (node.arguments[1], node.arguments[2]) } else { (node.arguments[2], node.arguments[1]) };
    node.arguments = [condition, if_true, if_false].into();
    match (truth(graph, condition), graph.bits(if_true), graph.bits(if_false)) {
        (Some(truth), ..) => Some(if truth { if_true } else { if_false }),
        _ if if_true == if_false => Some(if_true),
        _ if node.kind != Some(Kind::Int) => None,
        (_, Some(1), Some(0)) if is_boolean(graph, condition) => Some(condition),
        (_, Some(0), Some(1)) => {
            let zero = graph.constant(graph.kind(condition), 0);
            node.op = Op::Test(Condition::Equal);
            node.arguments = [condition, zero][..].into();
            None
        }
        _ => None,
    }
}
