//! Takes the poll out of counted inner loops, and out of what has turned out not to be a loop.
//!
//! Such a loop pays for all its iterations before it starts. If that is a great many, it has lost its bet of being
//! short, and is compiled again in [strips](super::strips).

use siphon_classfile::Operator;
use siphon_jit::Speculation;

use super::counted_loop::CountedLoop;
use super::hoisting::Preheader;
use crate::ir::{Cfg, Graph, Op, Value};

/// With fewer iterations, polling in each is cheaper than working out how many there are.
const MIN_ITERATIONS: f32 = 6.0;
/// A loop that surely has no more than these is not charged at all.
const FREE_ITERATIONS: i64 = 64;
const SHORT_ARRAY: i64 = 1024;

pub fn run(graph: &mut Graph) {
    let cfg = Cfg::of(graph);
    for &block in &cfg.order {
        let mut body = std::mem::take(&mut graph[block].body);
        let mut may_poll = cfg.is_header(block);
        body.retain(|&value| std::mem::take(&mut may_poll) || !matches!(graph[value].op, Op::Poll { .. }));
        graph[block].body = body;
    }
    for repeated in
        cfg.loops().iter().filter(|repeated| !repeated.blocks[1..].iter().any(|&block| cfg.is_header(block)))
    {
        let mut nodes = repeated.blocks.iter().flat_map(|&block| &graph[block].body);
        // A watched call is sampled at polls, and needs more than one for a whole loop.
        if nodes.any(|&value| may_take_long(graph, value) || matches!(graph[value].op, Op::Watch(_))) {
            continue;
        }
        let Some(mut counted) = CountedLoop::of(graph, repeated) else { continue };
        let Some(mut preheader) = Preheader::of(graph, repeated) else { continue };
        if let Op::Poll { may_be_short: false, may_predict_range: true, .. } = preheader.poll.op
            && !graph[repeated.header].body.iter().any(|&value| graph[value].op.has_side_effect())
        {
            counted.range(graph, &mut preheader, Speculation::LoopRange);
            super::strips::mine(graph, repeated, &mut counted, preheader);
            graph[repeated.header].body.remove(0);
            continue;
        }
        let span = graph
            .bits(counted.start)
            .zip(graph.bits(counted.limit))
            .map(|(start, limit)| (limit - start).abs());
        let is_tiny = span.is_some_and(|span| span <= FREE_ITERATIONS);
        let is_long_enough =
            graph[repeated.header].frequency >= MIN_ITERATIONS * graph[repeated.preheader].frequency;
        if !matches!(preheader.poll.op, Op::Poll { may_be_short: true, .. }) || !is_tiny && !is_long_enough {
            continue;
        }
        let range = counted.range(graph, &mut preheader, Speculation::ShortLoop);
        if !is_tiny {
            // Halved, the span fits in an int.
            let span = counted.before.binary(graph, Operator::Subtract, range.highest, range.lowest);
            let half = counted.before.binary_with(graph, Operator::ShiftRight, span, 1);
            let half = counted.before.narrow(graph, half);
            let one = graph.int(1);
            let ticks = counted.before.select(graph, range.runs, half, one);
            preheader.append(graph, Op::Charge, &[ticks]);
        }
        graph[repeated.header].body.remove(0);
    }
}

/// An iteration with such a node has no price that could be paid in advance. A callee polls for itself.
fn may_take_long(graph: &Graph, value: Value) -> bool {
    let node = &graph[value];
    match node.op {
        Op::Intrinsic(row) => row.may_take_long,
        Op::NewArray(..) => graph.bits(node.arguments[0]).is_none_or(|length| length > SHORT_ARRAY),
        Op::NewMultiArray(_) | Op::NewAnyArray | Op::CloneArray(_) => true,
        _ => false,
    }
}
