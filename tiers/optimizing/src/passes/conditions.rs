//! Check elimination: removes a guard, and decides a branch, when one that dominates it has settled the question.
//!
//! Null checks, casts and bounds checks are all guards on a value, so after value numbering one rule serves all.

use rustc_hash::FxHashMap;
use siphon_classfile::Condition;

use crate::ir::{Block, Cfg, Exit, Graph, Op, Value};

/// A condition, and the value that must not be zero for it to matter.
type Question = (Value, Option<Value>);

struct Knowledge<'a> {
    cfg: &'a Cfg,
    /// The blocks from which on each has some truth.
    truths: FxHashMap<Question, Vec<(Block, bool)>>,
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
                None => targets
                    .into_iter()
                    .zip([true, false])
                    .for_each(|(target, truth)| knowledge.learn(graph, (condition, None), truth, target)),
            }
        }
    }
}

impl Knowledge<'_> {
    fn truth(&self, question: Question, block: Block) -> Option<bool> {
        self.truths
            .get(&question)?
            .iter()
            .find(|&&(from, _)| self.cfg.dominates(from, block))
            .map(|&(_, truth)| truth)
    }

    fn learn(&mut self, graph: &Graph, question: Question, truth: bool, block: Block) {
        self.truths.entry(question).or_default().push((block, truth));
        let node = &graph[question.0];
        // Null is no instance, has no class and has no elements.
        let object = match (node.op, &node.arguments[..]) {
            _ if !truth || question.1.is_some() => return,
            (Op::InstanceOf(_), &[object]) => object,
            (Op::Below, &[_, length]) if graph[length].op == Op::Length => graph[length].arguments[0],
            (Op::Test(Condition::Equal), &[class, record])
                if graph[class].op == Op::ClassOf && graph.bits(record).is_some() =>
            {
                graph[class].arguments[0]
            }
            _ => return,
        };
        self.truths.entry((object, None)).or_default().push((block, true));
    }
}
