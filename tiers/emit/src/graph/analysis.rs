//! The order of a graph's blocks, and which dominate which.
//!
//! A block *dominates* another if every path from the entry to the other goes through it. The algorithm is
//! that of Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".

use super::{Graph, Label, PerBlock};

pub(super) struct Analysis {
    /// The reachable blocks in reverse postorder, in which only an edge that closes a cycle goes backward.
    pub order: Vec<Label>,
    /// The position of each reachable block in `order`.
    pub rank: PerBlock<usize>,
    /// One for each edge from a reachable block.
    pub predecessors: PerBlock<Vec<Label>>,
    /// The nearest other block that dominates each. The entry has itself.
    pub dominator: PerBlock<Label>,
}

impl Analysis {
    pub fn of(graph: &Graph) -> Analysis {
        let order = reverse_postorder(graph);
        let (mut rank, mut predecessors) = (graph.per_block(usize::MAX), graph.per_block(Vec::new()));
        for (position, &label) in order.iter().enumerate() {
            rank[label] = position;
            graph[label].exit.targets().iter().for_each(|&target| predecessors[target].push(label));
        }
        let mut analysis = Analysis { order, rank, predecessors, dominator: graph.per_block(Label::ENTRY) };
        analysis.improve_dominators(true);
        while analysis.improve_dominators(false) {}
        analysis
    }

    pub fn is_backward(&self, from: Label, to: Label) -> bool {
        self.rank[to] <= self.rank[from]
    }

    pub fn dominates(&self, ancestor: Label, mut block: Label) -> bool {
        while self.rank[block] > self.rank[ancestor] {
            block = self.dominator[block];
        }
        block == ancestor
    }

    /// Says whether anything changed. In the first round, nothing is known yet of where backward edges start.
    fn improve_dominators(&mut self, is_first_round: bool) -> bool {
        let mut has_changed = false;
        for &block in &self.order[1..] {
            let known = self.predecessors[block].iter().copied();
            let known = known.filter(|&from| !is_first_round || !self.is_backward(from, block));
            let dominator = known.reduce(|a, b| self.common_dominator(a, b)).expect("the block is reachable");
            has_changed |= std::mem::replace(&mut self.dominator[block], dominator) != dominator;
        }
        has_changed
    }

    fn common_dominator(&self, mut a: Label, mut b: Label) -> Label {
        while a != b {
            if self.rank[a] > self.rank[b] {
                a = self.dominator[a];
            } else {
                b = self.dominator[b];
            }
        }
        a
    }
}

/// A browser's stack is too shallow to search by recursion.
fn reverse_postorder(graph: &Graph) -> Vec<Label> {
    let (mut order, mut is_seen) = (Vec::new(), graph.per_block(false));
    let mut path = vec![(Label::ENTRY, graph[Label::ENTRY].exit.targets().iter())];
    while let Some((label, targets)) = path.last_mut() {
        match targets.find(|&&target| !is_seen[target]) {
            Some(&target) => {
                is_seen[target] = true;
                path.push((target, graph[target].exit.targets().iter()));
            }
            None => {
                order.push(*label);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
