//! Times the everyday jobs: small pieces of ordinary programs, each of which leans on one part of a JVM.
//!
//! A workload hides a slow operation among quick ones, and a job does not. So the worst job is shown beside the mean.
//!
//! Invariant: a time counts only if the run gave HotSpot's checksum.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use siphon_browser::Brand;

use crate::bench::compiled;
use crate::vms::{Host, Vm, print_ratios};

const MAIN_CLASS: &str = "Everyday";

/// Otherwise HotSpot's compiled code throws one shared exception without a trace, and so does less work than Siphon's.
const HOTSPOT: Vm = Vm::new("HotSpot", Host::HotSpot, &["-XX:-OmitStackTraceInFastThrow"]);

struct Run {
    checksum: String,
    milliseconds: f64,
}

/// Times the jobs with these names, or all, on those of `vms` that are Siphon with its default options.
pub fn report(names: &[String], vms: &[Vm], seconds: f64) -> Result<()> {
    let classes = compiled("everyday", "everyday/Everyday.java")?;
    let mut columns = vec![HOTSPOT];
    // Firefox's clock counts whole milliseconds, which is about as long as many rounds take.
    let has_fine_clock = |vm: &&Vm| !matches!(vm.host, Host::Browser(Brand::Firefox));
    columns.extend(vms.iter().filter(|vm| vm.is_default_siphon()).filter(has_fine_clock));

    let mut rows = Vec::new();
    for job in choose_jobs(&classes, names)? {
        let expected = run_job(&HOTSPOT, &classes, &job, seconds)?;
        let mut times = vec![expected.milliseconds];
        for vm in &columns[1..] {
            let time = run_job(vm, &classes, &job, seconds).and_then(|run| {
                ensure!(run.checksum == expected.checksum, "its checksum is {}", run.checksum);
                Ok(run.milliseconds)
            });
            times.push(vm.note_time(&job, time));
        }
        rows.push((job, times));
    }

    println!("\nTime of the best round, as a multiple of HotSpot's.\n");
    print_ratios("Everyday job", &columns, &rows);
    print_worst(&rows, columns.len());
    ensure!(
        rows.iter().flat_map(|(_, times)| times).all(|time| !time.is_nan()),
        "the runs shown as NaN failed"
    );
    Ok(())
}

fn choose_jobs(classes: &Path, names: &[String]) -> Result<Vec<String>> {
    let listing = HOTSPOT.run_class(classes, MAIN_CLASS, &[])?;
    let mut jobs: Vec<_> = listing.expect_exit_code(0)?.stdout.lines().map(String::from).collect();
    if let Some(unknown) = names.iter().find(|name| !jobs.contains(name)) {
        bail!("no everyday job is called {unknown:?}; choose from {}", jobs.join(", "));
    }
    jobs.retain(|job| names.is_empty() || names.contains(job));
    Ok(jobs)
}

fn run_job(vm: &Vm, classes: &Path, job: &str, seconds: f64) -> Result<Run> {
    let outcome = vm.run_class(classes, MAIN_CLASS, &[job, &seconds.to_string()])?;
    let printed = &outcome.expect_exit_code(0)?.stdout;
    let field = |name: &str| {
        let value = printed.split_whitespace().find_map(|field| field.strip_prefix(name));
        value.with_context(|| format!("{job} has printed no {name}"))
    };
    Ok(Run { checksum: field("checksum=")?.into(), milliseconds: field("best_ms=")?.parse()? })
}

fn print_worst(rows: &[(String, Vec<f64>)], columns: usize) {
    print!("| **Worst** | |");
    for column in 1..columns {
        let ratios = rows.iter().map(|(job, times)| (times[column] / times[0], job));
        if let Some((ratio, job)) = ratios.max_by(|first, second| first.0.total_cmp(&second.0)) {
            print!(" {ratio:.2}, {job} |");
        }
    }
    println!();
}
