//! Why one of the checks that Java demands has stayed, moved or gone. The guards of bets are not among them.

use siphon_jit::{Check, ImplicitException, Reason, Speculation};

use super::Verdict;
use super::allocations::{call_name, place_name};
use crate::ir::{Graph, Names, Op, Question, Value};

/// How far to look back from a test for the load that keeps it in its loop.
const MAX_DEPTH: u32 = 4;

/// The check's name and what has become of it, if the node stands for a check.
pub(super) fn judge(graph: &Graph, names: &Names, node: Value, is_placed: bool) -> Option<(String, Verdict)> {
    let check = match graph[node].op {
        // The guard that it was made for speaks for it.
        Op::Guard(_, Reason::Speculation(Speculation::InvariantCheck)) => return None,
        Op::Guard(..) if graph.notes.duplicates.contains(&node) => return None,
        Op::Guard(..) => *graph.notes.checks.get(&node)?,
        Op::CheckStore if is_placed => {
            return Some((
                "array store check".into(),
                Verdict::kept("the array may be of a narrower class", None),
            ));
        }
        Op::NewException(exception) if is_placed => {
            let verdict = Verdict::kept("it has failed before, so it is a branch to code that throws", None);
            return Some((check_that_throws(exception).to_string(), verdict));
        }
        _ => return None,
    };
    matches!(check, Check::Null | Check::Bounds | Check::Divisor | Check::Cast).then(|| {
        let verdict = match is_placed {
            true => why_kept(graph, names, node),
            false => Verdict::gone(graph, node, "what is known before it decides it"),
        };
        (check.to_string(), verdict)
    })
}

fn check_that_throws(exception: ImplicitException) -> Check {
    match exception {
        ImplicitException::NullPointer => Check::Null,
        ImplicitException::IndexOutOfBounds => Check::Bounds,
        ImplicitException::DivisionByZero => Check::Divisor,
        ImplicitException::ClassCast => Check::Cast,
    }
}

fn why_kept(graph: &Graph, names: &Names, guard: Value) -> Verdict {
    let condition = graph[guard].arguments[0];
    let tested = match Question::of(graph, condition) {
        Some(Question::IsInside { length, .. }) => length,
        _ => condition,
    };
    match (graph.notes.unmoved.get(&guard), graph.notes.unproved.get(&guard)) {
        (Some(&Some(obstacle)), _) => Verdict::kept(obstacle, None),
        (Some(None), _) if let Some((load, writer)) = repeated_load(graph, tested, MAX_DEPTH) => {
            let writer_name = match graph[writer].op {
                Op::Call(..) => call_name(graph, names, &graph[writer]),
                Op::Store(_) => "a store".into(),
                _ => "an intrinsic".into(),
            };
            let place = place_name(graph, names, load);
            let reason = format!("each iteration loads {place} again, because of {writer_name}");
            Verdict::kept(reason, Some(graph[writer].origin))
        }
        (_, Some(&obstacle)) => Verdict::kept(obstacle, None),
        (Some(None), None) => Verdict::kept("what it tests may differ from one iteration to the next", None),
        (None, None) => Verdict::kept("nothing before it decides it", None),
    }
}

/// A load that the value is computed from, with what keeps that in the loop.
fn repeated_load(graph: &Graph, value: Value, depth: u32) -> Option<(Value, Value)> {
    match graph.notes.overwriters.get(&value) {
        Some(&writer) => Some((value, writer)),
        None if graph[value].op.is_pure() => {
            let depth = depth.checked_sub(1)?;
            graph[value].arguments.iter().find_map(|&argument| repeated_load(graph, argument, depth))
        }
        None => None,
    }
}
