//! Turns jumps into Wasm's nested `block`s, `loop`s and `if`s, after Ramsey, "Beyond Relooper" (ICFP 2022).
//!
//! Each block is written where its dominator is. If one edge leads to it, it simply takes that edge's place.
//! If several do, it is a *merge*: it follows a Wasm `block` that encloses its dominator's code, so that each
//! edge is a `br` out of that. A block that a backward edge leads to starts a `loop`.

use wasm_encoder::{BlockType, BranchHint, Function};

use super::cold::Heat;
use super::irreducible::make_reducible;
use super::{Exit, Graph, Label, Likelihood, Mark, PerBlock};
use crate::ControlFlow;

/// What remains to be written. The paper recurses instead, which a browser's stack would not survive.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    /// A block, with all that it dominates.
    Tree(Label),
    Edge(Label, Label),
    /// What follows a block's branch, if that is not taken.
    Otherwise(Label, Label),
    End,
}

struct Writer<'a> {
    graph: &'a Graph,
    flow: ControlFlow<Label>,
    is_merge: PerBlock<bool>,
    /// If slow paths are to be [spelled out](super::cold).
    heat: Option<PerBlock<Heat>>,
    /// The merges that each block is the dominator of, the last in the order first.
    merges: PerBlock<Vec<Label>>,
    /// The next step is last.
    steps: Vec<Step>,
    /// How many constructs are open, now and just inside each block's `block` and `loop`.
    depth: u32,
    block_depth: PerBlock<u32>,
    loop_depth: PerBlock<u32>,
    function: &'a mut Function,
    hints: Vec<BranchHint>,
    marks: Vec<Mark>,
}

impl Graph {
    /// Writes the whole body of a function. `selector` is an `i32` local that nothing else uses.
    pub fn structure(
        mut self,
        function: &mut Function,
        selector: u32,
        marks_slow_paths: bool,
    ) -> (Vec<BranchHint>, Vec<Mark>) {
        self.skip_empty_blocks();
        if marks_slow_paths {
            self.branch_to_the_improbable();
        }
        let flow = make_reducible(&mut self, selector);
        let mut is_merge = self.per_block(false);
        let mut merges = self.per_block(Vec::new());
        for &block in flow.order.iter().rev() {
            let forward =
                || flow.predecessors[block].iter().filter(|&&from| !flow.dominators.is_backward(from, block));
            // A `br_table` has no room for code, so its targets are treated as merges.
            if forward().count() > 1 || forward().any(|&from| matches!(self[from].exit, Exit::Table(_))) {
                is_merge[block] = true;
                merges[flow.dominators.parent(block)].push(block);
            }
        }
        let writer = Writer {
            graph: &self,
            heat: marks_slow_paths.then(|| self.heat(&flow)),
            flow,
            is_merge,
            merges,
            steps: vec![Step::Tree(Label::ENTRY)],
            depth: 0,
            block_depth: self.per_block(0),
            loop_depth: self.per_block(0),
            function,
            hints: Vec::new(),
            marks: Vec::new(),
        };
        writer.write()
    }
}

