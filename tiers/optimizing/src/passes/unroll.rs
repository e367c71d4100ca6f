//! Unrolling: a short inner loop gets a [main loop](super::main_loop) with several copies of its body, which share one
//! test and one jump.
//!
//! The copies' indices differ by constants, so they also share the work of finding an element.

use rustc_hash::FxHashMap;
use siphon_classfile::{Kind, Operator};
use siphon_jit::Fate;

use super::counted_loop::CountedLoop;
use super::cursor::Cursor;
use super::main_loop::{MainLoop, usual_iterations};
use super::{dead_code, fold, numbering};
use crate::ir::{Cfg, Graph, Loop, Node, Op, Value};

const COPIES: u8 = 4;
/// In a longer body, the test and the jump hardly count.
const MAX_NODES: usize = 20;
const MIN_ITERATIONS: f32 = 16.0;

pub fn run(graph: &mut Graph) {
    let mut has_unrolled = false;
    for repeated in Cfg::of(graph).loops() {
        if is_worthwhile(graph, &repeated)
            && let Some(counted) = CountedLoop::of(graph, &repeated)
            && graph.bits(counted.step).is_some()
        {
            unroll(graph, &repeated, &counted);
            has_unrolled = true;
        }
    }
    if has_unrolled {
        numbering::run(graph);
        dead_code::run(graph);
    }
}

fn is_worthwhile(graph: &Graph, repeated: &Loop) -> bool {
    let is_plain = |node: &Node| match node.op {
        Op::Load(_) | Op::Store(_) | Op::LoadVector(_) | Op::StoreVector(_) => true,
        // It takes far longer than the test does.
        Op::Binary(Operator::Divide | Operator::Remainder) => false,
        op => op.is_pure() && !matches!(op, Op::Intrinsic(row) if row.lanewise.is_none()),
    };
    repeated.blocks.len() == 2
        && usual_iterations(graph, repeated) >= MIN_ITERATIONS
        && repeated.nodes(graph).count() <= MAX_NODES
        && repeated.nodes(graph).all(|value| is_plain(&graph[value]))
}

fn unroll(graph: &mut Graph, repeated: &Loop, counted: &CountedLoop) {
    let main = MainLoop::new(graph, repeated, counted, COPIES);
    let nodes: Vec<Value> = repeated.nodes(graph).collect();
    let first = graph[repeated.preheader].exit.arguments().to_vec();
    let carried: Vec<Value> = first.into_iter().map(|value| main.carry(graph, value)).collect();
    let mut next = carried.clone();
    for _ in 0..COPIES {
        let mut copies: FxHashMap<Value, Value> =
            graph[repeated.header].parameters.iter().copied().zip(next).collect();
        for &value in &nodes {
            let mut node = graph[value].clone();
            for argument in &mut node.arguments {
                *argument = copies.get(argument).copied().unwrap_or(*argument);
            }
            copies.insert(value, append(graph, main.body, node));
        }
        let passed = graph[repeated.latches[0]].exit.arguments();
        next = passed.iter().map(|value| copies.get(value).copied().unwrap_or(*value)).collect();
    }
    let always = graph.int(1);
    main.link(graph, repeated, counted, always, next, carried);

    for note in graph.notes.loops.iter_mut().filter(|note| note.header == repeated.header) {
        note.fate = Fate::Unrolled;
    }
}

/// Adds `(i + 1) + offset` as `(i + offset) + 1`, whose first part is the same in each copy.
fn append(graph: &mut Graph, body: Cursor, mut node: Node) -> Value {
    let summands = match (node.op, node.kind) {
        (Op::Binary(Operator::Add), Some(Kind::Int)) => 2,
        (Op::Binary(Operator::Subtract), Some(Kind::Int)) => 1,
        _ => 0,
    };
    let mut total = 0;
    for summand in &mut node.arguments[..summands] {
        if let (Op::Binary(Operator::Add), &[rest, constant]) =
            (graph[*summand].op, &graph[*summand].arguments[..])
            && let Some(constant) = graph.bits(constant)
        {
            *summand = rest;
            total += constant;
        }
    }
    let value = fold::append(graph, body.block, node);
    if total == 0 { value } else { body.binary_with(graph, Operator::Add, value, total) }
}
