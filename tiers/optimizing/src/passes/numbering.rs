//! Global value numbering: a pure node that repeats one which dominates it is that one.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{Block, Cfg, Graph, Op, Replacements, Value, Values};

type Occurrences = SmallVec<[(Block, Value); 1]>;

pub fn run(graph: &mut Graph) {
    let cfg = Cfg::of(graph);
    let mut replacements = Replacements::default();
    let mut seen: FxHashMap<(Op, Values), Occurrences> = FxHashMap::default();
    for &block in &cfg.order {
        for &value in graph[block].body.iter().filter(|&&value| graph[value].op.is_pure()) {
            let mut arguments = graph[value].arguments.clone();
            replacements.update(&mut arguments);
            let equals = seen.entry((graph[value].op, arguments)).or_default();
            match equals.iter().find(|&&(home, _)| cfg.dominates(home, block)) {
                Some(&(_, earlier)) => replacements.insert(value, earlier),
                None => equals.push((block, value)),
            }
        }
    }
    replacements.apply(graph);
}
