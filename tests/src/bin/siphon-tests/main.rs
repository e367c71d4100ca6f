//! The parts of testing that are not `cargo test`: benchmarks, fuzzing, and handing programs to the browser tests.

mod bench;
mod bisect;
mod everyday;
mod exercise;
mod export;
mod fuzz;
mod plug_ins;
mod scaling;
mod start_up;
mod vms;
mod whole_runs;

use std::path::PathBuf;

use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Time the workloads on HotSpot and on Siphon, and print the ratios
    Bench(bench::Options),
    /// Find the method and the pass that make a run of the command go wrong
    Bisect {
        #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Write the browser's test programs, with what OpenJDK prints, into a folder
    Export { folder: PathBuf },
    /// Compare Siphon with OpenJDK on random programs
    Fuzz(fuzz::Options),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(options) => bench::bench(&options),
        Task::Bisect { arguments } => bisect::bisect(&arguments),
        Task::Export { folder } => export::export(&folder),
        Task::Fuzz(options) => fuzz::fuzz(&options),
    }
}
