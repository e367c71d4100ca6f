//! Merges a null check into a guard nearby that null would fail as well.
//!
//! Null has no class and no elements, so a test of either is a null check too. `conditions` uses that for a null check
//! which comes later. One that comes earlier can go if the two guards leave for the same state, and nothing between them
//! needs the object.

use rustc_hash::FxHashSet;
use siphon_jit::{Fate, Reason, Speculation};

use crate::ir::{Cfg, Graph, Op, Question, Value};

/// How many nodes ahead to look for the second guard.
const REACH: usize = 8;
const CHECK: Op = Op::Guard(true, Reason::Speculation(Speculation::NoException));

pub fn run(graph: &mut Graph) {
    for block in Cfg::of(graph).order {
        let mut body = std::mem::take(&mut graph[block].body);
        let mut merged = FxHashSet::default();
        for (position, &guard) in body.iter().enumerate() {
            if graph[guard].op == CHECK && !merged.contains(&guard) {
                merged.extend(merge(graph, guard, &body[position + 1..]));
            }
        }
        body.retain(|value| !merged.contains(value));
        graph[block].body = body;
        let fate = (Fate::Removed, "null fails a test of the object's class, which comes with it");
        graph.notes.gone.extend(merged.into_iter().map(|guard| (guard, fate)));
    }
}

/// Gives the null check that is needed no more.
fn merge(graph: &mut Graph, first: Value, rest: &[Value]) -> Option<Value> {
    let state = graph[first].state;
    let object = *graph[first].arguments.last()?;
    let is_cast = graph[first].arguments.len() == 2 && graph.tested_object(first) == Some(object);
    for &value in rest.iter().take(REACH) {
        let node = &graph[value];
        match (node.op, &node.arguments[..]) {
            (Op::Guard(..), _) if node.state != state => return None,
            // A cast that lets null pass, just for it to fail here.
            (CHECK, &[checked]) if is_cast && checked == object => {
                graph[first].arguments.truncate(1);
                return Some(value);
            }
            (Op::Guard(true, _), &[condition])
                if graph[first].arguments.len() == 1
                    && Question::of(graph, condition).and_then(Question::object) == Some(object) =>
            {
                return Some(first);
            }
            (Op::Guard(..), _) => {}
            (op, _) if op.can_run_anywhere() => {}
            _ => return None,
        }
    }
    None
}
