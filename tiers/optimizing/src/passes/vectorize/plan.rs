//! Which of a loop's nodes become vectors, and with what lanes.
//!
//! Those are the stores, the *reductions* such as `sum += a[i]`, and all that they are computed from. Indices stay
//! as they are. Nothing here changes the graph.

use cranelift_entity::SecondaryMap;
use siphon_classfile::{BasicType, Condition, Kind, Operator};

use super::Obstacle;
use crate::ir::{Graph, Lanes, Lanewise, Loop, Op, Place, Value};
use crate::passes::counted_loop::CountedLoop;
use crate::passes::linear::Linear;
use crate::passes::main_loop::usual_iterations;

/// With fewer, getting ready costs more than vectors save.
const MIN_ITERATIONS: f32 = 7.0;

pub struct Plan {
    /// The nodes that become vectors, in their order.
    pub nodes: Vec<Value>,
    /// For each parameter of the header that is no induction variable, the first node of its reduction.
    pub reductions: Vec<(Value, Value)>,
    /// What ints are computed as. If only their low bits matter, it is a narrower type.
    ints: BasicType,
    /// Whether stores in fields are left out, so that the old loop must do the last iteration.
    pub defers_stores: bool,
    /// The number of lanes.
    pub count: u8,
}

impl Plan {
    pub(super) fn of(graph: &Graph, repeated: &Loop, counted: &CountedLoop) -> Result<Plan, Obstacle> {
        let mut nodes: Vec<Value> =
            repeated.nodes(graph).filter(|&value| !is_deferred(graph, repeated, counted, value)).collect();
        let defers_stores = nodes.len() < repeated.nodes(graph).count();
        check_shape(graph, repeated, counted, &nodes)?;
        let mut is_needed = SecondaryMap::<Value, bool>::new();
        let mut reductions = Vec::new();
        let passed = graph[repeated.latches[0]].exit.arguments();
        for (&parameter, &next) in graph[repeated.header].parameters.iter().zip(passed) {
            if counted.induction(parameter).is_none() {
                reductions.push((parameter, reduction(graph, &nodes, passed, parameter, next)?));
                is_needed[next] = true;
            }
        }

        for &value in nodes.iter().rev() {
            is_needed[value] |= matches!(graph[value].op, Op::Store(_));
            if is_needed[value] {
                for &argument in vector_arguments(graph, counted, value)? {
                    is_needed[argument] = true;
                }
            }
        }
        nodes.retain(|&value| is_needed[value]);

        let ints =
            int_lanes(graph, counted, &nodes).filter(|_| reductions.is_empty()).unwrap_or(BasicType::Int);
        let mut plan = Plan { nodes, reductions, ints, defers_stores, count: 0 };
        let values = plan.nodes.iter().flat_map(|value| graph[*value].arguments.iter().chain([value]));
        let kinds = values.filter_map(|&value| graph[value].kind.filter(|_| is_needed[value]));
        let widest = kinds.map(|kind| plan.element(kind).size()).max();
        plan.count = (Lanes::WIDTH / widest.ok_or(Obstacle::new("it only counts"))?) as u8;
        if usual_iterations(graph, repeated) < MIN_ITERATIONS.max(plan.count.into()) {
            return Err(Obstacle::new("it usually has few iterations"));
        }
        Ok(plan)
    }

    /// What a lane holds for a value of this kind.
    pub fn element(&self, kind: Kind) -> BasicType {
        if kind == Kind::Int { self.ints } else { full_type(kind) }
    }

    pub fn lanes(&self, element: BasicType) -> Lanes {
        Lanes { element, count: self.count }
    }
}

/// Whether each iteration stores in the same field, and none loads it, as with a buffer's position. Only the last counts.
fn is_deferred(graph: &Graph, repeated: &Loop, counted: &CountedLoop, value: Value) -> bool {
    let Op::Store(place @ Place::Field(..)) = graph[value].op else { return false };
    !counted.is_variant[graph[value].arguments[0]]
        && repeated.nodes(graph).all(|other| graph[other].op != Op::Load(place))
}

