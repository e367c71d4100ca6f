//! Testing a pass: a short pipeline around it, which notes the graph before and after.

use std::cell::RefCell;
use std::collections::HashMap;

use siphon_core::{MethodId, PlugIns};
use siphon_optimizing::ir::{Cfg, Graph, Op};
use siphon_optimizing::{PIPELINE, Pass, WithPasses};

use crate::{Check, Exam, Meter, for_the_program, require};

/// Each with the number of loops around it.
type Nodes = Vec<(Op, u16)>;

thread_local!(static NODES: RefCell<HashMap<MethodId, [Nodes; 2]>> = RefCell::default());

/// The pass gets a graph whose stores have been forwarded to its loads, and only dead code is removed after it.
pub fn with_pass(pass: Pass) -> PlugIns {
    let built_in =
        |name: &str| *PIPELINE.iter().find(|pass| pass.name == name).expect("there is such a pass");
    let before = Pass { name: "before", run: |graph, _| note(graph, 0) };
    let after = Pass { name: "after", run: |graph, _| note(graph, 1) };
    let passes = vec![built_in("blocks"), built_in("loads"), before, pass, built_in("dead-code"), after];
    PlugIns::default().tier(WithPasses(passes)).probe(Meter)
}

/// For the playground: the whole pipeline, with this pass in the place of the one with that name.
pub fn replacing(name: &str, pass: Pass) -> PlugIns {
    for_the_program(WithPasses(
        PIPELINE.iter().map(|&old| if old.name == name { pass } else { old }).collect(),
    ))
}

pub(crate) fn note(graph: &Graph, side: usize) {
    let cfg = Cfg::of(graph);
    let loops = cfg.loops();
    let mut nodes = Nodes::new();
    for &block in &cfg.order {
        let depth = loops.iter().filter(|repeated| repeated.blocks.contains(&block)).count() as u16;
        nodes.extend(graph[block].body.iter().map(|&value| (graph[value].op, depth)));
    }
    NODES.with_borrow_mut(|all| all.entry(graph.scopes[0].method).or_default()[side] = nodes);
}

/// Those of some nodes after the pass, in ascending order.
pub(crate) fn loop_depths(method: MethodId, is_counted: impl Fn(Op) -> bool) -> Vec<u16> {
    let [_, after] = NODES.with_borrow(|all| all.get(&method).cloned().unwrap_or_default());
    let mut depths =
        Vec::from_iter(after.into_iter().filter_map(|(op, depth)| is_counted(op).then_some(depth)));
    depths.sort_unstable();
    depths
}

impl Exam {
    /// Requires that a class's code is right, and that the pass leaves no more than `most` nodes of some sort in each
    /// entry. There must have been more.
    pub async fn expect_fewer_nodes(
        &mut self,
        class: &str,
        most: usize,
        is_counted: impl Fn(Op) -> bool,
    ) -> Check {
        self.compare_with_interpreter(class, "optimizing").await?;
        let mut had_work = false;
        for method in self.entries(class).await {
            let counted = |nodes: Nodes| {
                Vec::from_iter(nodes.into_iter().map(|(op, _)| op).filter(|&op| is_counted(op)))
            };
            let [before, after] = NODES.with_borrow(|all| all[&method].clone()).map(counted);
            let name = self.qualified_name(method);
            require!(
                after.len() <= most,
                "{name} has too many nodes left of the kind that this test counts; it may keep {most}\n  before your pass: {before:?}\n  after it: {after:?}"
            );
            had_work |= before.len() > most;
        }
        require!(had_work, "the test is at fault: {class} gives the pass nothing to do");
        Ok(())
    }
}
