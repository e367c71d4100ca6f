//! Strip mining: a long counted loop becomes two, so that only the outer one has to poll.
//!
//! The inner loop is the old one, with a limit that is at most one strip away. When it ends, the old test says
//! whether another strip follows.

use siphon_classfile::{Condition, Operator};

use super::counted_loop::CountedLoop;
use super::hoisting::Preheader;
use crate::ir::{Block, Exit, Graph, Loop, Node, Op, Value};

const STRIP_LENGTH: i32 = 1 << 14;

/// The counter must not overflow, and the header must have no effect, since it runs twice where strips meet.
pub fn mine(graph: &mut Graph, repeated: &Loop, counted: &mut CountedLoop, mut preheader: Preheader) {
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

    counted.before.block = outer;
    preheader.move_to(outer);
    let ticks = graph.int(STRIP_LENGTH / 2);
    preheader.append(graph, Op::Charge, &[ticks]);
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
    let before = counted.before;
    let length = if counted.goes_up { STRIP_LENGTH } else { -STRIP_LENGTH };
    let start = before.widen(graph, start);
    let limit = before.widen(graph, counted.limit);
    let end = before.binary_with(graph, Operator::Add, start, length.into());
    let [first, second] = if counted.goes_up { [end, limit] } else { [limit, end] };
    let is_nearer = before.test(graph, Condition::Less, first, second);
    let end = before.narrow(graph, end);
    before.select(graph, is_nearer, end, counted.limit)
}
