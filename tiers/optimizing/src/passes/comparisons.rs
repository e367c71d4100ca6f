//! Loop predication, as in [`bounds`](super::bounds), for the checks that a library makes itself.
//!
//! A buffer throws if `limit - position < 4`, and that branch has become a guard. Two [linear](super::linear) ints that
//! do not wrap round compare in the same way throughout if they do at both ends of the counter's range.

use siphon_classfile::{Condition, Kind};
use siphon_jit::{Check, Reason, Speculation};

use super::counted_loop::{self, CountedLoop, Range};
use super::hoisting::Preheader;
use super::linear::Linear;
use super::long_offsets::value_at;
use super::main_loop::usual_iterations;
use crate::ir::{Cfg, Graph, Loop, Op, Value};

/// A loop with fewer iterations gains less than the guards before it cost.
const MIN_ITERATIONS: f32 = 16.0;

pub fn run(graph: &mut Graph) {
    let cfg = Cfg::of(graph);
    for repeated in cfg.loops() {
        if let Some(counted) = CountedLoop::of(graph, &repeated)
            && let Some(preheader) = Preheader::of(graph, &repeated)
            && matches!(preheader.poll.op, Op::Poll { may_predict_range: true, .. })
            && usual_iterations(graph, &repeated) >= MIN_ITERATIONS
            && runs_to_its_limit(graph, &repeated)
        {
            eliminate(graph, &cfg, &repeated, &counted, preheader);
        }
    }
}

/// In a loop that may end sooner, a guard need not hold for the counter's last value.
fn runs_to_its_limit(graph: &Graph, repeated: &Loop) -> bool {
    let mut targets = repeated.blocks[1..].iter().flat_map(|&block| graph[block].exit.targets());
    targets.all(|target| repeated.blocks.contains(target))
}

fn eliminate(graph: &mut Graph, cfg: &Cfg, repeated: &Loop, counted: &CountedLoop, mut preheader: Preheader) {
    let mut range = None;
    for &block in repeated.blocks[1..].iter().filter(|&&block| repeated.runs_in_every_iteration(cfg, block)) {
        for value in std::mem::take(&mut graph[block].body) {
            let Some((operands, truth)) = comparison(graph, counted, value) else {
                graph[block].body.push(value);
                continue;
            };
            let range =
                *range.get_or_insert_with(|| counted.range(graph, &mut preheader, Speculation::LoopRange));
            predicate(graph, counted, &mut preheader, range, operands, truth);
        }
    }
}

/// The operands of a guard's `less`, and the truth that it must have.
fn comparison(graph: &Graph, counted: &CountedLoop, guard: Value) -> Option<([Value; 2], bool)> {
    let (Op::Guard(truth, Reason::Speculation(_)), &[test]) = (graph[guard].op, &graph[guard].arguments[..])
    else {
        return None;
    };
    let (Op::Test(Condition::Less), &[left, right]) = (graph[test].op, &graph[test].arguments[..]) else {
        return None;
    };
    let is_steady = |value: Value| !counted.is_variant[value] || Linear::is_linear(graph, counted, value);
    let is_suitable =
        counted.is_variant[test] && graph.kind(left) == Kind::Int && is_steady(left) && is_steady(right);
    is_suitable.then_some(([left, right], truth))
}

fn predicate(
    graph: &mut Graph,
    counted: &CountedLoop,
    preheader: &mut Preheader,
    range: Range,
    operands: [Value; 2],
    truth: bool,
) {
    let before = counted.before;
    let mut demand = |graph: &mut Graph, condition: Value| {
        counted_loop::guard(graph, preheader, Check::Range, [condition, range.runs], Speculation::LoopRange)
    };
    for end in [range.lowest, range.highest] {
        let [left, right] = operands.map(|operand| {
            let exact = value_at(graph, counted, operand, end);
            let exact = before.widen(graph, exact);
            let int = before.narrow(graph, exact);
            let wrapped = before.widen(graph, int);
            let fits = before.test(graph, Condition::Equal, exact, wrapped);
            demand(graph, fits);
            int
        });
        let is_less = before.test(graph, Condition::Less, left, right);
        let holds = if truth { is_less } else { before.not(graph, is_less) };
        demand(graph, holds);
    }
}
