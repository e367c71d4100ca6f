//! Constant folding and algebra: replaces a node by a simpler one, looking only at its arguments.
//!
//! The builder folds each node as it makes it. The pass does it again, after others have changed the arguments.

mod ranges;

use siphon_classfile::{BasicType, Condition, Kind, Operator};

pub use self::ranges::range;
use self::ranges::trailing_zeros;
use super::IsSubtype;
use super::escape::joins::parameter_classes;
use crate::ir::{Block, Cfg, Exit, Graph, Node, Op, Place, Replacements, Value};

pub fn run(graph: &mut Graph, is_subtype: IsSubtype) {
    let mut replacements = Replacements::default();
    let cfg = Cfg::of(graph);
    let joined = parameter_classes(graph, &cfg);
    for block in cfg.order {
        for value in std::mem::take(&mut graph[block].body) {
            let mut node = graph[value].clone();
            replacements.update(&mut node.arguments);
            if let Op::Guard(..) = node.op {
                for tested in node.arguments.iter_mut().filter(|tested| joined.contains_key(tested)) {
                    *tested = graph.int(1);
                }
            }
            let class_of =
                |object: &Value| graph[*object].op.allocated_class().or(joined.get(object).copied());
            let allocated = node.arguments.first().and_then(class_of);
            let simpler = match (node.op, allocated) {
                (Op::InstanceOf(supertype), Some(class)) => Some(graph.int(is_subtype(class.id, supertype))),
                (Op::ClassOf, Some(class)) => Some(graph.int(class.record as i32)),
                (Op::Guard(..), _) if simplify_guard(graph, &mut node) => continue,
                (Op::KeepAlive | Op::Watch(_), _) if graph.bits(node.arguments[0]).is_some() => continue,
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
            let condition = if joined.contains_key(&condition) { graph.int(1) } else { condition };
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
    graph[value].kind == Some(Kind::Int) && range(graph, value).is_within(0, 1)
}

fn strip_negations(graph: &Graph, condition: Value, truth: bool) -> (Value, bool) {
    match (graph[condition].op, &graph[condition].arguments[..]) {
        (Op::Test(Condition::Equal), &[value, zero])
            if graph.bits(zero) == Some(0) && matches!(graph.kind(value), Kind::Int | Kind::Reference) =>
        {
            strip_negations(graph, value, !truth)
        }
        (Op::Select, &[value, one, zero]) if graph.bits(one) == Some(1) && graph.bits(zero) == Some(0) => {
            strip_negations(graph, value, truth)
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
pub fn simplify(graph: &mut Graph, node: &mut Node) -> Option<Value> {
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
        Op::Test(condition) => {
            narrow_operands(graph, node);
            simplify_test(graph, node, condition).map(|holds| graph.int(holds))
        }
        Op::Below => {
            narrow_operands(graph, node);
            simplify_below(graph, node.arguments[0], node.arguments[1]).map(|holds| graph.int(holds))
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
            Subtract if graph[left].op == Op::Binary(Add) => match graph[left].arguments[..] {
                [rest, term] | [term, rest] if term == right => Some(rest),
                _ => None,
            },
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
    let is_positive_power = bits > 0 && bits.count_ones() == 1;
    if matches!(operator, Divide | Remainder) && is_positive_power && range(graph, left).low >= 0 {
        // A shift takes an int for its distance.
        let (operator, right) = match operator {
            Divide => (ShiftRight, graph.int(bits.ilog2() as i32)),
            _ => (And, graph.constant(kind, bits - 1)),
        };
        node.op = Op::Binary(operator);
        node.arguments[1] = right;
        return simplify_integer(graph, node, kind, operator);
    }
    if operator == And && bits > 0 && (bits as u64 + 1).is_power_of_two() {
        left = without_multiples(graph, left, bits.trailing_ones());
        if trailing_zeros(graph, left) >= bits.trailing_ones() {
            return Some(graph.constant(kind, 0));
        } else if range(graph, left).is_within(0, bits) {
            return Some(left);
        }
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

/// A value with the same lowest bits. A test of alignment then no longer depends on the index.
fn without_multiples(graph: &Graph, value: Value, bits: u32) -> Value {
    match (graph[value].op, &graph[value].arguments[..]) {
        (Op::Binary(Operator::Add | Operator::Or), &[rest, term] | &[term, rest])
            if trailing_zeros(graph, term) >= bits =>
        {
            without_multiples(graph, rest, bits)
        }
        _ => value,
    }
}

/// Longs that have been widened compare as the ints that they were, with a sign or without.
fn narrow_operands(graph: &mut Graph, node: &mut Node) {
    let mut narrow = |value: Value| match graph[value].op {
        _ if graph.kind(value) != Kind::Long => None,
        Op::Convert(_) => Some(graph[value].arguments[0]).filter(|&inner| graph.kind(inner) == Kind::Int),
        Op::Constant(bits) => i32::try_from(bits).ok().map(|bits| graph.int(bits)),
        _ => None,
    };
    if let Some(left) = narrow(node.arguments[0])
        && let Some(right) = narrow(node.arguments[1])
    {
        node.arguments.copy_from_slice(&[left, right]);
    }
}

fn simplify_below(graph: &Graph, left: Value, right: Value) -> Option<bool> {
    if let (Some(left), Some(right)) = (graph.bits(left), graph.bits(right)) {
        return Some((left as u64) < right as u64);
    }
    let limit = graph.bits(right).filter(|&limit| limit > 0)?;
    range(graph, left).is_within(0, limit - 1).then_some(true)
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
        _ if from == Kind::Int && to.size() < 4 => range(graph, value).fits(to).then_some(value),
        _ => None,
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
        (Kind::Int | Kind::Long, ..) => return range(graph, left).compare(condition, range(graph, right)),
        (_, Op::Root(_), Op::Root(_)) => false,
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
