//! Every program and every workload, in each of its modes.

use anyhow::Result;
use libtest_mimic::Trial;
use siphon_tests::Program;

use crate::trial;

pub fn trials() -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for (group, programs) in [("programs", Program::all()?), ("workloads", Program::workloads()?)] {
        Program::precompile(&programs)?;
        for program in programs {
            for (turn, mode) in program.all_modes().into_iter().enumerate() {
                let name = format!("{group}::{}::{}", program.name, mode.name);
                let program = program.clone();
                trials.push((turn, trial(name, move || program.check(mode))));
            }
        }
    }
    // Side by side, two modes of one program would each ask the oracle before its answer was cached.
    trials.sort_by_key(|(turn, _)| *turn);
    Ok(trials.into_iter().map(|(_, trial)| trial).collect())
}
