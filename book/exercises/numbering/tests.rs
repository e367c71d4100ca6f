use siphon_core::PlugIns;
use siphon_kit::graphs;
use siphon_optimizing::Pass;

use super::work;

const PASS: Pass = Pass { name: "my-numbering", run: |graph, _| work::run(graph) };

pub fn plug_ins() -> PlugIns {
    graphs::with_pass(PASS)
}

pub fn playground() -> PlugIns {
    graphs::replacing("numbering", PASS)
}
