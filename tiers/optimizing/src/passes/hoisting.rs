//! Loop-invariant code motion: what gives the same result in every iteration is done once, before the loop.
//!
//! Moving a guard is a bet, since the loop might never have reached it. A load or a division is only safe after
//! the tests that it [depends on](Dependences), so it moves only if all of them have. They need not be invariant:
//! storing one object in a different array each time tests that object's class.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use siphon_classfile::Operator;
use siphon_jit::{Fate, Reason, Speculation};

use crate::ir::{
    Block, Cfg, Claim, Dependences, Exit, Graph, Loop, Node, Op, Place, Precedence, State, Test, Tests, Value,
};

/// Code that runs in a smaller share of the iterations stays where it is, and so takes no register.
const MIN_SHARE: f32 = 0.1;
const MIN_SHARE_FOR_GUARDS: f32 = 0.5;

pub fn run(graph: &mut Graph) {
    let cfg = Cfg::of(graph);
    let loops = cfg.loops();
    if loops.is_empty() {
        return;
    }
    graph.notes.unmoved.clear();
    graph.notes.overwriters.clear();
    let dependences = &Dependences::of(graph, &cfg);
    let precedence = &Precedence::of(graph, &cfg);
    for repeated in &loops {
        hoist(graph, &cfg, repeated, Barriers { dependences, precedence, blocks: FxHashMap::default() });
    }
}

/// Adds nodes that may deoptimize to the end of a loop's preheader.
pub struct Preheader {
    pub block: Block,
    pub poll: Node,
    header: Block,
    state: Option<State>,
}

impl Preheader {
    /// `None` if the loop has no poll any more, which is what has its state.
    pub fn of(graph: &Graph, repeated: &Loop) -> Option<Preheader> {
        let poll = graph[*graph[repeated.header].body.first()?].clone();
        matches!(poll.op, Op::Poll { .. }).then_some(Preheader {
            block: repeated.preheader,
            poll,
            header: repeated.header,
            state: None,
        })
    }

    /// Another block now comes just before the loop.
    pub fn move_to(&mut self, block: Block) {
        self.block = block;
        self.state = None;
    }

    /// The node resumes at the start of the loop, and a lost bet is charged to the loop.
    pub fn append(&mut self, graph: &mut Graph, op: Op, arguments: &[Value]) -> Value {
        let state = *self.state.get_or_insert_with(|| {
            let parameters = graph[self.header].parameters.clone();
            let passed = graph[self.block].exit.arguments().to_vec();
            let on_entry = &mut |_: &mut Graph, value| {
                Some(passed[parameters.iter().position(|&parameter| parameter == value)?])
            };
            graph.map_state(self.poll.state.expect("a poll has a state"), on_entry)
        });
        graph.append(
            self.block,
            Node { state: Some(state), ..Node::new(op, arguments, None, self.poll.origin) },
        )
    }
}

/// The tests that have stayed in a loop so far.
struct Barriers<'a> {
    dependences: &'a Dependences,
    precedence: &'a Precedence,
    blocks: FxHashMap<Claim, Vec<Block>>,
}

impl Barriers<'_> {
    fn add(&mut self, graph: &Graph, test: Test, block: Block) {
        for claim in test.claims(graph) {
            self.blocks.entry(claim).or_default().push(block);
        }
    }

    /// Whether the node depends on one that may come before it.
    fn hold(&self, graph: &Graph, node: Value, block: Block) -> bool {
        let needed = self.dependences.needed_by(graph, node);
        let mut tested_in = needed.iter().filter_map(|claim| self.blocks.get(claim)).flatten();
        tested_in.any(|&earlier| self.precedence.leads(earlier, block))
    }
}

/// Whether it loads an invariant object's field which only stores in the loop change. With a copy of the load before
/// the loop, `loads` can carry the value from one iteration to the next.
fn is_kept_up(
    graph: &Graph,
    writers: &FxHashMap<Op, Value>,
    is_variant: &SecondaryMap<Value, bool>,
    value: Value,
) -> bool {
    let Op::Load(place @ Place::Field(..)) = graph[value].op else { return false };
    !is_variant[graph[value].arguments[0]]
        && writers.keys().all(|&writer| writer == Op::Store(place) || !writer.may_write(place))
}

