//! Removes counted loops that have no effect, with the loops inside them.
//!
//! What comes after such a loop may still use its induction variables. Each ends as its start plus so many steps.
//!
//! Invariant: a loop is only removed if it would have ended.

use cranelift_entity::SecondaryMap;
use siphon_classfile::{Condition, Kind, Operator};
use siphon_jit::{Fate, Speculation};

use super::counted_loop::{self, CountedLoop};
use super::hoisting::Preheader;
use super::{blocks, dead_code, hoisting};
use crate::ir::{Cfg, Graph, Loop, Op, Value};

pub fn run(graph: &mut Graph) {
    // What is left of an inner loop may be invariant in the outer one, which is then idle too.
    while remove_one(graph) {
        blocks::run(graph);
        hoisting::run(graph);
    }
}

fn remove_one(graph: &mut Graph) -> bool {
    let cfg = Cfg::of(graph);
    for repeated in cfg.loops().iter().rev() {
        if is_idle(graph, &cfg, repeated)
            && let Some(counted) = CountedLoop::of_int_or_long(graph, repeated)
            && leaves_only_formulas(graph, &cfg, repeated, &counted)
            && let Some(iterations) = count_iterations(graph, repeated, &counted)
        {
            remove(graph, &cfg, repeated, &counted, iterations);
            return true;
        }
    }
    false
}

/// Whether it has no effect and no way out but its test, and the loops inside it end.
fn is_idle(graph: &Graph, cfg: &Cfg, repeated: &Loop) -> bool {
    let is_harmless =
        |node: Value| matches!(graph[node].op, Op::Poll { .. }) || dead_code::is_removable(graph, node);
    let ends = |inner: Loop| {
        CountedLoop::of_int_or_long(graph, &inner).is_some_and(|inner| inner.surely_ends(graph))
    };
    repeated.nodes(graph).all(is_harmless)
        && repeated.blocks[1..].iter().all(|&block| {
            graph[block].exit.targets().iter().all(|target| repeated.blocks.contains(target))
                && (!cfg.is_header(block) || ends(cfg.loop_at(block)))
        })
}

/// Whether all that is used after the loop follows from the induction variables.
fn leaves_only_formulas(graph: &Graph, cfg: &Cfg, repeated: &Loop, counted: &CountedLoop) -> bool {
    let mut needs_loop: SecondaryMap<Value, bool> = counted.is_variant.clone();
    for induction in &counted.inductions {
        needs_loop[induction.parameter] = false;
    }
    for &value in &graph[repeated.header].body {
        needs_loop[value] = graph[value].arguments.iter().any(|&argument| needs_loop[argument]);
    }
    cfg.order.iter().filter(|block| !repeated.blocks.contains(block)).all(|&block| {
        let mut used = graph[block].exit.arguments().to_vec();
        for node in graph[block].body.iter().map(|&value| &graph[value]) {
            used.extend(&node.arguments);
            used.extend(node.state.iter().flat_map(|&state| graph.state_values(state)));
        }
        used.iter().all(|&value| !needs_loop[value])
    })
}

/// Gives a long, of which only the low 64 bits are right. A counter that may overflow takes a bet.
fn count_iterations(graph: &mut Graph, repeated: &Loop, counted: &CountedLoop) -> Option<Value> {
    let before = counted.before;
    let (runs, count) = if counted.surely_ends(graph) {
        let ends =
            if counted.goes_up { [counted.start, counted.limit] } else { [counted.limit, counted.start] };
        let [low, high] = ends.map(|end| before.widen(graph, end));
        (before.test(graph, Condition::Less, low, high), before.binary(graph, Operator::Subtract, high, low))
    } else {
        let mut preheader = Preheader::of(graph, repeated)?;
        let may_bet = matches!(preheader.poll.op, Op::Poll { may_predict_range: true, .. });
        let step =
            graph.bits(counted.step).filter(|_| may_bet && graph.kind(counted.counter) == Kind::Int)?;
        let range = counted.range(graph, &mut preheader, Speculation::LoopRange);
        let span = before.binary(graph, Operator::Subtract, range.highest, range.lowest);
        let steps = before.binary_with(graph, Operator::Divide, span, step.abs());
        (range.runs, before.binary_with(graph, Operator::Add, steps, 1))
    };
    let none = graph.constant(Kind::Long, 0);
    Some(before.select(graph, runs, count, none))
}

/// The header runs once, as it would have after the last iteration.
fn remove(graph: &mut Graph, cfg: &Cfg, repeated: &Loop, counted: &CountedLoop, iterations: Value) {
    for &header in repeated.blocks.iter().filter(|&&block| cfg.is_header(block)) {
        graph.note_loop(header, Fate::Removed, "it has no effect, and at most counts".into(), None);
    }
    let before = counted.before;
    for (index, parameter) in graph[repeated.header].parameters.clone().into_iter().enumerate() {
        let Some(induction) = counted.induction(parameter) else { continue };
        let times =
            if graph.kind(parameter) == Kind::Int { before.narrow(graph, iterations) } else { iterations };
        let distance = before.binary(graph, Operator::Multiply, times, induction.step);
        let last = before.binary(graph, Operator::Add, induction.start, distance);
        graph[repeated.preheader].exit.passed()[index] = last;
    }
    counted_loop::end_at_once(graph, repeated);
}