impl Writer<'_> {
    fn write(mut self) -> (Vec<BranchHint>, Vec<Mark>) {
        while let Some(step) = self.steps.pop() {
            match step {
                Step::Tree(block) => {
                    if self.is_merge[block] {
                        self.mark_if_slow(block);
                    }
                    self.write_tree(block);
                }
                Step::Edge(from, to) => self.write_edge(from, to),
                Step::Otherwise(from, to) => {
                    self.mark_if_slow(from);
                    self.write_edge(from, to);
                }
                Step::End => {
                    self.function.instructions().end();
                    self.depth -= 1;
                }
            }
        }
        // Validation does not know that nothing falls out of a `loop`.
        self.function.instructions().unreachable().end();
        (self.hints, self.marks)
    }

    // ANCHOR: tree
    fn write_tree(&mut self, block: Label) {
        if self.flow.predecessors[block].iter().any(|&from| self.flow.dominators.is_backward(from, block)) {
            self.function.instructions().loop_(BlockType::Empty);
            self.loop_depth[block] = self.open();
        }
        for merge in std::mem::take(&mut self.merges[block]) {
            self.steps.push(Step::Tree(merge));
            self.function.instructions().block(BlockType::Empty);
            self.block_depth[merge] = self.open();
        }
        let start = self.function.byte_len();
        for &(position, tag) in &self.graph[block].marks {
            self.marks.push(Mark { offset: start + position, tag });
        }
        self.function.raw(self.graph[block].code.iter().copied());
        self.write_exit(block);
    }
    // ANCHOR_END: tree

    fn write_exit(&mut self, block: Label) {
        match self.graph[block].exit {
            Exit::Open => panic!("{block:?} can be reached, but was never finished"),
            Exit::Return => {
                self.function.instructions().return_();
            }
            Exit::Jump(target) => self.steps.push(Step::Edge(block, target)),
            Exit::Branch([taken, otherwise], likelihood) => {
                self.steps.push(Step::Otherwise(block, otherwise));
                self.write_branch(block, taken, likelihood);
            }
            Exit::Table(ref targets) => {
                let distance = |&target| self.distance(block, target).expect("a table's targets are merges");
                let mut distances: Vec<u32> = targets.iter().map(distance).collect();
                let default = distances.pop().expect("a table has a default");
                self.function.instructions().br_table(distances, default);
            }
        }
    }

    fn write_branch(&mut self, from: Label, to: Label, likelihood: Likelihood) {
        let likelihood = if self.is(Heat::Detour, from) { Likelihood::Unlikely } else { likelihood };
        self.hint(likelihood);
        // To Cranelift, an unlikely `br_if` says that its target is cold, whatever else leads there.
        let would_mislead = likelihood == Likelihood::Unlikely && self.is(Heat::Hot, to);
        if let Some(distance) = self.distance(from, to).filter(|_| !would_mislead) {
            self.function.instructions().br_if(distance);
        } else {
            self.function.instructions().if_(BlockType::Empty);
            self.open();
            self.steps.push(Step::Edge(from, to));
        }
    }

    /// Where one of Cranelift's blocks starts in a slow path, an improbable branch to that very place says so. It costs nothing.
    fn mark_if_slow(&mut self, block: Label) {
        if self.is(Heat::Detour, block) {
            self.function.instructions().block(BlockType::Empty).i32_const(0);
            self.hint(Likelihood::Unlikely);
            self.function.instructions().br_if(0).end();
        }
    }

    fn is(&self, wanted: Heat, block: Label) -> bool {
        self.heat.as_ref().is_some_and(|heat| heat[block] == wanted)
    }

    /// For the instruction that is written next.
    fn hint(&mut self, likelihood: Likelihood) {
        if likelihood != Likelihood::Unknown {
            self.hints.push(BranchHint {
                branch_func_offset: self.function.byte_len() as u32,
                branch_hint_value: (likelihood == Likelihood::Likely).into(),
            });
        }
    }

    fn write_edge(&mut self, from: Label, to: Label) {
        match self.distance(from, to) {
            None => self.steps.push(Step::Tree(to)),
            // The target comes next anyway.
            Some(_) if self.steps.ends_with(&[Step::Tree(to), Step::End]) => {}
            Some(distance) => {
                self.function.instructions().br(distance);
            }
        }
    }

    /// The operand of the `br` for an edge, or `None` if the target's code takes the edge's place.
    fn distance(&self, from: Label, to: Label) -> Option<u32> {
        if self.flow.dominators.is_backward(from, to) {
            Some(self.depth - self.loop_depth[to])
        } else {
            self.is_merge[to].then(|| self.depth - self.block_depth[to])
        }
    }

    fn open(&mut self) -> u32 {
        self.steps.push(Step::End);
        self.depth += 1;
        self.depth
    }
}
