//! Recognizes `for (int i = start; i < limit; i += step)` and its kin, and computes the range of `i`.
//!
//! The range is computed before the loop, in 64 bits, where nothing can overflow.

use cranelift_entity::SecondaryMap;
use siphon_classfile::{BasicType, Condition, Kind, Operator};
use siphon_jit::{Check, Reason, Speculation};

use super::fold;
use super::hoisting::Preheader;
use crate::ir::{Block, Exit, Graph, Loop, Node, Op, Value};

pub struct CountedLoop {
    pub counter: Value,
    pub start: Value,
    pub limit: Value,
    pub step: Value,
    pub goes_up: bool,
    /// Whether the body also runs when the counter equals the limit.
    pub is_inclusive: bool,
    pub is_variant: SecondaryMap<Value, bool>,
    pub preheader: Preheader,
}

/// In all blocks but the header, `lowest <= counter <= highest`. Both are longs.
#[derive(Clone, Copy)]
pub struct Range {
    pub lowest: Value,
    pub highest: Value,
    /// Whether the body runs at all. If not, the others mean nothing.
    pub runs: Value,
}

impl CountedLoop {
    pub fn of(graph: &Graph, repeated: &Loop) -> Option<CountedLoop> {
        let Exit::Branch(test, targets) = graph[repeated.header].exit else { return None };
        let [stays_if_true, stays_if_false] = targets.map(|target| repeated.blocks.contains(&target));
        let (Op::Test(Condition::Less), &[left, right]) = (graph[test].op, &graph[test].arguments[..]) else {
            return None;
        };
        let is_variant = repeated.variants(graph);
        let (counter, limit) = if is_variant[left] { (left, right) } else { (right, left) };
        let index = graph[repeated.header].parameters.iter().position(|&parameter| parameter == counter)?;
        let passed = |block: Block| graph[block].exit.arguments()[index];
        let next = passed(repeated.latches[0]);
        let step = match (graph[next].op, &graph[next].arguments[..]) {
            (Op::Binary(Operator::Add), &[first, step] | &[step, first]) if first == counter => step,
            _ => return None,
        };
        let goes_up = (counter == left) == stays_if_true;
        let is_counted = stays_if_true != stays_if_false
            && graph.kind(counter) == Kind::Int
            && !is_variant[limit]
            && !is_variant[step]
            && graph.bits(step).map_or(goes_up, |step| step != 0 && (step > 0) == goes_up)
            && repeated.latches.iter().all(|&latch| passed(latch) == next);
        let preheader = Preheader::of(graph, repeated).filter(|_| is_counted)?;
        Some(CountedLoop {
            counter,
            start: passed(repeated.preheader),
            limit,
            step,
            goes_up,
            is_inclusive: stays_if_false,
            is_variant,
            preheader,
        })
    }

    /// Guards, as this bet, that the counter moves towards the limit and does not overflow.
    pub fn range(&mut self, graph: &mut Graph, bet: Speculation) -> Range {
        let start = self.widen(graph, self.start);
        let step = self.widen(graph, self.step);
        let limit = self.widen(graph, self.limit);
        let short_of_limit = graph.constant(
            Kind::Long,
            if self.is_inclusive {
                0
            } else if self.goes_up {
                -1
            } else {
                1
            },
        );
        let mut last = self.binary(graph, Operator::Add, limit, short_of_limit);
        let [before, after] = if self.goes_up { [start, last] } else { [last, start] };
        let is_empty = self.compute(graph, Op::Test(Condition::Less), &[after, before], Kind::Int);
        let zero = graph.int(0);
        let runs = self.compute(graph, Op::Test(Condition::Equal), &[is_empty, zero], Kind::Int);

        match graph.bits(step) {
            Some(1 | -1) if !self.is_inclusive => return Range { lowest: before, highest: after, runs },
            Some(1 | -1) => {}
            Some(_) => {
                let distance = self.binary(graph, Operator::Subtract, last, start);
                let excess = self.binary(graph, Operator::Remainder, distance, step);
                last = self.binary(graph, Operator::Subtract, last, excess);
            }
            None => {
                let advances = self.compute(graph, Op::Test(Condition::Less), &[zero, self.step], Kind::Int);
                self.guard(graph, Check::Counter, advances, runs, bet);
            }
        }
        let beyond = self.binary(graph, Operator::Add, last, step);
        let wrapped = self.compute(graph, Op::Convert(BasicType::Int), &[beyond], Kind::Int);
        let wrapped = self.widen(graph, wrapped);
        let fits = self.compute(graph, Op::Test(Condition::Equal), &[beyond, wrapped], Kind::Int);
        self.guard(graph, Check::Counter, fits, runs, bet);
        if self.goes_up {
            Range { lowest: start, highest: last, runs }
        } else {
            Range { lowest: last, highest: start, runs }
        }
    }

    pub fn guard(
        &mut self,
        graph: &mut Graph,
        check: Check,
        condition: Value,
        runs: Value,
        bet: Speculation,
    ) {
        let guard =
            self.preheader.append(graph, Op::Guard(true, Reason::Speculation(bet)), &[condition, runs]);
        graph.notes.checks.insert(guard, check);
    }

    pub fn compute(&self, graph: &mut Graph, op: Op, arguments: &[Value], kind: Kind) -> Value {
        fold::append(
            graph,
            self.preheader.block,
            Node::new(op, arguments, Some(kind), self.preheader.poll.origin),
        )
    }

    pub fn binary(&self, graph: &mut Graph, operator: Operator, left: Value, right: Value) -> Value {
        self.compute(graph, Op::Binary(operator), &[left, right], graph.kind(left))
    }

    pub fn widen(&self, graph: &mut Graph, value: Value) -> Value {
        self.compute(graph, Op::Convert(BasicType::Long), &[value], Kind::Long)
    }
}
