//! Turns a loop's test `i != limit` into `i < limit`, so that the loop is a counted one. Iterators test so.
//!
//! The two agree if `i` goes up by one and does not start above the limit. That is a bet, and a guard before the loop checks it.

use siphon_classfile::{Condition, Kind};
use siphon_jit::{Check, Speculation};

use super::counted_loop::{self, Induction};
use super::cursor::Cursor;
use super::hoisting::Preheader;
use crate::ir::{Cfg, Exit, Graph, Loop, Op};

pub fn run(graph: &mut Graph) {
    for repeated in Cfg::of(graph).loops() {
        rewrite(graph, &repeated);
    }
}

fn rewrite(graph: &mut Graph, repeated: &Loop) -> Option<()> {
    let Exit::Branch(test, [after, body]) = graph[repeated.header].exit else { return None };
    let (Op::Test(Condition::Equal), &[left, right]) = (graph[test].op, &graph[test].arguments[..]) else {
        return None;
    };
    let is_variant = repeated.variants(graph);
    let (counter, limit) = if is_variant[left] { (left, right) } else { (right, left) };
    let index = graph[repeated.header].parameters.iter().position(|&parameter| parameter == counter)?;
    let Induction { start, step, .. } = Induction::of(graph, repeated, index)?;
    let mut preheader = Preheader::of(graph, repeated)?;
    let applies = graph.kind(counter) == Kind::Int
        && graph.bits(step) == Some(1)
        && !is_variant[limit]
        && !repeated.blocks.contains(&after)
        && matches!(preheader.poll.op, Op::Poll { may_predict_range: true, .. });
    applies.then_some(())?;

    let before = Cursor { block: repeated.preheader, origin: preheader.poll.origin };
    let is_past = before.test(graph, Condition::Less, limit, start);
    let arguments = [before.not(graph, is_past), graph.int(1)];
    counted_loop::guard(graph, &mut preheader, Check::Counter, arguments, Speculation::LoopRange);
    let goes_on = Cursor { block: repeated.header, origin: graph[test].origin }.test(
        graph,
        Condition::Less,
        counter,
        limit,
    );
    graph[repeated.header].exit = Exit::Branch(goes_on, [body, after]);
    Some(())
}
