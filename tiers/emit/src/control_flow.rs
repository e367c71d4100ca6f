//! The order of a graph's blocks, and which dominate which. It serves for any graph, in any tier.
//!
//! A block *dominates* another if every path from the entry to the other goes through it. The algorithm is
//! that of Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".

use cranelift_entity::{EntityRef, SecondaryMap};

/// What is known of the blocks that can be reached from the entry.
pub struct ControlFlow<Block: EntityRef> {
    /// Reverse postorder, in which only an edge that closes a cycle goes backward.
    pub order: Vec<Block>,
    /// One for each edge, in that order.
    pub predecessors: SecondaryMap<Block, Vec<Block>>,
    /// The tree of dominators.
    pub dominators: Dominators<Block>,
}

/// Each block's place in the order, and the nearest other block that dominates it.
pub struct Dominators<Block: EntityRef> {
    rank: SecondaryMap<Block, u32>,
    /// The entry has itself.
    parent: SecondaryMap<Block, Block>,
}

impl<Block: EntityRef> ControlFlow<Block> {
    /// A block's first successor is searched first, and so comes last in the order.
    pub fn of<Successors: Iterator<Item = Block>>(
        entry: Block,
        successors: impl Fn(Block) -> Successors,
    ) -> Self {
        let order = reverse_postorder(entry, &successors);
        let mut rank = SecondaryMap::new();
        let mut predecessors: SecondaryMap<Block, Vec<Block>> = SecondaryMap::new();
        for (position, &block) in (0..).zip(&order) {
            rank[block] = position;
            for successor in successors(block) {
                predecessors[successor].push(block);
            }
        }
        let dominators = Dominators { rank, parent: SecondaryMap::with_default(entry) };
        let mut flow = ControlFlow { order, predecessors, dominators };
        flow.improve_dominators(true);
        // If every loop has one way in, its backward edges change nothing.
        if flow.second_entry_to_loop().is_some() {
            while flow.improve_dominators(false) {}
        }
        flow
    }

    /// The first block that a backward edge leads to from a block that it does not dominate. A graph that has none is
    /// *reducible*.
    pub fn second_entry_to_loop(&self) -> Option<Block> {
        let tree = &self.dominators;
        self.order.iter().copied().find(|&block| {
            self.predecessors[block]
                .iter()
                .any(|&from| tree.is_backward(from, block) && !tree.dominates(block, from))
        })
    }

    /// Says whether anything changed. In the first round, nothing is known yet of where backward edges start.
    fn improve_dominators(&mut self, is_first_round: bool) -> bool {
        let tree = &mut self.dominators;
        let mut has_changed = false;
        for &block in &self.order[1..] {
            let known = self.predecessors[block].iter().copied();
            let known = known.filter(|&from| !is_first_round || !tree.is_backward(from, block));
            let parent = known.reduce(|a, b| tree.common_ancestor(a, b)).expect("the block is reachable");
            has_changed |= tree.parent[block] != parent;
            tree.parent[block] = parent;
        }
        has_changed
    }
}

impl<Block: EntityRef> Dominators<Block> {
    /// A block's position in the order.
    pub fn rank(&self, block: Block) -> u32 {
        self.rank[block]
    }

    /// The nearest other block that dominates this one. That of the entry is the entry.
    pub fn parent(&self, block: Block) -> Block {
        self.parent[block]
    }

    /// Whether an edge between these blocks closes a cycle.
    pub fn is_backward(&self, from: Block, to: Block) -> bool {
        self.rank[to] <= self.rank[from]
    }

    /// Whether every path to `block` goes through `ancestor`. A block dominates itself.
    pub fn dominates(&self, ancestor: Block, mut block: Block) -> bool {
        while self.rank[block] > self.rank[ancestor] {
            block = self.parent[block];
        }
        block == ancestor
    }

    fn common_ancestor(&self, mut a: Block, mut b: Block) -> Block {
        while a != b {
            if self.rank[a] > self.rank[b] {
                a = self.parent[a];
            } else {
                b = self.parent[b];
            }
        }
        a
    }
}

/// A browser's stack is too shallow to search by recursion.
fn reverse_postorder<Block: EntityRef, Successors: Iterator<Item = Block>>(
    entry: Block,
    successors: impl Fn(Block) -> Successors,
) -> Vec<Block> {
    let mut order = Vec::new();
    let mut is_seen = SecondaryMap::<Block, bool>::new();
    let mut path = vec![(entry, successors(entry))];
    while let Some((block, untried)) = path.last_mut() {
        match untried.find(|&next| !is_seen[next]) {
            Some(next) => {
                is_seen[next] = true;
                path.push((next, successors(next)));
            }
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