fn check_shape(
    graph: &Graph,
    repeated: &Loop,
    counted: &CountedLoop,
    nodes: &[Value],
) -> Result<(), Obstacle> {
    for &value in nodes {
        let reason = match graph[value].op {
            Op::Poll { .. } => continue,
            Op::Call(..) => "it makes a call",
            Op::Guard(..) | Op::CheckStore => "a check has stayed in it",
            Op::Store(Place::Field(..)) => "it stores in a field",
            Op::Store(Place::Element(BasicType::Reference)) => "it stores a reference",
            op if op.allocates() => "it allocates",
            op if op.is_pure() || matches!(op, Op::Load(_) | Op::Store(_)) => continue,
            _ => NO_INSTRUCTION,
        };
        return Err(Obstacle::at(reason, value));
    }
    if repeated.blocks.len() > 2 {
        Err(Obstacle::new("its body branches"))
    } else if !counted.steps_by_one(graph) {
        Err(Obstacle::new("its counter does not go up or down by one"))
    } else if repeated.nodes(graph).any(|value| matches!(graph[value].op, Op::Poll { .. })) {
        Err(Obstacle::new("it polls in each iteration, as a loop does that usually has few"))
    } else {
        Ok(())
    }
}

const NO_INSTRUCTION: &str = "Wasm has no vector instruction for what it does";

/// A reduction is a chain of one operation, whose order does not matter, and whose steps nothing else in the loop sees.
fn reduction(
    graph: &Graph,
    nodes: &[Value],
    passed: &[Value],
    parameter: Value,
    next: Value,
) -> Result<Value, Obstacle> {
    let carried = Obstacle::new("an iteration needs a value from the one before");
    let mut chain: Vec<(Value, Lanewise)> = Vec::new();
    let mut current = parameter;
    loop {
        let uses = nodes.iter().flat_map(|&user| {
            graph[user].arguments.iter().filter(|&&argument| argument == current).map(move |_| user)
        });
        let passes = passed.iter().filter(|&&value| value == current).count();
        match (&uses.collect::<Vec<Value>>()[..], passes) {
            ([], 1) if current == next && current != parameter => break,
            (&[user], 0) if let Some(op) = combination(graph, user, current) => {
                chain.push((user, op));
                current = user;
            }
            _ => return Err(carried),
        }
    }
    let (first, op) = chain[0];
    let is_float = matches!(graph.kind(parameter), Kind::Float | Kind::Double);
    match op {
        _ if chain.iter().any(|step| step.1 != op) => Err(carried),
        Lanewise::Add | Lanewise::Multiply if is_float => {
            Err(Obstacle::at("another order would round differently in the sum or the product", first))
        }
        _ => Ok(first),
    }
}

/// How a node combines a running total with another value, if it does. To subtract is to add.
pub fn combination(graph: &Graph, node: Value, total: Value) -> Option<Lanewise> {
    use Lanewise::*;
    match lanewise(graph[node].op)? {
        Subtract if graph[node].arguments[0] == total => Some(Add),
        op @ (Add | Multiply | And | Or | Xor | Minimum | Maximum) => Some(op),
        _ => None,
    }
}

/// The same for vectors.
pub fn lanewise(op: Op) -> Option<Lanewise> {
    Some(match op {
        Op::Binary(Operator::Add) => Lanewise::Add,
        Op::Binary(Operator::Subtract) => Lanewise::Subtract,
        Op::Binary(Operator::Multiply) => Lanewise::Multiply,
        Op::Binary(Operator::Divide) => Lanewise::Divide,
        Op::Binary(Operator::ShiftLeft) => Lanewise::ShiftLeft,
        Op::Binary(Operator::ShiftRight) => Lanewise::ShiftRight,
        Op::Binary(Operator::ShiftRightUnsigned) => Lanewise::ShiftRightUnsigned,
        Op::Binary(Operator::And) => Lanewise::And,
        Op::Binary(Operator::Or) => Lanewise::Or,
        Op::Binary(Operator::Xor) => Lanewise::Xor,
        Op::Negate => Lanewise::Negate,
        Op::Convert(_) => Lanewise::Convert,
        Op::Test(Condition::Equal) => Lanewise::Equal,
        Op::Test(Condition::Less) => Lanewise::Less,
        Op::Test(Condition::LessOrEqual) => Lanewise::LessOrEqual,
        Op::Select => Lanewise::Select,
        Op::Intrinsic(row) => row.lanewise?,
        _ => return None,
    })
}

