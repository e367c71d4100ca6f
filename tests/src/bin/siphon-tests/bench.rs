//! Times each workload on every VM, one run after another, and prints ratios.
//!
//! Times from different machines or days cannot be compared; ratios within one run can. A time counts only
//! if the run gave OpenJDK's checksum.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use siphon_browser::Brand;
use siphon_tests::{Jdk, Outcome, Program, cached_folder, run, test_data};

use crate::vms::{Host, Vm, print_ratios};

#[derive(clap::Args)]
pub struct Options {
    /// The workloads to time, or with --everyday the jobs [default: all of both, a long loop and whole runs]
    names: Vec<String>,
    /// How long to repeat each workload or job on each VM
    #[arg(long, default_value_t = 3.0)]
    seconds: f64,
    /// Leave out Siphon in Chromium
    #[arg(long, conflicts_with = "browser")]
    native: bool,
    /// Leave out native Siphon
    #[arg(long)]
    browser: bool,
    /// Time only the long loop and the whole runs
    #[arg(long, conflicts_with = "names")]
    skip_workloads: bool,
    /// Time only starting up
    #[arg(long, conflicts_with_all = ["names", "skip_workloads"])]
    start_up: bool,
    /// Only measure how time and memory grow with ten times the classes, heap, threads and code
    #[arg(long, conflicts_with_all = ["skip_workloads", "start_up", "browser"])]
    scaling: bool,
    /// Only time a tier in Java against the same in Rust, and an edit of one in the browser
    #[arg(long, conflicts_with_all = ["skip_workloads", "start_up", "scaling"])]
    plug_ins: bool,
    /// Time only the everyday jobs
    #[arg(long, conflicts_with_all = ["skip_workloads", "start_up", "scaling", "plug_ins", "firefox"])]
    everyday: bool,
    /// Time Siphon in Firefox too
    #[arg(long, conflicts_with = "native")]
    firefox: bool,
}

const HOTSPOT: Vm = Vm::new("HotSpot", Host::HotSpot, &[]);
const HOTSPOT_C1: Vm = Vm::new("HotSpot C1", Host::HotSpot, &["-XX:TieredStopAtLevel=1"]);
const HOTSPOT_INTERPRETER: Vm = Vm::new("HotSpot -Xint", Host::HotSpot, &["-Xint"]);
const NATIVE_INTERPRETER: Vm = Vm::new("native -Xint", Host::Native, &["-Xint"]);
const NATIVE_BASELINE: Vm = Vm::new("native baseline", Host::Native, &["-XX:Tiers=baseline"]);
const NATIVE: Vm = Vm::new("native", Host::Native, &[]);
const BROWSER: Vm = Vm::new("Chromium", Host::Browser(Brand::Chromium), &[]);
const FIREFOX: Vm = Vm::new("Firefox", Host::Browser(Brand::Firefox), &[]);
const BROWSER_INTERPRETER: Vm = Vm::new("Chromium -Xint", Host::Browser(Brand::Chromium), &["-Xint"]);
const BROWSER_BASELINE: Vm =
    Vm::new("Chromium baseline", Host::Browser(Brand::Chromium), &["-XX:Tiers=baseline"]);

/// The first is the one that the others are measured against.
const VMS: [Vm; 10] = [
    HOTSPOT,
    HOTSPOT_C1,
    HOTSPOT_INTERPRETER,
    NATIVE_INTERPRETER,
    NATIVE_BASELINE,
    NATIVE,
    BROWSER_INTERPRETER,
    BROWSER_BASELINE,
    BROWSER,
    FIREFOX,
];

