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
//! Invariant: the old loop has no poll, and its charge pays for both.

use siphon_classfile::{Condition, Kind, Operator};

use super::counted_loop::CountedLoop;
use super::cursor::Cursor;
use super::{blocks, branches, dead_code, numbering};
use crate::ir::{Block, Exit, Graph, Loop, Value};

/// Its blocks are not part of the graph until it is [linked](Self::link).
pub struct MainLoop {
    /// Runs once before the loop, and only if the loop has an iteration to do.
    pub entry: Cursor,
    pub header: Block,
    pub body: Cursor,
    /// Runs once after it.
    pub exit: Cursor,
    /// Whether the old loop must be left at least one iteration.
    pub leaves_one: bool,
    /// The old loop's new preheader.
    join: Block,
    /// How many of the old iterations each one does.
    factor: u8,
}

/// How often the loop's body runs each time that the loop is reached, by the profile.
pub fn usual_iterations(graph: &Graph, repeated: &Loop) -> f32 {
    graph[repeated.header].frequency / graph[repeated.preheader].frequency - 1.0
}

/// Cleans up after main loops have been added. No pass comes later that would.
pub fn tidy(graph: &mut Graph) {
    branches::remove_impossible_paths(graph);
    blocks::run(graph);
    numbering::run(graph);
    dead_code::run(graph);
}

impl MainLoop {
    pub fn new(graph: &mut Graph, repeated: &Loop, counted: &CountedLoop, factor: u8) -> MainLoop {
        let once = graph[repeated.preheader].frequency;
        let often = graph[repeated.header].frequency / f32::from(factor);
        let [entry, header, body, exit, join] =
            [once, often + once, often, once, once].map(|frequency| graph.add_block(frequency));
        let parameters = graph[repeated.header].parameters.clone();
        let joined = parameters.into_iter().map(|old| graph.add_parameter_like(join, old)).collect();
        graph[join].exit = Exit::Jump(repeated.header, joined);
        graph[entry].exit = Exit::Jump(header, Vec::new());
        let cursor = |block: Block| Cursor { block, ..counted.before };
        MainLoop {
            entry: cursor(entry),
            header,
            body: cursor(body),
            exit: cursor(exit),
            leaves_one: false,
            join,
            factor,
        }
    }

    /// Adds a parameter to the header, for the next of the old header's.
    pub fn carry(&self, graph: &mut Graph, first: Value) -> Value {
        graph[self.entry.block].exit.passed().push(first);
        graph.add_parameter_like(self.header, first)
    }

    /// Ends a block by handing over to the old loop, with a value for each of its parameters.
    pub fn leave(&self, graph: &mut Graph, block: Block, values: Vec<Value>) {
        graph[block].exit = Exit::Jump(self.join, values);
    }

    /// Puts it before the old loop, whose counter has a constant step. It runs if `is_safe` is not zero.
    pub fn link(self, graph: &mut Graph, repeated: &Loop, counted: &CountedLoop, is_safe: Value) {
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
        let bypass = graph.add_block(once / 4.0);
        self.leave(graph, bypass, first);
        graph[repeated.preheader].exit = Exit::Branch(enters, [self.entry.block, bypass]);

        let position = graph[repeated.header].parameters.iter().position(|&old| old == counted.counter);
        let counter = graph[self.header].parameters[position.expect("the counter is a parameter")];
        let test = goes_on(graph, Cursor { block: self.header, ..counted.before }, counter);
        graph[self.header].exit = Exit::Branch(test, [self.body.block, self.exit.block]);

        let share = (once * f32::from(self.factor) / 2.0) / (graph[repeated.header].frequency - once);
        for &block in &repeated.blocks[1..] {
            graph[block].frequency *= share;
        }
        graph[repeated.header].frequency = once * (f32::from(self.factor) / 2.0 + 1.0);
    }

    /// The first counter from which too few iterations are left. It is worked out as a long, and then clamped.
    fn limit(&self, graph: &mut Graph, counted: &CountedLoop) -> Value {
        let before = counted.before;
        let step = graph.bits(counted.step).expect("the step is a constant");
        let ahead = step * i64::from(self.factor - 1 + u8::from(self.leaves_one))
            - i64::from(counted.is_inclusive) * step.signum();
        let limit = before.widen(graph, counted.limit);
        let exact = before.binary_with(graph, Operator::Subtract, limit, ahead);
        let wrapped = before.narrow(graph, exact);
        let widened = before.widen(graph, wrapped);
        let fits = before.test(graph, Condition::Equal, exact, widened);
        let never = graph.constant(Kind::Int, if counted.goes_up { i32::MIN } else { i32::MAX }.into());
        before.select(graph, fits, wrapped, never)
    }
}