/// Those of a node's arguments that must be vectors for it to become one.
fn vector_arguments<'a>(
    graph: &'a Graph,
    counted: &CountedLoop,
    value: Value,
) -> Result<&'a [Value], Obstacle> {
    let node = &graph[value];
    let is_variant = |index: usize| counted.is_variant[node.arguments[index]];
    if node.kind == Some(Kind::Reference) {
        return Err(Obstacle::at("it works on references", value));
    } else if node.op.element().is_some() {
        let is_fixed_load = node.kind.is_some() && !is_variant(1);
        return match is_fixed_load || Linear::is_linear(graph, counted, node.arguments[1]) {
            _ if is_variant(0) => {
                Err(Obstacle::at("the array differs from one iteration to the next", value))
            }
            true => Ok(&node.arguments[2..]),
            false => Err(Obstacle::at(super::overlaps::SCATTERED, value)),
        };
    } else if matches!(node.op, Op::Load(_)) {
        return Err(Obstacle::at("it loads a field in each iteration", value));
    }
    let exists =
        |op: &Lanewise| op.exists(full_type(graph.kind(node.arguments[0])), full_type(graph.kind(value)));
    match lanewise(node.op).filter(exists).ok_or(Obstacle::at(NO_INSTRUCTION, value))? {
        Lanewise::ShiftLeft | Lanewise::ShiftRight | Lanewise::ShiftRightUnsigned => match is_variant(1) {
            true => Err(Obstacle::at("each iteration shifts by a distance of its own", value)),
            false => Ok(&node.arguments[..1]),
        },
        Lanewise::Multiply if node.kind == Some(Kind::Long) => {
            Err(Obstacle::at("most processors multiply longs faster one by one", value))
        }
        Lanewise::Select if !is_variant(0) => Ok(&node.arguments[1..]),
        _ if node.arguments.iter().any(|&argument| graph.kind(argument) == Kind::Reference) => {
            Err(Obstacle::at("it works on references", value))
        }
        _ => Ok(&node.arguments),
    }
}

/// `Byte` or `Short`, if the loop stores no more bits than those have, and no higher bit affects a lower one.
fn int_lanes(graph: &Graph, counted: &CountedLoop, nodes: &[Value]) -> Option<BasicType> {
    let is_signed_element = |value: Value| {
        counted.is_variant[value]
            && matches!(graph[value].op.element(), Some(BasicType::Byte | BasicType::Short))
    };
    let mut bits = 0;
    for node in nodes.iter().map(|&value| &graph[value]) {
        // An induction variable's vector takes a multiplication.
        let data = if node.op.element().is_some() { &node.arguments[2..] } else { &node.arguments[..] };
        if data.iter().any(|&argument| counted.induction(argument).is_some()) {
            bits = bits.max(16);
        }
        bits = bits.max(match node.op {
            op if let Some(element) = op.element() => 8 * i64::from(element.size()),
            _ if node.kind != Some(Kind::Int) => return None,
            Op::Binary(Operator::Add | Operator::Subtract | Operator::And | Operator::Or | Operator::Xor) => {
                0
            }
            Op::Negate => 0,
            Op::Convert(_) if graph.kind(node.arguments[0]) == Kind::Int => 0,
            Op::Select if !counted.is_variant[node.arguments[0]] => 0,
            Op::Binary(Operator::Multiply) => 16,
            Op::Binary(Operator::ShiftLeft) => (graph.bits(node.arguments[1])? & 31) + 1,
            // A byte or a short fits in its lane with its sign, so the bits that come in from the left are right.
            Op::Binary(Operator::ShiftRight) if is_signed_element(node.arguments[0]) => {
                (graph.bits(node.arguments[1])? & 31) + 1
            }
            _ => return None,
        });
    }
    match bits {
        ..=8 => Some(BasicType::Byte),
        9..=16 => Some(BasicType::Short),
        _ => None,
    }
}

fn full_type(kind: Kind) -> BasicType {
    match kind {
        Kind::Int | Kind::Reference => BasicType::Int,
        Kind::Long => BasicType::Long,
        Kind::Float => BasicType::Float,
        Kind::Double => BasicType::Double,
    }
}
