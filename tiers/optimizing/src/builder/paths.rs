//! Paths: how they fork, and how they meet again.
//!
//! A block is run only after all paths to it, so a parameter is made only where their values differ. The paths
//! back to a loop's header come later. There, each local that the loop assigns gets a parameter.

use rustc_hash::FxHashMap;
use siphon_jit::Speculation;

use super::facts::Fact;
use super::flow::Repeated;
use super::memory::Stored;
use super::{Builder, Step, Stop};
use crate::ir::{Block, Exit, Op, State, Value};

/// All that the builder knows at the end of a block.
#[derive(Clone)]
pub(super) struct Path {
    pub block: Block,
    /// The innermost method's locals, and then its operands.
    pub slots: Vec<Option<Value>>,
    pub locks: Vec<Value>,
    /// What the tests and guards so far have shown.
    pub facts: FxHashMap<Value, Fact>,
    pub memory: Vec<Stored>,
    pub checkpoint: Option<State>,
}

pub(super) struct Header {
    block: Block,
    /// The slot of each parameter.
    slots: Vec<usize>,
    locks: Vec<Value>,
}

pub(super) const UNBALANCED: Stop = Stop::Declined("it does not unlock in the reverse order of locking");

impl Path {
    pub fn new(block: Block) -> Path {
        Path {
            block,
            slots: Vec::new(),
            locks: Vec::new(),
            facts: FxHashMap::default(),
            memory: Vec::new(),
            checkpoint: None,
        }
    }
}

impl Builder<'_, '_> {
    pub(super) fn jump(&mut self, bci: u16) -> Step {
        self.jump_in(self.scopes.len() - 1, bci)?;
        Err(Stop::Ended)
    }

    pub(super) fn jump_in(&mut self, scope: usize, bci: u16) -> Step {
        self.queue(scope, self.scopes[scope].flow.successor(self.scopes[scope].block, bci))
    }

    /// Leads the current path to a block of a scope's flow.
    pub(super) fn queue(&mut self, scope: usize, block: usize) -> Step {
        let scope = &mut self.scopes[scope];
        if let Some(header) = scope.headers.get(&block) {
            let arguments: Option<Vec<Value>> =
                header.slots.iter().map(|&slot| self.path.slots[slot]).collect();
            self.graph[self.path.block].exit =
                Exit::Jump(header.block, arguments.expect("a live slot has a value"));
            return if header.locks == self.path.locks { Ok(()) } else { Err(UNBALANCED) };
        }
        let mut path = self.path.clone();
        for (slot, value) in (0..).zip(&mut path.slots) {
            value.take_if(|_| !scope.flow.is_live(scope.flow.blocks[block].bci, slot));
        }
        scope.waiting[block].push(path);
        Ok(())
    }

    /// Ends the block with a branch. The path goes on where the condition's truth is `expected`, and the other
    /// side is built by `otherwise`.
    pub(super) fn fork(
        &mut self,
        condition: Value,
        expected: bool,
        probability: f32,
        otherwise: impl FnOnce(&mut Self) -> Step,
    ) -> Step {
        if let Some(truth) = self.truth(condition) {
            return if truth == expected { Ok(()) } else { otherwise(self) };
        }
        let [this, other] =
            [probability, 1.0 - probability].map(|share| self.graph.add_block(self.frequency() * share));
        self.graph[self.path.block].exit =
            Exit::Branch(condition, if expected { [this, other] } else { [other, this] });
        let path = Path { block: this, ..self.path.clone() };
        self.path.block = other;
        self.learn(condition, !expected);
        if let Err(Stop::Declined(reason)) = otherwise(self) {
            return Err(Stop::Declined(reason));
        }
        self.path = path;
        self.learn(condition, expected);
        Ok(())
    }

    /// Goes on where these paths meet.
    pub(super) fn join(&mut self, mut paths: Vec<Path>) -> Step {
        if paths.len() <= 1 {
            self.path = paths.pop().ok_or(Stop::Ended)?;
            return Ok(());
        }
        let first = &paths[0];
        if paths.iter().any(|path| path.locks != first.locks) {
            return Err(UNBALANCED);
        }
        let block = self.graph.add_block(paths.iter().map(|path| self.graph[path.block].frequency).sum());
        for path in &paths {
            self.graph[path.block].exit = Exit::Jump(block, Vec::new());
        }
        let slots = (0..first.slots.len()).map(|slot| self.join_slot(block, &paths, slot)).collect();
        let common = |&value: &Value| {
            Some((
                value,
                self.meet(
                    paths
                        .iter()
                        .map(|path| Some((value, *path.facts.get(&value)?)))
                        .collect::<Option<_>>()?,
                ),
            ))
        };
        let facts = first.facts.keys().filter_map(common).collect();
        let checkpoint =
            first.checkpoint.filter(|_| paths.iter().all(|path| path.checkpoint == first.checkpoint));
        let mut memory = first.memory.clone();
        memory.retain(|stored| paths[1..].iter().all(|path| path.memory.contains(stored)));
        self.path = Path { block, slots, locks: first.locks.clone(), facts, memory, checkpoint };
        Ok(())
    }

    // ANCHOR: join_slot
    fn join_slot(&mut self, block: Block, paths: &[Path], slot: usize) -> Option<Value> {
        let values: Vec<Value> = paths.iter().map(|path| path.slots[slot]).collect::<Option<_>>()?;
        let kind = self.graph.kind(values[0]);
        if values.iter().all(|&value| value == values[0]) {
            return Some(values[0]);
        } else if values.iter().any(|&value| self.graph.kind(value) != kind) {
            return None;
        }
        let parameter = self.graph.add_parameter(block, kind);
        self.facts[parameter] = self.meet(
            paths.iter().zip(&values).map(|(path, &value)| (value, self.fact_on(path, value))).collect(),
        );
        for (path, value) in paths.iter().zip(values) {
            self.graph[path.block].exit.passed().push(value);
        }
        Some(parameter)
    }
    // ANCHOR_END: join_slot

    pub(super) fn enter_loop(&mut self, index: usize, repeated: &Repeated) {
        let block = self.graph.add_block(self.frequency() * repeated.times);
        let mut slots = Vec::new();
        let mut arguments = Vec::new();
        for (slot, entry) in self.path.slots.iter_mut().enumerate() {
            if let Some(value) = entry
                .as_mut()
                .filter(|_| repeated.is_assigned.get(slot).is_none_or(|&is_assigned| is_assigned))
            {
                slots.push(slot);
                arguments
                    .push(std::mem::replace(value, self.graph.add_parameter(block, self.graph.kind(*value))));
            }
        }
        self.graph[self.path.block].exit = Exit::Jump(block, arguments);
        self.path.block = block;
        self.path.checkpoint = None;
        self.path.memory.retain(Stored::is_lasting);
        let header = Header { block, slots, locks: self.path.locks.clone() };
        self.scope_mut().headers.insert(index, header);
        let poll = Op::Poll {
            may_hoist: self.may_bet(Speculation::InvariantCheck),
            may_predict_range: self.may_bet(Speculation::LoopRange),
            may_be_short: self.may_bet(Speculation::ShortLoop),
        };
        let state = self.checkpoint();
        self.emit(poll, &[], None, Some(state));
    }
}
