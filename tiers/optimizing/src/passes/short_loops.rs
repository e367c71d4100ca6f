//! Replaces a loop that runs a small, constant number of times by so many copies of its body.
//!
//! The counter is a constant in each copy. So indices and branches fold, and a small array may then never be allocated.

use siphon_jit::Fate;

use super::counted_loop::{self, CountedLoop};
use super::iteration::Iteration;
use super::{IsSubtype, blocks, branches, conditions, dead_code, fold, loads, numbering};
use crate::ir::{Cfg, Exit, Graph, Loop, Op};

const MAX_ITERATIONS: i64 = 8;
/// Of all the copies of one loop, and of all those in one graph.
const MAX_NODES: usize = 200;
const BUDGET: usize = 800;

pub fn run(graph: &mut Graph, is_subtype: IsSubtype) {
    let mut budget = BUDGET;
    while let Some(nodes) = replace_one(graph, budget.min(MAX_NODES)) {
        budget -= nodes;
        blocks::run(graph);
        fold::run(graph, is_subtype);
        numbering::run(graph);
        loads::run(graph);
        conditions::run(graph);
        branches::run(graph);
        blocks::run(graph);
        dead_code::run(graph);
    }
}

/// Gives how many nodes it has copied.
fn replace_one(graph: &mut Graph, max_nodes: usize) -> Option<usize> {
    let cfg = Cfg::of(graph);
    cfg.loops().iter().find_map(|repeated| {
        let counted = CountedLoop::of(graph, repeated).filter(|_| is_plain(graph, &cfg, repeated))?;
        let count = iterations(graph, &counted)?;
        let nodes = repeated.nodes(graph).count() * count;
        (nodes <= max_nodes).then(|| {
            replace(graph, repeated, count);
            nodes
        })
    })
}

/// With a call in it, the loop's own work does not matter.
fn is_plain(graph: &Graph, cfg: &Cfg, repeated: &Loop) -> bool {
    repeated.latches.len() == 1
        && !repeated.nodes(graph).any(|value| matches!(graph[value].op, Op::Call(..)))
        && repeated.blocks[1..].iter().all(|&block| {
            let exit = &graph[block].exit;
            !cfg.is_header(block)
                && !matches!(exit, Exit::Switch(..))
                && exit.targets().iter().all(|target| repeated.blocks.contains(target))
        })
}

fn iterations(graph: &Graph, counted: &CountedLoop) -> Option<usize> {
    let [start, limit, step] =
        [graph.bits(counted.start)?, graph.bits(counted.limit)?, graph.bits(counted.step)?];
    let has_ended = |counter: i64| match counted.is_inclusive {
        true => (counter - limit) * step.signum() > 0,
        false => (counter - limit) * step.signum() >= 0,
    };
    let count = (0..=MAX_ITERATIONS).find(|count| has_ended(start + count * step))?;
    i32::try_from(start + count * step).is_ok().then_some(count as usize)
}

/// The old header stays, and runs once after the copies.
fn replace(graph: &mut Graph, repeated: &Loop, count: usize) {
    graph.note_loop(
        repeated.header,
        Fate::Removed,
        format!("there is a copy of its body for each of its {count} iterations"),
        None,
    );
    let share =
        graph[repeated.preheader].frequency / graph[repeated.blocks[1]].frequency.max(f32::MIN_POSITIVE);
    let mut copy =
        Iteration { end: repeated.preheader, passed: graph[repeated.preheader].exit.arguments().to_vec() };
    for _ in 0..count {
        copy = copy.next(graph, repeated, share, None);
    }
    graph[copy.end].exit = Exit::Jump(repeated.header, copy.passed);
    counted_loop::end_at_once(graph, repeated);
}
