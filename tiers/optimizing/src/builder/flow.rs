//! The blocks of one method's bytecode, in the order in which the builder runs them, with its loops.
//!
//! On-stack replacement starts in the middle of a nest of loops. From there the inner loop would seem to contain
//! the outer one, and nothing would be invariant in it. So the rest of the current iteration of each outer loop is
//! a *copy* of its own, and the way back to that loop's start leads into the next copy.
//!
//! How often a loop repeats is worked out from the branch profile, as in Wu and Larus, "Static Branch Frequency
//! and Program Profile Analysis" (1994).

use std::sync::Arc;

use rustc_hash::FxHashMap;
use siphon_classfile::{Instruction, Liveness};
use siphon_jit::{Body, CompilerInterface, MethodId, Profile};

/// Larger methods are left to a tier that is quicker about it.
const MAX_BYTES: usize = 8000;
const MAX_LOCALS: u16 = 512;
const MAX_REPETITIONS: f32 = 100_000.0;

pub struct Flow {
    pub method: MethodId,
    pub body: Arc<Body>,
    pub profile: Profile,
    /// In reverse postorder.
    pub blocks: Vec<FlowBlock>,
    liveness: Liveness,
}

pub struct FlowBlock {
    pub bci: u16,
    /// If a loop starts here.
    pub repeated: Option<Repeated>,
    /// Handlers included.
    edges: Vec<Edge>,
}

pub struct Repeated {
    /// By local.
    pub is_assigned: Vec<bool>,
    pub times: f32,
}

#[derive(Clone, Copy)]
struct Edge {
    bci: u16,
    block: usize,
    probability: f32,
    /// Whether it leaves a loop that has never been seen to end, or is the test that a counted loop is known by.
    is_awaited: bool,
}

/// The bci at which a copy starts, and that of a block.
type Key = (u16, u16);

