//! Says what has become of each allocation, check and inner loop that the builder made, and why.
//!
//! A graph keeps the nodes that passes have taken out of their blocks, so the finished one has all of them. The reasons
//! come from its [notes](crate::ir::Graph), and from how a node is used.
//!
//! Invariant: this only reads the graph.

mod allocations;
mod checks;

use rustc_hash::FxHashSet;
use siphon_jit::{CompilerInterface, Fate, MethodId, Remark, Topic};

use crate::ir::{Cfg, Graph, LoopNote, Names, Origin, Value};

/// The part of a remark that takes finding out.
struct Verdict {
    fate: Fate,
    reason: String,
    cause: Option<Origin>,
}

impl Verdict {
    fn kept(reason: impl Into<String>, cause: Option<Origin>) -> Verdict {
        Verdict { fate: Fate::Kept, reason: reason.into(), cause }
    }

    /// For a node that is in no block. Most passes leave no note when they drop one.
    fn gone(graph: &Graph, value: Value, usual_reason: &str) -> Verdict {
        let (fate, reason) = graph.notes.gone.get(&value).copied().unwrap_or((Fate::Removed, usual_reason));
        Verdict { fate, reason: reason.into(), cause: None }
    }
}

/// Those about the compiled method come first, and then those about each inlined call.
pub(crate) fn of(graph: &Graph, vm: &CompilerInterface, has_analyzed_escapes: bool) -> Vec<Remark> {
    let cfg = Cfg::of(graph);
    let names = Names::of(graph, vm);
    let placed: FxHashSet<Value> = cfg.order.iter().flat_map(|&block| &graph[block].body).copied().collect();
    let escapes = allocations::escapes(graph, &cfg, &names);
    let place =
        |origin: Origin| -> (MethodId, u16) { (graph.scopes[usize::from(origin.scope)].method, origin.bci) };

    let mut values: Vec<Value> = graph.nodes.keys().collect();
    values.sort_by_key(|&value| (graph[value].origin.scope, graph[value].origin.bci));
    let remark = |value: Value| {
        let is_placed = placed.contains(&value);
        let is_allocation = graph[value].op.allocates();
        let (subject, Verdict { fate, reason, cause }) = if is_allocation {
            let verdict = match is_placed {
                false => Verdict::gone(graph, value, "nothing needs it"),
                true if !has_analyzed_escapes => Verdict::kept("escape analysis is switched off", None),
                true => allocations::why_kept(graph, value, escapes.get(&value)),
            };
            (allocations::subject(graph, &names, value), verdict)
        } else {
            checks::judge(graph, &names, value, is_placed)?
        };
        let (method, bci) = place(graph[value].origin);
        let topic = if is_allocation { Topic::Allocation } else { Topic::Check };
        Some(Remark { topic, subject, method, bci, fate, reason, cause: cause.map(place) })
    };
    let remark_on_loop = |note: &LoopNote| {
        let (method, bci) = place(note.origin);
        let cause = note.cause.map(|node| place(graph[node].origin));
        Remark {
            topic: Topic::Loop,
            subject: "loop".into(),
            method,
            bci,
            fate: note.fate,
            reason: note.reason.clone(),
            cause,
        }
    };
    let mut loops: Vec<&LoopNote> = graph.notes.loops.iter().collect();
    loops.sort_by_key(|note| (note.origin.scope, note.origin.bci));
    // A method may be inlined many times, with the same outcome.
    let mut said = FxHashSet::default();
    let remarks = values.into_iter().filter_map(remark).chain(loops.into_iter().map(remark_on_loop));
    remarks.filter(|remark| said.insert(remark.clone())).collect()
}
