//! Check elimination: removes a guard, and decides a branch, when one that dominates it has settled the question.
//!
//! Null checks, casts and bounds checks are all guards on a value, so after value numbering one rule serves all.

use rustc_hash::FxHashMap;

use crate::ir::{Block, Cfg, Exit, Graph, Op, Question, Value};

/// A condition, and the value that must not be zero for it to matter.
type Subject = (Value, Option<Value>);

struct Knowledge<'a> {
    cfg: &'a Cfg,
    /// The blocks from which on each has some truth.
    truths: FxHashMap<Subject, Vec<(Block, bool)>>,
}

pub fn run(graph: &mut Graph) {
    let cfg = Cfg::of(graph);
    let mut knowledge = Knowledge { cfg: &cfg, truths: FxHashMap::default() };
    for &block in &cfg.order {
        let mut body = std::mem::take(&mut graph[block].body);
        body.retain(|&value| {
            let Op::Guard(expected, _) = graph[value].op else { return true };
            let applies = graph[value]
                .arguments
                .get(1)
                .copied()
                .filter(|&applies| knowledge.truth((applies, None), block) != Some(true));
            let condition = graph[value].arguments[0];
            graph[value].arguments.truncate(1 + usize::from(applies.is_some()));
            let is_needed = [None, applies]
                .iter()
                .all(|&applies| knowledge.truth((condition, applies), block) != Some(expected));
            if is_needed {
                knowledge.learn(graph, (condition, applies), expected, block);
            }
            is_needed
        });
        graph[block].body = body;
        if let Exit::Branch(condition, targets) = graph[block].exit {
            match knowledge.truth((condition, None), block) {
                Some(truth) => graph[block].exit = Exit::Branch(graph.int(truth), targets),
                None => {
                    for (target, truth) in targets.into_iter().zip([true, false]) {
                        knowledge.learn(graph, (condition, None), truth, target);
                    }
                }
            }
        }
    }
}

impl Knowledge<'_> {
    fn truth(&self, subject: Subject, block: Block) -> Option<bool> {
        self.truths
            .get(&subject)?
            .iter()
            .find(|&&(from, _)| self.cfg.dominates(from, block))
            .map(|&(_, truth)| truth)
    }

    fn learn(&mut self, graph: &Graph, subject: Subject, truth: bool, block: Block) {
        self.truths.entry(subject).or_default().push((block, truth));
        if let (condition, None) = subject
            && truth
            && let Some(object) = Question::of(graph, condition).and_then(Question::object)
        {
            self.truths.entry((object, None)).or_default().push((block, true));
        }
    }
}
