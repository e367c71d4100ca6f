//! Unrolling: a short inner loop gets a [main loop](super::main_loop) with several copies of its body, which share one
//! test and one jump.
//!
//! The copies' indices differ by constants, so they also share the work of finding an element. Where the body would
//! break out, the main loop hands that iteration to the old loop, which does it again from its start.
//!
//! Invariant: nothing has had an effect in an iteration that is handed over.

use siphon_classfile::{Kind, Operator};
use siphon_intrinsics::Special;
use siphon_jit::Fate;

use super::counted_loop::CountedLoop;
use super::iteration::Iteration;
use super::main_loop::{self, MainLoop, usual_iterations};
use crate::ir::{Block, Cfg, Exit, Graph, Loop, Node, Op, Value};

const COPIES: u8 = 4;
/// In a longer body, the test and the jump hardly count.
const MAX_NODES: usize = 20;
const MAX_BLOCKS: usize = 6;
const MIN_ITERATIONS: f32 = 16.0;

pub fn run(graph: &mut Graph) {
    let cfg = Cfg::of(graph);
    let mut has_unrolled = false;
    for repeated in cfg.loops() {
        if is_worthwhile(graph, &repeated)
            && can_be_copied(graph, &cfg, &repeated)
            && let Some(counted) = CountedLoop::of(graph, &repeated)
            && graph.bits(counted.step).is_some()
        {
            unroll(graph, &repeated, &counted);
            has_unrolled = true;
        }
    }
    if has_unrolled {
        main_loop::tidy(graph);
    }
}

fn is_worthwhile(graph: &Graph, repeated: &Loop) -> bool {
    let is_quick = |node: &Node| match node.op {
        Op::Load(_) | Op::Store(_) | Op::LoadVector(_) | Op::StoreVector(_) | Op::Guard(..) => true,
        Op::Binary(Operator::Divide | Operator::Remainder) => false,
        Op::KeepAlive => true,
        Op::Intrinsic(row) if matches!(row.special, Some(Special::Accessor(..))) => node.state.is_none(),
        // Such as `Math.sin`, which calls the VM.
        Op::Intrinsic(row) if row.lanewise.is_none() && node.kind == Some(Kind::Double) => false,
        op => op.is_pure(),
    };
    repeated.blocks.len() <= MAX_BLOCKS
        && usual_iterations(graph, repeated) >= MIN_ITERATIONS
        && repeated.nodes(graph).count() <= MAX_NODES
        && repeated.nodes(graph).all(|value| is_quick(&graph[value]))
}

fn can_be_copied(graph: &Graph, cfg: &Cfg, repeated: &Loop) -> bool {
    let has_effect = |block: Block| graph[block].body.iter().any(|&value| graph[value].op.has_side_effect());
    let mut is_too_late = has_effect(repeated.header);
    repeated.latches.len() == 1
        && repeated.blocks[1..].iter().all(|&block| {
            is_too_late |= has_effect(block);
            let stays = graph[block].exit.targets().iter().all(|target| repeated.blocks.contains(target));
            !cfg.is_header(block) && !matches!(graph[block].exit, Exit::Switch(..)) && (stays || !is_too_late)
        })
}

fn unroll(graph: &mut Graph, repeated: &Loop, counted: &CountedLoop) {
    let main = MainLoop::new(graph, repeated, counted, COPIES);
    let first = graph[repeated.preheader].exit.arguments().to_vec();
    let carried: Vec<Value> = first.into_iter().map(|value| main.carry(graph, value)).collect();
    let mut copy = Iteration { end: main.body.block, passed: carried.clone() };
    for _ in 0..COPIES {
        copy = copy.next(graph, repeated, 1.0 / f32::from(COPIES), Some(&main));
    }
    graph[copy.end].exit = Exit::Jump(main.header, copy.passed);
    main.leave(graph, main.exit.block, carried);
    let always = graph.int(1);
    main.link(graph, repeated, counted, always);

    for note in graph.notes.loops.iter_mut().filter(|note| note.header == repeated.header) {
        note.fate = Fate::Unrolled;
    }
}
