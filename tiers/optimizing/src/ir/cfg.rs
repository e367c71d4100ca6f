//! The shape of a graph: the order of its blocks, their dominators, and its loops.
//!
//! The builder makes only reducible graphs, so one round in reverse postorder finds the dominators, and every
//! backward edge leads to the header of a natural loop.

use cranelift_entity::{EntityRef, SecondaryMap};
use fixedbitset::FixedBitSet;

use super::{Block, Graph, Value};

pub struct Cfg {
    /// The reachable blocks. Each comes after its predecessors, apart from the ends of loops.
    pub order: Vec<Block>,
    /// Each block's predecessors, in that order.
    pub predecessors: SecondaryMap<Block, Vec<Block>>,
    rank: SecondaryMap<Block, u32>,
    dominator: SecondaryMap<Block, Option<Block>>,
}

pub struct Loop {
    pub header: Block,
    pub preheader: Block,
    /// The blocks that jump back to the header.
    pub latches: Vec<Block>,
    /// In order, with those of inner loops.
    pub blocks: Vec<Block>,
}

/// Which blocks may run before which, without going round a loop.
pub struct Precedence {
    earlier: SecondaryMap<Block, FixedBitSet>,
}

impl Cfg {
    pub fn of(graph: &Graph) -> Cfg {
        let order = reverse_postorder(graph);
        let mut cfg = Cfg {
            order: Vec::new(),
            predecessors: SecondaryMap::new(),
            rank: SecondaryMap::new(),
            dominator: SecondaryMap::new(),
        };
        for (rank, &block) in (0..).zip(&order) {
            cfg.rank[block] = rank;
            cfg.dominator[block] =
                cfg.predecessors[block].iter().copied().reduce(|a, b| cfg.common_dominator(a, b));
            graph[block].exit.targets().iter().for_each(|&target| cfg.predecessors[target].push(block));
        }
        Cfg { order, ..cfg }
    }

    pub fn is_backward(&self, from: Block, to: Block) -> bool {
        self.rank[to] <= self.rank[from]
    }

    pub fn is_header(&self, block: Block) -> bool {
        self.predecessors[block].last().is_some_and(|&last| self.is_backward(last, block))
    }

    /// Whether every path to `block` goes through `ancestor`. A block dominates itself.
    pub fn dominates(&self, ancestor: Block, block: Block) -> bool {
        let mut ancestors = std::iter::successors(Some(block), |&block| self.dominator[block]);
        ancestors.find(|&block| self.rank[block] <= self.rank[ancestor]) == Some(ancestor)
    }

    fn common_dominator(&self, mut a: Block, mut b: Block) -> Block {
        while a != b {
            let deeper = if self.rank[a] > self.rank[b] { &mut a } else { &mut b };
            *deeper = self.dominator[*deeper].expect("only the entry has no dominator");
        }
        a
    }

    /// Inner loops come first.
    pub fn loops(&self) -> Vec<Loop> {
        self.order
            .iter()
            .rev()
            .filter(|&&block| self.is_header(block))
            .map(|&header| self.loop_at(header))
            .collect()
    }

    pub fn loop_at(&self, header: Block) -> Loop {
        let (preheader, latches) = (self.predecessors[header][0], self.predecessors[header][1..].to_vec());
        let (mut is_inside, mut pending, mut blocks) =
            (SecondaryMap::<Block, bool>::new(), latches.clone(), vec![header]);
        is_inside[header] = true;
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut is_inside[block], true) {
                blocks.push(block);
                pending.extend(&self.predecessors[block]);
            }
        }
        blocks.sort_unstable_by_key(|&block| self.rank[block]);
        Loop { header, preheader, latches, blocks }
    }
}

impl Loop {
    pub fn nodes<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = Value> + 'a {
        self.blocks.iter().flat_map(|&block| graph[block].body.iter().copied())
    }

    /// Which values are defined in the loop. The others are *invariant*.
    pub fn variants(&self, graph: &Graph) -> SecondaryMap<Value, bool> {
        let mut is_variant = SecondaryMap::new();
        let parameters = self.blocks.iter().flat_map(|&block| graph[block].parameters.iter().copied());
        parameters.chain(self.nodes(graph)).for_each(|value| is_variant[value] = true);
        is_variant
    }

    pub fn runs_in_every_iteration(&self, cfg: &Cfg, block: Block) -> bool {
        self.latches.iter().all(|&latch| cfg.dominates(block, latch))
    }
}

impl Precedence {
    pub fn of(graph: &Graph, cfg: &Cfg) -> Precedence {
        let mut earlier: SecondaryMap<Block, FixedBitSet> = SecondaryMap::new();
        for &block in &cfg.order {
            let mut blocks = FixedBitSet::with_capacity(graph.blocks.len());
            blocks.insert(block.index());
            // The end of a loop comes later, so its set is still empty.
            for &from in &cfg.predecessors[block] {
                blocks.union_with(&earlier[from]);
            }
            earlier[block] = blocks;
        }
        Precedence { earlier }
    }

    /// A block leads to itself.
    pub fn leads(&self, from: Block, to: Block) -> bool {
        self.earlier[to].contains(from.index())
    }
}

fn reverse_postorder(graph: &Graph) -> Vec<Block> {
    let (mut order, mut is_seen) = (Vec::new(), SecondaryMap::<Block, bool>::new());
    let mut path = vec![(Block::ENTRY, graph[Block::ENTRY].exit.targets().iter())];
    while let Some((block, targets)) = path.last_mut() {
        match targets.rfind(|&&target| !is_seen[target]) {
            Some(&target) => {
                is_seen[target] = true;
                path.push((target, graph[target].exit.targets().iter()));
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
