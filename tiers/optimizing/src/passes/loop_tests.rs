//! Rewrites a loop's test so that the loop is a counted one: `i != limit`, as iterators have it, and `i + 1 < limit`.
//!
//! Each new test agrees with the old one unless the counter overflows. That is a bet, and guards before the loop check it.

use siphon_classfile::{Condition, Kind, Operator};
use siphon_jit::{Check, Speculation};

use super::counted_loop::{self, Induction};
use super::cursor::Cursor;
use super::hoisting::Preheader;
use crate::ir::{Block, Cfg, Exit, Graph, Loop, Op, Value};

/// With a start and a limit that are nearer to zero than this, adding small constants cannot overflow.
const SAFE: i64 = 1 << 30;
const SMALL: i64 = 1 << 16;

/// A comparison of `counter + offset` with something invariant.
struct LoopTest {
    condition: Condition,
    induction: Induction,
    offset: i64,
    limit: Value,
    is_counter_left: bool,
    stays_if_true: bool,
}

pub fn run(graph: &mut Graph) {
    for repeated in Cfg::of(graph).loops() {
        if let Exit::Branch(test, targets) = graph[repeated.header].exit
            && let Some(preheader) = Preheader::of(graph, &repeated)
            && matches!(preheader.poll.op, Op::Poll { may_predict_range: true, .. })
            && let Some(found) = LoopTest::of(graph, &repeated, test, targets)
        {
            let header = Cursor { block: repeated.header, origin: graph[test].origin };
            if let Some((test, is_reversed)) = found.rewrite(graph, preheader, header) {
                let [first, second] = targets;
                graph[repeated.header].exit =
                    Exit::Branch(test, if is_reversed { [second, first] } else { targets });
            }
        }
    }
}

impl LoopTest {
    fn of(graph: &Graph, repeated: &Loop, test: Value, targets: [Block; 2]) -> Option<LoopTest> {
        let (Op::Test(condition), &[left, right]) = (graph[test].op, &graph[test].arguments[..]) else {
            return None;
        };
        let is_variant = repeated.variants(graph);
        let (moving, limit) = if is_variant[left] { (left, right) } else { (right, left) };
        let (counter, offset) = match (graph[moving].op, &graph[moving].arguments[..]) {
            (Op::Binary(Operator::Add), &[counter, offset]) => (counter, graph.bits(offset)?),
            _ => (moving, 0),
        };
        let index = graph[repeated.header].parameters.iter().position(|&parameter| parameter == counter)?;
        let induction = Induction::of(graph, repeated, index)?;
        let [stays_if_true, stays_if_false] = targets.map(|target| repeated.blocks.contains(&target));
        let applies =
            graph.kind(counter) == Kind::Int && !is_variant[limit] && stays_if_true != stays_if_false;
        applies.then_some(LoopTest {
            condition,
            induction,
            offset,
            limit,
            is_counter_left: moving == left,
            stays_if_true,
        })
    }

    /// Gives the new test, and whether it is the opposite of the old one.
    fn rewrite(&self, graph: &mut Graph, mut preheader: Preheader, header: Cursor) -> Option<(Value, bool)> {
        let Induction { parameter: counter, start, step } = self.induction;
        let step = graph.bits(step)?;
        let before = Cursor { block: preheader.block, origin: preheader.poll.origin };
        let mut require = |graph: &mut Graph, condition: Value| {
            let arguments = [condition, graph.int(1)];
            counted_loop::guard(graph, &mut preheader, Check::Counter, arguments, Speculation::LoopRange);
        };
        let nears_limit = step.signum() == if self.is_counter_left == self.stays_if_true { 1 } else { -1 };
        match self.condition {
            Condition::Equal if step == 1 && self.offset == 0 && !self.stays_if_true => {
                let is_past = before.test(graph, Condition::Less, self.limit, start);
                let is_not_past = before.not(graph, is_past);
                require(graph, is_not_past);
                Some((header.test(graph, Condition::Less, counter, self.limit), true))
            }
            Condition::Less
                if nears_limit && step.abs() < SMALL && (1..SMALL).contains(&self.offset.abs()) =>
            {
                for end in [start, self.limit] {
                    let shifted = before.binary_with(graph, Operator::Add, end, SAFE);
                    let zero = graph.int(0);
                    let is_far = before.test(graph, Condition::Less, shifted, zero);
                    let is_near = before.not(graph, is_far);
                    require(graph, is_near);
                }
                let limit = before.binary_with(graph, Operator::Subtract, self.limit, self.offset);
                let [left, right] = if self.is_counter_left { [counter, limit] } else { [limit, counter] };
                Some((header.test(graph, Condition::Less, left, right), false))
            }
            _ => None,
        }
    }
}
