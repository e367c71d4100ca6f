//! The passes, and their order. Each is a file, takes a valid graph, and leaves one that means the same.

mod blocks;
mod bounds;
mod branches;
mod comparisons;
mod conditions;
mod counted_loop;
mod cursor;
mod dead_code;
mod dead_stores;
pub(crate) mod escape;
pub(crate) mod fold;
mod hoisting;
mod idle_loops;
mod iteration;
mod linear;
mod loads;
mod long_counters;
mod long_offsets;
mod loop_tests;
mod main_loop;
mod merging;
mod numbering;
mod polls;
mod selects;
mod short_loops;
mod strips;
mod unroll;
mod vectorize;

use siphon_jit::{ClassId, CompilerInterface, FlagValue};

use crate::ir::Graph;

/// The one thing that a pass may ask of the VM: whether the first class is a subtype of the second.
pub type IsSubtype<'a> = &'a dyn Fn(ClassId, ClassId) -> bool;

/// One step of the [`PIPELINE`].
#[derive(Clone, Copy)]
pub struct Pass {
    /// What `-XX:DisablePass` and `-XX:+PrintIR` call it.
    pub name: &'static str,
    /// Rewrites the graph in place. It must stay valid, and mean the same.
    pub run: fn(&mut Graph, IsSubtype),
}

const FOLD: Pass = Pass { name: "fold", run: fold::run };
const BLOCKS: Pass = Pass { name: "blocks", run: |graph, _| blocks::run(graph) };
const BRANCHES: Pass = Pass { name: "branches", run: |graph, _| branches::run(graph) };
const NUMBERING: Pass = Pass { name: "numbering", run: |graph, _| numbering::run(graph) };
const CONDITIONS: Pass = Pass { name: "conditions", run: |graph, _| conditions::run(graph) };
const LOADS: Pass = Pass { name: "loads", run: |graph, _| loads::run(graph) };
pub(crate) const ESCAPE: Pass = Pass { name: "escape", run: |graph, _| escape::run(graph) };
const SELECTS: Pass = Pass { name: "selects", run: |graph, _| selects::run(graph) };
const HOISTING: Pass = Pass { name: "hoisting", run: |graph, _| hoisting::run(graph) };
const LONG_COUNTERS: Pass = Pass { name: "long-counters", run: |graph, _| long_counters::run(graph) };
const BOUNDS: Pass = Pass { name: "bounds", run: |graph, _| bounds::run(graph) };
const COMPARISONS: Pass = Pass { name: "comparisons", run: |graph, _| comparisons::run(graph) };
const POLLS: Pass = Pass { name: "polls", run: |graph, _| polls::run(graph) };
const SHORT_LOOPS: Pass = Pass { name: "short-loops", run: short_loops::run };
const LOOP_TESTS: Pass = Pass { name: "loop-tests", run: |graph, _| loop_tests::run(graph) };
const IDLE_LOOPS: Pass = Pass { name: "idle-loops", run: |graph, _| idle_loops::run(graph) };
pub(crate) const VECTORIZE: Pass = Pass { name: "vectorize", run: |graph, _| vectorize::run(graph) };
const UNROLL: Pass = Pass { name: "unroll", run: |graph, _| unroll::run(graph) };
const MERGING: Pass = Pass { name: "merging", run: |graph, _| merging::run(graph) };
const DEAD_STORES: Pass = Pass { name: "dead-stores", run: |graph, _| dead_stores::run(graph) };
const DEAD_CODE: Pass = Pass { name: "dead-code", run: |graph, _| dead_code::run(graph) };

// ANCHOR: pipeline
/// An object that is only held by a removed one can go in the next round, so there are several.
#[rustfmt::skip]
pub const PIPELINE: &[Pass] = &[
    BLOCKS, NUMBERING, LOADS, FOLD, NUMBERING, CONDITIONS, BRANCHES, BLOCKS, DEAD_CODE, SHORT_LOOPS,
    ESCAPE, BLOCKS, FOLD, DEAD_CODE,
    ESCAPE, BLOCKS, FOLD, DEAD_CODE,
    ESCAPE, SELECTS, BLOCKS,
    HOISTING, LOADS, BLOCKS, LONG_COUNTERS, FOLD, NUMBERING,
    LOOP_TESTS, BOUNDS, COMPARISONS, HOISTING, IDLE_LOOPS, POLLS,
    FOLD, NUMBERING, CONDITIONS, BRANCHES, BLOCKS, MERGING, DEAD_CODE,
    VECTORIZE, UNROLL, DEAD_STORES,
];
// ANCHOR_END: pipeline

pub(crate) fn is_on(vm: &CompilerInterface, flag: &str) -> bool {
    vm.flag(flag) == Some(FlagValue::Switch(true))
}
