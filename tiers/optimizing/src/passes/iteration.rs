//! Copies one iteration of a counted loop, without its test and its poll. The caller knows that the iteration is due.
//!
//! The loop has one latch, no loop inside it and no switch. If its body can break out, there is a main loop to hand over.

use rustc_hash::FxHashMap;
use siphon_classfile::{Kind, Operator};

use super::cursor::Cursor;
use super::fold;
use super::main_loop::MainLoop;
use crate::ir::{Block, Exit, Graph, Loop, Node, Op, State, Value};

/// Where an iteration ends, and the next one can be added.
pub struct Iteration {
    pub end: Block,
    /// For the header's parameters.
    pub passed: Vec<Value>,
}

/// What stands for the old loop's values and states in one copy.
#[derive(Default)]
struct Copies {
    values: FxHashMap<Value, Value>,
    states: FxHashMap<State, State>,
    is_loop_kept: bool,
}

impl Iteration {
    /// Each new block gets this share of the old one's frequency.
    pub fn next(self, graph: &mut Graph, repeated: &Loop, share: f32, main: Option<&MainLoop>) -> Iteration {
        let mut copies = Copies { is_loop_kept: main.is_some(), ..Copies::default() };
        copies.values.extend(graph[repeated.header].parameters.iter().copied().zip(self.passed.clone()));
        let mut blocks = FxHashMap::from_iter([(repeated.header, self.end)]);
        for &old in &repeated.blocks[1..] {
            let new = graph.add_block(graph[old].frequency * share);
            for parameter in graph[old].parameters.clone() {
                copies.values.insert(parameter, graph.add_parameter_like(new, parameter));
            }
            blocks.insert(old, new);
        }

        for &old in &repeated.blocks {
            for value in graph[old].body.clone() {
                if !matches!(graph[value].op, Op::Poll { .. }) {
                    copies.add(graph, blocks[&old], value);
                }
            }
            let mut exit = graph[old].exit.clone();
            copies.translate(exit.arguments_mut());
            graph[blocks[&old]].exit = match exit {
                Exit::Jump(target, arguments) => Exit::Jump(blocks[&target], arguments),
                Exit::Branch(..) if old == repeated.header => {
                    Exit::Jump(blocks[&repeated.blocks[1]], Vec::new())
                }
                Exit::Branch(condition, targets) => {
                    let copy_of = |target: Block| {
                        blocks.get(&target).copied().unwrap_or_else(|| {
                            let handover = graph.add_block(graph[target].frequency * share);
                            main.expect("the body breaks out").leave(graph, handover, self.passed.clone());
                            handover
                        })
                    };
                    Exit::Branch(condition, targets.map(copy_of))
                }
                _ => unreachable!("no other exit leads round the loop"),
            };
        }
        let end = blocks[&repeated.latches[0]];
        Iteration { end, passed: graph[end].exit.arguments().to_vec() }
    }
}

impl Copies {
    fn add(&mut self, graph: &mut Graph, block: Block, old: Value) {
        let mut node = graph[old].clone();
        self.translate(&mut node.arguments);
        let values = &self.values;
        node.state = node.state.map(|state| {
            *self
                .states
                .entry(state)
                .or_insert_with(|| graph.map_state(state, &mut |_, value| values.get(&value).copied()))
        });
        let new = append(graph, Cursor { block, origin: node.origin }, node);
        if matches!(graph[old].op, Op::Guard(..)) {
            graph.notes.replace_guard(old, new);
            graph.notes.duplicates.insert(if self.is_loop_kept { new } else { old });
        }
        self.values.insert(old, new);
    }

    fn translate(&self, arguments: &mut [Value]) {
        for argument in arguments {
            *argument = self.values.get(argument).copied().unwrap_or(*argument);
        }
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
