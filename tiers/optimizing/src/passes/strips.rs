//! Strip mining: a long counted loop becomes two, so that only the outer one has to poll.
//!
//! The inner loop is the old one, with a limit that is at most one strip away. When it ends, the old test says
//! whether another strip follows.

use siphon_classfile::{BasicType, Condition, Kind, Operator};

use super::counted_loop::CountedLoop;
use crate::ir::{Block, Exit, Graph, Loop, Node, Op, Value};

const STRIP_LENGTH: i32 = 1 << 14;

/// The counter must not overflow, and the header must have no effect, since it runs twice where strips meet.
pub fn mine(graph: &mut Graph, repeated: &Loop, counted: &mut CountedLoop) {
    let header = repeated.header;
    let frequency = graph[repeated.preheader].frequency;
    let outer = graph.add_block(2.0 * frequency);
    let parameters = graph[header].parameters.clone();
    let carried: Vec<Value> =
        parameters.iter().map(|&inner| graph.add_parameter(outer, graph.kind(inner))).collect();
    graph[repeated.preheader].exit = Exit::Jump(outer, graph[repeated.preheader].exit.arguments().to_vec());
    let start =
        parameters.iter().position(|&parameter| parameter == counted.counter).map(|index| carried[index]);
    graph[outer].exit = Exit::Jump(header, carried);

    counted.preheader.move_to(outer);
    let ticks = graph.int(STRIP_LENGTH / 2);
    counted.preheader.append(graph, Op::Charge, &[ticks]);
    let limit = strip_limit(graph, counted, start.expect("the counter is a parameter"));

    let Exit::Branch(test, targets) = graph[header].exit else {
        unreachable!("a counted loop starts with a test")
    };
    let old_test = graph[test].clone();
    let [between, again] = [2.0, 1.0].map(|times| graph.add_block(times * frequency));
    let arguments = old_test
        .arguments
        .iter()
        .map(|&value| if value == counted.counter { value } else { limit })
        .collect();
    let strip_test = graph.append(header, Node { arguments, ..old_test.clone() });
    let stays = |target: Block| repeated.blocks.contains(&target);
    graph[header].exit =
        Exit::Branch(strip_test, targets.map(|target| if stays(target) { target } else { between }));
    let old_test = graph.append(between, old_test);
    graph[between].exit =
        Exit::Branch(old_test, targets.map(|target| if stays(target) { again } else { target }));
    graph[again].exit = Exit::Jump(outer, parameters);
}

/// The nearer of the loop's limit and the end of a strip.
fn strip_limit(graph: &mut Graph, counted: &CountedLoop, start: Value) -> Value {
    let length =
        graph.constant(Kind::Long, if counted.goes_up { STRIP_LENGTH } else { -STRIP_LENGTH }.into());
    let start = counted.widen(graph, start);
    let limit = counted.widen(graph, counted.limit);
    let end = counted.binary(graph, Operator::Add, start, length);
    let order = if counted.goes_up { [end, limit] } else { [limit, end] };
    let is_nearer = counted.compute(graph, Op::Test(Condition::Less), &order, Kind::Int);
    let end = counted.compute(graph, Op::Convert(BasicType::Int), &[end], Kind::Int);
    counted.compute(graph, Op::Select, &[is_nearer, end, counted.limit], Kind::Int)
}
