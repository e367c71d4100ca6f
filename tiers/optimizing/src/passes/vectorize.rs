//! Vectorization: a counted inner loop gets a [main loop](super::main_loop) that has one iteration in each lane of its
//! vectors.
//!
//! That changes the order: each node runs for all the lanes before the next node runs for any. [`plan`] finds out
//! whether a loop can be done so, [`overlaps`] whether two accesses would notice, and [`widening`] makes the nodes.
//!
//! Invariant: the results are the same to the last bit. So a sum of floats stays as it is.

mod overlaps;
mod plan;
mod widening;

use siphon_jit::Fate;

use self::plan::Plan;
use super::counted_loop::CountedLoop;
use super::main_loop::{self, MainLoop};
use crate::ir::{Cfg, Graph, Loop, Value};

/// Why a loop is left alone.
struct Obstacle {
    reason: &'static str,
    /// The node that the reason ends by speaking of.
    cause: Option<Value>,
}

impl Obstacle {
    fn new(reason: &'static str) -> Obstacle {
        Obstacle { reason, cause: None }
    }

    fn at(reason: &'static str, cause: Value) -> Obstacle {
        Obstacle { reason, cause: Some(cause) }
    }
}

pub fn run(graph: &mut Graph) {
    let cfg = Cfg::of(graph);
    let mut has_changed = false;
    for repeated in cfg.loops() {
        if repeated.blocks[1..].iter().any(|&block| cfg.is_header(block)) {
            continue;
        }
        let node_count = graph.nodes.len();
        match vectorize(graph, &repeated) {
            Ok(count) => {
                let reason = format!("it does {count} iterations at once");
                graph.note_loop(repeated.header, Fate::Vectorized, reason, None);
            }
            Err(Obstacle { reason, cause }) => {
                graph.note_loop(
                    repeated.header,
                    Fate::Kept,
                    format!("it has no vectors, because {reason}"),
                    cause,
                );
            }
        }
        has_changed |= graph.nodes.len() > node_count;
    }
    if has_changed {
        main_loop::tidy(graph);
    }
}

// ANCHOR: vectorize
/// Gives the number of lanes.
fn vectorize(graph: &mut Graph, repeated: &Loop) -> Result<u8, Obstacle> {
    let counted = CountedLoop::of(graph, repeated)
        .ok_or(Obstacle::new("it does not count an int in even steps to a fixed limit"))?;
    let plan = Plan::of(graph, repeated, &counted)?;
    let is_safe = overlaps::test(graph, &counted, &plan)?;
    let mut main = MainLoop::new(graph, repeated, &counted, plan.count);
    main.leaves_one = plan.defers_stores;
    widening::fill(graph, repeated, &counted, &plan, &main);
    main.link(graph, repeated, &counted, is_safe);
    Ok(plan.count)
}
// ANCHOR_END: vectorize
