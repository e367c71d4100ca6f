//! The parts of testing that are not `cargo test`: benchmarks, and handing programs to the browser tests.

mod bench;
mod export;

use std::path::PathBuf;

use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Time the workloads on HotSpot and on Siphon, and print the ratios
    Bench(bench::Options),
    /// Write the browser's test programs, with what OpenJDK prints, into a folder
    Export { folder: PathBuf },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(options) => bench::bench(&options),
        Task::Export { folder } => export::export(&folder),
    }
}
