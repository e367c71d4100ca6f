//! Bounds-check elimination by *loop predication*.
//!
//! If an index is [linear](super::linear) in the loop's counter, it is in bounds throughout if it is at both ends of
//! the counter's range. So two guards before the loop replace one in every iteration.

use siphon_classfile::{Condition, Kind};
use siphon_jit::{Check, Fate, Speculation};

use super::counted_loop::{self, CountedLoop, Range};
use super::hoisting::Preheader;
use super::linear::Linear;
use super::long_offsets;
use crate::ir::{Cfg, Graph, Loop, Op, Question, Value};

pub fn run(graph: &mut Graph) {
    let cfg = Cfg::of(graph);
    for repeated in cfg.loops() {
        if let Some((counted, preheader)) =
            CountedLoop::of(graph, &repeated).zip(Preheader::of(graph, &repeated))
        {
            eliminate(graph, &cfg, &repeated, &counted, preheader);
            continue;
        }
        let guards: Vec<Value> =
            repeated.nodes(graph).filter(|&node| bounds_check(graph, node).is_some()).collect();
        for guard in guards {
            let obstacle = "its loop does not count an int in even steps to a fixed limit";
            graph.notes.unproved.entry(guard).or_insert(obstacle);
        }
    }
}

fn eliminate(graph: &mut Graph, cfg: &Cfg, repeated: &Loop, counted: &CountedLoop, mut preheader: Preheader) {
    let may_bet = matches!(preheader.poll.op, Op::Poll { may_predict_range: true, .. });
    let mut range = None;
    for &block in &repeated.blocks[1..] {
        for value in std::mem::take(&mut graph[block].body) {
            let Some((index, length)) = bounds_check(graph, value) else {
                graph[block].body.push(value);
                continue;
            };
            let ints = match graph.kind(index) {
                Kind::Int => Linear::is_linear(graph, counted, index).then(Vec::new),
                _ => long_offsets::widened_ints(graph, counted, index),
            };
            let outcome = if counted.is_variant[length] {
                Err("the array may differ from one iteration to the next")
            } else if ints.is_none() {
                Err("the index does not change by the same amount in each iteration")
            } else if index == counted.counter && is_whole_array(graph, counted, length) {
                Ok((Fate::Removed, "the loop's own test keeps the index inside the array"))
            } else if !may_bet {
                Err("a check of the counter's whole range, before the loop, has failed")
            } else if index != counted.counter && !repeated.runs_in_every_iteration(cfg, block) {
                // Such an index is often tested first, as in `if (i > 0) a[i - 1]`.
                Err("the index has an offset, and not every iteration uses it")
            } else {
                let range = *range
                    .get_or_insert_with(|| counted.range(graph, &mut preheader, Speculation::LoopRange));
                for int in ints.into_iter().flatten().filter(|&int| int != counted.counter) {
                    let most = graph.int(i32::MAX);
                    predicate(graph, counted, &mut preheader, range, int, most);
                }
                predicate(graph, counted, &mut preheader, range, index, length);
                Ok((Fate::Moved, "the first and the last index are checked before the loop"))
            };
            match outcome {
                Ok(fate) => _ = graph.notes.gone.insert(value, fate),
                Err(obstacle) => {
                    graph.notes.unproved.entry(value).or_insert(obstacle);
                    graph[block].body.push(value);
                }
            }
        }
    }
}

/// The index and the length.
fn bounds_check(graph: &Graph, guard: Value) -> Option<(Value, Value)> {
    let (Op::Guard(true, _), &[condition]) = (graph[guard].op, &graph[guard].arguments[..]) else {
        return None;
    };
    match (Question::of(graph, condition), graph[condition].op, &graph[condition].arguments[..]) {
        (Some(Question::IsInside { index, length, .. }), ..) => Some((index, length)),
        // The program's own `i < array.length`, as in `ArrayList`'s iterator.
        (_, Op::Test(Condition::Less), &[index, length]) => {
            (graph[index].op == Op::Parameter && graph[length].op == Op::Length).then_some((index, length))
        }
        _ => None,
    }
}

/// `for (i = 0; i < a.length; i++)` needs no bet.
fn is_whole_array(graph: &Graph, counted: &CountedLoop, length: Value) -> bool {
    counted.limit == length
        && !counted.is_inclusive
        && graph.bits(counted.step) == Some(1)
        && graph.bits(counted.start).is_some_and(|start| start >= 0)
}

fn predicate(
    graph: &mut Graph,
    counted: &CountedLoop,
    preheader: &mut Preheader,
    range: Range,
    index: Value,
    length: Value,
) {
    let before = counted.before;
    let length = before.widen(graph, length);
    for end in [range.lowest, range.highest] {
        let index = long_offsets::value_at(graph, counted, index, end);
        let is_inside = before.compute(graph, Op::Below, &[index, length], Kind::Int);
        counted_loop::guard(graph, preheader, Check::Range, [is_inside, range.runs], Speculation::LoopRange);
    }
}
