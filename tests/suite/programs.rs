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
            for &mode in &program.modes {
                let name = format!("{group}::{}::{}", program.name, mode.name);
                let program = program.clone();
                trials.push(trial(name, move || program.check(mode)));
            }
        }
    }
    Ok(trials)
}
