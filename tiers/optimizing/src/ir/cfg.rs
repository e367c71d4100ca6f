//! The shape of a graph: the order of its blocks, their dominators, and its loops.
//!
//! The order and the dominators come from [`ControlFlow`]. This module adds the loops.
//! The builder makes only reducible graphs, so every backward edge leads to the header of a natural loop.

use cranelift_entity::{EntityRef, SecondaryMap};
use fixedbitset::FixedBitSet;
use siphon_emit::{ControlFlow, Dominators};

use super::{Block, Graph, Value};

/// The control-flow graph, as it was when this was made. A pass that changes an edge needs a new one.
pub struct Cfg {
    /// The reachable blocks. Each comes after its predecessors, apart from the ends of loops.
    pub order: Vec<Block>,
    /// Each block's predecessors, in that order.
    pub predecessors: SecondaryMap<Block, Vec<Block>>,
    dominators: Dominators<Block>,
}

/// A *natural loop*: a header, and the blocks that can reach a jump back to it without passing through it.
pub struct Loop {
    /// Where each iteration starts. It dominates the whole loop.
    pub header: Block,
    /// The one block outside the loop that jumps to the header. Hoisted nodes go there.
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
    /// Orders the blocks that can be reached from the entry, and finds their dominators.
    pub fn of(graph: &Graph) -> Cfg {
        // The first target of an exit is to come first.
        let successors = |block: Block| graph[block].exit.targets().iter().rev().copied();
        let ControlFlow { order, predecessors, dominators } = ControlFlow::of(Block::ENTRY, successors);
        Cfg { order, predecessors, dominators }
    }

    /// Whether an edge between these blocks goes round a loop.
    pub fn is_backward(&self, from: Block, to: Block) -> bool {
        self.dominators.is_backward(from, to)
    }

    /// Whether a loop starts here, which is so if a backward edge leads here.
    pub fn is_header(&self, block: Block) -> bool {
        self.predecessors[block].last().is_some_and(|&last| self.is_backward(last, block))
    }

    /// Whether every path to `block` goes through `ancestor`. A block dominates itself.
    pub fn dominates(&self, ancestor: Block, block: Block) -> bool {
        self.dominators.dominates(ancestor, block)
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

    /// The block must [be a header](Self::is_header).
    pub fn loop_at(&self, header: Block) -> Loop {
        let preheader = self.predecessors[header][0];
        let latches = self.predecessors[header][1..].to_vec();
        let mut is_inside = SecondaryMap::<Block, bool>::new();
        let mut pending = latches.clone();
        let mut blocks = vec![header];
        is_inside[header] = true;
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut is_inside[block], true) {
                blocks.push(block);
                pending.extend(&self.predecessors[block]);
            }
        }
        blocks.sort_unstable_by_key(|&block| self.dominators.rank(block));
        Loop { header, preheader, latches, blocks }
    }
}

impl Loop {
    /// Those in the bodies of its blocks, in order. Parameters are not among them.
    pub fn nodes<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = Value> + 'a {
        self.blocks.iter().flat_map(|&block| graph[block].body.iter().copied())
    }

    /// Which values are defined in the loop. The others are *invariant*.
    pub fn variants(&self, graph: &Graph) -> SecondaryMap<Value, bool> {
        let mut is_variant = SecondaryMap::new();
        let parameters = self.blocks.iter().flat_map(|&block| graph[block].parameters.iter().copied());
        for value in parameters.chain(self.nodes(graph)) {
            is_variant[value] = true;
        }
        is_variant
    }

    /// Whether no path gets back to the header without the block. The last iteration may still leave before it.
    pub fn runs_in_every_iteration(&self, cfg: &Cfg, block: Block) -> bool {
        self.latches.iter().all(|&latch| cfg.dominates(block, latch))
    }
}

impl Precedence {
    /// Follows the forward edges. It takes one bit for each pair of blocks.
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
