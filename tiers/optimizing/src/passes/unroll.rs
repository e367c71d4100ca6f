//! Unrolling: a short inner loop gets a [main loop](super::main_loop) with several copies of its body, which share one
//! test and one jump.
//!
//! The copies' indices differ by constants, so they also share the work of finding an element. Where the body would
//! break out, the main loop hands that iteration to the old loop, which does it again from its start.
//!
//! Invariant: nothing has had an effect in an iteration that is handed over.

use rustc_hash::FxHashMap;
use siphon_classfile::{Kind, Operator};
use siphon_intrinsics::Special;
use siphon_jit::Fate;

use super::counted_loop::CountedLoop;
use super::cursor::Cursor;
use super::fold;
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
    let mut end = main.body.block;
    let mut next = carried.clone();
    for _ in 0..COPIES {
        (end, next) = copy_iteration(graph, repeated, &main, end, next);
    }
    graph[end].exit = Exit::Jump(main.header, next);
    main.leave(graph, main.exit.block, carried);
    let always = graph.int(1);
    main.link(graph, repeated, counted, always);

    for note in graph.notes.loops.iter_mut().filter(|note| note.header == repeated.header) {
        note.fate = Fate::Unrolled;
    }
}

/// Goes on from the end of a block, with these values for the header's parameters. Gives the same for the next copy.
fn copy_iteration(
    graph: &mut Graph,
    repeated: &Loop,
    main: &MainLoop,
    start: Block,
    given: Vec<Value>,
) -> (Block, Vec<Value>) {
    let mut values: FxHashMap<Value, Value> =
        graph[repeated.header].parameters.iter().copied().zip(given.clone()).collect();
    let mut blocks = FxHashMap::from_iter([(repeated.header, start)]);
    for &old in &repeated.blocks[1..] {
        let new = graph.add_block(graph[old].frequency / f32::from(COPIES));
        for parameter in graph[old].parameters.clone() {
            values.insert(parameter, graph.add_parameter_like(new, parameter));
        }
        blocks.insert(old, new);
    }

    for &old in &repeated.blocks {
        for value in graph[old].body.clone() {
            let copy = copy_node(graph, Cursor { block: blocks[&old], ..main.body }, value, &values);
            values.insert(value, copy);
        }
        let mut exit = graph[old].exit.clone();
        translate(exit.arguments_mut(), &values);
        graph[blocks[&old]].exit = match exit {
            Exit::Jump(target, arguments) => Exit::Jump(blocks[&target], arguments),
            // The main loop's own test has shown that there is another iteration.
            Exit::Branch(..) if old == repeated.header => Exit::Jump(blocks[&repeated.blocks[1]], Vec::new()),
            Exit::Branch(condition, targets) => {
                let copy_of = |target: Block| {
                    blocks.get(&target).copied().unwrap_or_else(|| {
                        let handover = graph.add_block(graph[target].frequency / f32::from(COPIES));
                        main.leave(graph, handover, given.clone());
                        handover
                    })
                };
                Exit::Branch(condition, targets.map(copy_of))
            }
            _ => unreachable!("no other exit leads round the loop"),
        };
    }
    let end = blocks[&repeated.latches[0]];
    (end, graph[end].exit.arguments().to_vec())
}

fn copy_node(graph: &mut Graph, cursor: Cursor, old: Value, values: &FxHashMap<Value, Value>) -> Value {
    let mut node = graph[old].clone();
    translate(&mut node.arguments, values);
    let Some(state) = node.state else { return append(graph, cursor, node) };
    node.state = Some(graph.map_state(state, &mut |_, value| values.get(&value).copied()));
    let guard = graph.append(cursor.block, node);
    graph.notes.replace_guard(old, guard);
    graph.notes.copies.insert(guard);
    guard
}

fn translate(arguments: &mut [Value], values: &FxHashMap<Value, Value>) {
    for argument in arguments {
        *argument = values.get(argument).copied().unwrap_or(*argument);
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
