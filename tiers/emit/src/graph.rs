//! A function as a control-flow graph: blocks of straight-line Wasm, each with one way to end.
//!
//! Invariant: Wasm's operand stack is empty between blocks. Values pass from one to another in locals.

mod cold;
mod irreducible;
mod structure;
#[cfg(test)]
mod tests;

use std::ops::{Index, IndexMut};

use cranelift_entity::EntityRef;

use crate::ControlFlow;

/// The name of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(usize);

impl EntityRef for Label {
    fn new(index: usize) -> Label {
        Label(index)
    }

    fn index(self) -> usize {
        self.0
    }
}

impl Label {
    /// Where the function starts. Nothing may jump to it.
    pub(crate) const ENTRY: Label = Label(0);
}

/// Where the code that followed a call of [`mark`](crate::Assembler::mark) has ended up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    /// In bytes from the start of the function's body.
    pub offset: usize,
    /// The number that the tier gave to `mark`, or [`Mark::NOTHING`].
    pub tag: u32,
}

impl Mark {
    /// The tag of code that belongs to no instruction or node.
    pub const NOTHING: u32 = u32::MAX;
}

/// How often a branch is taken. An engine moves the improbable side out of the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likelihood {
    /// The engine gets no hint.
    Unknown,
    /// Nearly always taken.
    Likely,
    /// Hardly ever taken, like the branch of a check that fails.
    Unlikely,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    pub code: Vec<u8>,
    pub exit: Exit,
    /// Positions in the code, each with a tier's tag.
    pub marks: Vec<(usize, u32)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Exit {
    /// The block is not finished, which is a fault if it can be reached.
    #[default]
    Open,
    /// The code leaves the result on the stack.
    Return,
    Jump(Label),
    /// The code leaves a condition on the stack. The first target is for nonzero.
    Branch([Label; 2], Likelihood),
    /// The code leaves an index on the stack. The last target is for those out of range too.
    Table(Vec<Label>),
}

impl Exit {
    fn targets(&self) -> &[Label] {
        match self {
            Exit::Open | Exit::Return => &[],
            Exit::Jump(target) => std::slice::from_ref(target),
            Exit::Branch(targets, _) => targets,
            Exit::Table(targets) => targets,
        }
    }

    pub fn targets_mut(&mut self) -> &mut [Label] {
        match self {
            Exit::Open | Exit::Return => &mut [],
            Exit::Jump(target) => std::slice::from_mut(target),
            Exit::Branch(targets, _) => targets,
            Exit::Table(targets) => targets,
        }
    }
}

/// One `T` for each block.
#[derive(Clone, Debug)]
pub(crate) struct PerBlock<T>(Vec<T>);

impl<T> Index<Label> for PerBlock<T> {
    type Output = T;

    fn index(&self, label: Label) -> &T {
        &self.0[label.0]
    }
}

impl<T> IndexMut<Label> for PerBlock<T> {
    fn index_mut(&mut self, label: Label) -> &mut T {
        &mut self.0[label.0]
    }
}

pub(crate) type Graph = PerBlock<Block>;

impl Graph {
    pub fn new() -> Graph {
        PerBlock(vec![Block::default()])
    }

    pub fn add(&mut self, block: Block) -> Label {
        self.0.push(block);
        Label(self.0.len() - 1)
    }

    pub fn labels(&self) -> impl ExactSizeIterator<Item = Label> + use<> {
        (0..self.0.len()).map(Label)
    }

    fn control_flow(&self) -> ControlFlow<Label> {
        self.control_flow_from(Label::ENTRY)
    }

    pub fn control_flow_from(&self, start: Label) -> ControlFlow<Label> {
        ControlFlow::of(start, |label| self[label].exit.targets().iter().copied())
    }

    pub fn usual_size(&self, start: Label) -> usize {
        let usual = |label: Label| match &self[label].exit {
            Exit::Branch(targets, Likelihood::Unlikely) => targets[1..].iter().copied(),
            exit => exit.targets().iter().copied(),
        };
        ControlFlow::of(start, usual).order.iter().map(|&label| self[label].code.len()).sum()
    }

    fn per_block<T: Clone>(&self, initial: T) -> PerBlock<T> {
        PerBlock(vec![initial; self.0.len()])
    }

    /// Makes jumps skip the blocks that do nothing but jump on.
    fn skip_empty_blocks(&mut self) {
        for label in self.labels() {
            let mut exit = self[label].exit.clone();
            for target in exit.targets_mut() {
                // Empty blocks may form a cycle, so the search is bounded.
                for _ in 0..8 {
                    match self[*target].exit {
                        Exit::Jump(next) if self[*target].code.is_empty() => *target = next,
                        _ => break,
                    }
                }
            }
            self[label].exit = exit;
        }
    }
}
