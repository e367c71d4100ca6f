//! Loop-invariant code motion: what gives the same result in every iteration is done once, before the loop.
//!
//! Moving a guard is a bet, since the loop might never have reached it. A load or a division is only safe after
//! the tests that came before it, and those that matter are invariant too. So it moves only if all of them have.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;
use siphon_classfile::Operator;
use siphon_core::compiler::{Reason, Speculation};

use crate::ir::{Block, Cfg, Exit, Graph, Loop, Node, Op, State, Value};

/// Code that runs in a smaller share of the iterations stays where it is, and so takes no register.
const MIN_SHARE: f32 = 0.1;
const MIN_SHARE_FOR_GUARDS: f32 = 0.5;

pub fn run(graph: &mut Graph) {
    let cfg = Cfg::of(graph);
    cfg.loops().iter().for_each(|repeated| hoist(graph, &cfg, repeated));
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
        (self.block, self.state) = (block, None);
    }

    /// The node resumes at the start of the loop, and a lost bet is charged to the loop.
    pub fn append(&mut self, graph: &mut Graph, op: Op, arguments: &[Value]) {
        let state = *self.state.get_or_insert_with(|| {
            let (parameters, passed) =
                (graph[self.header].parameters.clone(), graph[self.block].exit.arguments().to_vec());
            let on_entry = &mut |_: &mut Graph, value| {
                Some(passed[parameters.iter().position(|&parameter| parameter == value)?])
            };
            graph.map_state(self.poll.state.expect("a poll has a state"), on_entry)
        });
        graph.append(
            self.block,
            Node { state: Some(state), ..Node::new(op, arguments, None, self.poll.origin) },
        );
    }
}

fn hoist(graph: &mut Graph, cfg: &Cfg, repeated: &Loop) {
    let Some(mut preheader) = Preheader::of(graph, repeated) else { return };
    let may_bet = matches!(preheader.poll.op, Op::Poll { may_hoist: true, .. });
    // A value may have stayed in the loop although it never changes.
    let (mut is_variant, mut is_changing) = (repeated.variants(graph), repeated.variants(graph));
    let writers: FxHashSet<Op> =
        repeated.nodes(graph).map(|value| graph[value].op).filter(|op| op.writes_memory()).collect();
    // Whether an invariant test that has stayed in the loop may come before the end of a block.
    let mut is_tested: SecondaryMap<Block, bool> = SecondaryMap::new();
    for &block in &repeated.blocks {
        let share = graph[block].frequency / graph[repeated.header].frequency;
        let mut depends =
            block != repeated.header && cfg.predecessors[block].iter().any(|&from| is_tested[from]);
        for value in std::mem::take(&mut graph[block].body) {
            let (op, arguments) = (graph[value].op, graph[value].arguments.clone());
            let is_invariant = arguments.iter().all(|&argument| !is_variant[argument]);
            let is_worthwhile = share >= MIN_SHARE;
            let moves = is_invariant
                && match op {
                    Op::Guard(..) => {
                        !depends
                            && may_bet
                            && share >= MIN_SHARE_FOR_GUARDS
                            && graph.bits(arguments[0]).is_none()
                    }
                    Op::Load(place) => {
                        !depends && is_worthwhile && !writers.iter().any(|writer| writer.may_write(place))
                    }
                    Op::Binary(Operator::Divide | Operator::Remainder) => !depends && is_worthwhile,
                    Op::Target(_) => false,
                    _ => op.is_pure() && is_worthwhile,
                };
            match op {
                Op::Guard(expected, _) if moves => {
                    preheader.append(
                        graph,
                        Op::Guard(expected, Reason::Speculation(Speculation::InvariantCheck)),
                        &arguments,
                    );
                }
                _ if moves => {
                    graph[preheader.block].body.push(value);
                    (is_variant[value], is_changing[value]) = (false, false);
                }
                _ => {
                    graph[block].body.push(value);
                    depends |= matches!(op, Op::Guard(..))
                        && arguments.iter().all(|&argument| !is_changing[argument]);
                    is_changing[value] &=
                        !op.is_pure() || arguments.iter().any(|&argument| is_changing[argument]);
                }
            }
        }
        let is_branch = matches!(graph[block].exit, Exit::Branch(condition, _) if !is_changing[condition]);
        is_tested[block] = depends || is_branch;
    }
}
