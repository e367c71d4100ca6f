//! The VMs that benchmarks compare: how each runs a class, and the table of their times.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::{Map, json};
use siphon_browser::{Brand, Browser};
use siphon_tests::{Jdk, Outcome, files_below, run, siphon, target_folder};

#[derive(Clone, Copy, PartialEq)]
pub enum Host {
    HotSpot,
    Native,
    Browser(Brand),
}

/// A column of the table.
#[derive(Clone, Copy, PartialEq)]
pub struct Vm {
    pub title: &'static str,
    pub host: Host,
    options: &'static [&'static str],
}

impl Vm {
    pub const fn new(title: &'static str, host: Host, options: &'static [&'static str]) -> Vm {
        Vm { title, host, options }
    }

    pub fn is_default_siphon(&self) -> bool {
        self.options.is_empty() && self.host != Host::HotSpot
    }

    pub fn run_class(&self, classes: &Path, main: &str, args: &[&str]) -> Result<Outcome> {
        let mut command = match self.host {
            Host::HotSpot => Jdk::get()?.tool("java"),
            Host::Native => siphon()?,
            Host::Browser(brand) => return self.run_in_browser(brand, classes, main, args),
        };
        run(command.args(self.options).arg("-cp").arg(classes).arg(main).args(args), "")
    }

    /// Each run has a browser of its own, so that none is alive while another VM is timed.
    fn run_in_browser(&self, brand: Brand, classes: &Path, main: &str, args: &[&str]) -> Result<Outcome> {
        let mut bytes = Map::new();
        for (name, path) in files_below(classes)? {
            bytes.insert(name, fs::read(path)?.into());
        }
        let request = json!({ "classes": bytes, "mainClass": main, "args": args, "options": self.options });
        let outcome = Browser::open_in(brand, target_folder()?.join("site"))?.run(request)?;
        Ok(Outcome { stdout: outcome.stdout, stderr: outcome.stderr, exit_code: outcome.exit_code })
    }

    /// Shows progress, and gives the milliseconds for the table. A run that has failed has NaN.
    pub fn note_time(&self, program: &str, time: Result<f64>) -> f64 {
        match &time {
            Ok(milliseconds) => eprintln!("{program} on {}: {milliseconds} ms", self.title),
            Err(error) => eprintln!("{program} on {} failed: {error:#}", self.title),
        }
        time.unwrap_or(f64::NAN)
    }
}

/// A row has a program's name, and its time on each of `vms`. The first of those is what the others are measured against.
pub fn print_ratios(heading: &str, vms: &[Vm], rows: &[(String, Vec<f64>)]) {
    let print_row = |name: &str, times: &[f64]| {
        let ratios: String = times[1..].iter().map(|time| format!(" {:.2} |", time / times[0])).collect();
        println!("| {name} | {:.2} |{ratios}", times[0]);
    };
    let titles: String = vms[1..].iter().map(|vm| format!(" {} |", vm.title)).collect();
    println!("| {heading} | {}, ms |{titles}\n|---|{}", vms[0].title, "--:|".repeat(vms.len()));
    for (name, times) in rows {
        print_row(name, times);
    }
    let mean = |column: usize| {
        let logarithms = rows.iter().map(|(_, times)| times[column].ln());
        (logarithms.sum::<f64>() / rows.len() as f64).exp()
    };
    print_row("**Geometric mean**", &(0..vms.len()).map(mean).collect::<Vec<_>>());
}
