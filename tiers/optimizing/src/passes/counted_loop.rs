//! Recognizes `for (int i = start; i < limit; i += step)` and its kin, and computes the range of `i`.
//!
//! The range is computed before the loop, in 64 bits, where nothing can overflow.

use cranelift_entity::SecondaryMap;
use siphon_classfile::{Condition, Kind, Operator};
use siphon_jit::{Check, Reason, Speculation};

use super::cursor::Cursor;
use super::hoisting::Preheader;
use crate::ir::{Block, Exit, Graph, Loop, Op, Value};

pub struct CountedLoop {
    pub counter: Value,
    pub start: Value,
    pub limit: Value,
    pub step: Value,
    pub goes_up: bool,
    /// Whether the body also runs when the counter equals the limit.
    pub is_inclusive: bool,
    /// The counter is among them.
    pub inductions: Vec<Induction>,
    pub is_variant: SecondaryMap<Value, bool>,
    /// The end of the preheader.
    pub before: Cursor,
}

/// An *induction variable*: an int or a long to which each iteration adds the same.
#[derive(Clone, Copy)]
pub struct Induction {
    pub parameter: Value,
    pub start: Value,
    pub step: Value,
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
    /// The counter is an int.
    pub fn of(graph: &Graph, repeated: &Loop) -> Option<CountedLoop> {
        CountedLoop::of_int_or_long(graph, repeated)
            .filter(|counted| graph.kind(counted.counter) == Kind::Int)
    }

    pub fn of_int_or_long(graph: &Graph, repeated: &Loop) -> Option<CountedLoop> {
        let Exit::Branch(test, targets) = graph[repeated.header].exit else { return None };
        let [stays_if_true, stays_if_false] = targets.map(|target| repeated.blocks.contains(&target));
        let (Op::Test(Condition::Less), &[left, right]) = (graph[test].op, &graph[test].arguments[..]) else {
            return None;
        };
        let is_variant = repeated.variants(graph);
        let (counter, limit) = if is_variant[left] { (left, right) } else { (right, left) };
        let inductions: Vec<Induction> = (0..graph[repeated.header].parameters.len())
            .filter_map(|index| Induction::of(graph, repeated, index))
            .filter(|induction| !is_variant[induction.step])
            .collect();
        let &Induction { start, step, .. } =
            inductions.iter().find(|induction| induction.parameter == counter)?;
        let goes_up = (counter == left) == stays_if_true;
        let is_counted = stays_if_true != stays_if_false
            && !is_variant[limit]
            && graph.bits(step).map_or(goes_up, |step| step != 0 && (step > 0) == goes_up);
        let origin = graph[*graph[repeated.header].body.first()?].origin;
        is_counted.then_some(CountedLoop {
            counter,
            start,
            limit,
            step,
            goes_up,
            is_inclusive: stays_if_false,
            inductions,
            is_variant,
            before: Cursor { block: repeated.preheader, origin },
        })
    }

    pub fn induction(&self, value: Value) -> Option<Induction> {
        self.inductions.iter().copied().find(|induction| induction.parameter == value)
    }

    pub fn steps_by_one(&self, graph: &Graph) -> bool {
        matches!(graph.bits(self.step), Some(1 | -1))
    }

    /// Whether the counter must meet its limit, so that it cannot overflow.
    pub fn surely_ends(&self, graph: &Graph) -> bool {
        self.steps_by_one(graph) && !self.is_inclusive
    }

    /// Guards, as this bet, that the counter, which is an int, moves towards the limit and does not overflow.
    pub fn range(&self, graph: &mut Graph, preheader: &mut Preheader, bet: Speculation) -> Range {
        let before = self.before;
        let start = before.widen(graph, self.start);
        let step = before.widen(graph, self.step);
        let limit = before.widen(graph, self.limit);
        let short_of_limit = i64::from(!self.is_inclusive) * if self.goes_up { -1 } else { 1 };
        let mut last = before.binary_with(graph, Operator::Add, limit, short_of_limit);
        let [lowest, highest] = if self.goes_up { [start, last] } else { [last, start] };
        let is_empty = before.test(graph, Condition::Less, highest, lowest);
        let runs = before.not(graph, is_empty);

        match graph.bits(step) {
            Some(1 | -1) if !self.is_inclusive => return Range { lowest, highest, runs },
            Some(1 | -1) => {}
            Some(_) => {
                let distance = before.binary(graph, Operator::Subtract, last, start);
                let excess = before.binary(graph, Operator::Remainder, distance, step);
                last = before.binary(graph, Operator::Subtract, last, excess);
            }
            None => {
                let zero = graph.int(0);
                let advances = before.test(graph, Condition::Less, zero, self.step);
                guard(graph, preheader, Check::Counter, [advances, runs], bet);
            }
        }
        let beyond = before.binary(graph, Operator::Add, last, step);
        let wrapped = before.narrow(graph, beyond);
        let wrapped = before.widen(graph, wrapped);
        let fits = before.test(graph, Condition::Equal, beyond, wrapped);
        guard(graph, preheader, Check::Counter, [fits, runs], bet);
        if self.goes_up {
            Range { lowest: start, highest: last, runs }
        } else {
            Range { lowest: last, highest: start, runs }
        }
    }
}

impl Induction {
    /// For the header's parameter with this index. Whether the step is invariant is still to be seen.
    pub fn of(graph: &Graph, repeated: &Loop, index: usize) -> Option<Induction> {
        let parameter = graph[repeated.header].parameters[index];
        let passed = |block: Block| graph[block].exit.arguments()[index];
        let next = passed(repeated.latches[0]);
        let step = match (graph[next].op, &graph[next].arguments[..]) {
            (Op::Binary(Operator::Add), &[first, step] | &[step, first]) if first == parameter => step,
            _ => return None,
        };
        let is_induction = matches!(graph.kind(parameter), Kind::Int | Kind::Long)
            && repeated.latches.iter().all(|&latch| passed(latch) == next);
        is_induction.then(|| Induction { parameter, start: passed(repeated.preheader), step })
    }
}

/// The arguments are the condition, and whether the loop runs at all.
pub fn guard(
    graph: &mut Graph,
    preheader: &mut Preheader,
    check: Check,
    arguments: [Value; 2],
    bet: Speculation,
) {
    let guard = preheader.append(graph, Op::Guard(true, Reason::Speculation(bet)), &arguments);
    graph.notes.checks.insert(guard, check);
}

/// Makes the header the last that is left of a counted loop. It must be passed the values with which the loop ends.
pub fn end_at_once(graph: &mut Graph, repeated: &Loop) {
    let mut header = std::mem::take(&mut graph[repeated.header]);
    let after = header.exit.targets().iter().find(|target| !repeated.blocks.contains(target));
    header.exit = Exit::Jump(*after.expect("a counted loop's test leads out of it"), Vec::new());
    header.body.retain(|&value| !matches!(graph[value].op, Op::Poll { .. }));
    header.frequency = graph[repeated.preheader].frequency;
    graph[repeated.header] = header;
}
