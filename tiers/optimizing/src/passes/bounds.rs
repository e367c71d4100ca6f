//! Bounds-check elimination by *loop predication*.
//!
//! If an index is the loop's counter plus something invariant, it is in bounds throughout if it is at both ends of
//! the counter's range. So two guards before the loop replace one in every iteration.

use siphon_classfile::{Kind, Operator};
use siphon_jit::{Check, Speculation};

use super::counted_loop::{CountedLoop, Range};
use crate::ir::{Cfg, Graph, Loop, Op, Question, Value};

/// The counter or its negation, plus and minus some invariants.
struct Linear {
    is_negated: bool,
    terms: Vec<(Operator, Value)>,
}

pub fn run(graph: &mut Graph) {
    let cfg = Cfg::of(graph);
    for repeated in cfg.loops() {
        if let Some(mut counted) = CountedLoop::of(graph, &repeated) {
            eliminate(graph, &cfg, &repeated, &mut counted);
        }
    }
}

fn eliminate(graph: &mut Graph, cfg: &Cfg, repeated: &Loop, counted: &mut CountedLoop) {
    let may_bet = matches!(counted.preheader.poll.op, Op::Poll { may_predict_range: true, .. });
    let mut range = None;
    for &block in &repeated.blocks[1..] {
        for value in std::mem::take(&mut graph[block].body) {
            let check = bounds_check(graph, value).filter(|&(_, length)| !counted.is_variant[length]);
            match check.and_then(|(index, length)| Some((linear(graph, counted, index, 4)?, index, length))) {
                Some((_, index, length))
                    if index == counted.counter && is_whole_array(graph, counted, length) => {}
                // An index with an offset is often tested first, as in `if (i > 0) a[i - 1]`.
                Some((linear, index, length))
                    if may_bet
                        && (index == counted.counter || repeated.runs_in_every_iteration(cfg, block)) =>
                {
                    let range = *range.get_or_insert_with(|| counted.range(graph, Speculation::LoopRange));
                    predicate(graph, counted, range, &linear, length);
                }
                _ => graph[block].body.push(value),
            }
        }
    }
}

/// The index and the length.
fn bounds_check(graph: &Graph, guard: Value) -> Option<(Value, Value)> {
    let (Op::Guard(true, _), &[condition]) = (graph[guard].op, &graph[guard].arguments[..]) else {
        return None;
    };
    let Question::IsInside { index, length, .. } = Question::of(graph, condition)? else { return None };
    (graph.kind(index) == Kind::Int).then_some((index, length))
}

/// `for (i = 0; i < a.length; i++)` needs no bet.
fn is_whole_array(graph: &Graph, counted: &CountedLoop, length: Value) -> bool {
    counted.limit == length
        && !counted.is_inclusive
        && graph.bits(counted.step) == Some(1)
        && graph.bits(counted.start).is_some_and(|start| start >= 0)
}

fn linear(graph: &Graph, counted: &CountedLoop, value: Value, depth: u32) -> Option<Linear> {
    if value == counted.counter {
        return Some(Linear { is_negated: false, terms: Vec::new() });
    }
    let (Op::Binary(operator @ (Operator::Add | Operator::Subtract)), &[left, right]) =
        (graph[value].op, &graph[value].arguments[..])
    else {
        return None;
    };
    let (variant, term) = if counted.is_variant[left] { (left, right) } else { (right, left) };
    let mut inner =
        linear(graph, counted, variant, depth.checked_sub(1)?).filter(|_| !counted.is_variant[term])?;
    if operator == Operator::Subtract && variant == right {
        inner.is_negated ^= true;
        for (sign, _) in &mut inner.terms {
            *sign = if *sign == Operator::Add { Operator::Subtract } else { Operator::Add }
        }
        inner.terms.push((Operator::Add, term));
    } else {
        inner.terms.push((operator, term));
    }
    Some(inner)
}

fn predicate(graph: &mut Graph, counted: &mut CountedLoop, range: Range, linear: &Linear, length: Value) {
    let offset = linear
        .terms
        .iter()
        .fold(graph.int(0), |sum, &(operator, term)| counted.binary(graph, operator, sum, term));
    let offset = counted.widen(graph, offset);
    let length = counted.widen(graph, length);
    for end in [range.lowest, range.highest] {
        let index = counted.binary(
            graph,
            if linear.is_negated { Operator::Subtract } else { Operator::Add },
            offset,
            end,
        );
        let is_inside = counted.compute(graph, Op::Below, &[index, length], Kind::Int);
        counted.guard(graph, Check::Range, is_inside, range.runs, Speculation::LoopRange);
    }
}