fn hoist(graph: &mut Graph, cfg: &Cfg, repeated: &Loop, mut barriers: Barriers) {
    let Some(mut preheader) = Preheader::of(graph, repeated) else { return };
    let may_bet = matches!(preheader.poll.op, Op::Poll { may_hoist: true, .. });
    let mut is_variant = repeated.variants(graph);
    // A value may have stayed in the loop although it never changes.
    let mut is_changing = is_variant.clone();
    let writers: FxHashMap<Op, Value> = repeated
        .nodes(graph)
        .map(|value| (graph[value].op, value))
        .filter(|(op, _)| op.writes_memory())
        .collect();
    // Whether an invariant condition that is still tested in the loop may come before the end of a block. What
    // follows it may be meant for other runs of the loop, and not run in any iteration of this one.
    let mut ends_in_doubt: SecondaryMap<Block, bool> = SecondaryMap::new();
    // Once the paths of such a branch have all met again, the doubt is what it was before them.
    let mut was_doubtful = false;
    let bodies: Vec<Vec<Value>> = repeated.blocks.iter().map(|&block| graph[block].body.clone()).collect();
    for &block in &repeated.blocks {
        let is_always_run = repeated.runs_in_every_iteration(cfg, block);
        let share = graph[block].frequency / graph[repeated.header].frequency;
        let mut is_doubtful = match cfg.predecessors[block][..] {
            [_, _, ..] if is_always_run => was_doubtful,
            ref sources => sources.iter().any(|&from| ends_in_doubt[from]),
        };
        for value in std::mem::take(&mut graph[block].body) {
            let op = graph[value].op;
            let arguments = graph[value].arguments.clone();
            let is_invariant = arguments.iter().all(|&argument| !is_variant[argument])
                && match op {
                    Op::Guard(..) => true,
                    Op::Load(place) => {
                        let writer = writers.iter().find(|(writer, _)| writer.may_write(place));
                        graph.notes.overwriters.extend(writer.map(|(_, &writer)| (value, writer)));
                        writer.is_none()
                    }
                    _ => op.is_pure(),
                };
            let is_guard = matches!(op, Op::Guard(..));
            let obstacle = match is_invariant {
                false => None,
                _ if is_guard && !may_bet => Some("a check that was moved before this loop has failed there"),
                _ if is_guard && graph.bits(arguments[0]).is_some() => Some("its outcome is known"),
                _ if share < if is_guard { MIN_SHARE_FOR_GUARDS } else { MIN_SHARE } => {
                    Some("too few iterations reach it")
                }
                _ if op.can_run_anywhere() => None,
                _ if is_doubtful || barriers.hold(graph, value, block) => {
                    Some("it comes after a test that stays in the loop")
                }
                _ => None,
            };
            let moves = is_invariant && obstacle.is_none();
            match op {
                Op::Guard(expected, _) if moves => {
                    let bet = Reason::Speculation(Speculation::InvariantCheck);
                    let moved = preheader.append(graph, Op::Guard(expected, bet), &arguments);
                    graph.notes.replace_guard(value, moved);
                    graph.notes.gone.insert(
                        value,
                        (Fate::Moved, "it is the same in each iteration, so it is made before the loop"),
                    );
                }
                _ if moves => {
                    graph[preheader.block].body.push(value);
                    is_variant[value] = false;
                    is_changing[value] = false;
                }
                _ => {
                    let is_safe = !is_doubtful && share >= MIN_SHARE;
                    if is_safe
                        && is_kept_up(graph, &writers, &is_variant, value)
                        && !barriers.hold(graph, value, block)
                    {
                        graph.append(preheader.block, graph[value].clone());
                    }
                    graph[block].body.push(value);
                    if is_guard {
                        graph.notes.unmoved.entry(value).or_insert(obstacle);
                    }
                    barriers.add(graph, Test::Node(value), block);
                    let has_changing_argument = arguments.iter().any(|&argument| is_changing[argument]);
                    is_doubtful |= op.contract().tests == Tests::Condition && !has_changing_argument;
                    is_changing[value] &= !op.is_pure() || has_changing_argument;
                }
            }
        }
        if let Some(test) = Test::at_end_of(graph, block) {
            barriers.add(graph, test, block);
        }
        let is_branch = matches!(graph[block].exit, Exit::Branch(condition, _) if !is_changing[condition]);
        ends_in_doubt[block] = is_doubtful || is_branch;
        if is_always_run {
            was_doubtful = is_doubtful;
        }
    }
    put_back_what_is_cheaper_to_repeat(graph, repeated, bodies);
}

/// Across a call a value waits in the frame, and storing and loading it costs more than a sum or a comparison. So in a
/// loop that makes calls, those move only for the sake of a guard or a load. `bodies` are as they were before.
fn put_back_what_is_cheaper_to_repeat(graph: &mut Graph, repeated: &Loop, bodies: Vec<Vec<Value>>) {
    let has_call =
        |block: &&Block| graph[**block].body.iter().any(|&value| matches!(graph[value].op, Op::Call(..)));
    let calls: f32 = repeated.blocks.iter().filter(has_call).map(|&block| graph[block].frequency).sum();
    if calls < MIN_SHARE * graph[repeated.header].frequency {
        return;
    }
    let own: FxHashSet<Value> = bodies.iter().flatten().copied().collect();
    let mut in_loop: FxHashSet<Value> = repeated.nodes(graph).collect();
    let mut needed = FxHashSet::default();
    for &value in graph[repeated.preheader].body.iter().rev() {
        let is_cheap = matches!(
            graph[value].op,
            Op::Test(_) | Op::Below | Op::Binary(Operator::Add | Operator::Subtract)
        );
        if is_cheap && own.contains(&value) && !needed.contains(&value) {
            in_loop.insert(value);
        } else {
            needed.extend(graph[value].arguments.iter().copied());
        }
    }
    graph[repeated.preheader].body.retain(|value| !in_loop.contains(value));
    for (&block, mut body) in repeated.blocks.iter().zip(bodies) {
        body.retain(|value| in_loop.contains(value));
        graph[block].body = body;
    }
}