impl Flow {
    pub fn new(
        vm: &mut CompilerInterface,
        method: MethodId,
        osr_bci: Option<u16>,
    ) -> Result<Flow, &'static str> {
        let body = vm.body(method).ok_or("it has no bytecode")?;
        if body.code.bytecode.len() > MAX_BYTES || body.code.max_locals > MAX_LOCALS {
            return Err("it is too large to optimize");
        }
        let liveness = vm.liveness(method);
        let mut flow = Flow { method, body, profile: vm.profile(method), blocks: Vec::new(), liveness };
        flow.find_blocks(osr_bci.unwrap_or(0));
        flow.find_loops()?;
        Ok(flow)
    }

    /// Operands always are.
    pub fn is_live(&self, bci: u16, slot: u16) -> bool {
        slot >= self.body.code.max_locals || self.liveness.is_live(bci, slot)
    }

    pub fn successor(&self, block: usize, bci: u16) -> usize {
        self.edge(block, bci).block
    }

    /// Whether the edge is sure to be taken some day, although it has not been yet.
    pub fn is_awaited(&self, block: usize, bci: u16) -> bool {
        self.edge(block, bci).is_awaited
    }

    fn edge(&self, block: usize, bci: u16) -> Edge {
        *self.blocks[block].edges.iter().find(|edge| edge.bci == bci).expect("every edge has been found")
    }

    /// How likely the branch at `bci` is to be taken.
    pub fn probability(&self, bci: u16) -> f32 {
        match self.profile.branch(bci) {
            (0, 0) => 0.5,
            (taken, not_taken) => taken as f32 / (taken + not_taken) as f32,
        }
    }

    /// Whether the block that starts here ends in `athrow`.
    pub fn throws(&self, start: u16) -> bool {
        matches!(self.instructions(start).last(), Some((_, Instruction::Throw, _)))
    }

    /// How often the hottest block runs in one call.
    pub fn peak_frequency(&self) -> f32 {
        self.spread(0, |_| true).0.into_iter().fold(1.0, f32::max)
    }

    /// Those of the block that starts here, each with its bci and the next one's.
    pub fn instructions(&self, start: u16) -> impl Iterator<Item = (u16, Instruction, u16)> {
        let mut position = Some(start);
        std::iter::from_fn(move || {
            let bci = position?;
            let (instruction, next) = self.body.code.instruction_at(bci);
            position = (instruction.falls_through() && !self.body.types.is_block_start(next)).then_some(next);
            Some((bci, instruction, next))
        })
    }

    fn targets(&self, start: u16) -> Vec<(u16, f32)> {
        let (bci, last, next) = self.instructions(start).last().expect("a block has an instruction");
        let mut targets: Vec<u16> =
            last.branch_targets().chain(last.falls_through().then_some(next)).collect();
        let mut edges: Vec<(u16, f32)> = if let Instruction::IfZero(..) | Instruction::IfCompare(..) = last {
            vec![(targets[0], self.probability(bci)), (next, 1.0 - self.probability(bci))]
        } else {
            targets.sort_unstable();
            targets.dedup();
            targets.iter().map(|&target| (target, 1.0 / targets.len() as f32)).collect()
        };
        edges.extend(
            self.body
                .code
                .exception_table
                .iter()
                .filter(|row| row.covers(start))
                .map(|row| (row.handler, 0.0)),
        );
        edges
    }

    fn find_blocks(&mut self, start: u16) {
        let key = |(copy, _): Key, target: u16| (copy.min(target), target);
        let mut targets: FxHashMap<Key, Vec<(u16, f32)>> = FxHashMap::default();
        targets.insert((start, start), self.targets(start));
        let mut order = Vec::new();
        let mut path = vec![(start, start)];
        while let Some(&from) = path.last() {
            match targets[&from]
                .iter()
                .rev()
                .map(|&(target, _)| key(from, target))
                .find(|to| !targets.contains_key(to))
            {
                Some(to) => {
                    targets.insert(to, self.targets(to.1));
                    path.push(to);
                }
                None => order.extend(path.pop()),
            }
        }
        order.reverse();
        let indices: FxHashMap<Key, usize> = order.iter().copied().zip(0..).collect();
        let block = |&from: &Key| {
            let edge = |&(bci, probability): &(u16, f32)| Edge {
                bci,
                block: indices[&key(from, bci)],
                probability,
                is_awaited: false,
            };
            FlowBlock { bci: from.1, repeated: None, edges: targets[&from].iter().map(edge).collect() }
        };
        self.blocks = order.iter().map(block).collect();
    }

    /// Inner loops first, since an outer one's frequencies need theirs.
    fn find_loops(&mut self) -> Result<(), &'static str> {
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        for (index, block) in self.blocks.iter().enumerate() {
            for edge in &block.edges {
                predecessors[edge.block].push(index);
            }
        }
        for header in (0..self.blocks.len()).rev() {
            let mut pending: Vec<usize> =
                predecessors[header].iter().copied().filter(|&from| from >= header).collect();
            if pending.is_empty() {
                continue;
            }
            let mut is_inside = vec![false; self.blocks.len()];
            is_inside[header] = true;
            while let Some(block) = pending.pop() {
                if block < header {
                    return Err("one of its loops has two entries");
                } else if !std::mem::replace(&mut is_inside[block], true) {
                    pending.extend(&predecessors[block]);
                }
            }
            let ending = 1.0 - self.spread(header, |block| is_inside[block]).1;
            let mut is_assigned = vec![false; self.body.code.max_locals.into()];
            for block in (header..self.blocks.len()).filter(|&block| is_inside[block]) {
                let exits = self.blocks[block].edges.iter_mut().filter(|edge| !is_inside[edge.block]);
                for edge in exits {
                    edge.is_awaited |= ending < 1.0 / MAX_REPETITIONS || block == header;
                }
                for (_, instruction, _) in self.instructions(self.blocks[block].bci) {
                    if let Instruction::Store(_, local) | Instruction::Increment(local, _) = instruction {
                        is_assigned[usize::from(local)] = true;
                    }
                }
            }
            self.blocks[header].repeated =
                Some(Repeated { is_assigned, times: 1.0 / ending.max(1.0 / MAX_REPETITIONS) });
        }
        Ok(())
    }

    /// Enters a block once, and gives how often each block runs, and how often control comes back to the first.
    fn spread(&self, start: usize, is_inside: impl Fn(usize) -> bool) -> (Vec<f32>, f32) {
        let mut frequencies = vec![0.0; self.blocks.len()];
        let mut returns = 0.0;
        frequencies[start] = 1.0;
        for (index, block) in
            self.blocks.iter().enumerate().skip(start).filter(|&(index, _)| is_inside(index))
        {
            frequencies[index] *= block.repeated.as_ref().map_or(1.0, |repeated| repeated.times);
            for edge in &block.edges {
                let share = frequencies[index] * edge.probability;
                if edge.block == start {
                    returns += share;
                } else if edge.block > index {
                    frequencies[edge.block] += share;
                }
            }
        }
        (frequencies, returns)
    }
}
