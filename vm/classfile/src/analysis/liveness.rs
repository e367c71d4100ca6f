//! Which local variables may still be read.
//!
//! A local is *live* if some path, perhaps through a handler, reads it before writing it. The analysis walks
//! backward from each read until it meets a write. Both slots of a long or a double count as accessed.

use crate::{ClassFile, Code, FrameTypes, Instruction, Kind};

/// For one method, which locals are live at each bci. The collector and the compilers ignore the others.
#[derive(Clone, Debug)]
pub struct Liveness {
    /// The bci just past each block.
    block_ends: Vec<u16>,
    /// Sorted by local and then by bci.
    accesses: Vec<Access>,
    /// The locals that are live in a successor of each block.
    on_exit: LocalSets,
    /// The locals that are live in a handler of each block, and so throughout the block.
    on_throw: LocalSets,
}

#[derive(Clone, Copy, Debug)]
struct Access {
    local: u16,
    bci: u16,
    is_read: bool,
}

/// A way into a block.
#[derive(Clone, Copy)]
enum Edge {
    From(u16),
    ThrownFrom(u16),
}

impl Liveness {
    /// `types` must be those of the same code.
    pub fn analyze(code: &Code, types: &FrameTypes) -> Liveness {
        Liveness::solve(code, types, Vec::new())
    }

    /// Likewise, but a variable of the source is live for as long as it is in scope, since a debugger may read it.
    pub fn for_debugger(class_file: &ClassFile, code: &Code, types: &FrameTypes) -> Liveness {
        let mut reads = Vec::new();
        for (bci, instruction) in code.instructions().filter(|&(bci, _)| types.stack_height(bci).is_some()) {
            let next = code.instruction_at(bci).1;
            // A read makes a local live all the way back to its write, so the ends of its ranges are enough.
            let may_lose = matches!(instruction, Instruction::Store(..))
                || next == code.end()
                || types.is_block_start(next);
            let in_scope = code.local_variables.iter().filter(|row| (row.start..row.end).contains(&bci));
            let mut rows = in_scope.filter(|row| may_lose || row.end == next).peekable();
            if rows.peek().is_some() {
                // Nothing has verified the table, so the types say whether there is a value.
                let kinds = types.frame_at(class_file, code, bci).locals;
                let slots = |slot: u16| {
                    slot..slot + kinds.get(usize::from(slot)).copied().flatten().map_or(0, Kind::slots)
                };
                reads.extend(rows.flat_map(|row| slots(row.slot)).map(|local| Access {
                    local,
                    bci,
                    is_read: true,
                }));
            }
        }
        Liveness::solve(code, types, reads)
    }

    /// `accesses` come before those of their own instructions.
    fn solve(code: &Code, types: &FrameTypes, mut accesses: Vec<Access>) -> Liveness {
        let blocks = &types.blocks;
        let predecessors = scan(code, types, &mut accesses);
        accesses.sort_by_key(|access| (access.local, access.bci));
        let empty = LocalSets::new(blocks.count(), code.max_locals);
        let mut on_entry = empty.clone();
        let mut on_exit = empty.clone();
        let mut on_throw = empty;
        let mut worklist = Vec::new();
        for accesses in accesses.chunk_by(|a, b| a.local == b.local) {
            let local = accesses[0].local;
            let first_access = |block| {
                let range = blocks.range(block);
                next_access(accesses, local, range.start, range.end)
            };
            let accessing_blocks = accesses.iter().map(|access| blocks.containing(access.bci));
            worklist.extend(
                accessing_blocks.filter(|&block| first_access(block).is_some_and(|first| first.is_read)),
            );
            while let Some(block) = worklist.pop() {
                if !on_entry.insert(block, local) {
                    continue;
                }
                for &edge in &predecessors[block] {
                    let (Edge::From(from) | Edge::ThrownFrom(from)) = edge;
                    let from = usize::from(from);
                    let is_live_on_entry = match edge {
                        Edge::From(_) => on_exit.insert(from, local) && first_access(from).is_none(),
                        Edge::ThrownFrom(_) => on_throw.insert(from, local),
                    };
                    worklist.extend(is_live_on_entry.then_some(from));
                }
            }
        }
        let block_ends = (0..blocks.count()).map(|block| blocks.range(block).end).collect();
        Liveness { block_ends, accesses, on_exit, on_throw }
    }

    /// Whether the value that `local` has before the instruction at `bci` may be read.
    pub fn is_live(&self, bci: u16, local: u16) -> bool {
        let block = self.block_ends.partition_point(|&end| end <= bci);
        let Some(&end) = self.block_ends.get(block) else { return false };
        self.on_throw.contains(block, local)
            || next_access(&self.accesses, local, bci, end)
                .map_or_else(|| self.on_exit.contains(block, local), |access| access.is_read)
    }
}

/// The first access to `local` in `start..end`.
fn next_access(accesses: &[Access], local: u16, start: u16, end: u16) -> Option<&Access> {
    let index = accesses.partition_point(|access| (access.local, access.bci) < (local, start));
    accesses.get(index).filter(|access| access.local == local && access.bci < end)
}

/// Adds the accesses in reachable code, and gives the edges into each block.
fn scan(code: &Code, types: &FrameTypes, accesses: &mut Vec<Access>) -> Vec<Vec<Edge>> {
    let blocks = &types.blocks;
    let mut predecessors = vec![Vec::new(); blocks.count()];
    for block in 0..blocks.count() {
        let range = blocks.range(block);
        if types.stack_height(range.start).is_none() {
            continue;
        }
        for (bci, instruction, next) in blocks.instructions(code, block) {
            let (locals, is_read) = match instruction {
                Instruction::Load(kind, slot) => (slot..slot + kind.slots(), true),
                Instruction::Increment(slot, _) => (slot..slot + 1, true),
                Instruction::Store(kind, slot) => (slot..slot + kind.slots(), false),
                _ => (0..0, false),
            };
            accesses.extend(locals.map(|local| Access { local, bci, is_read }));
            if next == range.end {
                for successor in blocks.successors(block, &instruction).into_iter().flatten() {
                    predecessors[successor].push(Edge::From(block as u16));
                }
            }
        }
        for row in code.exception_table.iter().filter(|row| row.covers(range.start)) {
            predecessors[blocks.containing(row.handler)].push(Edge::ThrownFrom(block as u16));
        }
    }
    predecessors
}

/// A set of locals for each block, as one array of bits.
#[derive(Clone, Debug)]
struct LocalSets {
    max_locals: u16,
    bytes: Vec<u8>,
}

impl LocalSets {
    fn new(blocks: usize, max_locals: u16) -> Self {
        Self { max_locals, bytes: vec![0; (blocks * usize::from(max_locals)).div_ceil(8)] }
    }

    fn locate(&self, block: usize, local: u16) -> (usize, u8) {
        let bit = block * usize::from(self.max_locals) + usize::from(local);
        (bit / 8, 1 << (bit % 8))
    }

    fn contains(&self, block: usize, local: u16) -> bool {
        let (index, mask) = self.locate(block, local);
        local < self.max_locals && self.bytes[index] & mask != 0
    }

    /// Adds a local to a block's set, and tells whether it is new there.
    fn insert(&mut self, block: usize, local: u16) -> bool {
        let is_new = !self.contains(block, local);
        let (index, mask) = self.locate(block, local);
        self.bytes[index] |= mask;
        is_new
    }
}