pub fn bench(options: &Options) -> Result<()> {
    if options.scaling {
        return crate::scaling::report(&options.names);
    }
    if options.plug_ins {
        let workloads = choose_workloads(&options.names)?;
        return crate::plug_ins::report(&workloads, options.seconds, !options.browser, !options.native);
    }
    let mut vms = VMS.to_vec();
    vms.retain(|vm| match vm.host {
        Host::HotSpot => true,
        Host::Native => !options.browser,
        Host::Browser(Brand::Chromium) => !options.native,
        Host::Browser(Brand::Firefox) => options.firefox,
    });

    if options.everyday {
        return crate::everyday::report(&options.names, &vms, options.seconds);
    }

    // This comes first, since a child's peak memory is never reported as less than its parent's.
    if options.start_up || options.names.is_empty() {
        crate::start_up::report(!options.browser, !options.native)?;
    }
    if options.start_up {
        return Ok(());
    }
    if !options.skip_workloads {
        report_workloads(options, &vms)?;
        if options.names.is_empty() {
            crate::everyday::report(&[], &vms, options.seconds)?;
        }
    }
    if options.names.is_empty() {
        report_long_loop(&vms)?;
        if !options.browser {
            crate::whole_runs::report()?;
        }
    }
    Ok(())
}

fn report_workloads(options: &Options, vms: &[Vm]) -> Result<()> {
    let workloads = choose_workloads(&options.names)?;
    Program::precompile(&workloads)?;
    let mut rows = Vec::new();
    for workload in &workloads {
        let time = |vm: &Vm| vm.note_time(&workload.name, median_milliseconds(workload, vm, options.seconds));
        rows.push((workload.name.clone(), vms.iter().map(time).collect::<Vec<_>>()));
    }
    println!("\nMedian time of a round, as a multiple of HotSpot's.\n");
    print_ratios("Workload", vms, &rows);
    ensure!(
        rows.iter().flat_map(|(_, times)| times).all(|time| !time.is_nan()),
        "the runs shown as NaN failed"
    );
    Ok(())
}

/// The folder with the classes of one source file below `tests/`.
pub fn compiled(name: &str, source: &str) -> Result<PathBuf> {
    let sources = [test_data(source)];
    cached_folder(name, &sources, |folder| {
        run(Jdk::get()?.tool("javac").arg("-d").arg(folder).args(&sources), "")?.expect_exit_code(0).map(drop)
    })
}

fn report_long_loop(vms: &[Vm]) -> Result<()> {
    let classes = compiled("long-loop", "src/LongLoop.java")?;
    println!("\n| One long loop in `main`, against the same loop warmed up | Ratio |\n|---|--:|");
    for vm in vms.iter().filter(|vm| vm.is_default_siphon()) {
        let ratio: f64 =
            vm.run_class(&classes, "LongLoop", &[])?.expect_exit_code(0)?.stdout.trim().parse()?;
        println!("| {} | {ratio:.2} |", vm.title);
    }
    Ok(())
}

fn choose_workloads(names: &[String]) -> Result<Vec<Program>> {
    let mut workloads = Program::workloads()?;
    let known: Vec<_> = workloads.iter().map(|workload| workload.name.as_str()).collect();
    if let Some(unknown) = names.iter().find(|name| !known.contains(&name.as_str())) {
        bail!("no workload is called {unknown:?}; choose from {}", known.join(", "));
    }
    workloads.retain(|workload| names.is_empty() || names.contains(&workload.name));
    Ok(workloads)
}

fn median_milliseconds(workload: &Program, vm: &Vm, seconds: f64) -> Result<f64> {
    median_in(
        workload,
        &vm.run_class(&workload.classes()?, "Harness", &[&workload.name, &seconds.to_string()])?,
    )
}

/// The milliseconds that the harness has printed.
pub fn median_in(workload: &Program, outcome: &Outcome) -> Result<f64> {
    let checksum = workload.oracle()?.stdout;
    outcome.expect_exit_code(0)?.expect_in_stdout(&format!("checksum={} ", checksum.trim()))?;
    let median = outcome.stdout.split_whitespace().find_map(|field| field.strip_prefix("median_ms="));
    Ok(median.context("the harness printed no median")?.parse()?)
}
