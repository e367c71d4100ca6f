//! Counts a loop with an int where the program counts it with a long, as code for memory segments does.
//!
//! Guards before the loop make sure that the counter's start and limit are small. The loop is then a counted one like
//! any other, and can lose its bounds checks and its poll. The long stays as a parameter, for the states that name it.

use siphon_classfile::{BasicType, Kind, Operator};
use siphon_jit::{Check, Speculation};

use super::counted_loop::{self, CountedLoop};
use super::hoisting::Preheader;
use crate::ir::{Cfg, Graph, Loop, Node, Op, Value};

/// With a start, a limit and a step that are all nearer to zero than this, the counter fits in an int.
const SMALL: i64 = 1 << 30;
/// A loop with fewer iterations gains less than the guards cost.
const MIN_ITERATIONS: f32 = 6.0;

pub fn run(graph: &mut Graph) {
    for repeated in Cfg::of(graph).loops() {
        if let Some(counted) = CountedLoop::of_int_or_long(graph, &repeated)
            && let Some(preheader) = Preheader::of(graph, &repeated)
            && matches!(preheader.poll.op, Op::Poll { may_predict_range: true, .. })
            && is_promising(graph, &repeated, &counted)
        {
            narrow(graph, &repeated, &counted, preheader);
        }
    }
}

fn is_promising(graph: &Graph, repeated: &Loop, counted: &CountedLoop) -> bool {
    let is_small = |bits: i64| (-SMALL..SMALL).contains(&bits);
    graph.kind(counted.counter) == Kind::Long
        && graph[repeated.header].frequency >= MIN_ITERATIONS * graph[repeated.preheader].frequency
        && graph.bits(counted.step).is_some_and(is_small)
        && [counted.start, counted.limit].iter().all(|&end| graph.bits(end).is_none_or(is_small))
}

fn narrow(graph: &mut Graph, repeated: &Loop, counted: &CountedLoop, mut preheader: Preheader) {
    let before = counted.before;
    for end in [counted.start, counted.limit] {
        let shifted = before.binary_with(graph, Operator::Add, end, SMALL);
        let span = graph.constant(Kind::Long, 2 * SMALL);
        let is_small = before.compute(graph, Op::Below, &[shifted, span], Kind::Int);
        let always = graph.int(1);
        counted_loop::guard(
            graph,
            &mut preheader,
            Check::Counter,
            [is_small, always],
            Speculation::LoopRange,
        );
    }
    let [start, limit, step] =
        [counted.start, counted.limit, counted.step].map(|value| before.narrow(graph, value));
    let wide_limit = before.widen(graph, limit);
    let counter = graph.add_parameter(repeated.header, Kind::Int);
    let origin = before.origin;
    let wide =
        graph.nodes.push(Node::new(Op::Convert(BasicType::Long), &[counter], Some(Kind::Long), origin));
    let next =
        graph.nodes.push(Node::new(Op::Binary(Operator::Add), &[counter, step], Some(Kind::Int), origin));

    let test = graph[repeated.header].exit.arguments()[0];
    for node in repeated.nodes(graph).collect::<Vec<Value>>() {
        for argument in &mut graph[node].arguments {
            if *argument == counted.counter {
                *argument = wide;
            } else if *argument == counted.limit && node == test {
                *argument = wide_limit;
            }
        }
    }
    // The poll stays first.
    graph[repeated.header].body.splice(1..1, [wide, next]);
    graph[repeated.preheader].exit.passed().push(start);
    for &latch in &repeated.latches {
        graph[latch].exit.passed().push(next);
    }
}
