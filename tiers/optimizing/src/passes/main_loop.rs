//! A *main loop* does several iterations of a counted loop at once, for as long as so many are left. The old loop
//! comes after it, and does the rest.
//!
//! ```text
//! preheader ─→ entry ─→ header ⇄ body
//!     │                   │
//!     └─→ bypass          └─→ exit ─→ the old loop
//!           └───────────────────────────↑
//! ```
//!
//! Invariant: the old loop has no poll and no guard, so the main loop needs no state. The old loop's charge pays for both.

use siphon_classfile::{Condition, Kind, Operator};

use super::counted_loop::CountedLoop;
use super::cursor::Cursor;
use crate::ir::{Block, Exit, Graph, Loop, Value};

/// Its blocks are not part of the graph until it is [linked](Self::link).
pub struct MainLoop {
    /// Runs once before the loop, and only if the loop has an iteration to do.
    pub entry: Cursor,
    pub header: Block,
    pub body: Cursor,
    /// Runs once after it.
    pub exit: Cursor,
    /// How many of the old iterations each one does.
    factor: u8,
}

/// How often the loop's body runs each time that the loop is reached, by the profile.
pub fn usual_iterations(graph: &Graph, repeated: &Loop) -> f32 {
    graph[repeated.header].frequency / graph[repeated.preheader].frequency - 1.0
}

impl MainLoop {
    pub fn new(graph: &mut Graph, repeated: &Loop, counted: &CountedLoop, factor: u8) -> MainLoop {
        let once = graph[repeated.preheader].frequency;
        let often = graph[repeated.header].frequency / f32::from(factor);
        let [entry, header, body, exit] =
            [once, often + once, often, once].map(|frequency| graph.add_block(frequency));
        let cursor = |block: Block| Cursor { block, ..counted.before };
        MainLoop { entry: cursor(entry), header, body: cursor(body), exit: cursor(exit), factor }
    }

    /// Adds a parameter to the header. Each iteration must then [pass](Self::link) on a value for it.
    pub fn carry(&self, graph: &mut Graph, first: Value) -> Value {
        if graph[self.header].parameters.is_empty() {
            graph[self.entry.block].exit = Exit::Jump(self.header, Vec::new());
        }
        graph[self.entry.block].exit.passed().push(first);
        graph.add_parameter_like(self.header, first)
    }

    /// Puts it before the old loop, whose counter has a constant step. It runs if `is_safe` is not zero.
    ///
    /// The header's parameters correspond to the old ones. `next` is for them, and `last` is for the old ones.
    pub fn link(
        self,
        graph: &mut Graph,
        repeated: &Loop,
        counted: &CountedLoop,
        is_safe: Value,
        next: Vec<Value>,
        last: Vec<Value>,
    ) {
        let once = graph[repeated.preheader].frequency;
        let first = graph[repeated.preheader].exit.arguments().to_vec();
        let limit = self.limit(graph, counted);
        let goes_on = |graph: &mut Graph, cursor: Cursor, counter: Value| match counted.goes_up {
            true => cursor.test(graph, Condition::Less, counter, limit),
            false => cursor.test(graph, Condition::Less, limit, counter),
        };

        let has_enough = goes_on(graph, counted.before, counted.start);
        let enters = match graph.bits(is_safe) {
            Some(1) => has_enough,
            _ => counted.before.binary(graph, Operator::And, has_enough, is_safe),
        };
        let [bypass, join] = [once / 4.0, once].map(|frequency| graph.add_block(frequency));
        graph[repeated.preheader].exit = Exit::Branch(enters, [self.entry.block, bypass]);

        let position = graph[repeated.header].parameters.iter().position(|&old| old == counted.counter);
        let counter = graph[self.header].parameters[position.expect("the counter is a parameter")];
        let test = goes_on(graph, Cursor { block: self.header, ..counted.before }, counter);
        graph[self.header].exit = Exit::Branch(test, [self.body.block, self.exit.block]);
        graph[self.body.block].exit = Exit::Jump(self.header, next);

        let joined = first.iter().map(|&value| graph.add_parameter_like(join, value)).collect();
        graph[join].exit = Exit::Jump(repeated.header, joined);
        graph[bypass].exit = Exit::Jump(join, first);
        graph[self.exit.block].exit = Exit::Jump(join, last);

        let rest = once * f32::from(self.factor) / 2.0;
        for &block in &repeated.blocks {
            graph[block].frequency = if block == repeated.header { rest + once } else { rest };
        }
    }

    /// The first counter from which too few iterations are left. It is worked out as a long, and then clamped.
    fn limit(&self, graph: &mut Graph, counted: &CountedLoop) -> Value {
        let before = counted.before;
        let step = graph.bits(counted.step).expect("the step is a constant");
        let ahead = step * i64::from(self.factor - 1) - i64::from(counted.is_inclusive) * step.signum();
        let limit = before.widen(graph, counted.limit);
        let exact = before.binary_with(graph, Operator::Subtract, limit, ahead);
        let wrapped = before.narrow(graph, exact);
        let widened = before.widen(graph, wrapped);
        let fits = before.test(graph, Condition::Equal, exact, widened);
        let never = graph.constant(Kind::Int, if counted.goes_up { i32::MIN } else { i32::MAX }.into());
        before.select(graph, fits, wrapped, never)
    }
}
