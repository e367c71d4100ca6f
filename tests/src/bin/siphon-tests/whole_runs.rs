//! Times real programs from start to end, where starting and compiling count too.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use siphon_tests::applications::{h2, javac, junit4, rhino};
use siphon_tests::{Jdk, siphon};
use tempfile::TempDir;
use wait4::Wait4;

/// Short runs vary the most, so they are repeated for this long too.
const MIN_SECONDS: f64 = 4.0;
const MIN_RUNS: usize = 3;

type Application<'a> = &'a dyn Fn(&mut Command) -> Result<&mut Command>;

pub fn report() -> Result<()> {
    let output = TempDir::new()?;
    let applications: [(&str, Application); 4] =
        [("javac", &|vm| javac(vm, output.path())), ("H2", &h2), ("JUnit 4", &junit4), ("Rhino", &rhino)];
    println!("\nWhole runs: the time and the peak memory of the fastest of several.\n");
    println!(
        "| Program | HotSpot | native -Xint | native | Time / HotSpot | Memory / HotSpot |\n|---|--:|--:|--:|--:|--:|"
    );
    for (name, application) in applications {
        let hotspot = measure(application(&mut Jdk::get()?.tool("java"))?)?;
        let interpreted = measure(application(siphon()?.arg("-Xint"))?)?;
        let tiered = measure(application(&mut siphon()?)?)?;
        ensure!(
            [&interpreted, &tiered].iter().all(|run| run.exit_code == hotspot.exit_code),
            "{name} has failed on Siphon"
        );
        let cells = [&hotspot, &interpreted, &tiered]
            .map(|run| format!("{:.2} s, {} MB", run.seconds, run.peak_bytes / 1_000_000));
        let time = tiered.seconds / hotspot.seconds;
        let memory = tiered.peak_bytes as f64 / hotspot.peak_bytes as f64;
        println!("| {name} | {} | {time:.2} | {memory:.2} |", cells.join(" | "));
    }
    Ok(())
}

pub struct Run {
    pub seconds: f64,
    pub peak_bytes: u64,
    pub exit_code: Option<i32>,
}

fn measure(command: &mut Command) -> Result<Run> {
    measure_with_input(command, Path::new("/dev/null"))
}

/// The fastest of several runs.
pub fn measure_with_input(command: &mut Command, input: &Path) -> Result<Run> {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut runs: Vec<Run> = Vec::new();
    while runs.len() < MIN_RUNS || runs.iter().map(|run| run.seconds).sum::<f64>() < MIN_SECONDS {
        let start = Instant::now();
        let usage = command.stdin(File::open(input)?).spawn()?.wait4()?;
        runs.push(Run {
            seconds: start.elapsed().as_secs_f64(),
            peak_bytes: usage.rusage.maxrss,
            exit_code: usage.status.code(),
        });
    }
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Ok(runs.swap_remove(0))
}
