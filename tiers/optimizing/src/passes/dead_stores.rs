//! Removes a store to a field that its block stores to again before anything can look.
//!
//! An unrolled loop over a buffer then sets the position once for all its copies.

use siphon_intrinsics::Access;

use crate::ir::{Cfg, Graph, Op, Place, Value};

pub fn run(graph: &mut Graph) {
    for block in Cfg::of(graph).order {
        let mut overwritten: Vec<(Place, Value)> = Vec::new();
        let mut kept = Vec::new();
        for &value in graph[block].body.iter().rev() {
            let node = &graph[value];
            match node.op {
                // The interpreter, a callee or another thread may come next.
                _ if node.state.is_some() => overwritten.clear(),
                Op::Store(place @ Place::Field(..)) if overwritten.contains(&(place, node.arguments[0])) => {
                    continue;
                }
                Op::Store(place @ Place::Field(..)) => overwritten.push((place, node.arguments[0])),
                Op::Load(place) => overwritten.retain(|field| field.0 != place),
                Op::Intrinsic(row) if row.effects.reads == Access::Anything => overwritten.clear(),
                // It may read a method handle's form.
                Op::Target(_) => overwritten.clear(),
                _ => {}
            }
            kept.push(value);
        }
        kept.reverse();
        graph[block].body = kept;
    }
}
